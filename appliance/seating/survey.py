"""Looking over the house, and describing it to the advisor."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial

from appliance.floor.model import Table as FloorTable
from appliance.floor.tables import is_occupied, open_tables
from appliance.house import House
from appliance.quoting.quotes import turn_time
from appliance.reservations.model import Reservation, Standing
from appliance.seating.layout import Layout, Needs, Table
from appliance.seating.model import OwedTurn
from appliance.seating.planner import advise
from appliance.seating.room import Booked, LostTurn, Move, Room, Sitting, Waiting
from appliance.site.schema import TableSpec
from appliance.waitlist.model import CALLED_UP, Party
from appliance.waitlist.stages import line
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.vocabulary import Seating, Stage, TableKind, TableState

FREE_AFTER = {TableState.PAID: timedelta(minutes=10), TableState.CLEARING: timedelta(minutes=3)}
SOONEST_WITHOUT_PAYING = timedelta(minutes=15)


def current_advice(house: House) -> list[Move]:
    return advise(survey(house), house.site.seating)


def survey(house: House) -> Room:
    queue = line(house)
    turn = cache(partial(turn_time, house))
    promised = {name for party in queue for name in party.next_up}
    tables = [house.tables[spec.name] for spec in open_tables(house) if spec.name not in promised]
    occupied = [table for table in tables if is_occupied(table)]
    arrivals = {each.party: each for each in house.reservations if each.party}

    def frees_at(table: FloorTable) -> datetime:
        party = house.parties.get(table.party)
        if table.state in FREE_AFTER:
            return max(house.now, (table.since or house.now) + FREE_AFTER[table.state])
        usual = party.seated_at + turn(party.size) if party and party.seated_at else house.now
        return max(usual, house.now + SOONEST_WITHOUT_PAYING)

    return Room(
        now=house.now,
        zone=house.site.restaurant.zone,
        country=house.site.restaurant.country,
        layout=_layout(house.site.tables),
        turn=turn,
        large_party=house.site.house.large_party,
        due_within=timedelta(minutes=house.site.reservations.hold_minutes),
        free=frozenset(table.id for table in tables if table.state is TableState.FREE),
        frees_at={table.id: frees_at(table) for table in occupied},
        leaving=frozenset(table.id for table in occupied if table.state in FREE_AFTER),
        waiting=[
            _waiting(house, party, arrivals.get(party.id))
            for party in queue
            if party.stage is Stage.WAITING or not party.tables
        ],
        booked=list(_booked(house, house.now + turn(MAX_PARTY_SIZE))),
        sittings=[*seated(house), *_about_to_sit(house, queue)],
        lost_turns=[LostTurn(owed.section, owed.size) for owed in still_owed(house)],
        servers={section.id: section.server for section in house.sections},
    )


def seated(house: House) -> Iterator[Sitting]:
    for party in house.parties:
        if party.seated_at and party.tables:
            yield Sitting(party.seated_at, section_of(house, party), party.size)


def section_of(house: House, party: Party) -> str | None:
    """None at the bar, whose covers are counted apart."""
    specs = (house.site.table[name] for name in party.tables)
    return next((spec.section for spec in specs if spec.kind is not TableKind.BAR), None)


def still_owed(house: House) -> list[OwedTurn]:
    since = house.now - timedelta(minutes=house.site.seating.cover_window_minutes)
    return [owed for owed in house.owed_turns if not owed.repaid_by and owed.at > since]


def needs_of(house: House, party: Party) -> Needs:
    takes_the_bar = party.bar_ok or party.seating is Seating.BAR
    return Needs(
        party.size,
        bar_ok=takes_the_bar and house.site.house.bar_counts_as_seated,
        outside_only=party.seating is Seating.OUTSIDE,
        accessible=bool(party.accessibility),
    )


@lru_cache(maxsize=2)
def _layout(specs: tuple[TableSpec, ...]) -> Layout:
    def joins(spec: TableSpec) -> frozenset[str]:
        return frozenset((*spec.joins, *(each.name for each in specs if spec.name in each.joins)))

    return Layout(
        Table(
            each.name, each.seats, each.section, each.kind, each.accessible, each.quiet, joins(each)
        )
        for each in specs
    )


def _waiting(house: House, party: Party, booking: Reservation | None) -> Waiting:
    guest = house.guests.get(party.mobile)
    return Waiting(
        id=party.id,
        name=party.name,
        needs=needs_of(house, party),
        joined_at=party.joined_at,
        promised_at=party.promised_at,
        quote=timedelta(minutes=party.quote_minutes or 0),
        wish=party.seating,
        vip=bool(guest and guest.vip),
        preferred_server=guest.preferred_server if guest else "",
        called=party.stage in CALLED_UP,
        booked_for=booking.starts if booking else None,
        latecomer=bool(booking and booking.released_at),
        own_tables=booking.tables if booking else (),
    )


def _booked(house: House, until: datetime) -> Iterator[Booked]:
    for each in house.reservations:
        if each.standing is Standing.BOOKED and each.starts <= until:
            guest = house.guests.get(each.mobile)
            server = guest.preferred_server if guest else ""
            vip = bool(guest and guest.vip)
            yield Booked(
                each.id, each.name, Needs(each.size), each.starts, each.tables, vip, server
            )


def _about_to_sit(house: House, queue: list[Party]) -> Iterator[Sitting]:
    for party in queue:
        if party.stage in CALLED_UP and party.tables:
            yield Sitting(house.now, section_of(house, party), party.size)
