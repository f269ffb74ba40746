"""After an undo: telling the other rules, and putting right the texts and paper that have gone."""

from dataclasses import replace
from datetime import timedelta

from appliance.floor.model import Section, Table
from appliance.floor.servers import brief_the_server
from appliance.guests.model import OptOut
from appliance.house import House
from appliance.outbox.pages import drop_page
from appliance.outbox.texts import find_text, queue_text, withdraw
from appliance.outbox.tickets import keep_the_kitchen_told
from appliance.records import Record
from appliance.reservations.allergies import together
from appliance.reservations.book import announce
from appliance.reservations.doubts import question_a_clash, question_its_access
from appliance.reservations.model import Reservation, Standing
from appliance.rulebook import Refused
from appliance.shift.alerts import clear_alert, has_alert
from appliance.shift.changes import Reverted, stage_before
from appliance.shift.model import Shift, Undoable
from appliance.waitlist.grace import not_told
from appliance.waitlist.model import CALLED_UP, FINISHED, Party, has_lapsed
from appliance.waitlist.stages import revise
from appliance.waitlist.telling import (
    ask_host_to_call,
    last_news_of_their_table,
    offer_correction,
    offer_to_retract,
    offer_to_say_not_listed,
    told_when_let_go,
    why_texts_wait,
)
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.notes import mentions
from broker.messages.parties import PartyChanged, PartyMoved, PartyRemoved, PartyResized
from broker.messages.reservations import ReservationsChanged
from broker.messages.servers import ServersChanged
from broker.messages.shift import ShiftChanged
from broker.messages.tables import SectionChanged, TableChanged
from broker.messages.texts import ConsentChanged
from broker.messages.vocabulary import Means, Stage
from broker.phone import spoken

_NOTES = ("allergy", "accessibility", "occasion", "marketing", "tables", "next_up")
_WENT_ELSEWHERE = "The ready text went to another number"
_IN_A_BRIEFING = ("stage", "allergy", "tables", "server")


def put_right(house: House, reverted: Reverted) -> None:
    action = reverted.action
    for was, record in reverted.records:
        if isinstance(record, Party):
            _party_is_back(house, action, was if isinstance(was, Party) else None, record)
        elif isinstance(was, Party):
            _party_is_gone(house, was)
        elif isinstance(record, Reservation):
            _booking_is_back(house, action, was if isinstance(was, Reservation) else None, record)
        else:
            _announce(house, was, record)
    if any(isinstance(was or record, Reservation) for was, record in reverted.records):
        house.emit(ReservationsChanged())
    for job in action.texts_queued:
        if text := house.outbox.get(job):
            withdraw(house, text)
    for job in action.texts_stopped:
        _queue_again(house, job)


def _announce(house: House, was: Record | None, record: Record | None) -> None:
    match was, record:
        case Table(state=state, party=party), Table() as table if state is not table.state:
            house.emit(
                TableChanged(
                    table=table.id,
                    state=table.state,
                    was=state,
                    turn=table.turn,
                    party=table.party or party,
                    undone=True,
                )
            )
        case Table(server=server), Table() as table if server != table.server:
            house.emit(ServersChanged())
        case _, Section() as section:
            house.emit(
                SectionChanged(section=section.id, server=section.server, closed=section.closed)
            )
        case _, Shift() as shift:
            house.emit(ShiftChanged(pace_minutes=shift.pace_minutes, paused=shift.paused))
        case OptOut(id=mobile), None:
            house.emit(ConsentChanged(mobile=mobile, opted_out=False))


def _booking_is_back(
    house: House, action: Undoable, was: Reservation | None, booking: Reservation
) -> None:
    announce(house, booking, undone=True)
    place = (Standing.BOOKED, booking.starts, booking.tables)
    has_moved = was is None or (was.standing, was.starts, was.tables) != place
    if has_moved and booking.tables and booking.standing is Standing.BOOKED:
        # Its old place may have been promised to someone else meanwhile.
        question_a_clash(house, booking)
        question_its_access(house, booking)
    if was and was.mobile and was.mobile != booking.mobile:
        texts = filter(None, (find_text(house, job) for job in action.texts_queued))
        if any(text.to == was.mobile and text.may_have_gone for text in texts):
            home = house.site.restaurant
            number, language = spoken(was.mobile, home.country), booking.language or home.language
            message = f"{number} was already texted the booking for {booking.label}."
            offer_to_retract(house, was.mobile, language, message, about=booking.id)


def _party_is_gone(house: House, party: Party) -> None:
    for deadline in house.deadlines:
        if deadline.subject == party.id:
            house.deadlines.discard(deadline.id)
    party.tables = party.bar_seats = ()
    keep_the_kitchen_told(house, party)
    house.emit(PartyRemoved(party=party.id))
    offer_to_say_not_listed(house, party, TextKind.CONFIRMATION)


def _party_is_back(house: House, action: Undoable, was: Party | None, party: Party) -> None:
    if was is not None and replace(was, place=party.place) == party:
        house.emit(PartyChanged(party=party.id, fields=("position",)))
        return
    revise(party, house.by)
    if not mentions(party.allergy, party.allergy_from_guest):
        party.allergy = together(party.allergy, party.allergy_from_guest)
    page = house.pages.get(party.id)
    if page and page.pager != party.pager and stage_before(action, party) is Stage.NOTIFIED:
        drop_page(house, page)  # They had been told without it.
    stage = was.stage if was else None
    if stage is not party.stage:
        house.emit(
            PartyMoved(
                party=party.id, stage=party.stage, was=stage, tables=party.tables, undone=True
            )
        )
    elif was and was.size != party.size:
        house.emit(PartyResized(party=party.id, size=party.size))
    elif was:
        fields = tuple(name for name in _NOTES if getattr(was, name) != getattr(party, name))
        house.emit(PartyChanged(party=party.id, fields=fields))
    keep_the_kitchen_told(house, party)
    is_news = was and any(getattr(was, name) != getattr(party, name) for name in _IN_A_BRIEFING)
    if party.stage is Stage.SEATED and was and party.allergy + was.allergy and is_news:
        brief_the_server(house, party, only=("allergy",))
    if was is not None:
        _correct_their_texts(house, action, was, party)


def _correct_their_texts(house: House, action: Undoable, was: Party, party: Party) -> None:
    news = last_news_of_their_table(house, party)
    sent = {
        text.kind
        for job in action.texts_queued
        if (text := find_text(house, job)) and text.about == party.id and text.may_have_gone
    }
    if was.mobile != party.mobile:
        offer_to_say_not_listed(house, was, TextKind.CONFIRMATION, TextKind.READY)
        _stop_asking_for_the_other_number(house, party)
        if party.stage is Stage.NOTIFIED and stage_before(action, party) is Stage.TABLE_READY:
            party.knows_table_is_ready = False
            not_told(house, party, Means.TEXT, _WENT_ELSEWHERE)
    elif news is TextKind.CORRECTION and party.stage in CALLED_UP and was.stage is Stage.WAITING:
        raise Refused(f"{party.name} has since been texted a correction. Tap Ready instead")
    elif news is TextKind.CORRECTION and party.stage in FINISHED and was.stage is Stage.WAITING:
        offer_to_say_not_listed(house, party, TextKind.CORRECTION)
    elif TextKind.RELEASED in sent:
        offer_correction(house, party, told_when_let_go(was))
    elif news is TextKind.READY and party.stage is Stage.WAITING and was.stage in CALLED_UP:
        offer_correction(house, party, "their table is ready")
    elif TextKind.QUOTE in sent and party.stage is Stage.WAITING:
        offer_correction(house, party, f"the wait is {was.quote_minutes} min")
    if party.stage is Stage.NOTIFIED and party.text_problem and not party.knows_table_is_ready:
        not_told(house, party, Means.TEXT, party.text_problem)


def _stop_asking_for_the_other_number(house: House, party: Party) -> None:
    if not party.text_problem:
        clear_alert(house, AlertKind.TEXT_FAILED, party.id)
    if has_alert(house, AlertKind.CALL_THEM, party.id):
        why = why_texts_wait(house, party) or _WENT_ELSEWHERE
        ask_host_to_call(house, party, why)


def _queue_again(house: House, job: str) -> None:
    """The action stopped it from going, and it is true again."""
    text = find_text(house, job)
    party = house.parties.get(text.about) if text else None
    if text is None or party is None or party.mobile != text.to or text.may_have_gone:
        return
    if text.expires_at > house.now and not has_lapsed(text.true_while, party):
        again = queue_text(
            house,
            text.to,
            TextKind(text.kind),
            text.body,
            about=party.id,
            minutes=(text.expires_at - house.now) / timedelta(minutes=1),
            true_while=text.true_while,
            despite_flag=text.despite_flag,
            sentences=text.sentences,
        )
        if again is not None:
            again.worded_at = text.worded_at
