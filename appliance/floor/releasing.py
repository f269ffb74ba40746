"""The end of a meal: paid, being cleared, and released by a person."""

from datetime import timedelta

from appliance.floor.model import Table
from appliance.floor.servers import brief_the_server, prompt_a_release
from appliance.floor.tables import change, describe, is_occupied, table_for, vacate
from appliance.guests.rules import count_visit
from appliance.house import House
from appliance.outbox.tickets import keep_the_kitchen_told
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert
from appliance.shift.undo import offer_undo
from appliance.waitlist.model import Party
from appliance.waitlist.ready import call_up_whoever_is_next, take_back_the_table
from appliance.waitlist.stages import move, revise
from broker.messages.kinds import AlertKind
from broker.messages.tables import (
    TableClear,
    TablePaid,
    TableRelease,
    TableReopen,
    TableUnrelease,
)
from broker.messages.vocabulary import Stage, TableState

UNRELEASE_WITHIN = timedelta(minutes=30)
CHECK_OPENED_EARLY = timedelta(minutes=15)

rules = Rulebook()


@rules.on(TablePaid)
def check_closed(house: House, command: TablePaid) -> None:
    """A till only ever prompts the floor. A split bill closes more than one check."""
    table, party = _sitting_at(house, table_for(house, command))
    if table.state is not TableState.SEATED:
        return
    sat = party.seated_at or table.since or house.now
    if (command.closed_at or sat) < sat or (command.opened_at or sat) < sat - CHECK_OPENED_EARLY:
        raise Refused(f"That check belongs to an earlier party at table {table.id}")
    _mark(house, party, table, TableState.PAID)
    if party.stage is Stage.SEATED:
        party.paid_at = house.now
    prompt_a_release(house, party, _tables_with(party, table))
    if command.by is not None:
        offer_undo(house, f"Table {table.id} paid", about=party.id)


@rules.on(TableClear)
def being_cleared(house: House, command: TableClear) -> None:
    table, party = _sitting_at(house, table_for(house, command))
    _mark(house, party, table, TableState.CLEARING)
    offer_undo(house, f"Table {table.id} being cleared", about=party.id)


@rules.on(TableReopen)
def still_dining(house: House, command: TableReopen) -> None:
    table, party = _sitting_at(house, table_for(house, command))
    offer_undo(house, f"Table {table.id} still dining", about=party.id)
    if table.state is TableState.CLEARING and party.paid_at is not None:
        _mark(house, party, table, TableState.PAID)
        return
    _mark(house, party, table, TableState.SEATED)
    party.paid_at = None
    clear_alert(house, AlertKind.PAID, party.id)


@rules.on(TableRelease)
def release(house: House, command: TableRelease) -> None:
    table = table_for(house, command)
    if not is_occupied(table):
        last = house.parties.get(table.last_party)
        who = last.released_by if last and table.state is TableState.FREE else None
        raise Refused(
            f"Table {table.id} is {describe(table)}" + (f": {who} released it" if who else "")
        )
    party = house.parties.get(table.party)
    released = _tables_with(party, table)
    if party is not None and party.stage is Stage.SEATED:
        party.released_by = house.by
        revise(party, house.by)
        complete(house, party)
    else:
        vacate(house, released)
        if party is not None:
            party.bar_seats = ()
            keep_the_kitchen_told(house, party)
    call_up_whoever_is_next(house, released)
    offer_undo(house, f"Released {'+'.join(released)}", about=party.id if party else table.id)


def complete(house: House, party: Party) -> None:
    vacate(house, party.tables)
    for name in party.tables:
        house.tables[name].last_party = party.id
    move(house, party, Stage.COMPLETED)
    count_visit(house, party.mobile, +1)


@rules.on(TableUnrelease)
def released_by_mistake(house: House, command: TableUnrelease) -> None:
    table = table_for(house, command)
    party = house.parties.get(table.last_party)
    if party is None or party.stage is not Stage.COMPLETED or party.ended_at is None:
        raise Refused(f"There is no release of table {table.id} to undo")
    if house.now - party.ended_at > UNRELEASE_WITHIN:
        raise Refused(f"Table {table.id} was released too long ago")
    for name in party.tables:
        _make_way(house, name, party)
    for name in party.tables:
        state = TableState.PAID if party.paid_at else TableState.SEATED
        change(house, house.tables[name], state, party)
    party.released_by = None
    revise(party, house.by)
    move(house, party, Stage.SEATED)
    count_visit(house, party.mobile, -1)
    keep_the_kitchen_told(house, party)
    brief_the_server(house, party, only=("allergy",))
    offer_undo(house, f"Put {party.name} back at {'+'.join(party.tables)}", about=party.id)


def _make_way(house: House, name: str, party: Party) -> None:
    """Whoever was called to a table released by mistake is next up for it again."""
    table = house.tables.get(name)
    if table is None or table.last_party != party.id or is_occupied(table):
        raise Refused(f"Table {name} has changed hands since then")
    if table.state is TableState.BLOCKED:
        raise Refused(f"Table {name} is blocked")
    called = house.parties.get(table.party)
    if called is not None:
        wanted = called.next_up or called.tables
        revise(called, house.by)
        take_back_the_table(house, called)
        called.next_up = wanted


def _sitting_at(house: House, table: Table) -> tuple[Table, Party]:
    party = house.parties.get(table.party)
    if party is None or not is_occupied(table):
        raise Refused(f"Nobody is seated at table {table.id}: it is {describe(table)}")
    return table, party


def _tables_with(party: Party | None, table: Table) -> tuple[str, ...]:
    if party is None:
        return (table.id,)
    return party.tables if party.stage is Stage.SEATED else party.bar_seats


def _mark(house: House, party: Party, table: Table, state: TableState) -> None:
    if table.state is state:
        raise Refused(f"Table {table.id} is already {describe(table)}")
    for name in _tables_with(party, table):
        if house.tables[name].state is not state:
            change(house, house.tables[name], state, party)
