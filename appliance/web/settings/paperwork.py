"""Posters, blank sheets and the 10DLC registration, to print or copy from the browser."""

from flask import Blueprint, Response, render_template, request

from appliance.paperwork.pages import NoPoster, blank_sheets, notice_page, posters
from appliance.paperwork.registration import registration_text
from appliance.web.hub import Refused
from appliance.web.office import current_site
from appliance.web.signin import requires
from broker.messages.vocabulary import Role
from broker.phone import BadNumber, e164
from broker.settings.cloudlink import NoticeKind

# Each of these pages is whole in one file, with its style inside it and no script.
_ONE_FILE = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}

blueprint = Blueprint("paperwork", __name__, url_prefix="/settings/paperwork")


@blueprint.get("")
@requires(Role.MANAGER)
def choices() -> str:
    return render_template("settings/paperwork.html", site=current_site())


@blueprint.get("/posters")
@requires(Role.MANAGER)
def poster_pages() -> Response:
    try:
        return Response(posters(current_site(), _number()), headers=_ONE_FILE)
    except NoPoster as problem:
        raise Refused(f"{problem}.") from None


@blueprint.get("/sheets")
@requires(Role.MANAGER)
def sheets() -> Response:
    return Response(blank_sheets(current_site()), headers=_ONE_FILE)


@blueprint.get(f"/<any({','.join(NoticeKind)}):kind>.html")
@requires(Role.MANAGER)
def notice(kind: str) -> Response:
    return Response(notice_page(current_site(), NoticeKind(kind)), headers=_ONE_FILE)


@blueprint.get("/registration")
@requires(Role.MANAGER)
def registration() -> Response:
    return Response(registration_text(current_site(), _number()), mimetype="text/plain")


def _number() -> str | None:
    """Only cloudlink holds the Twilio account, so the manager types its number."""
    typed = request.args.get("number", "").strip()
    try:
        return e164(typed, current_site().restaurant.country) if typed else None
    except BadNumber as problem:
        raise Refused(f"{problem}.") from None
