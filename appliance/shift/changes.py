"""The fields that an action changed, and putting them back.

A field goes back only if it still holds what the action left there. Otherwise somebody has built
on the action, and the whole undo is refused.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from appliance.floor.model import OCCUPIED
from appliance.house import House
from appliance.records import Book, Fields, Record
from appliance.reservations.model import Reservation, Standing
from appliance.rulebook import Refused
from appliance.shift.model import Change, DeadlineKind, Undoable
from appliance.waitlist.model import CALLED_UP, Party
from appliance.waitlist.stages import line, standing
from broker.messages.kinds import AlertKind
from broker.messages.vocabulary import Stage

_BOOKS = (
    *("parties", "tables", "sections", "layouts", "shifts", "shift_notes"),
    *("reservations", "guests", "opt_outs"),
)
# A party's timers and alerts go back with it, but never stand in an undo's way.
_ATTENDANT_BOOKS = ("alerts", "deadlines")
_ALERTS_ABOUT_PAPER = (AlertKind.TICKET_ALARM, AlertKind.TICKET_UNCONFIRMED, AlertKind.HEADS_UP)

# Counters that tell a stale tap from a fresh one only ever rise, and paper cannot be unprinted.
_NEVER_PUT_BACK = {
    "turn",
    "revision",
    "changed_by",
    "ticket",
    "ticketed_allergy",
    "ticketed_tables",
    # The book's plan is worked out again, and a text cannot be unsent.
    *("placed", "length", "told"),
    "server_colours",
}
# The carrier's news goes back only if none has come since.
_CARRIERS_NEWS = {"last_text", "delivery", "text_problem", "untextable", "preferences_offered"}
# These follow by themselves from a change of stage, and go back with it whatever they hold.
_FOLLOW_THE_STAGE = {
    *("notified_at", "grace_minutes", "grace_ends", "grace_extended"),
    *("times_notified", "told_by", "knows_table_is_ready", "on_way"),
}
_MEANS_OF_TELLING = {"mobile", "pager"}
# A booking that is given a time long past is released at once.
_FOLLOW_THE_CLOCK = {"standing", "released_at", "trouble"}


@dataclass
class Reverted:
    action: Undoable
    records: list[tuple[Record | None, Record | None]] = field(default_factory=list)
    """Each as it stood before the undo, and as it stands now. None where it is absent."""


def changes_made(house: House) -> tuple[Change, ...]:
    """By the command in hand."""
    found = [
        _change(name, record_id, before, after, _fields_that_matter(house, name, before, after))
        for name in _BOOKS
        for record_id, (before, after) in house.books[name].differences().items()
    ]
    changes = [change for change in found if change.before != change.after]
    if not changes:
        return ()
    subjects = {change.record for change in found} | {
        table.party for table in house.tables.changes()[1]
    }
    for alert_id, (before, after) in house.alerts.differences().items():
        alert = before or after or {}
        about = alert["party"] or alert_id.partition(":")[2]
        is_theirs = about in subjects or alert["kind"] == AlertKind.DOES_NOT_FIT
        if is_theirs and alert["kind"] not in _ALERTS_ABOUT_PAPER:
            changes.append(_change("alerts", alert_id, before, after, set(alert)))
            subjects.add(alert_id)
    for deadline_id, (before, after) in house.deadlines.differences().items():
        deadline = before or after or {}
        if deadline["subject"] in subjects:
            changes.append(_change("deadlines", deadline_id, before, after, set(deadline)))
    return tuple(changes)


def revert(house: House, action: Undoable) -> Reverted:
    if action.overtaken:
        raise Refused(f"That cannot be undone: {action.overtaken}")
    reverted = Reverted(action)
    for change in action.changes:
        if change.book in _BOOKS and not _is_as_left(house, change):
            raise Refused(f"That cannot be undone now: {_what_has_happened(house, change)}")
    for change in action.changes:
        if change.book in _BOOKS:
            was = house.books[change.book].get(change.record)
            reverted.records.append((was and replace(was), _put_back(house, change)))
        elif _is_as_left(house, change):
            _put_back(house, change)
    if conflict := _conflict(house, action):
        raise Refused(f"That cannot be undone now: {conflict}")
    return reverted


def stage_before(action: Undoable, party: Party) -> Stage:
    change = next(
        each for each in action.changes if (each.book, each.record) == ("parties", party.id)
    )
    return Stage(from_json(change.before or "{}")["stage"])


def _fields_that_matter(
    house: House, book: str, before: Fields | None, after: Fields | None
) -> set[str]:
    if before is None or after is None:
        return set(before or after or ()) - _NEVER_PUT_BACK
    names = {name for name in after if after[name] != before[name]} - _NEVER_PUT_BACK
    if book == "parties" and names - {"place"}:
        # What was done to a party was done to it as it then stood.
        names |= _FOLLOW_THE_STAGE if "stage" in names else {"stage"}
        names |= {"tables", "bar_seats"} if house.tables.touched else set()
        if before["stage"] is Stage.NOTIFIED and names & _MEANS_OF_TELLING:
            names.add("told_by")
    if book == "reservations" and names & {"starts", "standing"}:
        names |= _FOLLOW_THE_CLOCK
    if book == "reservations" and names & {"size", "tables"}:
        names |= {"size", "tables"}  # Each was chosen to suit the other.
    return names


def _followers(record: Record, before: Fields, after: Fields) -> set[str]:
    """Fields that have changed by themselves since the action, and go back whatever they hold."""
    if isinstance(record, Reservation):
        lapsed = after.get("standing") is Standing.BOOKED and record.standing is Standing.RELEASED
        return _FOLLOW_THE_CLOCK if lapsed else set()
    if before.get("stage") != after.get("stage"):
        return _FOLLOW_THE_STAGE
    return {"told_by"} if _MEANS_OF_TELLING & set(after) else set()


def _change(
    book: str, record_id: str, before: Fields | None, after: Fields | None, names: set[str]
) -> Change:
    def written(fields: Fields | None) -> str | None:
        kept = fields and {name: value for name, value in fields.items() if name in names}
        return None if fields is None else to_json(kept).decode()

    return Change(book, record_id, written(before), written(after))


def _read(house: House, change: Change, written: str | None) -> Fields:
    record_type: type = house.books[change.book].record_type
    stored: Fields = from_json(written or "{}")
    return {name: _reader(record_type, name).validate_python(stored[name]) for name in stored}


@cache
def _reader(record_type: type, name: str) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(record_type)[name])


def _moved_on(house: House, change: Change) -> list[str]:
    """The fields that no longer hold what the action left in them."""
    record = house.books[change.book][change.record]
    before, after = _read(house, change, change.before), _read(house, change, change.after)
    # Which booking is in trouble changes whenever its day is planned.
    free = {*_CARRIERS_NEWS, "trouble", *_followers(record, before, after)}
    if isinstance(record, Party):
        if record.stage in CALLED_UP and after.get("stage") in CALLED_UP:
            free.add("stage")
        if change.before is None:
            free.add("place")
    return [name for name in after if name not in free and getattr(record, name) != after[name]]


def _is_as_left(house: House, change: Change) -> bool:
    if change.after is None or change.record not in house.books[change.book]:
        return change.after is None and change.record not in house.books[change.book]
    return not _moved_on(house, change)


def _put_back(house: House, change: Change) -> Record | None:
    book: Book[Record] = house.books[change.book]
    before, after = _read(house, change, change.before), _read(house, change, change.after)
    if change.before is None:
        book.discard(change.record)
        return None
    if change.after is None:
        record = book.add(book.record_type(**before))
    else:
        record = book[change.record]
        texted_since = any(
            getattr(record, name) != after[name] for name in _CARRIERS_NEWS & set(after)
        )
        followed = _followers(record, before, after)
        for name, value in before.items():
            stands = name in _CARRIERS_NEWS and texted_since and "mobile" not in after
            if (value != after[name] or name in followed) and not stands:
                setattr(record, name, value)
    if before.get("kind") == DeadlineKind.GRACE_ENDS and before["due"] <= house.now:
        # Nobody was watching it, so the host is asked, and nobody is made a no-show.
        house.deadlines[record.id].missed = True
    return record


def _what_has_happened(house: House, change: Change) -> str:
    record = house.books[change.book].get(change.record)
    if record is None:
        return "it has been removed since"
    if change.after is None:
        return "it has been added again since"
    fields = _moved_on(house, change)
    if isinstance(record, Party):
        if fields == ["place"]:
            return "the order of the list has changed since"
        if {"stage", "tables"} & set(fields):
            return standing(record)
        what = next(name for name in fields if name != "place").replace("_", " ")
        return f"{record.changed_by or 'Someone'} has changed {record.name}'s {what} since"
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


_NOUNS = {"reservations": "booking", "guests": "entry in the guest book"}


def _conflict(house: House, action: Undoable) -> str | None:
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
