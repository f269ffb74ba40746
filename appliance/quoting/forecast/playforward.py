"""The rest of the evening, played many times at once.

At each step, in every run, the next table to come free goes to the best claim on it. A party's
wait is the first moment at which its claim would have been the best, whether or not it was still
there in that run: its own patience shortens the waits behind it, never its own.
"""

from collections.abc import Sequence

import numpy as np

from appliance.quoting.forecast import chance, claims, tables
from appliance.quoting.forecast.chance import RUNS, Bools, Floats, Indexes
from appliance.quoting.forecast.joins import Joins
from appliance.quoting.giving_way import give_way_if_asked
from appliance.quoting.habits import MOST_SLACK, Habits, slack
from appliance.quoting.scene import QueuedParty, Scene

HORIZON_MINUTES = 360
MOST_STEPS = 400
STEPS_BETWEEN_CHECKS = 6

# A claim's score is its rank plus these handicaps, each far larger than the one before.
_LOOSE_FIT = np.float32(1e3)
_NOT_YET_HERE = np.float32(1e4)
_NEVER = np.float32(1e6)
_NO_CLAIM = _NEVER / 2
# Among tables that are all free now, the smallest is given out first.
_MINUTES_PER_SEAT = 1e-4
_AT_ONCE_MINUTES = 0.01

_RUN = np.arange(RUNS)


def play(
    scene: Scene, habits: Habits, asked: Sequence[QueuedParty], settled_share: float
) -> Floats:
    """Runs by parties asked about: the minutes until a table is ready, or far past the horizon.

    A party that is not in the scene's queue is answered as if it alone joined now. Play stops as
    soon as the shortest `settled_share` of every party's waits are known.
    """
    give_way_if_asked()
    free_at = tables.free_times(scene, habits)
    waits = _keep_promises(scene, habits, free_at)
    queue = [party for party in scene.queue if party not in waits]
    in_line = set(scene.queue)
    give_way_if_asked()
    everyone = claims.gather(scene, habits, queue, [each for each in asked if each not in in_line])
    watched = [party for party in asked if party not in waits]
    if watched:
        give_way_if_asked()
        columns = np.array([everyone.parties.index(party) for party in watched])
        played = _Evening(scene, habits, everyone, free_at, columns).play(settled_share)
        waits.update(zip(watched, played.T, strict=True))
    return np.column_stack([waits[party] for party in asked])


def _keep_promises(scene: Scene, habits: Habits, free_at: Floats) -> dict[QueuedParty, Floats]:
    """Seat the parties that are next up for particular tables, and give their waits."""
    index = {top.name: number for number, top in enumerate(scene.tops)}
    named = [party for party in scene.queue if party.next_up and set(party.next_up) <= set(index)]
    stays = tables.stays([party.size for party in named], habits, "next up")
    waits = {}
    for party, stay in zip(named, stays.T, strict=True):
        theirs = [index[name] for name in party.next_up]
        waits[party] = free_at[:, theirs].max(axis=1)
        free_at[:, theirs] = (waits[party] + stay)[:, None]
    return waits


class _Evening:
    """Every step is some tens of calls on small arrays, so the calls are what costs.

    Hence flat indexes with `take` and `put`, and products in place of `where` on the large arrays.
    """

    def __init__(
        self, scene: Scene, habits: Habits, everyone: claims.Claims, free_at: Floats, asked: Indexes
    ) -> None:
        self.habits, self.claims, self.asked = habits, everyone, asked
        free_at = free_at + np.array([top.seats for top in scene.tops]) * _MINUTES_PER_SEAT
        self.free_at = np.column_stack([free_at, np.full(RUNS, np.inf)]).astype(np.float32)
        # A table that nobody wants is not offered again, but can still be pushed against another.
        self.offered_at = self.free_at.copy()
        self.stay = everyone.stay + habits.call_lag_minutes
        self.fit = _fit(scene, habits, everyone) + everyone.rank
        self.mood = _moods(habits) * len(scene.tops)
        # Claims that are not open yet are served in the order they open, whatever their rank.
        self.early = _NOT_YET_HERE + everyone.opens - everyone.rank
        self.watched = slice(asked.min(), asked.max() + 1)
        self.waits = np.full_like(everyone.opens[:, self.watched], _NEVER)
        self.table_rows = _RUN * self.free_at.shape[1]
        self.claim_rows = _RUN * len(everyone.parties)

        # For claims on joined tables the arrays are claims by runs, since those claims are few.
        self.joins = Joins(scene, habits, everyone.parties[: everyone.known])
        self.joined_cells = self.joins.columns[:, None] + self.claim_rows
        self.joined_opens = everyone.opens.take(self.joined_cells)
        self.joined_rank = everyone.rank[self.joins.columns, None]
        self.joined_waits = np.full_like(self.joined_opens, _NEVER)

    def play(self, settled_share: float) -> Floats:
        has_table = (self.fit[:, self.asked] < _NO_CLAIM).any(axis=0)
        hopeful = has_table | np.isin(self.asked, self.joins.columns)
        for step in range(MOST_STEPS):
            give_way_if_asked()
            if step % STEPS_BETWEEN_CHECKS == 0:
                reached = self.offered_at.min()
                settled = (self._waits() <= reached).sum(axis=0) >= settled_share * RUNS
                if reached > HORIZON_MINUTES or settled[hopeful].all():
                    break
            self._give_next_table(self.mood[step])
        waits = self._waits()
        return np.where(waits < _AT_ONCE_MINUTES, 0, waits + self.habits.call_lag_minutes)

    def _waits(self) -> Floats:
        """So far, for a single table or for several, whichever came first."""
        waits = np.full_like(self.claims.opens, _NEVER)
        waits.put(self.joined_cells, self.joined_waits)
        np.minimum(waits[:, self.watched], self.waits, out=waits[:, self.watched])
        return waits[:, self.asked]

    def _give_next_table(self, mood: Indexes) -> None:
        everyone = self.claims
        table = self.offered_at.argmin(axis=1)
        table_cell = self.table_rows + table
        now = self.offered_at.take(table_cell)
        now_for_each = now.repeat(len(everyone.parties)).reshape(RUNS, -1)
        score = self.fit.take(mood + table, axis=0)
        score += (everyone.opens > now_for_each) * self.early
        standing = (everyone.leaves <= now_for_each) * _NEVER
        standing += score
        winner = self.claim_rows + standing.argmin(axis=1)
        best = np.minimum(standing.take(winner), _NO_CLAIM)
        taken = best < _NO_CLAIM
        sits = np.where(taken, np.maximum(now, everyone.sits.take(winner)), np.inf)

        self.offered_at.put(table_cell, np.inf)
        if self.joins.columns.size:
            taken &= ~self._join_tables(table, now, sits, best)
        self._seat(winner[taken], table_cell[taken], sits[taken])

        offers = (score[:, self.watched] > best[:, None]) * _NEVER
        offers += now_for_each[:, self.watched]
        np.minimum(self.waits, offers, out=self.waits)

    def _join_tables(
        self, table: Indexes, now: Floats, otherwise_sits: Floats, best: Floats
    ) -> Bools:
        """Give the table to a party that needs several, where that claim is better.

        Lowers `best` to match, and returns the runs in which it happened.
        """
        by_group, together = self.joins.soonest(table, self.free_at)
        np.maximum(together, now, out=together)
        worth_holding = np.maximum(now + self.habits.join_hold_minutes, otherwise_sits)
        too_late = together > np.minimum(worth_holding, HORIZON_MINUTES)
        score = (too_late | (self.joined_opens > together)) * _NEVER + self.joined_rank
        standing = (self.claims.leaves.take(self.joined_cells) <= together) * _NEVER + score
        lowest = standing.min(axis=0)
        joined: Bools = lowest < best
        np.minimum(best, lowest, out=best)
        np.minimum(self.joined_waits, (score > best) * _NEVER + together, out=self.joined_waits)

        runs = joined.nonzero()[0]
        if runs.size:
            party = standing.take(runs, axis=1).argmin(axis=0)
            group = self.joins.tables(by_group, runs, party, table.take(runs))
            cell = party * RUNS + runs
            winner = self.joined_cells.take(cell)
            sits = np.maximum(together.take(cell), self.claims.sits.take(winner))
            self._seat(winner, group + self.table_rows.take(runs), sits)
        return joined

    def _seat(self, claim_cells: Indexes, table_cells: Indexes, sits: Floats) -> None:
        free_again = sits + self.stay.take(claim_cells)
        self.free_at.put(table_cells, free_again)
        self.offered_at.put(table_cells, free_again)
        self.claims.leaves.put(claim_cells, -np.inf)


def _fit(scene: Scene, habits: Habits, everyone: claims.Claims) -> Floats:
    """Each claim's handicap at each table: one block of rows for each slack the host overlooks."""
    alike = {party.needs: party for party in everyone.parties}
    slacks = {needs: _slacks(party, scene) for needs, party in alike.items()}
    by_table = np.array([slacks[party.needs] for party in everyone.parties]).T
    blocks = []
    for overlooked in range(MOST_SLACK + 1):
        handicaps = [
            0 if level <= overlooked else _LOOSE_FIT * level if wasted >= 0.5 else _NEVER
            for level, wasted in enumerate((1, *habits.wastes_seats))
        ]
        blocks.append(np.array([*handicaps, _NEVER], dtype=np.float32)[by_table])
    return np.ascontiguousarray(np.concatenate(blocks))


def _slacks(party: QueuedParty, scene: Scene) -> Indexes:
    """At each table. One past the most stands for a table that will not do."""
    seats = [top.seats * (top.seats >= party.size and party.would_take(top)) for top in scene.tops]
    dining = (n for n, top in zip(seats, scene.tops, strict=True) if n and not top.bar)
    snuggest = min(dining, default=None)
    levels = {n: slack(n, party.size, snuggest) if n else MOST_SLACK + 1 for n in set(seats)}
    return np.array([levels[n] for n in seats])


def _moods(habits: Habits) -> Indexes:
    """Steps by runs: the most slack that the host will overlook to keep to the order."""
    keeps_order = np.minimum.accumulate(habits.keeps_order)
    draws = chance.uniform("mood", MOST_STEPS).T
    moods: Indexes = np.searchsorted(-keeps_order, -draws)
    return moods
