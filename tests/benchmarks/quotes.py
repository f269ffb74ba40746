"""How good the quotes are, on simulated nights played through the real rules.

    python -m tests.benchmarks.quotes [--house NAME] [--seeds N ...] [--tables N ...]

Each restaurant learns for 14 nights and is scored on the nights after. Four methods quote the same
parties at the moment they join. Seeds below 2000 were used in tuning, and the defaults were not.
"""

import argparse
import math
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import fmean

from appliance.quoting import forecasting, quotes
from appliance.quoting.forecast.guesses import guess
from appliance.quoting.formula import formula_minutes
from appliance.quoting.habits import PATIENCE_EDGES_MINUTES, SIZES, Habits, Span
from appliance.quoting.learning.errors import Guess
from appliance.replay import Replay
from appliance.site.reading import parse_site
from provisioning.demo.simulator import Crowd, DoorHost, Evening, Room, first_come, sample_site
from provisioning.demo.simulator.crowd import LINGER_SHAPE, SIZE_SHARES
from provisioning.demo.simulator.evening import HOST_LOOKS_UP_MINUTES

FIRST_DAY = date(2027, 1, 4)
LEARNING_NIGHTS = 14
SCORED_NIGHTS = {12: 35, 28: 15, 60: 7}
FIRST_NIGHTS_PER_SEED = 5
METHODS = ("formula", "last party", "forecast", "informed")
BROKEN_PAST = 1.15
ZERO_QUOTE_BROKEN_MINUTES = 5

HOUSES = {
    "usual": (Crowd(), DoorHost()),
    # The configured turn times are about right here, which is the formula's best case.
    "slow": (
        Crowd(meal_minutes_for_two=80, meal_minutes_per_extra_guest=10, patience_minutes=110),
        DoorHost(),
    ),
    "no-till": (Crowd(till_share=0, booked_share=0), first_come),
    "snug": (
        Crowd(till_share=0, booked_share=0.25, meal_shape=7),
        DoorHost(fills_tables=1, most_spare_seats=1, holds_pair_after_minutes=math.inf),
    ),
}


@dataclass
class Visit:
    party: str
    joined_at: datetime
    quotes: dict = field(default_factory=dict)
    wait: float | None = None
    gave_up: bool = False


def true_habits(evening):
    """The simulator's parameters, tonight's pace among them, in the forecast's terms."""
    crowd, host = evening.crowd, evening.host

    def span(mean, variance):
        spread_squared = math.log(1 + variance / mean**2)
        return Span(mean * math.exp(-spread_squared / 2), math.sqrt(spread_squared))

    def turn(size):
        meal = evening.pace * crowd.meal_minutes(size)
        return span(meal + crowd.linger_minutes, meal**2 / crowd.meal_shape + linger_variance)

    def risk(minutes):
        return (minutes / crowd.patience_minutes) ** crowd.patience_shape

    linger_variance = crowd.linger_minutes**2 / LINGER_SHAPE
    linger = span(crowd.linger_minutes, linger_variance)
    spans = pairwise((*PATIENCE_EDGES_MINUTES, 150))
    give_up_rates = tuple((risk(end) - risk(start)) / (end - start) for start, end in spans)
    wastes = tuple(float(spare <= host.most_spare_seats) for spare in (2, 3, 4, 5))
    return Habits(
        turn_minutes=tuple(turn(size).median_minutes for size in SIZES),
        turn_spread=turn(3).spread,
        pace_doubt=0,
        till_share=crowd.till_share,
        paid_to_free=linger,
        clearing=linger,
        call_lag_minutes=fmean(HOST_LOOKS_UP_MINUTES),
        walk_back_minutes=crowd.walk_back_minutes,
        vanish_share=crowd.vanish_share,
        give_up_rates=give_up_rates,
        seen_give_up_rates=give_up_rates,
        size_shares=tuple(SIZE_SHARES[size] / sum(SIZE_SHARES.values()) for size in SIZES),
        keeps_order=tuple(wasted * (1 - host.fills_tables) for wasted in wastes),
        wastes_seats=wastes,
        joins_tables_for=tuple(size >= 5 for size in SIZES),
        join_hold_minutes=30 if host.holds_pair_after_minutes < math.inf else 0,
    )


def other_quotes(house, party, last_wait, truth):
    [formula] = formula_minutes(house, [party])
    scene, asked = forecasting.scene_for(house, [party])
    [informed] = guess(scene, truth, asked)
    guesses = {
        "formula": Guess(formula, formula),
        "last party": Guess(last_wait, last_wait),
        "informed": informed or Guess(formula, formula),
    }
    fullness = quotes.fullness_of(house)
    return {name: quotes.quote_from(house, each, fullness) for name, each in guesses.items()}


def play_night(replay, evening, scored=True, compared=True):
    """The visits of the parties that were quoted automatically."""
    visits, last_wait, truth = {}, 0, true_habits(evening)
    for command in evening:
        for event in replay.play(command):
            if event.type == "command.refused":
                raise RuntimeError(f"{command} was refused: {event.reason}")
            if event.type == "party.diverted":
                evening.notice(event.model_dump())
            if not scored:
                continue
            if event.type == "party.joined" and command["type"] == "party.join":
                if event.quote_minutes is not None:
                    party = replay.house.parties[event.party]
                    said = other_quotes(replay.house, party, last_wait, truth) if compared else {}
                    said["forecast"] = quotes.Quote(event.quote_minutes, event.estimate_minutes)
                    visits[event.party] = Visit(event.party, event.at, said)
            elif event.type == "party.moved" and event.was == "waiting" and event.party in visits:
                visit = visits[event.party]
                visit.wait = (event.at - visit.joined_at) / timedelta(minutes=1)
                visit.gave_up = event.stage == "walked_away"
                last_wait = last_wait if visit.gave_up else visit.wait
    return list(visits.values())


def play_restaurant(tables, house, seed, learning_nights, scored_nights):
    text = sample_site(tables)
    replay, room = Replay(parse_site(text)), Room.from_site(text)
    visits = []
    for night in range(learning_nights + scored_nights):
        evening = Evening(room, FIRST_DAY + timedelta(days=night), seed, *HOUSES[house])
        visits += play_night(replay, evening, scored=night >= learning_nights)
    return visits


def score(visits, method):
    """Error of the estimate, error of the quote, pinball loss at 0.8, and percent broken."""
    seated = [(visit.wait, visit.quotes[method]) for visit in visits if not visit.gave_up]
    promises = []
    for visit in visits:
        quoted = visit.quotes[method].minutes
        broken = visit.wait > (quoted * BROKEN_PAST if quoted else ZERO_QUOTE_BROKEN_MINUTES)
        if broken or (quoted and not visit.gave_up):
            promises.append(broken)
    return (
        fmean(abs(wait - quote.estimate) for wait, quote in seated),
        fmean(abs(wait - quote.minutes) for wait, quote in seated),
        fmean(max(0.8 * (wait - q.minutes), 0.2 * (q.minutes - wait)) for wait, q in seated),
        100 * fmean(promises or [0]),
    )


def report(title, visits_by_room):
    print(f"\n{title}\n{'':22}{'error':>8}{'of quote':>10}{'pinball':>9}{'broken':>8}")
    scores = {
        f"{tables} tables": {method: score(visits, method) for method in METHODS}
        for tables, visits in visits_by_room.items()
    }
    mean = {
        method: tuple(map(fmean, zip(*(room[method] for room in scores.values()), strict=True)))
        for method in METHODS
    }
    for room, by_method in (scores | {"mean": mean}).items():
        for method, (error, of_quote, pinball, broken) in by_method.items():
            print(f"{room:11}{method:11}{error:8.1f}{of_quote:10.1f}{pinball:9.2f}{broken:7.1f}%")
    for tables, visits in visits_by_room.items():
        waits = [visit.wait for visit in visits if not visit.gave_up]
        print(f"{tables} tables: {len(waits)} of {len(visits)} stayed, for {fmean(waits):.0f} min")
    for other, target in (("formula", 0.6), ("informed", 1.2)):
        error, of_quote = (mean["forecast"][column] / mean[other][column] for column in (0, 1))
        print(f"error over {other}: {error:.2f} (target {target}); of the quote: {of_quote:.2f}")
    print(f"broken: {mean['forecast'][3]:.1f}% (target 15%)", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--house", choices=HOUSES, default="usual")
    parser.add_argument("--seeds", type=int, nargs="+", default=[2001])
    parser.add_argument("--tables", type=int, nargs="+", choices=SCORED_NIGHTS)
    args = parser.parse_args()
    learned, first = {}, {}
    for tables in args.tables or SCORED_NIGHTS:
        learned[tables], first[tables] = [], []
        for seed in args.seeds:
            nights = LEARNING_NIGHTS, SCORED_NIGHTS[tables]
            learned[tables] += play_restaurant(tables, args.house, seed, *nights)
            for opening in range(FIRST_NIGHTS_PER_SEED):
                first[tables] += play_restaurant(tables, args.house, seed * 1000 + opening, 0, 1)
    report(f"After {LEARNING_NIGHTS} simulated nights (minutes)", learned)
    report("On the first night (minutes)", first)


if __name__ == "__main__":
    main()
