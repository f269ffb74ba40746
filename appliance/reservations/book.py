"""Entering a reservation in our copy of the book, and the questions that others ask of it."""

import re
from bisect import bisect_left, bisect_right
from datetime import date, datetime, timedelta

from appliance.house import House
from appliance.reservations.allergies import together
from appliance.reservations.model import EXPECTED, STANDBY, TYPED, Reservation, Standing
from appliance.rulebook import Refused
from appliance.shift.alerts import clear_alert
from appliance.site.hours import business_day
from appliance.wording.catalogue import day_and_time
from broker.messages.booking import BookingVacated
from broker.messages.kinds import AlertKind
from broker.messages.reservations import Booking, ReservationMoved, ReservationsChanged

MAX_RESERVATIONS = 6000
MAX_IN_OWN_BOOK = 30_000
SAME_SITTING = timedelta(minutes=30)
MOST_NAMED = 3
_GIVEN_UP_ON = (Standing.RELEASED, Standing.NO_SHOW)


def enter(house: House, booking: Booking, source: str) -> Reservation:
    """Add or update a reservation. Its mobile and tables must have been checked."""
    fields = Booking.model_fields.keys() - {"reservation"}
    details = booking.model_dump(include=fields, exclude_none=True)
    reservation = house.reservations.get(booking.reservation)
    if reservation is None:
        most = MAX_IN_OWN_BOOK if house.site.booking.enabled else MAX_RESERVATIONS
        if len(house.reservations) >= most:
            raise Refused(f"The book is full, at {most} reservations")
        reservation = Reservation(id=booking.reservation, source=source, **details)
        house.reservations.add(reservation)
    elif reservation.starts != booking.starts and reservation.standing in _GIVEN_UP_ON:
        reservation.standing, reservation.released_at = Standing.BOOKED, None
    for name, value in details.items():
        setattr(reservation, name, value)
    reservation.mobile = reservation.mobile or None
    if reservation.standing is Standing.CANCELLED:
        reservation.standing = Standing.BOOKED
    return reservation


def take_the_place_of(house: House, new: Reservation, old: Reservation) -> None:
    """They are one booking under two ids. What staff knew of it is kept."""
    house.reservations.discard(old.id)
    for name in ("tables", "mobile", "notes", "occasion", "accessibility", "party", "placed"):
        setattr(new, name, getattr(new, name) or getattr(old, name))
    new.allergy = together(old.allergy, new.allergy)
    if old.standing is Standing.ARRIVED or old.starts == new.starts:
        new.standing, new.released_at = old.standing, old.released_at


def stands_in_for(ours: Reservation, theirs: Reservation) -> bool:
    """Whether one that we made is this one, now entered in the restaurant's own system."""
    if ours.source not in (TYPED, STANDBY) or ours.standing is Standing.CANCELLED:
        return False
    if abs(ours.starts - theirs.starts) > SAME_SITTING:
        return False
    return same_guest(ours, theirs)


def same_guest(one: Reservation, other: Reservation) -> bool:
    """By mobile where both have one. Otherwise "Chen" is "Chen, Li", if the sizes agree."""
    if one.mobile and other.mobile:
        return one.mobile == other.mobile
    shorter, longer = sorted((words_of(one.name), words_of(other.name)), key=len)
    return bool(shorter) and shorter <= longer and one.size == other.size


def announce(
    house: House,
    reservation: Reservation,
    replaces: str | None = None,
    *,
    new_in_feed: bool = False,
    undone: bool = False,
) -> None:
    if not (undone and reservation.standing is Standing.RELEASED):
        clear_alert(house, AlertKind.RESERVATION_RELEASED, reservation.id)
    house.emit(
        ReservationMoved(
            reservation=reservation.id,
            state=reservation.standing,
            size=reservation.size,
            starts=reservation.starts,
            new_in_feed=new_in_feed,
            replaces=replaces,
            undone=undone,
        )
    )


def move(house: House, reservation: Reservation, standing: Standing) -> None:
    reservation.standing = standing
    announce(house, reservation)
    house.emit(ReservationsChanged())


def give_up_its_time(house: House, reservation: Reservation) -> None:
    """Before it moves, in the restaurant's own book. The guest's yes was to the old time."""
    reservation.confirmed_at = None
    if reservation.standing is Standing.BOOKED:
        starts, tables = reservation.starts, reservation.sits_at
        house.emit(BookingVacated(reservation=reservation.id, starts=starts, tables=tables))


def reservation_named(house: House, reservation_id: str, *standings: Standing) -> Reservation:
    reservation = house.reservations.get(reservation_id)
    if reservation is None:
        raise Refused(f"There is no reservation {reservation_id}")
    if standings and reservation.standing not in standings:
        raise Refused(f"The reservation for {reservation.label} is marked {reservation.standing}")
    return reservation


def reservation_of(house: House, party_id: str) -> Reservation | None:
    filed = house.reservations.filed_under(party_id)
    return next((each for each in filed if each.party == party_id), None)


def reservations_under(house: House, mobile: str | None) -> list[Reservation]:
    """Those with that number that are still expected, oldest first."""
    filed = house.reservations.filed_under(mobile)
    return [each for each in filed if each.mobile == mobile and each.standing in EXPECTED]


def due_from(house: House, reservation: Reservation) -> datetime:
    return reservation.starts - timedelta(minutes=house.site.reservations.hold_minutes)


def is_due(house: House, reservation: Reservation) -> bool:
    return due_from(house, reservation) <= house.now


def held_until(house: House, reservation: Reservation) -> datetime:
    since = max(reservation.starts, reservation.hold_renewed_at or reservation.starts)
    return since + timedelta(minutes=house.site.reservations.late_minutes)


def on_the_day_of(house: House, moment: datetime) -> list[Reservation]:
    """Every reservation of that moment's service day, earliest first."""
    day = business_day(house.site, moment)
    since, until = moment - timedelta(days=1), moment + timedelta(days=1)
    near = house.reservations.between(since, until)
    near.sort(key=lambda each: each.starts)

    def day_of(reservation: Reservation) -> date:
        return business_day(house.site, reservation.starts)

    return near[bisect_left(near, day, key=day_of) : bisect_right(near, day, key=day_of)]


def expected(
    house: House, until: datetime | None = None, since: datetime | None = None
) -> list[Reservation]:
    """Those that have not arrived or been cancelled, and still have a table held or to come."""
    starting = house.reservations.between(since, until) if until else house.reservations
    return [each for each in starting if each.standing is Standing.BOOKED]


def now_due(house: House) -> list[Reservation]:
    """The expected ones whose tables are held, late ones included."""
    return expected(house, house.now + timedelta(minutes=house.site.reservations.hold_minutes))


def words_of(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def first_few(house: House, bookings: list[Reservation]) -> str:
    named = [f"{r.label} on {day_and_time(house.site, r.starts)}" for r in bookings[:MOST_NAMED]]
    more = f" and {len(bookings) - MOST_NAMED} more" if len(bookings) > MOST_NAMED else ""
    return ", ".join(named) + more
