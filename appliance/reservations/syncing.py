"""Bringing our copy of the book into line with a feed or an uploaded file."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from appliance.house import House
from appliance.reservations.allergies import allergies_in, together
from appliance.reservations.book import (
    announce,
    enter,
    same_guest,
    stands_in_for,
    take_the_place_of,
)
from appliance.reservations.holding import KEPT_AFTER_STARTING
from appliance.reservations.matching import MOVED_NOT_CANCELLED as MOVED_NOT_CANCELLED
from appliance.reservations.matching import Replaceable
from appliance.reservations.model import EXPECTED, STANDBY, TYPED, Reservation, Standing
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert, has_alert, raise_alert
from appliance.shift.undo import offer_undo
from broker.bookings.booking import series_of
from broker.messages.kinds import AlertKind
from broker.messages.reservations import (
    FEED,
    MAX_SEARCH_COST,
    Booking,
    ReservationCancelMissing,
    ReservationsChanged,
    ReservationsSync,
    SyncOutcome,
    search_cost,
)
from broker.messages.vocabulary import Audience
from broker.phone import BadNumber, e164

MOST_THAT_VANISH_UNQUESTIONED = 10

rules = Rulebook()


@rules.on(ReservationsSync)
def sync(house: House, command: ReservationsSync) -> SyncOutcome:
    """Whatever a file says, it changes no booking that was made here."""
    if command.source in (TYPED, STANDBY):
        raise Refused(f"The source {command.source!r} is kept for bookings that are made here")
    counts: Counter[str] = Counter()
    unlisted = _unlisted(house, command)
    made_here = {each.id for each in house.reservations if each.source in (TYPED, STANDBY)}
    listed = {booking.reservation for booking in command.bookings}
    recent = house.now - KEPT_AFTER_STARTING
    taker = Taker(house, unlisted)
    if command.source == FEED:
        taker.search_left = MAX_SEARCH_COST
    for booking in command.bookings:
        if booking.starts >= recent and booking.reservation not in made_here:
            remarks = command.remarks.get(booking.reservation)
            counts[taker.take(booking, remarks, command.source)] += 1
    called_off = [
        each
        for each in map(house.reservations.get, set(command.cancelled) - listed - made_here)
        if each and each.standing in EXPECTED
    ]
    gone = [r for r in unlisted if r.id in house.reservations and _has_vanished(r, command)]
    gone = [each for each in gone if each.standing in EXPECTED and each.starts > house.now]
    if len(gone) > max(MOST_THAT_VANISH_UNQUESTIONED, len(listed)):
        counts["in_doubt"] = len(gone)
        _ask_the_manager(house, command.source, gone)
    else:
        called_off += gone
        if {each.id for each in house.reservations if each.missing} <= {each.id for each in gone}:
            clear_alert(house, AlertKind.RESERVATIONS_MISSING, command.source)
    cancel(house, called_off)
    return SyncOutcome(cancelled=len(called_off), unsearched=taker.unsearched, **counts)


@rules.on(ReservationCancelMissing)
def cancel_the_missing(house: House, command: ReservationCancelMissing) -> None:
    clear_alert(house, AlertKind.RESERVATIONS_MISSING, command.source)
    missing = (each for each in house.reservations if each.missing and each.standing in EXPECTED)
    cancel(house, [each for each in missing if each.source == command.source])
    offer_undo(house, f"Cancelled what left the {command.source}", about=command.source)


def is_uploaded(reservation: Reservation) -> bool:
    return reservation.source not in (TYPED, STANDBY, FEED)


def _unlisted(house: House, command: ReservationsSync) -> list[Reservation]:
    """Those that one of its bookings may be, under another id. A feed takes over from uploads."""
    named = {*(each.reservation for each in command.bookings), *command.cancelled, *command.unread}
    return [
        each
        for each in house.reservations
        if (each.source == command.source or (command.source == FEED and is_uploaded(each)))
        and each.standing is not Standing.CANCELLED
        and named.isdisjoint((each.id, series_of(each.id)))
    ]


def _has_vanished(reservation: Reservation, command: ReservationsSync) -> bool:
    if command.covers is None or reservation.source != command.source:
        return False
    return command.covers[0] <= reservation.starts < command.covers[1]


class Taker:
    """Enters one file's bookings. Each reservation that it knew is replaced at most once."""

    def __init__(
        self,
        house: House,
        unlisted: Iterable[Reservation],
        may_be: Callable[[Reservation, Reservation], bool] = lambda old, new: True,
    ) -> None:
        self._house, self._may_be = house, may_be
        self._ours = Replaceable(r for r in house.reservations if r.source in (TYPED, STANDBY))
        self._unlisted = Replaceable(unlisted)
        self.search_left = math.inf
        """The soonest bookings come first, and the rest wait rather than hold up the board."""
        self.unsearched = 0

    def take(self, booking: Booking, remarks: Sequence[str] | None, source: str) -> str:
        """Says whether it was added, changed or unchanged."""
        house = self._house
        known = house.reservations.get(booking.reservation)
        digest = _digest(booking.encode())
        if known:
            known.source, known.missing = source, False
            if known.standing is Standing.ARRIVED:
                return "unchanged"
            if known.as_read == digest:
                return "changed" if self._search(known, booking, remarks) else "unchanged"
        reservation = enter(house, in_our_terms(house, booking, known), source)
        reservation.as_read = digest
        self._search(reservation, booking, remarks)
        replaced = None if known else self._same_booking(reservation)
        if replaced:
            take_the_place_of(house, reservation, replaced)
        is_new = not (known or replaced)
        announce(house, reservation, replaced.id if replaced else None, new_in_feed=is_new)
        return "added" if is_new else "changed"

    def _search(self, ours: Reservation, booking: Booking, remarks: Sequence[str] | None) -> bool:
        """Each wording is searched once, so that an allergy which staff took off stays off."""
        texts = (booking.name, *(filter(None, [booking.notes]) if remarks is None else remarks))
        digest, before = _digest("\n".join(texts).encode()), ours.allergy
        is_new = not ours.remarks_read.startswith(digest)
        if is_new and self.search_left <= 0:
            self.unsearched += 1
        elif is_new:
            self.search_left -= search_cost(texts)
            ours.remarks_read = digest
            ours.allergy = reduce(together, allergies_in(booking, remarks), ours.allergy)
        return ours.allergy != before

    def _same_booking(self, new: Reservation) -> Reservation | None:
        # In a file without ids, a booking that moved a little looks like one gone and one new.
        def has_moved(old: Reservation) -> bool:
            is_near = abs(old.starts - new.starts) <= MOVED_NOT_CANCELLED
            return is_near and same_guest(old, new) and self._may_be(old, new)

        typed = self._ours.take(new, lambda old: stands_in_for(old, new))
        return typed or self._unlisted.take(new, has_moved)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def in_our_terms(house: House, booking: Booking, known: Reservation | None) -> Booking:
    """Another system's table names and numbers may mean nothing here, and that loses no booking."""
    ours = {name.casefold(): name for name in house.site.table} if booking.tables else {}
    tables = tuple(ours[name.casefold()] for name in booking.tables if name.casefold() in ours)
    try:
        mobile = e164(booking.mobile, house.site.restaurant.country) if booking.mobile else None
    except BadNumber:
        mobile = None
    # A table, number or allergy that staff added is not wiped out by a feed that gives none.
    tables = tuple(dict.fromkeys(tables)) or (known.tables if known else ())
    allergy = together(known.allergy if known else "", booking.allergy or "")
    return booking.model_copy(update={"tables": tables, "mobile": mobile, "allergy": allergy})


def cancel(house: House, reservations: list[Reservation]) -> None:
    for reservation in sorted(reservations, key=lambda each: (each.starts, each.id)):
        # With no digest, it is booked again if its source lists it again.
        reservation.as_read, reservation.missing = "", False
        reservation.standing = Standing.CANCELLED
        announce(house, reservation)
    house.emit(ReservationsChanged())


def _ask_the_manager(house: House, source: str, gone: list[Reservation]) -> None:
    is_news = not all(each.missing for each in gone)
    for reservation in gone:
        reservation.missing = True
    if is_news or not has_alert(house, AlertKind.RESERVATIONS_MISSING, source):
        raise_alert(
            house,
            Audience.MANAGER,
            AlertKind.RESERVATIONS_MISSING,
            f"{len(gone)} reservations left the {source} at once, which looks like a fault. "
            "They are kept, and their tables are not offered to standby.",
            about=source,
            actions={"They are cancelled": ReservationCancelMissing(source=source)},
            minutes=None,
        )
