"""The table model as the book sees it: numbered tables, and weights that prove a room full.

Give each table a weight, and each party that of its lightest choice. Parties who sit at one
moment cannot outweigh the room. Seats are one such weighting, and "tables for four or more"
another. Between them a few dozen turn most hopeless requests away without a search.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from appliance.floor.layout import Layout, Needs, Option, thinned
from broker.messages.vocabulary import TableKind

MAX_CHOICES = 150
_SEAT_COUNTS_WEIGHED = 8

Choice = tuple[int, ...]
"""One table, or several joined, by number."""
Weights = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Fit:
    choices: tuple[Choice, ...]
    """The one to give away first comes first."""
    lightest: Weights

    @cached_property
    def twins(self) -> dict[int, int]:
        """For each table, the first that could change places with it and leave the same choices."""
        partners: defaultdict[int, set[frozenset[int]]] = defaultdict(set)
        for choice in self.choices:
            for table in choice:
                partners[table].add(frozenset(choice) - {table})

        def are_twins(one: int, other: int) -> bool:
            differing = partners[one] ^ partners[other]
            return all(one in each or other in each for each in differing)

        return {one: next(t for t in partners if are_twins(one, t)) for one in partners}


class BookableRoom:
    def __init__(self, layout: Layout, walk_ins: tuple[str, ...], spare_seats: int | None) -> None:
        self._layout, self._spare_seats = layout, spare_seats
        self._walk_ins = frozenset(walk_ins)
        self.names = tuple(layout.tables)
        self.number = {name: number for number, name in enumerate(self.names)}
        tables = layout.tables.values()
        for_sale = [t.name not in self._walk_ins and t.kind is not TableKind.BAR for t in tables]
        self.seats_at = tuple(table.seats for table in tables)
        self.seats = sum(table.seats for table in tables if table.kind is not TableKind.BAR)
        self.weights: Weights = (_weightings(layout) * np.array(for_sale, dtype=np.int64)).T
        """A row for each table."""
        self._fits: dict[tuple[Needs, bool], Fit] = {}

    def choice(self, names: tuple[str, ...]) -> Choice:
        """Empty if any of them has gone from the plan."""
        known = all(name in self.number for name in names)
        return tuple(sorted(self.number[name] for name in names)) if known else ()

    def fit(self, needs: Needs, *, walking_in: bool = False) -> Fit:
        if (needs, walking_in) not in self._fits:
            options = list(self._layout.options(needs))
            if not walking_in:
                options = self._for_sale(options, needs.size)
            choices = (self.choice(option.listed) for option in sorted(options, key=_worth))
            self._fits[needs, walking_in] = self.fit_of(*choices)
        return self._fits[needs, walking_in]

    def fit_of(self, *choices: Choice) -> Fit:
        weighed = [self.weights[list(choice)].sum(axis=0) for choice in choices]
        return Fit(choices, np.min(weighed or [self.weights.sum(axis=0) + 1], axis=0))

    def _for_sale(self, options: list[Option], size: int) -> list[Option]:
        options = [option for option in options if option.names.isdisjoint(self._walk_ins)]
        if self._spare_seats is not None and options:
            most = max(size + self._spare_seats, min(option.seats for option in options))
            options = [option for option in options if option.seats <= most]
        return thinned(sorted(options, key=_worth)) if len(options) > MAX_CHOICES else options


bookable_room = lru_cache(maxsize=2)(BookableRoom)


def _worth(option: Option) -> tuple[int, int, bool, int]:
    joins = sum(len(table.joins) for table in option.tables)
    return option.seats, len(option.tables), option.accessible, joins


def _weightings(layout: Layout) -> Weights:
    tables = layout.tables.values()
    seats = np.array([table.seats for table in tables], dtype=np.int64)
    joins = np.array([bool(table.joins) for table in tables], dtype=bool)
    sizes = [0, *sorted(set(seats.tolist()))[:_SEAT_COUNTS_WEIGHED]]
    rows = {
        tuple(np.maximum(np.clip(-((free - seats) // step), 0, most), joins & (seats > joined)))
        for free, step, most, joined in product(sizes, (1, 2, 3, 4), (1, 2, 3, 99), sizes)
    }
    rows.add(tuple(table.accessible for table in tables))
    return np.array(sorted(rows), dtype=np.int64)
