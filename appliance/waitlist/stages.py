"""The legal moves between stages, and the order of the line.

`table_ready` lasts until the guest has been told. Moves back up the list are undos, but for
`notified` to `table_ready`, which is a ready text that turned out not to arrive.
"""

from appliance.house import House
from appliance.rulebook import Refused
from appliance.waitlist.model import FINISHED, IN_LINE, Party
from broker.messages.parties import PartyCommand, PartyMoved
from broker.messages.vocabulary import Stage

MOVES = {
    Stage.INQUIRY: {Stage.WAITING},
    Stage.WAITING: {Stage.TABLE_READY, Stage.SEATED, Stage.WALKED_AWAY},
    Stage.TABLE_READY: {Stage.NOTIFIED, Stage.SEATED, Stage.WALKED_AWAY, Stage.WAITING},
    Stage.NOTIFIED: {
        *(Stage.SEATED, Stage.NO_SHOW, Stage.WALKED_AWAY),
        *(Stage.TABLE_READY, Stage.WAITING),
    },
    Stage.SEATED: {Stage.COMPLETED, Stage.WAITING, Stage.TABLE_READY, Stage.NOTIFIED},
    Stage.COMPLETED: {Stage.SEATED},
    Stage.WALKED_AWAY: {Stage.WAITING},
    Stage.NO_SHOW: {Stage.WAITING},
}

_WHERE_THEY_ARE = {
    Stage.INQUIRY: "has not finished joining",
    Stage.WAITING: "is waiting",
    Stage.TABLE_READY: "has a table ready, and has not been told yet",
    Stage.NOTIFIED: "has already been told that the table is ready",
    Stage.SEATED: "is already seated",
    Stage.COMPLETED: "has finished",
    Stage.WALKED_AWAY: "has left the list",
    Stage.NO_SHOW: "was marked a no-show",
}


def move(house: House, party: Party, stage: Stage) -> None:
    if stage not in MOVES[party.stage]:
        raise Refused(standing(party))
    was, party.stage = party.stage, stage
    party.ended_at = house.now if stage in FINISHED else None
    house.emit(PartyMoved(party=party.id, stage=stage, was=was, tables=party.tables))


def require(party: Party, *stages: Stage) -> None:
    if party.stage not in stages:
        raise Refused(standing(party))


def standing(party: Party) -> str:
    where = f" (table {'+'.join(party.tables)})" if party.tables else ""
    return f"{party.name or 'This party'} {_WHERE_THEY_ARE[party.stage]}{where}"


def party_named(house: House, party_id: str) -> Party:
    party = house.parties.get(party_id)
    if party is None:
        raise Refused(f"There is no party {party_id}")
    return party


def party_for(house: House, command: PartyCommand, *stages: Stage) -> Party:
    """The party that staff are acting on, unless somebody else got there first."""
    party = party_named(house, command.party)
    if command.revision is not None and command.revision != party.revision:
        raise Refused(f"{party.changed_by or 'Someone'} got there first: {standing(party)}")
    if stages:
        require(party, *stages)
    revise(party, house.by)
    return party


def revise(party: Party, by: str | None) -> None:
    party.revision += 1
    party.changed_by = by


def line(house: House) -> list[Party]:
    """Everyone not yet seated, in order."""
    return sorted(house.parties.in_line(), key=lambda party: party.place)


def position(house: House, party: Party) -> int:
    return 1 + sum(each.place < party.place for each in line(house))


def put_at(house: House, party: Party, new_position: int) -> None:
    parties = line(house)
    places = [each.place for each in parties]
    others = [each for each in parties if each is not party]
    others.insert(new_position - 1, party)
    for each, place in zip(others, places, strict=True):
        each.place = place


def party_with(house: House, mobile: str | None, *stages: Stage) -> Party | None:
    """The latest party with this number, among those in line unless stages are given."""
    wanted = stages or IN_LINE
    theirs = [each for each in house.parties if each.mobile == mobile and each.stage in wanted]
    return theirs[-1] if mobile and theirs else None
