"""What is free when: how long a party keeps a table, and who is in whose way."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache, partial

from appliance.floor.fit import layout_of
from appliance.floor.layout import Layout, Needs
from appliance.floor.model import Table
from appliance.floor.tables import is_occupied, open_tables
from appliance.house import House
from appliance.quoting.learning.courses import Left
from appliance.quoting.model import LEARNED, Learned
from appliance.reservations.book import expected, now_due
from appliance.reservations.model import Reservation
from appliance.waitlist.model import Party
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.vocabulary import TableState

FREE_AFTER = {TableState.PAID: timedelta(minutes=10), TableState.CLEARING: timedelta(minutes=3)}
SOONEST_WITHOUT_PAYING = timedelta(minutes=15)
SHORTEST_SITTING = timedelta(minutes=60)
"""Whoever took a booking meant the table to turn in time, but not sooner than this."""
OVERRUN_ALLOWED = timedelta(minutes=15)
"""How far a walk-in's turn may run into a booking's time."""


def turn_time(house: House, size: int) -> timedelta:
    """The usual one, as learned from earlier nights of the latest service."""
    minutes: float = house.site.quote.turn_minutes_for(size)
    if learned := house.learned.get(LEARNED):
        minutes = learned.turns.before_tonight(learned.turns.service).usual_minutes(size, minutes)
    return timedelta(minutes=round(minutes))


def frees_at(house: House, table: Table, turn: timedelta) -> datetime:
    """When an occupied table should come free, if its party takes `turn`."""
    party = house.parties.get(table.party)
    if table.state in FREE_AFTER:
        return max(house.now, (table.since or house.now) + FREE_AFTER[table.state])
    usual = party.seated_at + turn if party and party.seated_at else house.now
    usual = max(usual, house.now + SOONEST_WITHOUT_PAYING)
    if party and (left := left_by_its_stage(house, party, house.now)):
        return usual + left.trust * (house.now + timedelta(minutes=left.median_minutes) - usual)
    return usual


def left_by_its_stage(house: House, party: Party, now: datetime) -> Left | None:
    if not party.courses or party.seated_at is None or party.paid_at is not None:
        return None
    learned = house.learned.get(LEARNED) or Learned()
    sat_for = (now - party.seated_at) / timedelta(minutes=1)
    usual = learned.usual_turn(house.site.quote, party.size)
    return learned.courses.left(*party.courses[-1], sat_for, usual)


def overstays(leaves: datetime, booked_for: datetime) -> bool:
    """Whether walk-ins who leave then would keep a booking waiting."""
    return leaves - OVERRUN_ALLOWED > booked_for


def clashes(
    booking: Reservation, tables: Collection[str], starts: datetime, turn: timedelta
) -> bool:
    """Whether a booking needs one of these tables during a sitting."""
    overlaps = starts - SHORTEST_SITTING < booking.starts < starts + turn
    return overlaps and not set(booking.tables).isdisjoint(tables)


def is_free_for(house: House, tables: Collection[str], starts: datetime, size: int) -> bool:
    """For a whole turn: of bookings, and of whoever is sitting there now."""
    if not tables:
        return True
    turn = turn_time(house, size)
    for table in filter(None, map(house.tables.get, tables)):
        party = house.parties.get(table.party)
        their_turn = turn_time(house, party.size if party else 1)
        if is_occupied(table) and overstays(frees_at(house, table, their_turn), starts):
            return False
    near = expected(house, starts + turn, starts - SHORTEST_SITTING)
    return not any(clashes(booking, tables, starts, turn) for booking in near)


def booking_holding(house: House, name: str) -> Reservation | None:
    """The booking that is due at this table, for which it shows as held while it is free."""
    due = (each for each in now_due(house) if name in each.sits_at)
    return min(due, key=lambda each: each.starts, default=None)


def free_for_walk_ins(house: House) -> set[str]:
    """The free tables, less those that bookings need before a party of their size would leave.

    It counts tables and favours none, so the advice may keep another of the same size.
    """
    tables = [house.tables[spec.name] for spec in open_tables(house)]
    free = {table.id for table in tables if table.state is TableState.FREE}
    bookings = booked_until(house, house.now + turn_time(house, MAX_PARTY_SIZE)) if free else []
    if not bookings:
        return free
    layout, due = layout_of(house), {each.id for each in now_due(house)}
    turn = cache(partial(turn_time, house))
    turning = {
        table.id: frees_at(house, table, turn(party.size if party else 1))
        for table, party in ((each, house.parties.get(each.party)) for each in tables)
        if is_occupied(table)
    }
    unclaimed = free | turning.keys()
    for booking in sorted(bookings, key=lambda each: (not each.sits_at, each.starts)):
        late = {name for name, at in turning.items() if booking.id in due or at > booking.starts}
        taken = _tables_for(booking, layout, unclaimed, late, free)
        unclaimed -= taken
        for name in taken:
            if overstays(house.now + turn(house.site.table[name].seats), booking.starts):
                free.discard(name)
    return free


def _tables_for(
    booking: Reservation, layout: Layout, among: set[str], late: set[str], free: set[str]
) -> frozenset[str]:
    """Its own if they are ready in time, or else the fewest free ones that will do."""
    own = frozenset(booking.sits_at)
    if own and own <= among - late:
        return own
    needs = Needs(booking.size, accessible=bool(booking.accessibility))
    options = (option for option in layout.options(needs) if option.names <= among)
    best = min(
        options, key=lambda o: (bool(o.names & late), len(o.names & free), o.seats), default=None
    )
    return own | (best.names if best else frozenset())


def booked_until(house: House, until: datetime) -> list[Reservation]:
    """The bookings that will want a table by then, late ones included."""
    return expected(house, until)
