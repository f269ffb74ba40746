"""The tables, alone or pushed together, that a party could sit at."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from broker.messages.vocabulary import Seating, TableKind

MAX_TABLES_JOINED = 8
MAX_GROUPS_GROWN = 300
"""Where every table joins its neighbours, the ways of joining them are too many to list."""
GROUPS_KEPT_PER_TABLE = 6

_HIGH_SEATS = (TableKind.BAR, TableKind.HIGH_TOP)


@dataclass(frozen=True)
class Table:
    name: str
    seats: int
    section: str
    kind: TableKind = TableKind.TABLE
    accessible: bool = False
    quiet: bool = False
    joins: frozenset[str] = frozenset()


class Needs(NamedTuple):
    """What rules a table out for a party."""

    size: int
    bar_ok: bool = False
    outside_only: bool = False
    accessible: bool = False


class Option:
    """One table, or several joined. It belongs to the section of the first."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self.tables = tuple(tables)
        self.listed = tuple(table.name for table in self.tables)
        self.names = frozenset(self.listed)
        self.seats = sum(table.seats for table in self.tables)
        self.section = self.tables[0].section
        self.at_bar = any(table.kind is TableKind.BAR for table in self.tables)
        # Tables pushed together need only one place that a wheelchair can take.
        self.accessible = any(table.accessible for table in self.tables)

    def __str__(self) -> str:
        return "+".join(self.listed)

    def is_a(self, wish: Seating) -> bool:
        if wish is Seating.QUIET:
            return all(table.quiet for table in self.tables)
        return all(table.kind.value == wish.value for table in self.tables)


class Layout:
    """A floor's tables. It remembers what fits whom, so keep one for as long as the floor lasts."""

    def __init__(self, tables: Iterable[Table], shut: Set[str] = frozenset()) -> None:
        self.tables = {table.name: table for table in tables}
        self._open = [table for table in self.tables.values() if table.name not in shut]
        self._order = {name: place for place, name in enumerate(self.tables)}
        self._options: dict[Needs, tuple[Option, ...]] = {}
        self.section_seats = dict.fromkeys((t.section for t in self.tables.values()), 0)
        for table in self.tables.values():
            if table.kind is not TableKind.BAR:
                self.section_seats[table.section] += table.seats
        self.pairs = tuple(
            self.option((name, other))
            for name, table in self.tables.items()
            for other in sorted(table.joins)
            if self._order[name] < self._order[other]
        )

    def option(self, names: Iterable[str]) -> Option:
        return Option(self.tables[name] for name in sorted(names, key=self._order.__getitem__))

    def options(self, needs: Needs, most_joined: int = MAX_TABLES_JOINED) -> tuple[Option, ...]:
        """Everything open that fits, whether or not it is free. Fewest tables first."""
        if needs not in self._options:
            self._options[needs] = self._fitting(needs)
        found = self._options[needs]
        return found[: bisect_right(found, most_joined, key=lambda option: len(option.tables))]

    def ruled_out(self, needs: Needs) -> frozenset[str]:
        """The tables with seats enough that will still not do."""
        fitting = {option.listed[0] for option in self.options(needs, most_joined=1)}
        return frozenset(t.name for t in self._open if t.seats >= needs.size) - fitting

    def _fitting(self, needs: Needs) -> tuple[Option, ...]:
        found = [o for o in self._big_enough(needs.size) if needs.bar_ok or not o.at_bar]
        # A need that no open table can meet rules nothing out: the host is told of it.
        if needs.accessible:
            level = [o for o in found if all(t.kind not in _HIGH_SEATS for t in o.tables)]
            found = [o for o in found if o.accessible] or level or found
        if needs.outside_only:
            found = [o for o in found if o.is_a(Seating.OUTSIDE)] or found
        return tuple(found)

    def _big_enough(self, size: int) -> Iterator[Option]:
        groups = [Option([table]) for table in self._open]
        too_small = {table.name for table in self._open if table.seats < size}
        for _ in range(MAX_TABLES_JOINED):
            yield from (group for group in groups if group.seats >= size)
            short = [group for group in groups if group.seats < size]
            if len(short) > MAX_GROUPS_GROWN:
                short = thinned(short)
            grown = dict.fromkeys(
                group.names | {neighbour}
                for group in short
                for table in group.tables
                for neighbour in sorted((table.joins & too_small) - group.names)
            )
            groups = [self.option(names) for names in grown]


def thinned(groups: Iterable[Option]) -> list[Option]:
    """A few for each table."""
    uses: Counter[str] = Counter()
    kept = []
    for group in groups:
        counts = [uses[name] for name in group.listed]
        if max(counts) < GROUPS_KEPT_PER_TABLE or min(counts) == 0:
            kept.append(group)
            uses.update(group.listed)
    return kept
