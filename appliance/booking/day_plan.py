"""One day's plan: a table for everyone who has been promised one.

Each record remembers where it was last placed. The plan is built from those, so that whoever had
a table keeps one, across a restart too, and only what has been disturbed is searched for again.
A table that is being held for a booking is taken from it only to save another booking.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache, partial
from operator import itemgetter

from appliance.booking.closures import CLOSED, ONE_DAY, closures_on
from appliance.booking.fitting import BookableRoom, Fit, bookable_room
from appliance.booking.lengths import minute_of, minutes_for, minutes_sold
from appliance.booking.model import Unproved
from appliance.booking.packing import Closure, Packing, Places, Stay
from appliance.floor.fit import needs_of, whole_layout
from appliance.floor.layout import Needs
from appliance.floor.occupancy import OVERRUN_ALLOWED
from appliance.house import House
from appliance.quoting.giving_way import give_way_if_asked
from appliance.reservations.book import is_due
from appliance.reservations.model import STANDBY, TYPED, Reservation, Standing
from appliance.site.hours import business_day, instant
from appliance.standby.model import Slot, SlotStage
from appliance.waitlist.stages import line

# The search counts its effort. Four thousand take about a millisecond.
EFFORT_TO_SEAT_ONE = 400_000
EFFORT_TO_MEND = 120_000
"""Shared by all whose table has been taken. Those who had none share a tenth as much."""
WAITING_STEP_MINUTES = 5
LONGEST_WAIT_MINUTES = 240
_NEIGHBOURS_WITHIN = timedelta(hours=10)
_where_and_when = itemgetter("starts", "size", "tables", "standing")

Claim = Reservation | Unproved | Slot
"""Whatever has been promised a table."""
_Tables = dict[int, tuple[str, ...]]
"""By the identity of a claim."""


def room_of(house: House) -> BookableRoom:
    settings = house.site.booking
    return bookable_room(whole_layout(house.site), settings.walk_in_tables, settings.spare_seats)


def size_of(claim: Claim) -> int:
    return claim.kept_for if isinstance(claim, Slot) else claim.size


def pinned_to(claim: Claim) -> tuple[str, ...]:
    return () if isinstance(claim, Unproved) else claim.tables


def _had_trouble(claim: Claim) -> bool:
    return isinstance(claim, Reservation) and bool(claim.trouble)


def _moved_by_this_command(house: House) -> set[str]:
    return {
        key
        for key, (was, now) in house.reservations.differences().items()
        if not (was and now) or _where_and_when(was) != _where_and_when(now)
    }


class DayPlan:
    """`without` is the claim that is being asked about, which must not stand in its own way.

    Staff may have `named` tables for it, which can then be had even if they are being held.
    """

    def __init__(
        self, house: House, day: date, without: Claim | None = None, named: tuple[str, ...] = ()
    ) -> None:
        self.house, self.day, self.room = house, day, room_of(house)
        self.minutes_for = cache(partial(minutes_for, house))
        self.closures = list(closures_on(house, day))
        self.bookings: list[Reservation] = []
        """All of the day's, however they stand."""
        self.claims: list[Claim] = []
        self._buffer, self._is_asked_about = house.site.booking.buffer_minutes, without is not None
        self._taken = list(self._what_is_taken())
        self._gather(without)
        moved = _moved_by_this_command(house)
        # Those with the best right to the table that they had come first.
        self.claims.sort(key=lambda claim: (_had_trouble(claim), claim.id in moved))
        due = [
            each
            for each in self.claims
            if isinstance(each, Reservation)
            and is_due(house, each)
            and not (each.tables or each.trouble or each.id in moved)
            and set(named).isdisjoint(each.placed)
        ]
        had = {id(each): each.placed for each in self.claims}
        self._lay_out(had, due)
        if self._held and self._newly_left_out():
            self._move_held_ones_if_that_helps(had, due)

    def stay(self, size: int, starts: datetime, fit: Fit, minutes: int | None = None) -> Stay:
        start = minute_of(starts)
        return Stay(size, start, start + (minutes or self.minutes_for(size)) + self._buffer, fit)

    def stay_of(self, claim: Claim) -> Stay:
        needs = Needs(size_of(claim), accessible=bool(getattr(claim, "accessibility", "")))
        minutes = minutes_sold(self.house, claim) if isinstance(claim, Reservation) else None
        return self.stay(needs.size, claim.starts, self.room.fit(needs), minutes)

    def admit(self, claim: Claim, stay: Stay, places: Places) -> None:
        self._packed[len(self.packing.stays)] = claim
        self.packing.adopt(stay, places)

    def placed(self) -> list[tuple[Claim, tuple[str, ...]]]:
        """Everyone who is not pinned, with no tables for those who are left out."""
        names, places = self.room.names, self.packing.places
        found = [(c, tuple(names[t] for t in places[at])) for at, c in self._packed.items()]
        left_out = [(claim, ()) for claim in self.left_out if not pinned_to(claim)]
        return [*self._held.values(), *found, *left_out]

    def save(self) -> None:
        for claim, tables in self.placed():
            if claim.placed != tables:
                claim.placed = tables

    def make_room_for_the_line(self) -> None:
        """Tonight's waiting parties have the first free tables before any is sold."""
        house = self.house
        if self.day != business_day(house.site, house.now):
            return
        now = minute_of(house.now)
        not_before: Counter[Fit] = Counter()
        for party in (each for each in line(house) if not each.tables):
            fit = self.room.fit(needs_of(house, party), walking_in=True)
            length = self.minutes_for(party.size) + self._buffer
            for wait in range(not_before[fit], LONGEST_WAIT_MINUTES, WAITING_STEP_MINUTES):
                not_before[fit] = wait
                stay = Stay(party.size, now + wait, now + wait + length, fit)
                if choice := self.packing.free_choice(stay):
                    self.packing.add(stay, choice)
                    break
            give_way_if_asked()

    def _lay_out(self, had: _Tables, due: list[Reservation]) -> None:
        self.packing = Packing(self.room)
        self.left_out: list[Claim] = []
        self._packed: dict[int, Claim] = {}
        self._held: dict[int, tuple[Claim, tuple[str, ...]]] = {}
        for closure in self._taken:
            self.packing.close(closure)
        for claim in filter(pinned_to, self.claims):
            self._pin(claim)
        for booking in due:
            self._hold(booking, had[id(booking)])
        movable = (c for c in self.claims if not (pinned_to(c) or id(c) in self._held))
        disturbed = [each for each in movable if not self._keep(each, had[id(each)])]
        if self._is_asked_about:  # Its table is not going spare for those who have none.
            self.left_out += filter(_had_trouble, disturbed)
            disturbed = [each for each in disturbed if not _had_trouble(each)]
        self._mend(disturbed)

    def _newly_left_out(self) -> int:
        bookings = (each for each in self.left_out if isinstance(each, Reservation))
        return sum(not (each.tables or each.trouble) for each in bookings)

    def _move_held_ones_if_that_helps(self, had: _Tables, due: list[Reservation]) -> None:
        """They are then held again, at their new tables."""
        lost = self._newly_left_out()
        as_it_was = self.packing, self.left_out, self._packed, self._held
        self._lay_out(had, [])
        if self._newly_left_out() < lost:
            self._lay_out({id(claim): tables for claim, tables in self.placed()}, due)
        else:
            self.packing, self.left_out, self._packed, self._held = as_it_was

    def _what_is_taken(self) -> Iterator[Closure]:
        overrun = OVERRUN_ALLOWED // timedelta(minutes=1)
        for each in self.closures:
            tables = self.room.choice(each.tables)
            start, end = minute_of(each.starts), minute_of(each.ends)
            if each.kind == CLOSED:
                yield Closure(tables, start + self._buffer, end)
            else:
                yield Closure(tables, start, end + self._buffer, self._buffer + overrun)

    def _gather(self, without: Claim | None) -> None:
        house, site = self.house, self.house.site
        day_of = cache(partial(business_day, site))
        begins = instant(site, self.day, site.house.day_ends)
        since, until = begins - _NEIGHBOURS_WITHIN, begins + ONE_DAY + _NEIGHBOURS_WITHIN
        near: tuple[Claim, ...] = (
            *house.reservations.between(since, until),
            *(each for each in house.unproved if each.held_until > house.now),
            *(each for each in house.slots if each.kept_for and each.stage is SlotStage.OPEN),
        )
        for claim in near:
            if claim is without or not since <= claim.starts <= until:
                continue
            is_today = day_of(claim.starts) == self.day
            if isinstance(claim, Reservation):
                self.bookings += [claim] * is_today
                if claim.standing is not Standing.BOOKED:
                    continue
            if is_today:
                self.claims.append(claim)
            elif claim.starts >= begins + ONE_DAY or self.stay_of(claim).end > minute_of(begins):
                tables = self.room.choice(pinned_to(claim) or claim.placed)
                self._taken.append(Closure(tables, *self.stay_of(claim)[1:3]))

    def _pin(self, claim: Claim) -> None:
        """Two that another system put on one table are that system's business."""
        stay, tables = self.stay_of(claim), self.room.choice(pinned_to(claim))
        is_theirs = isinstance(claim, Reservation) and claim.source not in (TYPED, STANDBY)
        rivals = self.packing.closures_in_the_way(tables, stay)
        if any(not (is_theirs and rival.is_theirs) for rival in rivals):
            self.left_out.append(claim)
        self.packing.close(Closure(tables, stay.start, stay.end, is_theirs=is_theirs))

    def _hold(self, booking: Reservation, tables: tuple[str, ...]) -> None:
        stay, choice = self.stay_of(booking), self.room.choice(tables)
        if choice in stay.fit.choices and not self.packing.closures_in_the_way(choice, stay):
            self._held[id(booking)] = booking, tables
            self.packing.close(Closure(choice, stay.start, stay.end))

    def _keep(self, claim: Claim, tables: tuple[str, ...]) -> bool:
        give_way_if_asked()
        stay, choice = self.stay_of(claim), self.room.choice(tables)
        stays = choice in stay.fit.choices and self.packing.can_keep(choice, stay)
        if stays:
            self._packed[len(self.packing.stays)] = claim
            self.packing.add(stay, choice)
        return stays

    def _mend(self, disturbed: list[Claim]) -> None:
        """The largest first, since they have the fewest choices."""
        in_trouble = Counter(map(_had_trouble, disturbed))
        for claim in sorted(disturbed, key=lambda c: (_had_trouble(c), not c.placed, -size_of(c))):
            stay, had_none = self.stay_of(claim), _had_trouble(claim)
            effort = EFFORT_TO_MEND // (in_trouble[had_none] * (10 if had_none else 1))
            if places := self.packing.find(stay, effort):
                self.admit(claim, stay, places)
            else:
                self.left_out.append(claim)
