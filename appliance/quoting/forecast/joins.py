"""Pushing tables together, for the parties that need it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from appliance.floor.layout import GROUPS_KEPT_PER_TABLE, Layout, Needs, Option, thinned
from appliance.quoting.forecast.chance import RUNS, Floats, Indexes
from appliance.quoting.habits import Habits, size_index
from appliance.quoting.scene import QueuedParty, Scene

MOST_GROUPS_PER_TABLE = GROUPS_KEPT_PER_TABLE

MOST_TABLES_JOINED = 4

_Group = tuple[int, ...]


class Joins:
    """For each table and each party that might be given several, the groups that would do."""

    def __init__(self, scene: Scene, habits: Habits, parties: Sequence[QueuedParty]) -> None:
        index = {top.name: number for number, top in enumerate(scene.tops)}
        kinds: dict[tuple[_Group, ...], int] = {}
        columns, kind_of = [], []
        alike = {party.needs: party for party in parties}
        groups_for = {
            needs: _groups_for(party, index, scene, habits) for needs, party in alike.items()
        }
        for column, party in enumerate(parties):
            if groups := groups_for[party.needs]:
                columns.append(column)
                kind_of.append(kinds.setdefault(groups, len(kinds)))
        self.columns = np.array(columns, dtype=np.intp)
        self._kind_of = np.array(kind_of, dtype=np.intp)
        self._members = _members(list(kinds), len(scene.tops))
        self._run_starts = np.arange(RUNS) * (len(scene.tops) + 1)

    def soonest(self, table: Indexes, free_at: Floats) -> tuple[Floats, Floats]:
        """When each group with each run's table is all free, and the soonest for each party.

        `free_at` has one last column that never comes free, which stands for "no such group".
        """
        members = self._members.take(table, axis=3) + self._run_starts
        by_group = free_at.take(members).max(axis=0)
        return by_group, by_group.min(axis=0).take(self._kind_of, axis=0)

    def tables(self, by_group: Floats, runs: Indexes, party: Indexes, table: Indexes) -> Indexes:
        """Members by runs: the group that each run's party gets."""
        kind = self._kind_of[party]
        return self._members[:, by_group[:, kind, runs].argmin(axis=0), kind, table]


def _groups_for(
    party: QueuedParty, index: Mapping[str, int], scene: Scene, habits: Habits
) -> tuple[_Group, ...]:
    has_single = any(top.seats >= party.size and party.would_take(top) for top in scene.tops)
    if has_single and not habits.joins_tables_for[size_index(party.size)]:
        return ()
    needs, unsuitable = party.needs
    return tuple(
        tuple(index[name] for name in option.listed)
        for option in _joins_to_play(scene.layout, needs)
        if option.names.isdisjoint(unsuitable) and option.names <= index.keys()
    )


def _members(kinds: Sequence[Sequence[_Group]], tables: int) -> Indexes:
    """Members by groups by kinds of party by tables."""
    around: dict[tuple[int, int], list[_Group]] = {}
    for kind, groups in enumerate(kinds):
        for group in groups:
            for table in group:
                around.setdefault((kind, table), []).append(group)
    longest = max((len(group) for groups in kinds for group in groups), default=1)
    most = min(GROUPS_KEPT_PER_TABLE, max(map(len, around.values()), default=1))
    members = np.full((longest, most, len(kinds), tables), tables, dtype=np.intp)
    for (kind, table), groups in around.items():
        for number, group in enumerate(groups[:most]):
            members[:, number, kind, table] = group + group[:1] * (longest - len(group))
    return members


@lru_cache(maxsize=64)
def _joins_to_play(layout: Layout, needs: Needs) -> tuple[Option, ...]:
    """Hosts push together as few tables as they can."""
    joined = [each for each in layout.options(needs, MOST_TABLES_JOINED) if len(each.tables) > 1]
    return tuple(thinned(each for each in joined if len(each.tables) == len(joined[0].tables)))
