"""Exporting and erasing one guest."""

from collections import defaultdict
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from appliance.house import House
from appliance.outbox.model import Text
from appliance.privacy.traces import Found, mentions_of, records_of
from appliance.records import Record
from appliance.reservations.holding import count_and_forget
from appliance.reservations.model import Reservation, Standing
from appliance.rulebook import Refused, Rulebook
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import Deadline, DeadlineKind, Undoable
from appliance.standby.model import Request
from appliance.standby.requests import forget
from appliance.waitlist.model import IN_LINE
from appliance.waitlist.stages import party_with
from appliance.waitlist.telling import read_mobile
from broker.messages.guests import GuestErase, GuestErased, GuestExport, GuestFile
from broker.messages.vocabulary import Stage

ERASED_NAME = "(erased)"
READERS_FINISH_WITHIN = timedelta(seconds=30)

rules = Rulebook()


@rules.on(GuestExport)
def export(house: House, command: GuestExport) -> GuestFile:
    mobile = read_mobile(house, command.mobile)
    kept: Found = [
        (name, record)
        for name in ("guests", "opt_outs")
        if (record := house.books[name].get(mobile))
    ]
    records: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for name, record in kept + records_of(house, mobile):
        if isinstance(record, Undoable):  # Its changes may be to other guests too.
            records[name].append({"at": record.at, "label": record.label})
        # A text to the manager about them has the manager's own number in it.
        elif not isinstance(record, Text) or record.to == mobile:
            records[name].append(asdict(record))
    return GuestFile(mobile=mobile, records=records)


@rules.on(GuestErase)
def erase_on_request(house: House, command: GuestErase) -> None:
    mobile = read_mobile(house, command.mobile)
    if party := party_with(house, mobile, *IN_LINE, Stage.SEATED):
        raise Refused(f"{party.label} is here tonight. Erase them when the visit is over.")
    erase(house, mobile)


def erase(house: House, mobile: str) -> None:
    """An opt-out stays, as a keyed hash. The store scrubs its files when it sees the event."""
    own = records_of(house, mobile)
    named = (house.guests.get(mobile), *(record for _, record in own))
    names = {name for each in named if (name := getattr(each, "name", ""))}
    for book, record in own:
        _erase_record(house, book, record)
    for book, record in mentions_of(house, mobile, names):
        _erase_record(house, book, record)
    house.guests.discard(mobile)
    house.emit(GuestErased(mobile=mobile))
    set_deadline(house, DeadlineKind.ERASURE_SETTLES, "", house.now + READERS_FINISH_WITHIN)


@rules.when_due(DeadlineKind.ERASURE_SETTLES)
def give_the_store_a_turn(house: House, deadline: Deadline) -> None:
    """A running report keeps the store from emptying its log. Any commit makes it try again."""


def _erase_record(house: House, book: str, record: Record) -> None:
    if isinstance(record, Reservation) and record.standing is not Standing.ARRIVED:
        # The table is still booked, and a booking that vanished would be read from its feed again.
        record.name, record.mobile = ERASED_NAME, None
        record.notes = record.allergy = record.occasion = record.accessibility = ""
        record.token, record.told = "", None
        return
    if isinstance(record, Reservation):
        count_and_forget(house, record)
    if isinstance(record, Request):
        forget(house, record)
    house.books[book].discard(record.id)
    _drop_references_to(house, record.id)


def _drop_references_to(house: House, record_id: str) -> None:
    """The id may spell their name."""
    for slot in house.slots:
        if slot.winner == record_id:
            slot.winner = ERASED_NAME
    for deadline in house.deadlines:
        if deadline.subject == record_id:
            house.deadlines.discard(deadline.id)
    for table in house.tables:
        if table.last_party == record_id:
            table.last_party = None
