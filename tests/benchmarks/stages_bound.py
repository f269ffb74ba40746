"""The least error that any forecast could have on the waits that `stages` scores.

    python -m tests.benchmarks.stages_bound [--seed N] [--tables N] [--runs N]

When a party joins, the evening is played on many times by the simulator's own host, with its own
meal model and tonight's true pace. What nobody at the stand could know is drawn afresh each time:
patience, no-shows, later arrivals, and when the seated parties leave. That last is drawn given the
time seated and the till, then given the noisy stages too, and is then known exactly. The median
wait is scored against the real one, as a ratio to the error of the forecast without stages.
A median of N runs is itself a little out, which adds about 0.8/N to each ratio.
"""

import argparse
import math
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from itertools import accumulate
from random import Random

import numpy as np

from appliance.replay import Replay
from appliance.site.reading import parse_site
from provisioning.demo.simulator import DoorHost, Evening, Reporting, Room, sample_site
from provisioning.demo.simulator.crowd import draw_parties
from provisioning.demo.simulator.evening import BOOKING_GIVEN_UP_MINUTES, CALL_GIVEN_UP_MINUTES
from tests.benchmarks.possible_meals import PossibleMeals
from tests.benchmarks.quotes import FIRST_DAY, LEARNING_NIGHTS, SCORED_NIGHTS, play_night
from tests.benchmarks.stages import ratio_of

KNOWING = ("time seated", "noisy stages", "exact departures")


@dataclass(frozen=True)
class QuickHost(DoorHost):
    """The same moves, with the tables for a party looked up and not worked out again."""

    known: dict = field(default_factory=dict)

    def _tables_for(self, party, free, room):
        key = (party.size, party.bar_ok, *map(id, free))
        if key not in self.known:
            self.known[key] = super()._tables_for(party, free, room)
        return self.known[key]


class BranchingEvening(Evening):
    """Keeps its stages from the product, and a copy of itself from when each party joined."""

    def __iter__(self):
        self.at_joining, self.taps = {}, {}
        for command in super().__iter__():
            if command["type"] == "party.join":
                self.at_joining[command["party"]] = self._copy()
            yield command

    def _report(self, party, course):
        if party.id in self._tables_of:
            seated_for = self._minute - self._taken_at[self._tables_of[party.id][0]]
            self.taps[party.id] = {**self.taps.get(party.id, {}), course: seated_for}
        yield from ()

    def _copy(self):
        branch = copy(self)
        for name in ("_expected", "_waiting", "_called", "_tables_of", "_taken_at", "taps"):
            setattr(branch, name, copy(getattr(self, name)))
        return branch

    def other_crowds(self, count, chance):
        night = self.room, self.crowd, self._minute_of(self.last_seating), self.pace
        return [draw_parties(*night, f"other{number}", chance) for number in range(count)]

    def seated_as_they_might_be(self, meals, knowing, count):
        for name in (name for name in self._tables_of if name not in self._called):
            party, sat = self.parties[name], self._taken_at[self._tables_of[name][0]]
            paid = party.pays_at_till and sat + party.meal <= self._minute
            taps = self.taps.get(name, {}) if knowing == "noisy stages" else None
            mean = self.pace * self.crowd.meal_minutes(party.size)
            if knowing == "exact departures":
                yield party, sat, [(party.meal, party.linger)] * count
            else:
                seen = self._minute - sat, party.meal if paid else None, taps
                yield party, sat, meals.draw(count, mean, *seen)

    def wait_of(self, asker, seated, newcomers, others, chance):
        """One way in which the evening could go on, for a party that stays however long it is."""
        on, now = self._copy(), self._minute
        on._agenda, on._chance, on._host_will_look, on.reporting = [], chance, False, None
        on._command = lambda *_, **__: None  # Nobody reads them, and writing them is slow.

        def like(party, could_be=lambda _: True, **known):
            while not could_be(other := chance.choice(others)):
                pass
            meal = other.meal / self.crowd.meal_minutes(other.size)
            seen = {name: getattr(party, name) for name in ("id", "size", "bar_ok", "booked_for")}
            known.setdefault(
                "arrives", (party.booked_for or 0) + other.arrives - (other.booked_for or 0)
            )
            return replace(other, meal=meal * self.crowd.meal_minutes(party.size), **seen, **known)

        for party, sat, (meal, linger) in seated:
            if party.pays_at_till and sat + meal > now:
                on._plan(sat + meal, partial(on._pay, party))
            on._plan(sat + meal + linger, partial(on._release, party))
        for name in sorted(self._called):
            called = self._taken_at[self._tables_of[name][0]]
            party = like(
                self.parties[name], lambda o, t=called: o.vanishes or t + o.walk_back > now
            )
            delay = CALL_GIVEN_UP_MINUTES if party.vanishes else party.walk_back
            on._plan(called + delay, partial(on._answer_call, party))
        for name, real in self._expected.items():
            late = now - real.booked_for
            party = on._expected[name] = like(
                real,
                lambda o, t=late: o.booked_for and (o.vanishes or o.arrives - o.booked_for > t),
            )
            if party.vanishes:
                on._plan(party.booked_for + BOOKING_GIVEN_UP_MINUTES, partial(on._cancel, party))
            else:
                on._plan(party.arrives, partial(on._arrive, party))
        for name, real in self._waiting.items():
            party = on._waiting[name] = like(real, arrives=real.arrives, source=real.source)
            if name != asker:
                risk = self.risk(now - real.arrives) + chance.expovariate(1)
                patience = self.crowd.patience_minutes * risk ** (1 / self.crowd.patience_shape)
                on._plan(real.arrives + patience, partial(on._give_up, party))
        for party in newcomers:
            if party.arrives > now and party.booked_for is None:
                on._plan(party.arrives, partial(on._walk_in, party))
        on._plan(now, lambda: iter(()))  # The host looks up after anything that happens.
        ended = (on._minute - now for _ in on._play(math.inf) if asker not in on._waiting)
        return next(ended, math.inf)

    def risk(self, minutes):
        return (minutes / self.crowd.patience_minutes) ** self.crowd.patience_shape


def errors(replay, evening, meals, runs, chance):
    visits = [v for v in play_night(replay, evening, compared=False) if not v.gave_up]
    crowds, host = evening.other_crowds(runs, chance), QuickHost()
    others = [party for crowd in crowds for party in crowd]
    found = {"forecast": [abs(v.wait - v.quotes["forecast"].estimate) for v in visits]}
    for visit in visits:
        then, luck = evening.at_joining[visit.party], chance.random()
        then.host = host
        for knowing in KNOWING:
            seated, waits = list(then.seated_as_they_might_be(meals, knowing, runs)), []
            for run, crowd in enumerate(crowds):
                now = [(party, sat, drawn[run]) for party, sat, drawn in seated]
                waits.append(then.wait_of(visit.party, now, crowd, others, Random(luck + run)))
            # Only those who stayed are scored, so a wait counts by the chance of lasting it.
            waits.sort()
            stayed = list(accumulate(math.exp(-then.risk(wait)) for wait in waits))
            median = waits[np.searchsorted(stayed, stayed[-1] / 2)]
            found.setdefault(knowing, []).append(abs(visit.wait - median))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2001)
    parser.add_argument("--tables", type=int, choices=SCORED_NIGHTS, default=28)
    parser.add_argument("--runs", type=int, default=32)
    args = parser.parse_args()
    text, chance = sample_site(args.tables), Random(args.seed)
    replay, room, nights = Replay(parse_site(text)), Room.from_site(text), []
    for night in range(LEARNING_NIGHTS + SCORED_NIGHTS[args.tables]):
        day = FIRST_DAY + timedelta(days=night)
        evening = BranchingEvening(room, day, args.seed, reporting=Reporting())
        if night < LEARNING_NIGHTS:
            play_night(replay, evening, scored=False)
        else:
            meals = PossibleMeals(evening.crowd, evening.reporting, np.random.default_rng(night))
            nights.append(errors(replay, evening, meals, args.runs, chance))
    totals = {way: [sum(night[way]) for night in nights] for way in ("forecast", *KNOWING)}
    parties = sum(len(night["forecast"]) for night in nights)
    for way, own in totals.items():
        ratio, doubt = ratio_of(own, totals["forecast"])
        print(
            f"{way:18}{sum(own) / parties:5.2f} min over {parties} parties: "
            f"{ratio:.2f} of the forecast's error (standard error {doubt:.2f})"
        )
    ratio, doubt = ratio_of(totals["noisy stages"], totals["time seated"])
    print(f"noisy stages over time seated: {ratio:.2f} (standard error {doubt:.2f})")


if __name__ == "__main__":
    main()
