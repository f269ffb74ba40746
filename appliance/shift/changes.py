"""The fields that an action changed, and putting them back.

A field goes back only if it still holds what the action left there. Otherwise somebody has built
on the action, and the whole undo is refused.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from appliance.house import House
from appliance.records import Book, Fields, Record
from appliance.reservations.book import held_until
from appliance.reservations.model import Reservation, Standing
from appliance.rulebook import Refused
from appliance.shift.in_the_way import conflict, what_has_happened
from appliance.shift.model import Change, DeadlineKind, Undoable
from appliance.waitlist.model import CALLED_UP, Party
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
    reverted = Reverted(action)
    for change in action.changes:
        if change.book in _BOOKS and not _is_as_left(house, change):
            since = what_has_happened(house, change, _moved_on(house, change))
            raise Refused(f"That cannot be undone now: {since}")
    for change in action.changes:
        if change.book in _BOOKS:
            was = house.books[change.book].get(change.record)
            reverted.records.append((was and replace(was), _put_back(house, change)))
        elif _is_as_left(house, change):
            _put_back(house, change)
    if problem := conflict(house, action):
        raise Refused(f"That cannot be undone now: {problem}")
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
        names |= _CARRIERS_NEWS if "mobile" in names else set()
    if book == "reservations" and names - {"trouble"}:
        names |= _FOLLOW_THE_CLOCK if names & {"starts", "standing"} else {"standing"}
        # Each was chosen to suit the other.
        names |= {"size", "tables"} if names & {"size", "tables"} else set()
    return names


def _followers(record: Record, before: Fields, after: Fields) -> set[str]:
    """Fields that have changed by themselves since the action, and go back whatever they hold."""
    if isinstance(record, Reservation):
        return _FOLLOW_THE_CLOCK if "released_at" in after else set()
    if before.get("stage") != after.get("stage"):
        return _FOLLOW_THE_STAGE
    return {"told_by", *_CARRIERS_NEWS} if _MEANS_OF_TELLING & set(after) else set()


def _has_lapsed(house: House, booking: Reservation) -> bool:
    """It was released by the clock, and not by a person."""
    at = booking.released_at if booking.standing is Standing.RELEASED else None
    return at is not None and at >= held_until(house, booking)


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
    record = house.books[change.book].get(change.record)
    if record is None:
        return []
    before, after = _read(house, change, change.before), _read(house, change, change.after)
    # Which booking is in trouble changes whenever its day is planned.
    free = {*_CARRIERS_NEWS, "trouble"}
    if isinstance(record, Reservation):
        if after.get("standing") is Standing.BOOKED and _has_lapsed(house, record):
            free |= _FOLLOW_THE_CLOCK
    elif isinstance(record, Party):
        free |= _followers(record, before, after)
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
