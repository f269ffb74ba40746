"""Ways off the list other than a table, and back on again."""

from datetime import timedelta

from appliance.floor.releasing import complete
from appliance.floor.tables import free_held_tables, leave_the_bar, vacate
from appliance.guests.rules import count_no_show
from appliance.house import House
from appliance.outbox.model import Text
from appliance.outbox.texts import withdraw_texts
from appliance.outbox.tickets import keep_the_kitchen_told
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.shift.deadlines import clear_deadline, set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.shift.undo import offer_undo, withdraw_undo
from appliance.site.hours import openings_on
from appliance.waitlist.model import CALLED_UP, FINISHED, IN_LINE, Party
from appliance.waitlist.ready import back_to_waiting
from appliance.waitlist.stages import move, party_for, party_named, party_with, require, revise
from appliance.waitlist.telling import (
    may_have_had,
    offer_correction,
    offer_to_say_not_listed,
    text_party,
    told_when_let_go,
    words,
)
from appliance.wording.catalogue import clock_time
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.parties import (
    PartyCorrect,
    PartyLeave,
    PartyMoved,
    PartyRemove,
    PartyRemoved,
    PartyRestore,
)
from broker.messages.vocabulary import Audience, LeaveReason, Stage

INQUIRY_LASTS = timedelta(hours=1)
LONGEST_VISIT = timedelta(hours=6)

rules = Rulebook()


@rules.on(PartyLeave)
def walk_away(house: House, command: PartyLeave) -> None:
    party = party_for(house, command, *IN_LINE)
    _leave(house, party, command.reason)
    offer_undo(house, f"{party.name} walked away", about=party.id)


def give_up_place(house: House, party: Party, reason: LeaveReason) -> None:
    """The guest's own doing, so the host is told."""
    require(party, *IN_LINE)
    table = f" Table {'+'.join(party.tables)} is free again." if party.tables else ""
    revise(party, "The guest")
    _leave(house, party, reason)
    message = f"{party.label} has left the list.{table}"
    raise_alert(
        house, Audience.HOST, AlertKind.LEFT, message, party=party, urgent=bool(table), minutes=5
    )


@rules.on(PartyRestore)
def put_back(house: House, command: PartyRestore) -> None:
    party = party_for(house, command, Stage.NO_SHOW, Stage.WALKED_AWAY)
    if other := party_with(house, party.mobile):
        raise Refused(f"That number is on the list again, as {other.label}")
    let_go = party.stage is Stage.NO_SHOW or party.swept
    was_told = let_go and may_have_had(house, party, TextKind.RELEASED)
    told = told_when_let_go(party)
    restore(house, party)
    if was_told:
        offer_correction(house, party, told)
    offer_undo(house, f"Put {party.name} back", about=party.id)


def restore(house: House, party: Party) -> None:
    """To the place that they had."""
    if party.stage is Stage.NO_SHOW:
        count_no_show(house, party.mobile, -1)
    party.leave_reason, party.swept = None, False
    clear_alert(house, AlertKind.LEFT, party.id)
    back_to_waiting(house, party)
    keep_the_kitchen_told(house, party)


@rules.on(PartyRemove)
def entered_by_mistake(house: House, command: PartyRemove) -> None:
    party = party_for(house, command, *IN_LINE, Stage.SEATED)
    if party.stage is Stage.SEATED:
        vacate(house, party.tables)
    free_held_tables(house, party)
    vacate(house, party.bar_seats)
    party.tables = party.bar_seats = ()
    keep_the_kitchen_told(house, party)
    remove(house, party)
    offer_to_say_not_listed(house, party, TextKind.CONFIRMATION)
    offer_undo(house, f"Removed {party.label}", about=party.id)


def remove(house: House, party: Party | None) -> None:
    """Leave no trace of a party that never was one: a mistake, or an inquiry that went nowhere."""
    if party is not None:
        house.parties.discard(party.id)
        clear_deadline(house, DeadlineKind.FORGOTTEN, party.id)
        house.emit(PartyRemoved(party=party.id))


@rules.on(PartyCorrect)
def send_correction(house: House, command: PartyCorrect) -> None:
    party = party_for(house, command, *IN_LINE)
    clear_alert(house, AlertKind.CORRECTION, party.id)
    withdraw_texts(house, party.id, (TextKind.CORRECTION,))
    true_while = CALLED_UP if party.stage in CALLED_UP else (Stage.WAITING,)
    body = _correction(house, party)
    if not text_party(house, party, TextKind.CORRECTION, body, true_while=true_while):
        raise Refused(f"{party.name} cannot be texted")


@rules.when_sending(TextKind.CORRECTION)
def reword_correction(house: House, text: Text) -> str:
    return _correction(house, party_named(house, text.about or ""))


def _correction(house: House, party: Party) -> str:
    if party.stage in CALLED_UP:
        return words(house, party, "correction_ready")
    body = words(house, party, "correction_waiting")
    if party.promised_at is not None and party.promised_at > house.now:
        by = clock_time(house.site, party.promised_at)
        body += " " + words(house, party, "correction_time", time=by)
    return body


def expect_to_finish(house: House, party: Party) -> None:
    """Set the time, long after closing, by which somebody must have forgotten this party."""
    due = house.now + (INQUIRY_LASTS if party.stage is Stage.INQUIRY else LONGEST_VISIT)
    if party.stage is not Stage.INQUIRY and (openings := openings_on(house.site, party.day)):
        closing = max(opening.last_seating for opening in openings)
        after = timedelta(hours=house.site.house.long_after_closing_hours)
        due = max(closing, house.now) + after
    set_deadline(house, DeadlineKind.FORGOTTEN, party.id, due, erases=True)


@rules.when_due(DeadlineKind.FORGOTTEN)
def sweep_up(house: House, deadline: Deadline) -> None:
    sweep(house, house.parties[deadline.subject])


def sweep(house: House, party: Party) -> None:
    party.swept = True
    if party.stage is Stage.INQUIRY:
        remove(house, party)
    elif party.stage is Stage.SEATED:
        complete(house, party)
    else:
        _leave(house, party, LeaveReason.NONE_GIVEN)


@rules.after(PartyMoved)
def keep_until_it_must_be_erased(house: House, event: PartyMoved) -> None:
    party = house.parties.get(event.party)
    if party is None:
        return
    if party.stage in FINISHED:
        leave_the_bar(house, party)
        clear_deadline(house, DeadlineKind.FORGOTTEN, party.id)
        kept = timedelta(hours=house.site.privacy.visit_notes_hours)
        set_deadline(
            house, DeadlineKind.ERASE_VISIT, party.id, house.now + kept, calendar=True, erases=True
        )
    elif event.was in FINISHED or party.stage is Stage.SEATED:
        clear_deadline(house, DeadlineKind.ERASE_VISIT, party.id)
        expect_to_finish(house, party)


@rules.when_due(DeadlineKind.ERASE_VISIT)
def erase_visit(house: House, deadline: Deadline) -> None:
    """Its notes go with it. The history keeps what reports need."""
    house.parties.discard(deadline.subject)
    withdraw_undo(house, deadline.subject)
    for table in house.tables:
        if table.last_party == deadline.subject:
            table.last_party = None
    for alert in house.alerts:
        if alert.party == deadline.subject:
            house.alerts.discard(alert.id)
    for ticket in house.tickets:
        if ticket.party == deadline.subject:
            house.tickets.discard(ticket.id)


def _leave(house: House, party: Party, reason: LeaveReason) -> None:
    free_held_tables(house, party)
    party.leave_reason, party.next_up = reason, ()
    move(house, party, Stage.WALKED_AWAY)
