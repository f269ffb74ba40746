"""What meal stages do for the estimates, on simulated nights played through the real rules.

    python -m tests.benchmarks.stages [--seed N] [--tables N]

One restaurant learns for 14 nights without stages. The nights after are then played once for each
way of reporting, with the same guests, meals and host. The error is that of `quotes`. Stages are
learned during the scored nights, the first included. Their timing is in the simulator's `meals`.
Whenever a party joins, the time at which the floor says that each table should free is scored too.
"""

import argparse
from copy import deepcopy
from datetime import datetime, timedelta
from functools import partial
from statistics import fmean, stdev

from appliance.floor.occupancy import frees_at, turn_time
from appliance.replay import Replay
from appliance.site.reading import parse_site
from provisioning.demo.simulator import Evening, Reporting, Room, sample_site
from tests.benchmarks.quotes import FIRST_DAY, LEARNING_NIGHTS, SCORED_NIGHTS, play_night

WAYS = {
    "no stages": None,
    "noisy stages": Reporting(),
    "half missing": Reporting(missing_share=0.5),
    "10 min late": Reporting(late_minutes=10),
}


class WatchedEvening(Evening):
    """Adds to `misses` the minutes by which each seated party's "should free at" was out."""

    def __init__(self, house, misses, *args, **fields):
        super().__init__(*args, **fields)
        self.house, self.misses = house, misses

    def __iter__(self):
        house, said = self.house, {}
        for command in super().__iter__():
            yield command
            if command["type"] == "table.release":
                freed = datetime.fromisoformat(command["at"])
                times = said.pop(command["table"], ())
                self.misses += (abs(at - freed) / timedelta(minutes=1) for at in times)
            elif command["type"] == "party.join":
                for party in (each for each in house.parties if each.stage == "seated"):
                    table = house.tables[party.tables[0]]
                    at = frees_at(house, table, turn_time(house, party.size))
                    said.setdefault(table.id, []).append(at)


def errors(replay, evening):
    visits = play_night(replay, evening, compared=False)
    return [abs(v.wait - v.quotes["forecast"].estimate) for v in visits if not v.gave_up]


def ratio_of(totals, others):
    """Of two errors summed by night, and its standard error."""
    ratio = sum(totals) / sum(others)
    scatter = stdev(own - ratio * other for own, other in zip(totals, others, strict=True))
    return ratio, scatter / fmean(others) / len(totals) ** 0.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2001)
    parser.add_argument("--tables", type=int, choices=SCORED_NIGHTS, default=28)
    args = parser.parse_args()
    text = sample_site(args.tables)
    learned, room = Replay(parse_site(text)), Room.from_site(text)
    nights = LEARNING_NIGHTS + SCORED_NIGHTS[args.tables]
    days = [FIRST_DAY + timedelta(days=night) for night in range(nights)]
    for day in days[:LEARNING_NIGHTS]:
        play_night(learned, Evening(room, day, args.seed), scored=False)
    without = None
    for way, reporting in WAYS.items():
        replay, misses = deepcopy(learned), []
        watched = partial(WatchedEvening, replay.house, misses, room, reporting=reporting)
        by_night = [errors(replay, watched(day, args.seed)) for day in days[LEARNING_NIGHTS:]]
        totals, parties = list(map(sum, by_night)), sum(map(len, by_night))
        without = without or totals
        ratio, doubt = ratio_of(totals, without)
        print(
            f"{way:14}{sum(totals) / parties:5.2f} min over {parties} parties: "
            f"{ratio:.2f} of the error without (standard error {doubt:.2f}); "
            f"a table's time is out by {fmean(misses):.1f} min",
            flush=True,
        )


if __name__ == "__main__":
    main()
