"""The privacy policy and the texting terms: what they say, and where a guest can read them."""

from appliance.site.schema import Site
from appliance.wording.catalogue import defaults, say
from broker.messages.vocabulary import Language
from broker.phone import spoken
from broker.settings.cloudlink import Notice, NoticeKind


def notice_address(site: Site, kind: NoticeKind) -> str | None:
    """The restaurant's own page, or else cloudlink's. With neither, it is only on paper."""
    public = site.restaurant.public_url
    return _own_page(site, kind) or (f"{public}/{kind}" if public else None)


def notice(site: Site, kind: NoticeKind, language: Language) -> Notice:
    restaurant = site.restaurant
    facts: dict[str, object] = {
        "hours": site.privacy.visit_notes_hours,
        "months": site.privacy.guest_months,
        "phone": restaurant.phone and spoken(restaurant.phone, restaurant.country),
    }
    keys = [key for key in defaults() if key.startswith(f"page_{kind}_")]
    keys.append("page_notice_call" if restaurant.phone else "page_notice_visit")
    return Notice(
        title=say(site, f"page_{kind}", language),
        paragraphs=tuple(_headed(site, key, language, facts) for key in keys),
        own_page=_own_page(site, kind),
    )


def _headed(site: Site, key: str, language: Language, facts: dict[str, object]) -> tuple[str, str]:
    # The name goes in afterwards: the full stop in "St. John" does not end a heading.
    words = say(site, key, language, **facts, restaurant="{restaurant}")
    heading, _, rest = words.partition(". ")
    name = site.restaurant.name
    return heading.replace("{restaurant}", name), rest.replace("{restaurant}", name)


def _own_page(site: Site, kind: NoticeKind) -> str | None:
    return site.privacy.policy_url if kind is NoticeKind.PRIVACY else site.privacy.terms_url
