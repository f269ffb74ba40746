"""The search for a way to let one more party in.

Tables that nobody could tell apart form a pool, and the search only counts them: if a pool is never
asked for more tables than it has, its parties can be given tables in order of arrival. The newcomer
overfills a pool. Each step then moves one party out of an overfull pool, to where it overfills
least and wastes fewest seats. Each moment that a move overfills grows dearer, which steers the
search round dead ends. It is seeded, and counts its effort, so one question always has one answer.
"""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

from appliance.booking.fitting import Choice, Fit

# A pool's loads and prices are each one int, with 16 bits for each moment, so that one operation
# covers the day. Such an int modulo 0xFFFF is the sum of its fields.
_BITS, _FIELD = 16, 0xFFFF
_TOP = _BITS - 1

# A table too many at one moment costs 1 at first. These are on that scale.
_DEARER_BY = 2
_EACH_SEAT = 2
_NOISE = 3
_STEPS_BEFORE_PRICES_HALVE = 80
_STEPS_IN_A_FIRST_TRY = 120
# Effort is counted in ways looked at. These are on that scale.
_EFFORT_TO_COUNT_A_STAY = 3
_EFFORT_OF_A_MOVE = 40
_EFFORT_OF_A_MOVER = 12

OpenTo = Callable[[int, int, Fit], list[Choice]]
"""The choices that are not closed from one minute to another."""


class Pool(NamedTuple):
    seats: int
    """At each table."""
    tables: dict[int, int]
    """Each with the minute from which it is free."""


@dataclass(frozen=True, eq=False)
class Way:
    """Some choices of table that come to the same thing."""

    takes: tuple[tuple[int, int], ...]
    """From which pools, and how many tables."""
    cost: int


@dataclass(frozen=True, eq=False)
class Demand:
    """What a stay asks of the pools. Stays that are alike share one."""

    span: int
    """A 1 at each of its moments."""
    ways: Sequence[Way]
    """The cheapest first."""


class Pools:
    """A day's tables, and the moments at which a party sits down."""

    def __init__(self, pools: Sequence[Pool], starts: Set[int], open_to: OpenTo) -> None:
        self.pools, self._open_to = pools, open_to
        self._pool_of = {table: at for at, pool in enumerate(pools) for table in pool.tables}
        self._moments = sorted(starts)
        self._ways: dict[tuple[tuple[int, int], ...], Way] = {}
        self._way_of: dict[Choice, Way] = {}
        self._demands: dict[tuple[int, int, Fit], Demand] = {}
        self.most_taken = [1] * len(pools)
        self.all_day = self.until(inf)

    def until(self, minute: float) -> int:
        """A 1 at each moment before it."""
        return (1 << _BITS * bisect_left(self._moments, minute)) // _FIELD

    def way(self, choice: Choice) -> Way:
        if choice not in self._way_of:
            takes = tuple(sorted(Counter(map(self._pool_of.__getitem__, choice)).items()))
            seats = sum(self.pools[pool].seats * count for pool, count in takes)
            self._way_of[choice] = self._ways.setdefault(takes, Way(takes, seats * _EACH_SEAT))
            for pool, count in takes:
                self.most_taken[pool] = max(self.most_taken[pool], count)
        return self._way_of[choice]

    def demand(self, start: int, end: int, fit: Fit) -> Demand:
        if (start, end, fit) not in self._demands:
            ways = dict.fromkeys(map(self.way, self._open_to(start, end, fit)))
            self._demands[start, end, fit] = Demand(
                self.until(end) - self.until(start), tuple(ways)
            )
        return self._demands[start, end, fit]


class Rearrangement:
    """It starts from a way for each demand, which may overfill some pools."""

    def __init__(self, day: Pools, demands: Sequence[Demand], ways: Sequence[Way]) -> None:
        self._day, self._demands, self._first_ways = day, demands, ways
        self._chance, self._tops = Random(0).random, day.all_day << _TOP
        self.effort = 0
        self._start(_STEPS_IN_A_FIRST_TRY)

    def _start(self, steps_allowed: int) -> None:
        day, demands = self._day, self._demands
        self.ways = list(self._first_ways)
        self.effort += _EFFORT_TO_COUNT_A_STAY * len(demands)
        self._steps, self._steps_allowed = 0, steps_allowed
        # Loads start so high that a field's top bit is set just when its pool is overfull.
        self._loads = [
            self._tops - (len(tables) + 1) * day.all_day + sum(map(day.until, tables.values()))
            for _, tables in day.pools
        ]
        self._members: list[list[int]] = [[] for _ in day.pools]
        for stay, way in enumerate(self.ways):
            for pool, count in way.takes:
                self._loads[pool] += count * demands[stay].span
                self._members[pool].append(stay)
        self._prices = [day.all_day] * len(day.pools)
        self._charges: list[list[int]] = []
        self._overfull = deque(pool for pool, load in enumerate(self._loads) if load & self._tops)

    def succeeds_within(self, steps: int) -> bool:
        for _ in range(steps):
            if not self._overfull:
                break
            if self._steps == self._steps_allowed:  # It may have strayed too far to recover.
                self._start(self._steps_allowed * 3 // 2)
            if self._steps % _STEPS_BEFORE_PRICES_HALVE == 0:
                self._prices = [(p + self._day.all_day) >> 1 & ~self._tops for p in self._prices]
                self._charges = [self._charges_at(*each) for each in enumerate(self._loads)]
            self._steps += 1
            self._overfull.rotate(-1)
            self._move(*self._best_move_from(self._overfull[-1]))
        return not self._overfull

    def _best_move_from(self, crowded: int) -> tuple[int, Way]:
        """For one of those who sit there at its first or last overfull moment."""
        demands, ways, chance = self._demands, self.ways, self._chance
        over = self._loads[crowded] & self._tops
        moment = 1 << ((over if chance() < 0.5 else over & -over).bit_length() - _BITS)
        members = self._members[crowded]
        movers = {(demands[s], ways[s]): s for s in members if demands[s].span & moment}
        least, best = inf, (members[0], ways[members[0]])  # If nobody can move, nobody does.
        for (demand, had), stay in movers.items():
            during, charges, charge = demand.span * _FIELD, self._charges[:], 0
            for pool, count in had.takes:
                charges[pool] = self._charges_at(pool, self._loads[pool] - count * demand.span)
                charge += charges[pool][count]
            saved = (charge & during) % _FIELD + had.cost
            for way in demand.ways:
                if (cost := way.cost - saved) >= least:
                    break
                charge = 0
                for pool, count in way.takes:
                    charge += charges[pool][count]
                cost += (charge & during) % _FIELD
                if cost < least and way is not had and (noisy := cost + _NOISE * chance()) < least:
                    least, best = noisy, (stay, way)
            self.effort += (_EFFORT_OF_A_MOVER + len(demand.ways)) * len(had.takes)
        return best

    def _move(self, stay: int, way: Way) -> None:
        had, self.ways[stay], span = self.ways[stay], way, self._demands[stay].span
        loads, tops = self._loads, self._tops
        for pool, count in had.takes:
            loads[pool] -= count * span
            self._members[pool].remove(stay)
        for pool, count in way.takes:
            loads[pool] += count * span
            self._members[pool].append(stay)
            self._prices[pool] += _DEARER_BY * ((loads[pool] & tops) >> _TOP)
        for pool, _ in had.takes + way.takes:
            self._charges[pool] = self._charges_at(pool, loads[pool])
            if pool in self._overfull and not loads[pool] & tops:
                self._overfull.remove(pool)
            elif pool not in self._overfull and loads[pool] & tops:
                self._overfull.append(pool)
        self.effort += _EFFORT_OF_A_MOVE

    def _charges_at(self, pool: int, load: int) -> list[int]:
        """At each moment, for taking none of its tables, for one, and so on."""
        charges = [0]
        for _ in range(self._day.most_taken[pool]):
            load += self._day.all_day
            over = load & self._tops
            charges.append(charges[-1] + (self._prices[pool] & (over - (over >> _TOP))))
        return charges
