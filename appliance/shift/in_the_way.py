"""What stands in the way of an undo, in words for the host."""

from collections import Counter

from pydantic_core import from_json

from appliance.floor.model import OCCUPIED
from appliance.house import House
from appliance.reservations.model import Reservation, Standing
from appliance.shift.model import Change, Undoable
from appliance.waitlist.model import Party
from appliance.waitlist.stages import line, standing

_STANDINGS = {
    Standing.BOOKED: "has been put back",
    Standing.RELEASED: "has had their table released",
    Standing.ARRIVED: "has arrived",
    Standing.NO_SHOW: "has been marked a no-show",
    Standing.CANCELLED: "has been cancelled",
}
_NOUNS = {"reservations": "booking", "guests": "entry in the guest book"}


def what_has_happened(house: House, change: Change, fields: list[str]) -> str:
    """`fields` are those that no longer hold what the action left in them."""
    record = house.books[change.book].get(change.record)
    if record is None:
        return "it has been removed since"
    if change.after is None:
        return "it has been added again since"
    if isinstance(record, Party):
        if fields == ["place"]:
            return "the order of the list has changed since"
        if {"stage", "tables"} & set(fields):
            return standing(record)
        what = next(name for name in fields if name != "place").replace("_", " ")
        return f"{record.changed_by or 'Someone'} has changed {record.name}'s {what} since"
    if isinstance(record, Reservation) and "standing" in fields:
        return f"{record.label} {_STANDINGS[record.standing]} since"
    if change.book in ("layouts", "shift_notes"):
        return "it has been saved again since"
    if change.book == "tables" and fields == ["server"]:
        return f"table {change.record} has been given to another server since"
    if change.book == "tables":
        table = house.tables[change.record]
        party = house.parties.get(table.party)
        who = f", for {party.label}" if party else ""
        return f"table {table.id} has changed hands since, and is {table.state}{who}"
    if change.book == "opt_outs":
        return "one of those guests has since asked for no texts themselves"
    subject = {"sections": f"section {record.id}", "shifts": "the shift"}.get(change.book)
    subject = subject or f"{getattr(record, 'name', '')}'s {_NOUNS[change.book]}"
    return f"{subject} has been changed since"


def conflict(house: House, action: Undoable) -> str | None:
    """What others have come to rely on, without touching the fields that the action changed."""
    queue = line(house)
    claims_restored = {
        each.record for each in action.changes if from_json(each.before or "{}").get("next_up")
    }
    for change in action.changes:
        held = vars(house.books[change.book].get(change.record) or change)
        for name in (*held.get("tables", ()), *held.get("next_up", ())):
            if name not in house.tables:
                return f"table {name} is no longer on the plan"
    if len({party.place for party in queue}) < len(queue):
        return "the order of the list has changed since"
    pagers = Counter(party.pager for party in house.parties if party.pager)
    if twice := [pager for pager, holders in pagers.items() if holders > 1]:
        return f"pager {twice[0]} has been given out again"
    mobiles = Counter(party.mobile for party in queue if party.mobile)
    claims = Counter(name for party in queue for name in party.next_up)
    for party in reversed(queue):
        if mobiles[party.mobile or ""] > 1:
            return f"that number is on the list again, as {party.label}"
        for name in party.next_up:
            table = house.tables[name]
            will_be_called = table.state in OCCUPIED or table.party == party.id
            if party.id in claims_restored and (claims[name] > 1 or not will_be_called):
                return f"{party.label} is next up for table {name}, which is {table.state}"
    return None
