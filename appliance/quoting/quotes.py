"""The quotes that guests and the board are given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from appliance.floor.occupancy import turn_time as turn_time
from appliance.floor.tables import open_tables
from appliance.house import House
from appliance.quoting import forecasting
from appliance.quoting.formula import formula_minutes
from appliance.quoting.learning.errors import Guess
from appliance.waitlist.model import Party
from appliance.waitlist.stages import line
from broker.messages.base import MAX_QUOTE_MINUTES
from broker.messages.vocabulary import Stage, TableKind, TableState

BOARD_SIZES = (2, 4, 6, 8)


@dataclass(frozen=True)
class Quote:
    minutes: int
    """From now: with the pace added, and rounded up."""
    estimate: float
    """The best guess, unrounded."""


@dataclass(frozen=True)
class Outlook:
    parties: dict[str, Quote] = field(default_factory=dict)
    sizes: dict[int, Quote | None] = field(default_factory=dict)


def quote_for(house: House, party: Party) -> Quote | None:
    """For a party in line, or one about to join it, which is not in `house.parties` yet."""
    return _quotes(house, [party])[0]


def current_quote(house: House, party: Party) -> Quote | None:
    """For a status page, which a hundred guests may be polling: they share the board's forecast."""
    return outlook(house).parties.get(party.id)


def quote_for_size(house: House, size: int) -> Quote | None:
    """What a party that joined now would be told."""
    return quote_for(house, _newcomer(house, size))


def outlook(house: House) -> Outlook:
    """Every estimate on the board. The hub asks after each change and every half minute."""
    waiting = [party for party in line(house) if party.stage is Stage.WAITING]
    quotes = _quotes(house, waiting + [_newcomer(house, size) for size in BOARD_SIZES])
    return Outlook(
        parties={party.id: quote for party, quote in zip(waiting, quotes, strict=False) if quote},
        sizes=dict(zip(BOARD_SIZES, quotes[len(waiting) :], strict=True)),
    )


def rounded_up(house: House, minutes: float) -> int:
    step = house.site.quote.round_up_to_minutes
    return min(math.ceil(round(minutes / step, 9)) * step, MAX_QUOTE_MINUTES)


def quote_from(house: House, guess: Guess, fullness: float) -> Quote:
    """The fuller the room, the further the quote leans from the median to the cautious figure."""
    wait = guess.median + fullness * (guess.cautious - guess.median)
    if wait and fullness == 1:
        wait += house.site.quote.full_room_pad_minutes
    pace = house.shift.pace_minutes
    return Quote(rounded_up(house, max(0.0, wait + pace)), max(0.0, guess.median + pace))


def fullness_of(house: House) -> float:
    """0 for a quiet room and 1 for a full one, by the seats at tables that are not free."""
    specs = open_tables(house)
    specs = [spec for spec in specs if spec.kind is not TableKind.BAR] or specs
    taken = [spec for spec in specs if house.tables[spec.name].state is not TableState.FREE]
    percent = 100 * sum(spec.seats for spec in taken) / (sum(spec.seats for spec in specs) or 1)
    quiet, full = house.site.quote.quiet_below_percent, house.site.quote.full_above_percent
    return max(0.0, min((percent - quiet) / (full - quiet), 1.0))


def _quotes(house: House, parties: Sequence[Party]) -> list[Quote | None]:
    """The formula also stands in where the forecast sees no table within its horizon."""
    guesses: list[Guess | None] = [None] * len(parties)
    if house.site.quote.method == "forecast":
        guesses = forecasting.guesses(house, parties)
    if None in guesses:
        guesses = [
            guess or (None if minutes is None else Guess(minutes, minutes))
            for guess, minutes in zip(guesses, formula_minutes(house, parties), strict=True)
        ]
    fullness = fullness_of(house)
    return [guess and quote_from(house, guess, fullness) for guess in guesses]


def _newcomer(house: House, size: int) -> Party:
    return Party(
        id="",
        stage=Stage.WAITING,
        name="",
        size=size,
        place=house.clock.counter + 1,
        day=house.now.date(),
        joined_at=house.now,
    )
