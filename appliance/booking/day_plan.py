"""One day's plan: a table for everyone who has been promised one.

Each record remembers where it was last placed. The plan is built from those, so that whoever had
a table keeps one, across a restart too, and only what has been disturbed is searched for again.
"""

from collections import Counter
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
from appliance.reservations.model import Reservation, Standing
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


def room_of(house: House) -> BookableRoom:
    settings = house.site.booking
    return bookable_room(whole_layout(house.site), settings.walk_in_tables, settings.spare_seats)


def size_of(claim: Claim) -> int:
    return claim.kept_for if isinstance(claim, Slot) else claim.size


def pinned_to(claim: Claim) -> tuple[str, ...]:
    return () if isinstance(claim, Unproved) else claim.tables


def _had_trouble(claim: Claim) -> bool:
    return isinstance(claim, Reservation) and bool(claim.trouble)


class DayPlan:
    """`without` is the claim that is being asked about, which must not stand in its own way."""

    def __init__(self, house: House, day: date, without: Claim | None = None) -> None:
        self.house, self.day, self.room = house, day, room_of(house)
        self.minutes_for = cache(partial(minutes_for, house))
        self.packing = Packing(self.room)
        self.closures = list(closures_on(house, day))
        self.bookings: list[Reservation] = []
        """All of the day's, however they stand."""
        self.claims: list[Claim] = []
        self.left_out: list[Claim] = []
        self._packed: dict[int, Claim] = {}
        self._buffer = house.site.booking.buffer_minutes
        self._shut_what_is_taken()
        self._gather(without)
        for claim in filter(pinned_to, self.claims):
            self._pin(claim)
        disturbed = [c for c in self.claims if not pinned_to(c) and not self._keep(c)]
        if without is not None:  # Its table is not going spare for those who have none.
            self.left_out += filter(_had_trouble, disturbed)
            disturbed = [each for each in disturbed if not _had_trouble(each)]
        self._mend(disturbed)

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
        return found + [(claim, ()) for claim in self.left_out if not pinned_to(claim)]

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

    def _shut_what_is_taken(self) -> None:
        overrun = OVERRUN_ALLOWED // timedelta(minutes=1)
        for each in self.closures:
            tables = self.room.choice(each.tables)
            start, end = minute_of(each.starts), minute_of(each.ends)
            if each.kind == CLOSED:
                self.packing.close(Closure(tables, start + self._buffer, end))
            else:
                self.packing.close(
                    Closure(tables, start, end + self._buffer, self._buffer + overrun)
                )

    def _gather(self, without: Claim | None) -> None:
        """Those with the best right to the table that they had come first."""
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
                self.packing.close(Closure(tables, *self.stay_of(claim)[1:3]))
        moved = {
            key
            for key, (was, now) in house.reservations.differences().items()
            if not (was and now) or _where_and_when(was) != _where_and_when(now)
        }
        self.claims.sort(key=lambda claim: (_had_trouble(claim), claim.id in moved))

    def _pin(self, claim: Claim) -> None:
        """Two that another system put on one table are that system's business."""
        stay, tables = self.stay_of(claim), self.room.choice(pinned_to(claim))
        is_theirs = isinstance(claim, Reservation) and not claim.channel
        rivals = self.packing.closures_in_the_way(tables, stay)
        if any(not (is_theirs and rival.is_theirs) for rival in rivals):
            self.left_out.append(claim)
        self.packing.close(Closure(tables, stay.start, stay.end, is_theirs=is_theirs))

    def _keep(self, claim: Claim) -> bool:
        give_way_if_asked()
        stay, choice = self.stay_of(claim), self.room.choice(claim.placed)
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
