"""Reservations, typed or uploaded, and standby."""

from dataclasses import replace
from itertools import groupby

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from appliance.web.formats import local
from appliance.web.forms import posted_command, posted_date_order, posted_moment
from appliance.web.hub import Refused
from appliance.web.office import board, current_site, now, send, whole
from appliance.web.signin import requires
from broker.bookings.files import read_bookings
from broker.bookings.sync import summary, upload_sync
from broker.messages.reservations import SyncOutcome
from broker.messages.vocabulary import Role
from broker.spreadsheet import UnreadableFileError

MAX_PROBLEMS_SHOWN = 50

blueprint = Blueprint("bookings", __name__)


@blueprint.get("/reservations")
@requires(Role.HOST)
def reservations() -> str:
    return _diary_page()


@blueprint.post("/reservations")
@requires(Role.HOST)
def put_reservation() -> ResponseReturnValue:
    send(posted_command("reservation.put", starts=posted_moment()))
    flash("Reservation saved.")
    return redirect("/reservations")


@blueprint.post("/reservations/upload")
@requires(Role.MANAGER)
def upload() -> ResponseReturnValue:
    diary = current_site().reservations.diary(board().timezone, now())
    if order := posted_date_order("date_order"):
        diary = replace(diary, date_order=order)
    try:
        reading = read_bookings(request.files["file"].read(), diary)
    except UnreadableFileError as error:
        raise Refused(f"Nothing was changed: {error}") from None
    sync = upload_sync(reading, diary)
    outcome = f"{summary(reading, sync)} {SyncOutcome.model_validate(send(sync).data)}"
    if reading.problems:
        return _diary_page(uploaded=outcome, problems=reading.problems[:MAX_PROBLEMS_SHOWN])
    flash(outcome)
    return redirect("/reservations")


@blueprint.get("/standby")
@requires(Role.HOST)
def standby() -> str:
    return render_template("tonight/standby.html")


@blueprint.post("/standby")
@requires(Role.HOST)
def open_slot() -> ResponseReturnValue:
    send(posted_command("standby.open", starts=posted_moment()))
    flash("Slot opened.")
    return redirect("/standby")


def _diary_page(**upload: object) -> str:
    opened = request.args.get("open")
    listed = (whole(each) if each.id == opened else each for each in board().reservations)
    in_order = sorted(listed, key=lambda booking: booking.starts)
    by_day = groupby(in_order, key=lambda booking: local(booking.starts).date())
    days = [(day, list(bookings)) for day, bookings in by_day]
    return render_template("tonight/reservations.html", days=days, **upload)
