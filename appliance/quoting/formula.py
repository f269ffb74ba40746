"""The `formula` quote: parties ahead, times the turn time, over the tables that they wait for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from appliance.floor.occupancy import free_for_walk_ins
from appliance.floor.tables import open_tables
from appliance.house import House
from appliance.waitlist.model import Party
from appliance.waitlist.stages import line
from broker.messages.vocabulary import TableKind


def formula_minutes(house: House, parties: Iterable[Party]) -> list[float | None]:
    """A party's class is the smallest table size that seats it. With none, the host quotes."""
    tables = open_tables(house)
    tables = [spec for spec in tables if spec.kind is not TableKind.BAR] or tables
    free, are_free = free_for_walk_ins(house), defaultdict(list)
    for spec in tables:
        are_free[spec.seats].append(spec.name in free)

    def table_class(size: int) -> int | None:
        return min((seats for seats in are_free if seats >= size), default=None)

    places = defaultdict(list)
    for party in line(house):
        places[table_class(party.size)].append(party.place)

    def minutes(party: Party) -> float | None:
        seats = table_class(party.size)
        if seats is None:
            return None
        turns = bisect_left(places[seats], party.place) + (not any(are_free[seats]))
        return turns * house.site.quote.turn_minutes_for(seats) / len(are_free[seats])

    return [minutes(party) for party in parties]
