"""Reservations, and standby."""

from datetime import date, timedelta

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from appliance.web.forms import (
    go_back,
    is_untouched,
    posted,
    posted_command,
    posted_date_order,
    posted_moment,
)
from appliance.web.hub import Refused
from appliance.web.imports.pages import begin_upload
from appliance.web.office import board, current_site, now, send, whole
from appliance.web.signin import requires
from broker.client import HubAway
from broker.messages.base import YEARS
from broker.messages.reservations import LaterDay, LaterDays, ReservationsAsk
from broker.messages.vocabulary import Role

LAST_DAY = date(YEARS[-1], 12, 31)

blueprint = Blueprint("bookings", __name__)


@blueprint.get("/reservations")
@requires(Role.HOST)
def reservations() -> str:
    tonight = board().day or now().date()
    asked = request.args.get("day", tonight, type=date.fromisoformat)
    chosen = min(asked, LAST_DAY) if asked > tonight else None
    opened = request.args.get("open")
    listed = (each for each in board().reservations if each.state != "upcoming")
    today = [whole(each) if each.id == opened else each for each in listed]
    later = [each for each in _later_days(chosen) if chosen in (None, each.day)]
    return render_template(
        "tonight/reservations.html",
        today=[] if chosen else sorted(today, key=lambda booking: booking.starts),
        later=later,
        chosen=chosen,
        tonight=tonight,
        a_day=timedelta(days=1),
        feed=current_site().reservations.feed,
    )


@blueprint.post("/reservations")
@requires(Role.HOST)
def put_reservation() -> ResponseReturnValue:
    if not posted("name"):
        raise Refused("Name: fill this in")
    is_new = "seen_name" not in request.form
    starts = None if is_untouched("date") and is_untouched("time") else posted_moment()
    send(posted_command("reservation.put" if is_new else "reservation.edit", starts=starts))
    flash("Reservation saved.")
    return redirect("/reservations") if is_new else go_back()


@blueprint.post("/reservations/upload")
@requires(Role.MANAGER)
def upload() -> ResponseReturnValue:
    return begin_upload("bookings", posted_date_order("date_order"))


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


def _later_days(day: date | None) -> tuple[LaterDay, ...]:
    """Today's can still be read from the board while the hub is away."""
    try:
        return LaterDays.model_validate(send(ReservationsAsk(day=day)).data).days
    except HubAway:
        return ()
