"""What takes a table out of a day's plan: a private event, a closed section, guests sitting."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from appliance.booking.lengths import minutes_for
from appliance.floor.occupancy import frees_at
from appliance.floor.tables import is_occupied, is_open
from appliance.house import House
from appliance.site.hours import business_day, instant, opening_at
from appliance.site.schema import Site
from broker.messages.booking import Stretch
from broker.messages.vocabulary import TableState

CLOSED, SEATED = "closed", "seated"
ONE_DAY = timedelta(days=1)


def moment_on(site: Site, day: date, time_of_day: time) -> datetime:
    """The small hours belong to the evening before."""
    return instant(site, day + ONE_DAY * (time_of_day < site.house.day_ends), time_of_day)


def is_closed_at(site: Site, moment: datetime) -> bool:
    """By its hours, or for an event that has the whole room."""
    return opening_at(site, moment) is None or any(
        each.starts <= moment < each.ends and len(each.tables) == len(site.tables)
        for each in _private_events(site, business_day(site, moment))
    )


def closures_on(house: House, day: date) -> Iterator[Stretch]:
    yield from _private_events(house.site, day)
    if day == business_day(house.site, house.now):
        yield from _on_the_floor(house)


def _private_events(site: Site, day: date) -> Iterator[Stretch]:
    for event in site.private_events:
        if event.date == day:
            starts, ends = moment_on(site, day, event.starts), moment_on(site, day, event.ends)
            yield Stretch(
                kind=CLOSED,
                label=event.name,
                tables=event.tables or tuple(site.table),
                starts=starts,
                ends=ends if ends > starts else ends + ONE_DAY,
            )


def _on_the_floor(house: House) -> Iterator[Stretch]:
    now = house.now
    for spec in house.site.tables:
        table = house.tables[spec.name]
        party = house.parties.get(table.party)
        turn = timedelta(minutes=minutes_for(house, party.size if party else 1))
        if is_occupied(table) or table.state is TableState.HELD:
            yield Stretch(
                kind=SEATED,
                label=party.label if party else "Being cleared",
                tables=(spec.name,),
                starts=(party and party.seated_at) or now,
                ends=frees_at(house, table, turn) if is_occupied(table) else now + turn,
            )
        if not is_open(house, spec):
            label = "Blocked" if table.state is TableState.BLOCKED else "Section closed"
            yield Stretch(
                kind=CLOSED, label=label, tables=(spec.name,), starts=now, ends=now + ONE_DAY
            )
