"""Who the command in hand has added, changed and cancelled, read from the book's own changes."""

import hashlib
from collections.abc import Iterator, Sequence

from appliance.house import House
from appliance.records import Fields
from appliance.reservations.model import Reservation, Standing
from broker import notation
from broker.bookings.booking import MAX_NOTE_CHARS
from broker.messages.imports import Plan, PlanGroup, PlanLine
from broker.messages.reservations import Booking, ReservationMoved
from broker.phone import spoken

MAX_PLAN_BYTES = 700_000

_TITLES = {"cancelled": "Cancelled", "kept": "Kept", "changed": "Changed", "new": "New"}
_COMPARED = ("name", "size", "starts", "tables", "mobile", "allergy", "occasion", "notes")

Said = list[tuple[Reservation, str]]


def digest(house: House) -> str:
    changed = house.reservations.changes()[1]
    cancelled = sorted(each.id for each in changed if each.standing is Standing.CANCELLED)
    return hashlib.sha256(" ".join(cancelled).encode()).hexdigest()[:16]


def plan(house: House, listed: Sequence[Booking], kept: Said) -> Plan:
    differences = house.reservations.differences()
    moves = (event for event in house.events if isinstance(event, ReservationMoved))
    known_as = {event.reservation: event.replaces for event in moves if event.replaces}
    as_listed = {booking.reservation: booking for booking in listed}
    said: dict[str, Said] = {group: [] for group in _TITLES} | {"kept": kept}
    for now in house.reservations.changes()[1]:
        before = differences[known_as.get(now.id, now.id)][0]
        lost = _not_kept(as_listed[now.id], now) if now.id in as_listed else ()
        if before is None:
            details = (_written(house, name, vars(now)) for name in ("tables", "mobile"))
            said["new"].append((now, notation.dotted(*details, now.occasion, now.notes, *lost)))
        elif now.standing is Standing.CANCELLED and before["standing"] is not Standing.CANCELLED:
            said["cancelled"].append((now, ""))
        elif changes := list(_changes(house, before, vars(now))):
            said["changed"].append((now, notation.dotted(*changes, *lost)))
    groups, room = {}, MAX_PLAN_BYTES
    for group, everyone in said.items():
        lines = []
        for each, detail in sorted(everyone, key=lambda pair: (pair[0].starts, pair[0].name)):
            line = PlanLine.model_validate({**vars(each), "detail": detail})
            if (room := room - len(line.encode())) < 0:
                break
            lines.append(line)
        if everyone:
            groups[group] = PlanGroup(title=_TITLES[group], count=len(everyone), lines=tuple(lines))
    unchanged = len(listed) - len(said["new"]) - len(said["changed"])
    return Plan(groups=groups, unchanged=max(unchanged, 0), digest=digest(house))


def _changes(house: House, before: Fields, after: Fields) -> Iterator[str]:
    if before["standing"] is Standing.CANCELLED and after["standing"] is not Standing.CANCELLED:
        yield "Booked again"
    for name in _COMPARED:
        if before[name] != after[name]:
            was, now = (_written(house, name, each) or "none" for each in (before, after))
            yield f"{'Time' if name == 'starts' else name.capitalize()}: {was} → {now}"


def _written(house: House, name: str, fields: Fields) -> str:
    value, country = fields[name], house.site.restaurant.country
    if name == "starts":
        return notation.day_and_time(house.local(value), country)
    if name == "mobile" and value:
        return spoken(value, country)
    return notation.table(value) if name == "tables" and value else str(value or "")


def _not_kept(booking: Booking, reservation: Reservation) -> Iterator[str]:
    if booking.mobile and not reservation.mobile:
        yield f"{booking.mobile} is not a number that we can use"
    ours = {name.casefold() for name in reservation.tables}
    if unknown := [name for name in booking.tables if name.casefold() not in ours]:
        yield f"There is no table {notation.joined(unknown)} here"
    if len(reservation.notes) >= MAX_NOTE_CHARS:
        yield f"The notes are cut at {MAX_NOTE_CHARS} characters"
