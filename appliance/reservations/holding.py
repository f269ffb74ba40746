"""How long a table is held. One deadline watches the whole book, however large it is."""

from datetime import timedelta
from itertools import islice

from appliance.house import House
from appliance.reservations.book import due_from, expected, first_few, held_until, move, now_due
from appliance.reservations.model import EXPECTED, Reservation, Standing
from appliance.rulebook import Rulebook
from appliance.shift.alerts import raise_alert
from appliance.shift.deadlines import clear_deadline, set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.site.hours import business_day
from appliance.wording.catalogue import clock_time
from broker.messages.booking import BookingSettled
from broker.messages.kinds import AlertKind
from broker.messages.reservations import BookingEnded, ReservationRestore, ReservationsChanged
from broker.messages.shift import ClockJumped, DayClosed, SiteChanged
from broker.messages.tables import TableChanged
from broker.messages.vocabulary import Audience, TableState

STILL_NEWS = timedelta(minutes=10)
KEPT_AFTER_STARTING = timedelta(hours=3)

rules = Rulebook()


@rules.after(ReservationsChanged, ClockJumped, SiteChanged)
def watch_the_book(house: House, event: object) -> None:
    coming = (r for r in house.reservations.onwards(house.now) if r.standing is Standing.BOOKED)
    moments = [held_until(house, each) for each in now_due(house)]
    moments += islice((due for r in coming if (due := due_from(house, r)) > house.now), 1)
    if moments:
        set_deadline(house, DeadlineKind.RESERVATIONS, "", min(moments), calendar=True)
    else:
        clear_deadline(house, DeadlineKind.RESERVATIONS, "")


@rules.when_due(DeadlineKind.RESERVATIONS)
def release_the_late(house: House, deadline: Deadline) -> None:
    for reservation in expected(house, house.now):
        overdue = house.now - held_until(house, reservation)
        if overdue < timedelta():
            continue
        reservation.released_at = house.now
        if overdue > STILL_NEWS:
            reservation.standing = Standing.RELEASED
            continue
        move(house, reservation, Standing.RELEASED)
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.RESERVATION_RELEASED,
            f"{reservation.label} has not come for {clock_time(house.site, reservation.starts)}, "
            "so their table is no longer held. If they come, they get the next opening.",
            about=reservation.id,
            actions={"Keep holding": ReservationRestore(reservation=reservation.id)},
            minutes=10,
        )
    house.emit(ReservationsChanged())


@rules.after(TableChanged)
def release_when_the_table_is_given_away(house: House, event: TableChanged) -> None:
    if event.was is not TableState.FREE or event.party is None or event.undone:
        return
    for reservation in expected(house, house.now):
        if event.table in reservation.tables and reservation.starts < house.now:
            reservation.released_at = house.now
            move(house, reservation, Standing.RELEASED)


@rules.after(SiteChanged)
def drop_tables_that_are_gone(house: House, event: SiteChanged) -> None:
    lost = [r for r in house.reservations if not all(name in house.site.table for name in r.tables)]
    for reservation in lost:
        reservation.tables = tuple(name for name in reservation.tables if name in house.site.table)
    if to_come := [each for each in lost if each.standing is Standing.BOOKED]:
        who = first_few(house, sorted(to_come, key=lambda each: each.starts))
        message = f"A table that has left the plan was promised to {who}. They are still booked."
        raise_alert(house, Audience.MANAGER, AlertKind.TABLE_GONE, message)


@rules.after(DayClosed)
def forget_the_past(house: House, event: DayClosed) -> None:
    for reservation in house.reservations:
        if reservation.starts < house.now - KEPT_AFTER_STARTING:
            count_and_forget(house, reservation)


def count_and_forget(house: House, reservation: Reservation) -> None:
    """The reports keep how it ended. Its name, number and notes go."""
    house.reservations.discard(reservation.id)
    came = they_came(house, reservation)
    if reservation.channel:
        _report(house, reservation, came=came)
    awaited = reservation.standing in (*EXPECTED, Standing.NO_SHOW)
    if came or (awaited and not reservation.missing):
        house.emit(BookingEnded(starts=reservation.starts, size=reservation.size, came=came))


def _report(house: House, booking: Reservation, *, came: bool) -> None:
    is_cancelled = booking.standing is Standing.CANCELLED
    outcome = "came" if came else "cancelled" if is_cancelled else "no_show"
    house.emit(BookingSettled.model_validate({**vars(booking), "outcome": outcome}))


def they_came(house: House, reservation: Reservation) -> bool:
    """They may have joined the list from their phone, and said nothing of a booking."""
    if reservation.standing not in EXPECTED or reservation.mobile is None:
        return reservation.standing is Standing.ARRIVED
    day = business_day(house.site, reservation.starts)
    seated = (party for party in house.parties if party.seated_at and party.day == day)
    return any(party.mobile == reservation.mobile for party in seated)
