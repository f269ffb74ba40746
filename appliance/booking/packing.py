"""Who has which table, and which newcomers could be let in by moving them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from appliance.booking.fitting import BookableRoom, Choice, Fit, Weights
from appliance.booking.rearranging import Pool, Pools, Rearrangement, Way
from appliance.quoting.giving_way import give_way_if_asked

_STEPS_IN_A_TURN = 8
_FAVOUR_AT_AN_END = 20


class Stay(NamedTuple):
    """Times are in minutes, and the end includes the buffer."""

    size: int
    start: int
    end: int
    fit: Fit


class Closure(NamedTuple):
    tables: Choice
    start: int
    end: int
    give: int = 0
    """How far it may run into a stay that already has the table."""
    is_theirs: bool = False
    """A booking that another system has put at these tables."""


Places = list[Choice]
"""The tables of each stay in a packing, and then the newcomer's."""
Finds = Iterator[tuple[int, Callable[[], Places]]]
"""A newcomer's position among those asked about, and how to get the places that let it in."""


class Packing:
    """A set of stays is an int, with a bit for each."""

    def __init__(self, room: BookableRoom) -> None:
        self.room = room
        self.stays: list[Stay] = []
        self.places: Places = []
        self._closures: list[Closure] = []
        self._closures_at: list[list[Closure]] = [[] for _ in room.names]
        self._at_table = [0] * len(room.names)
        self._overlapping: dict[tuple[int, int], int] = {}
        self._choices: dict[tuple[Fit, int, int], list[Choice]] = {}
        self._spare: dict[int, Weights] = {}
        self._pooled: dict[object, Pools] = {}

    def close(self, closure: Closure) -> None:
        """Closures come before any stay."""
        self._closures.append(closure)
        for table in closure.tables:
            self._closures_at[table].append(closure)

    def closures_in_the_way(self, choice: Choice, stay: Stay) -> list[Closure]:
        """Of a stay that already has these tables."""
        there = (each for table in choice for each in self._closures_at[table])
        return [c for c in there if c.start < stay.end and stay.start < c.end - c.give]

    def can_keep(self, choice: Choice, stay: Stay) -> bool:
        others = self._overlaps(stay.start, stay.end)
        is_taken = any(self._at_table[table] & others for table in choice)
        return not (is_taken or self.closures_in_the_way(choice, stay))

    def add(self, stay: Stay, choice: Choice) -> None:
        bit = 1 << len(self.stays)
        self.stays.append(stay)
        self.places.append(choice)
        for table in choice:
            self._at_table[table] |= bit
        for start, end in self._overlapping:
            if start < stay.end and stay.start < end:
                self._overlapping[start, end] |= bit
        self._spare.clear()

    def adopt(self, stay: Stay, places: Places) -> None:
        self.places, self._at_table = places[:-1], [0] * len(self._at_table)
        for number, choice in enumerate(self.places):
            for table in choice:
                self._at_table[table] |= 1 << number
        self.add(stay, places[-1])

    def free_choice(self, stay: Stay) -> Choice | None:
        """With nobody moved."""
        others, at_table = self._overlaps(stay.start, stay.end), self._at_table
        choices = self._open_to(*stay[1:])
        return next((c for c in choices if not any(at_table[t] & others for t in c)), None)

    def may_fit(self, stay: Stay) -> bool:
        """False only if the room is provably full."""
        return bool(self._open_to(*stay[1:])) and not self._is_outweighed(stay)

    def find(self, stay: Stay, effort: int) -> Places | None:
        return next((places() for _, places in self.find_each({0: stay}, effort)), None)

    def find_each(self, newcomers: dict[int, Stay], effort: int) -> Finds:
        """Each alone, by slot. The effort is shared by those that take some rearranging."""
        free, doubtful = set(), {}
        for at, stay in newcomers.items():
            give_way_if_asked()
            if choice := self.free_choice(stay):
                free.add(at)
                yield at, [*self.places, choice].copy
            elif self.may_fit(stay):
                doubtful[at] = stay
        if doubtful:
            beyond_the_day = {min(newcomers) - 1, max(newcomers) + 1}
            yield from self._rearrange(doubtful, free | beyond_the_day, effort)

    def _rearrange(self, newcomers: dict[int, Stay], free: set[int], effort: int) -> Finds:
        """Searches take turns. Those at an end of a full stretch are likeliest, and get most."""
        pools = self._pools([*self.stays, *newcomers.values()])
        booked = [pools.demand(*stay[1:]) for stay in self.stays]
        wanted = {at: pools.demand(*stay[1:]) for at, stay in newcomers.items()}
        before = [pools.way(choice) for choice in self.places]
        searches = {
            at: Rearrangement(pools, [*booked, each], [*before, each.ways[0]])
            for at, each in wanted.items()
        }
        effort -= sum(each.effort for each in searches.values())

        def share_had(at: int) -> int:
            is_at_an_end = at - 1 in free or at + 1 in free
            return searches[at].effort * (1 if is_at_an_end else _FAVOUR_AT_AN_END)

        while searches:
            give_way_if_asked()
            search = searches[at := min(searches, key=share_had)]
            spent = search.effort
            if search.succeeds_within(_STEPS_IN_A_TURN):
                free.add(at)
                del searches[at]
                yield at, partial(self._at_tables, pools, search.ways, newcomers[at])
                # Room for one time is most of the way to room for the next.
                for other in {at - 1, at + 1} & searches.keys():
                    *moved, way = search.ways
                    if way not in wanted[other].ways:  # Those tables are closed at that time.
                        way = wanted[other].ways[0]
                    searches[other] = Rearrangement(pools, [*booked, wanted[other]], [*moved, way])
                    effort -= searches[other].effort
            if (effort := effort - (search.effort - spent)) <= 0:
                return

    def _pools(self, stays: Sequence[Stay]) -> Pools:
        fits, starts = frozenset(s.fit for s in stays), frozenset(s.start for s in stays)
        first_end = min(each.end for each in stays)
        if (fits, starts, first_end) not in self._pooled:
            pools = self._tables_alike(fits, first_end)
            self._pooled = {(fits, starts, first_end): Pools(pools, starts, self._open_to)}
        return self._pooled[fits, starts, first_end]

    def _tables_alike(self, fits: frozenset[Fit], first_end: int) -> list[Pool]:
        """A closure sets its table apart, unless it only puts off the table's first party."""
        starts_at: defaultdict[int, list[int]] = defaultdict(list)
        for stay, choice in zip(self.stays, self.places, strict=True):
            for table in choice:
                starts_at[table].append(stay.start)
        alike: defaultdict[tuple[int, object], dict[int, int]] = defaultdict(dict)
        for table, closures in enumerate(self._closures_at):
            first = min(starts_at[table], default=inf)
            early = {each for each in closures if each.start < first_end and each.end <= first}
            marks = (frozenset(closures) - early, *(fit.twins.get(table) for fit in fits))
            free_from = max((each.end for each in early), default=0)
            alike[self.room.seats_at[table], marks][table] = free_from
        return [Pool(seats, tables) for (seats, _), tables in alike.items()]

    def _at_tables(self, pools: Pools, ways: list[Way], newcomer: Stay) -> Places:
        """In order of arrival, each takes its own table, or else one that nobody will miss."""
        stays, places = [*self.stays, newcomer], [*self.places, ()]
        free_from = {t: minute for pool in pools.pools for t, minute in pool.tables.items()}
        for at in sorted(range(len(stays)), key=lambda at: stays[at].start):
            _, start, end, _ = stays[at]
            others, tables = self._overlaps(start, end), []
            for pool, count in ways[at].takes:
                ranked = sorted(
                    (table not in places[at], bool(self._at_table[table] & others), table)
                    for table in pools.pools[pool].tables
                    if free_from[table] <= start
                )
                tables += [table for _, _, table in ranked[:count]]
            places[at] = tuple(sorted(tables))
            for table in tables:
                free_from[table] = end
        return places

    def _overlaps(self, start: int, end: int) -> int:
        if (start, end) not in self._overlapping:
            self._overlapping[start, end] = sum(
                1 << number
                for number, stay in enumerate(self.stays)
                if stay.start < end and start < stay.end
            )
        return self._overlapping[start, end]

    def _open_to(self, start: int, end: int, fit: Fit) -> list[Choice]:
        key = (fit, start, end)
        if key not in self._choices:
            shut = self._shut(start, end)
            self._choices[key] = [each for each in fit.choices if shut.isdisjoint(each)]
        return self._choices[key]

    def _shut(self, start: int, end: int) -> set[int]:
        during = (each for each in self._closures if each.start < end and start < each.end)
        return {table for closure in during for table in closure.tables}

    def _is_outweighed(self, stay: Stay) -> bool:
        starts = {each.start for each in self.stays} | {each.start for each in self._closures}
        moments = {stay.start, *(each for each in starts if stay.start < each < stay.end)}
        return any((self._spare_at(moment) < stay.fit.lightest).any() for moment in moments)

    def _spare_at(self, moment: int) -> Weights:
        if moment not in self._spare:
            # A stay may keep a table whose party overruns, and that table is not lost twice.
            there = self._overlaps(moment, moment + 1)
            shut = [t for t in self._shut(moment, moment + 1) if not self._at_table[t] & there]
            open_tables = np.delete(self.room.weights, shut, axis=0)
            sitting = [each.fit.lightest for each in self.stays if each.start <= moment < each.end]
            self._spare[moment] = open_tables.sum(axis=0) - np.sum(sitting, axis=0, dtype=np.int64)
        return self._spare[moment]
