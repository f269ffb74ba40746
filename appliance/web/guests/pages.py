"""Searching the guest book, one guest's page, and lists in and out."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from appliance.store.guest_book import GuestBook, Only
from appliance.store.reading import reading
from appliance.web.forms import checked, posted, posted_date_order
from appliance.web.imports.pages import begin_upload
from appliance.web.office import current_site, now, office, send, zone
from appliance.web.signin import requires
from broker.messages.guests import (
    GuestErase,
    GuestExport,
    GuestFile,
)
from broker.messages.vocabulary import Role
from broker.phone import BadNumber, e164
from broker.spreadsheet import write_csv

GUESTS_PER_PAGE = 50
LAST_PAGE = 100_000
MAX_TYPED_CHARACTERS = 80

blueprint = Blueprint("guests", __name__, url_prefix="/guests", template_folder="templates")


@blueprint.get("/")
@requires(Role.MANAGER)
def search() -> ResponseReturnValue:
    typed = request.args.get("q", "").strip()[:MAX_TYPED_CHARACTERS]
    only = request.args.get("only", Only.EVERYONE, type=Only)
    page = min(max(request.args.get("page", 1, type=int), 1), LAST_PAGE)
    with _guest_book() as book:
        guests = book.search(typed, only, GUESTS_PER_PAGE, (page - 1) * GUESTS_PER_PAGE)
        count = book.count(typed, only)
    return render_template(
        "guests/search.html",
        guests=guests,
        count=count,
        typed=typed,
        number=_as_a_number(typed),
        only=only,
        page=page,
        more=page * GUESTS_PER_PAGE < count,
    )


@blueprint.get("/<int:digits>")
@requires(Role.MANAGER)
def guest(digits: int) -> ResponseReturnValue:
    """Also for a number that is not in the book: a text or a booking may still hold it."""
    mobile = _mobile(digits)
    with _guest_book() as book:
        return render_template(
            "guests/guest.html",
            mobile=mobile,
            guest=book.guest(mobile),
            opt_out=book.opt_out(mobile),
            site=current_site(),
        )


@blueprint.post("/")
@requires(Role.MANAGER)
def add() -> ResponseReturnValue:
    fields = {name: posted(name) for name in ("mobile", "name")}
    send(checked({"type": "guest.edit", **fields, "seen": {}}))
    return _to_the_guest(e164(posted("mobile"), current_site().restaurant.country))


@blueprint.post("/<int:digits>")
@requires(Role.MANAGER)
def save(digits: int) -> ResponseReturnValue:
    fields = {name: posted(name) for name in ("name", "vip", "notes", "preferred_server")}
    seen = {name: shown for name in fields if (shown := posted(f"seen_{name}"))}
    compared = seen if "seen_name" in request.form else None
    send(checked({"type": "guest.edit", "mobile": _mobile(digits), **fields, "seen": compared}))
    flash("Saved.")
    return _to_the_guest(_mobile(digits))


@blueprint.post("/<int:digits>/withdraw")
@requires(Role.MANAGER)
def withdraw(digits: int) -> ResponseReturnValue:
    mobile = _mobile(digits)
    send(checked({"type": "guest.withdraw", "mobile": mobile, "consent": posted("consent")}))
    flash("Noted.")
    return _to_the_guest(mobile)


@blueprint.get("/<int:digits>/export")
@requires(Role.MANAGER)
def export(digits: int) -> ResponseReturnValue:
    kept = GuestFile.model_validate(send(GuestExport(mobile=_mobile(digits))).data)
    return _download(kept.model_dump_json(indent=2).encode(), "guest.json")


@blueprint.post("/<int:digits>/erase")
@requires(Role.MANAGER)
def erase(digits: int) -> ResponseReturnValue:
    send(GuestErase(mobile=_mobile(digits)))
    flash("Erased.")
    return redirect(url_for(".search"))


@blueprint.get("/opted-in.csv")
@requires(Role.MANAGER)
def opted_in() -> ResponseReturnValue:
    header = ("Name", "Mobile", "Language", "Visits", "Last visit", "Opted in", "Wording")
    with _guest_book() as book:
        rows = (
            (
                *(each.name, each.id, each.language, each.visits),
                *(_local(each.last_visit), _local(each.marketing_at), each.marketing_wording),
            )
            for each in book.opted_in()
        )
        return _download(write_csv(header, rows), f"opted-in-{now().date()}.csv")


@blueprint.get("/import")
@requires(Role.MANAGER)
def import_form() -> ResponseReturnValue:
    return render_template("guests/import.html", site=current_site())


@blueprint.post("/import")
@requires(Role.MANAGER)
def import_list() -> ResponseReturnValue:
    return begin_upload("guests", posted_date_order("order"))


@contextmanager
def _guest_book() -> Iterator[GuestBook]:
    with reading(office().database) as connection:
        yield GuestBook(connection)


def _as_a_number(typed: str) -> str | None:
    try:
        return e164(typed, current_site().restaurant.country)
    except BadNumber:
        return None


def _mobile(digits: int) -> str:
    return _as_a_number(f"+{digits}") or abort(404)


def _to_the_guest(mobile: str) -> ResponseReturnValue:
    return redirect(url_for(".guest", digits=int(mobile)))


def _local(moment: datetime | None) -> str:
    return f"{moment.astimezone(zone()):%Y-%m-%d %H:%M}" if moment else ""


def _download(content: bytes, name: str) -> ResponseReturnValue:
    return send_file(BytesIO(content), as_attachment=True, download_name=name)
