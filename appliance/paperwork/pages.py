"""Pages to print from a browser, each whole in one file."""

import re
from collections.abc import Sequence
from urllib.parse import quote

import jinja2
import segno

from appliance.privacy.notices import notice, notice_address
from appliance.site.schema import Site
from appliance.wording.catalogue import say
from broker.messages.vocabulary import Language
from broker.phone import spoken
from broker.settings.cloudlink import NoticeKind

PLACEMENTS = ("door", "pavement", "bar")
ROWS_ON_A_SHEET = 18

_PAGES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


class NoPoster(ValueError):
    pass


def join_address(site: Site, number: str | None, placement: str) -> str:
    """What a poster's code opens: the join page, or with no public address a prefilled text."""
    if not re.fullmatch(r"[a-z0-9-]{1,20}", placement):
        raise NoPoster(f"{placement!r} cannot be a placement: use one lower-case word")
    if site.restaurant.public_url:
        return f"{site.restaurant.public_url}/join?at={placement}"
    if number is None:
        raise NoPoster("A poster needs a public address, or the number that guests text")
    # iOS looks for "&body", and Android for "?body".
    return f"sms:{number}?&body={quote(f'JOIN {placement}')}"


def posters(site: Site, number: str | None, placements: Sequence[str] = PLACEMENTS) -> str:
    language = site.restaurant.language
    codes = {
        placement: segno.make(join_address(site, number, placement), error="q", micro=False)
        for placement in placements
    }
    by_text = number and say(
        site, "poster_by_text", language, number=spoken(number, site.restaurant.country)
    )
    return _PAGES.get_template("posters.html").render(
        restaurant=site.restaurant.name,
        language=language,
        codes={name: code.svg_inline(omitsize=True) for name, code in codes.items()},
        by_text=by_text,
        notices={
            say(site, f"page_{kind}", language): notice_address(site, kind)
            or say(site, "poster_ask_for_notice", language)
            for kind in NoticeKind
        },
        **{key: say(site, f"poster_{key}", language) for key in ("heading", "how", "consent")},
    )


def notice_page(site: Site, kind: NoticeKind) -> str:
    """In both languages, to put on the restaurant's own site or keep at the stand."""
    languages = dict.fromkeys((site.restaurant.language, *Language))
    return _PAGES.get_template("notice.html").render(
        restaurant=site.restaurant.name,
        notices={language: notice(site, kind, language) for language in languages},
    )


def blank_sheets(site: Site) -> str:
    template = _PAGES.get_template("sheets.html")
    return template.render(restaurant=site.restaurant.name, rows=ROWS_ON_A_SHEET)
