"""What is for sale. Everything that sells a table asks here: guests, staff and standby."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from itertools import accumulate

from appliance.booking.day_plan import EFFORT_TO_SEAT_ONE, Claim, DayPlan, size_of
from appliance.booking.lengths import minute_of
from appliance.booking.packing import Finds, Places, Stay
from appliance.floor.layout import Needs
from appliance.house import House
from appliance.quoting.giving_way import give_way_if_asked
from appliance.reservations.doubts import MAX_DAYS_AHEAD
from appliance.reservations.model import Standing
from appliance.rulebook import Refused
from appliance.site.hours import business_day, opening_at, openings_on
from appliance.site.schema import Site
from broker.messages.booking import FreeTimes, NoTimes

EFFORT_FOR_A_DAY = 120_000
"""Shared by all the times that take some rearranging, less what it took to lay the day out."""
EFFORT_TO_LAY_ONE_OUT = 180
LEAST_EFFORT_FOR_A_DAY = 40_000


@dataclass(frozen=True)
class Wish:
    size: int
    accessible: bool = False
    tables: tuple[str, ...] = ()
    by_staff: bool = False
    """Not bound by the notice, the days ahead, the largest party or the slots."""
    instead_of: Claim | None = None
    promised: bool = False
    """The table was kept for them before tonight's line formed."""
    paced: bool = True
    """False for a booking that keeps its time and size, of which the kitchen already knows."""


def require_the_book(house: House) -> None:
    if not house.site.booking.enabled:
        raise Refused("The restaurant's own book is off. Turn it on under Settings, Booking")


def slots_on(site: Site, day: date) -> list[datetime]:
    step = timedelta(minutes=site.booking.slot_minutes)
    return sorted(
        {
            opening.opens + step * number
            for opening in openings_on(site, day)
            for number in range((opening.last_seating - opening.opens) // step + 1)
        }
    )


class Sale:
    """One wish against one day's plan."""

    def __init__(self, house: House, day: date, wish: Wish) -> None:
        self._house, self._wish = house, wish
        self.plan = plan = DayPlan(house, day, wish.instead_of, wish.tables)
        if not wish.promised:
            plan.make_room_for_the_line()
        self._fit = plan.room.fit(Needs(wish.size, accessible=wish.accessible))
        if wish.tables:
            self._fit = plan.room.fit_of(*filter(None, [plan.room.choice(wish.tables)]))
        here = (each for each in plan.bookings if each.standing is Standing.ARRIVED)
        self._arriving = [(minute_of(c.starts), size_of(c)) for c in (*plan.claims, *here)]
        self._found: tuple[Stay, Places] | None = None

    def has_room(self, starts: datetime, effort: int = EFFORT_TO_SEAT_ONE) -> bool:
        stay = self._stay(starts)
        places = self._is_allowed(starts, stay) and self.plan.packing.find(stay, effort)
        self._found = (stay, places) if places else None
        return bool(places)

    def close(self, claim: Claim) -> None:
        """Give the claim the room that was last found, and save the plan that makes it."""
        assert self._found is not None
        self.plan.admit(claim, *self._found)
        self.plan.save()

    def has_listed_room(self, starts: datetime, slots: list[datetime]) -> bool:
        """It works through the day's list as far as this time, so the two cannot disagree."""
        stay, self._found = self._stay(starts), None
        if self._is_allowed(starts, stay) and self.plan.packing.may_fit(stay):
            found = (places() for at, places in self.with_room(slots) if slots[at] == starts)
            self._found = next(((stay, places) for places in found), None)
        return self._found is not None

    def with_room(self, slots: list[datetime]) -> Finds:
        stays = {at: self._stay(slot) for at, slot in enumerate(slots)}
        allowed = {at: stay for at, stay in stays.items() if self._is_allowed(slots[at], stay)}
        laid_out = EFFORT_TO_LAY_ONE_OUT * len(self.plan.packing.stays)
        effort = max(EFFORT_FOR_A_DAY - laid_out, LEAST_EFFORT_FOR_A_DAY)
        return self.plan.packing.find_each(allowed, effort)

    def _stay(self, starts: datetime) -> Stay:
        return self.plan.stay(self._wish.size, starts, self._fit)

    def _is_allowed(self, starts: datetime, stay: Stay) -> bool:
        give_way_if_asked()
        if not self._wish.paced:
            return True
        return self._kitchen_can_take(starts, stay.start) and self._leaves_seats(stay)

    def _kitchen_can_take(self, starts: datetime, start: int) -> bool:
        site, size = self._house.site, self._wish.size
        large, apart = site.house.large_party, site.seating.spacing_minutes
        if size >= large and any(
            n >= large and abs(at - start) < apart for at, n in self._arriving
        ):
            return False
        if site.booking.covers_per_slot is None:
            return True
        step, opening = site.booking.slot_minutes, opening_at(site, starts)
        slot = start - (start - minute_of(opening.opens if opening else starts)) % step
        covers = sum(n for at, n in self._arriving if slot <= at < slot + step)
        return covers + size <= site.booking.covers_per_slot

    def _leaves_seats(self, stay: Stay) -> bool:
        """A booking that has no table will still come, and sit somewhere."""
        plan = self.plan
        stays = [plan.stay_of(each) for each in plan.left_out]
        if not any(each.start < stay.end and stay.start < each.end for each in stays):
            return True
        change: Counter[int] = Counter()
        for each in (stay, *map(plan.stay_of, plan.claims)):
            if each.start < stay.end and stay.start < each.end:
                change[each.start] += each.size
                change[each.end] -= each.size
        return max(accumulate(change[at] for at in sorted(change))) <= plan.room.seats


def why_not_on(house: House, day: date, wish: Wish) -> NoTimes | None:
    settings, today = house.site.booking, business_day(house.site, house.now)
    if day < today:
        return NoTimes.PAST
    if (day - today).days > (MAX_DAYS_AHEAD if wish.by_staff else settings.days_ahead):
        return NoTimes.TOO_FAR
    if not openings_on(house.site, day):
        return NoTimes.CLOSED
    return NoTimes.TOO_LARGE if wish.size > settings.largest_party and not wish.by_staff else None


def why_not_at(house: House, starts: datetime, wish: Wish) -> NoTimes | None:
    """Whatever the room holds."""
    day = business_day(house.site, starts)
    if starts < house.now:
        return NoTimes.PAST
    if why := why_not_on(house, day, wish):
        return why
    if not (
        opening_at(house.site, starts) if wish.by_staff else starts in slots_on(house.site, day)
    ):
        return NoTimes.CLOSED
    return NoTimes.TOO_SOON if starts < _soonest(house, wish) else None


def sale_at(house: House, starts: datetime, wish: Wish) -> Sale | NoTimes:
    """A sale that is ready to close, or why there is none."""
    if why := why_not_at(house, starts, wish):
        return why
    day = business_day(house.site, starts)
    sale, slots = Sale(house, day, wish), _on_sale(house, day, wish)
    has_room = sale.has_listed_room(starts, slots) if starts in slots else sale.has_room(starts)
    return sale if has_room else NoTimes.FULL


def free_times(house: House, day: date, wish: Wish) -> FreeTimes:
    answer = partial(FreeTimes, size=wish.size, date=day)
    if why := why_not_on(house, day, wish):
        return answer(times=(), why_none=why)
    if not (slots := _on_sale(house, day, wish)):
        to_come = any(slot >= house.now for slot in slots_on(house.site, day))
        return answer(times=(), why_none=NoTimes.TOO_SOON if to_come else NoTimes.PAST)
    free = sorted(slots[at] for at, _ in Sale(house, day, wish).with_room(slots))
    taken = tuple(slot for slot in slots if slot not in free)
    return answer(times=tuple(free), taken=taken, why_none=None if free else NoTimes.FULL)


def _on_sale(house: House, day: date, wish: Wish) -> list[datetime]:
    return [slot for slot in slots_on(house.site, day) if slot >= _soonest(house, wish)]


def _soonest(house: House, wish: Wish) -> datetime:
    return house.now + timedelta(minutes=0 if wish.by_staff else house.site.booking.notice_minutes)
