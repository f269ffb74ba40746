"""A person says that a party's table is ready, or will be."""

import math
from datetime import timedelta

from appliance.floor.fit import fits_a_free_table, question_a_squeeze
from appliance.floor.occupancy import booking_holding
from appliance.floor.tables import free_held_tables, hold, is_available, is_open, table_named
from appliance.house import House
from appliance.outbox.model import Text
from appliance.outbox.pages import can_be_paged, is_being_paged, page_problem, queue_page
from appliance.outbox.texts import withdraw_texts
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.alerts import clear_alert, has_alert, raise_alert
from appliance.shift.deadlines import clear_deadline, find_deadline, set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.shift.undo import offer_undo
from appliance.site.schema import Site
from appliance.waitlist.model import CALLED_UP, IN_LINE, Party
from appliance.waitlist.stages import (
    line,
    move,
    party_for,
    party_named,
    position,
    put_at,
    revise,
    standing,
)
from appliance.waitlist.telling import (
    ask_host_to_call,
    how_to_reach,
    may_have_had,
    offer_correction,
    text_party,
    why_texts_fail,
    why_texts_wait,
)
from appliance.waitlist.waiting import watch_the_promise
from appliance.wording.catalogue import clock_time, say
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.parties import (
    PartyChanged,
    PartyMoved,
    PartyNextUp,
    PartyReady,
    PartyResend,
    PartyUnready,
)
from broker.messages.tables import TableChanged
from broker.messages.vocabulary import Audience, Language, Means, Stage, TableState
from broker.segments import count_segments, in_gsm_if_possible

READY_TEXT_MINUTES = 60
READY_TEXT_IS_SLOW = timedelta(seconds=60)

rules = Rulebook()


@rules.on(PartyReady)
def say_ready(house: House, command: PartyReady) -> None:
    party = party_for(house, command, *IN_LINE)
    question_a_squeeze(house, party, command.tables or party.tables)
    if party.stage is Stage.WAITING:
        if not (command.tables or party.tables or fits_a_free_table(house, party)):
            doubt(house, f"No free table fits {party.label}, and Ready calls them to the stand.")
        make_ready(house, party, command.tables or party.tables, take=command.take)
    elif command.tables and set(command.tables) != set(party.tables):
        hold(house, party, claim_tables(house, party, command.tables, take=command.take))
        house.emit(PartyChanged(party=party.id, fields=("tables",)))
    else:
        raise Refused(standing(party))
    where = f" at {'+'.join(party.tables)}" if party.tables else ""
    offer_undo(house, f"{party.name} ready{where}", about=party.id)


def make_ready(house: House, party: Party, names: tuple[str, ...], *, take: bool = False) -> None:
    """Only ever called for a person's tap or press."""
    hold(house, party, claim_tables(house, party, names, take=take))
    party.ready_at, party.next_up, party.told_by = house.now, (), ()
    party.on_way = party.running_late = party.grace_extended = party.knows_table_is_ready = False
    move(house, party, Stage.TABLE_READY)
    warn_of_access_need(house, party)
    queue_page(house, party)
    send_ready_text(house, party)


def claim_tables(
    house: House, party: Party, names: tuple[str, ...], *, take: bool
) -> tuple[str, ...]:
    """Check that a party can have these tables now, and end other parties' claims to them."""
    names = tuple(dict.fromkeys(names))
    for table in [table_named(house, name) for name in names]:
        other = house.parties.get(table.party)
        if other is party:
            continue
        if table.state is TableState.FREE and not take:
            _question_taking_it_from_a_booking(house, table.id)
        if other is not None and table.state is TableState.HELD:
            if not take:
                raise Refused(f"Table {table.id} is held for {other.label}")
            revise(other, house.by)
            take_back_the_table(house, other)
            put_at(house, other, 1)
        elif is_available(house, table):
            continue
        elif table.state is TableState.FREE and house.can_be_asked:
            doubt(house, f"{_why_not(house, table.id, other)}.")
        else:
            raise Refused(_why_not(house, table.id, other))
    for other in line(house):
        if other is not party and set(other.next_up) & set(names):
            _give_up_next_up(house, other)
    return names


def send_ready_text(house: House, party: Party) -> None:
    withdraw_texts(house, party.id, (TextKind.READY, TextKind.CORRECTION))
    told = party.stage is Stage.NOTIFIED
    lasts = grace_minutes_left(house, party) if told else READY_TEXT_MINUTES
    body = _ready_words(house, party)
    # A page goes first, and may not be heard, so it does not stop the text.
    true_while = CALLED_UP if party.pager else (party.stage,)
    text_party(house, party, TextKind.READY, body, minutes=lasts, true_while=true_while)
    if party.stage is not Stage.TABLE_READY:
        return
    if (problem := why_texts_wait(house, party)) and not is_being_paged(house, party):
        ask_host_to_call(house, party, problem)
    else:
        set_deadline(
            house, DeadlineKind.READY_TEXT_IS_SLOW, party.id, house.now + READY_TEXT_IS_SLOW
        )


@rules.when_sending(TextKind.READY)
def reword_ready(house: House, text: Text) -> str:
    return _ready_words(house, party_named(house, text.about or ""))


def grace_minutes_left(house: House, party: Party) -> int:
    if party.stage is not Stage.NOTIFIED or party.grace_ends is None:
        return house.site.house.grace_minutes
    return max(1, math.ceil((party.grace_ends - house.now) / timedelta(minutes=1)))


def _ready_words(house: House, party: Party) -> str:
    return ready_text(house.site, party.language, house.host_name, grace_minutes_left(house, party))


def ready_text(site: Site, language: Language, host: str, minutes: int) -> str:
    """One segment arrives soonest. But a house's own words never give way to our short ones."""
    values = {"host": host or say(site, "the_host", language), "minutes": minutes}
    body, own = say(site, "ready", language, **values), site.wording.get(language, {})
    fits = count_segments(in_gsm_if_possible(body)) == 1
    if fits or (own.get("ready") and not own.get("ready_short")):
        return body
    return say(site, "ready_short", language, **values)


def warn_of_access_need(house: House, party: Party) -> None:
    clear_alert(house, AlertKind.ACCESSIBILITY, party.id)
    if party.accessibility and party.stage in CALLED_UP:
        message = f"Before you walk {party.label} over: {party.accessibility}"
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.ACCESSIBILITY,
            message,
            party=party,
            true_while=CALLED_UP,
        )


def back_to_waiting(house: House, party: Party) -> None:
    free_held_tables(house, party)
    party.next_up = ()
    party.ready_at = party.notified_at = party.grace_ends = party.grace_minutes = None
    if party.stage is not Stage.WAITING:
        move(house, party, Stage.WAITING)
        watch_the_promise(house, party)


def take_back_the_table(house: House, party: Party) -> None:
    was_told = party.stage in CALLED_UP and may_have_had(house, party, TextKind.READY)
    back_to_waiting(house, party)
    if was_told:
        offer_correction(house, party, "their table is ready")


@rules.on(PartyUnready)
def unready(house: House, command: PartyUnready) -> None:
    party = party_for(house, command, *CALLED_UP)
    take_back_the_table(house, party)
    if command.first_in_line:
        put_at(house, party, 1)
    offer_undo(
        house, f"{party.name} back to waiting, number {position(house, party)}", about=party.id
    )


@rules.on(PartyResend)
def resend(house: House, command: PartyResend) -> None:
    party = party_for(house, command, *CALLED_UP)
    if command.only is Means.VOICE:
        raise Refused("Only a person can tell them by voice")
    pages = command.only is not Means.TEXT and can_be_paged(house, party)
    if pages:
        queue_page(house, party)
    no_text = _why_no_text_again(house, party)
    if command.only is Means.PAGER:
        no_text = f"{party.name} has no pager"
    if not no_text:
        send_ready_text(house, party)
    elif not pages:
        raise Refused(no_text)


def _why_no_text_again(house: House, party: Party) -> str:
    if party.mobile is None or party.untextable or party.mobile in house.opt_outs:
        return f"{party.name} cannot be texted: {why_texts_fail(house, party).lower()}"
    if not house.shift.link_up:
        return f"{house.shift.link_cause}, so no text can go. {how_to_reach(house, party)}"
    return ""


@rules.on(PartyNextUp)
def name_next_up(house: House, command: PartyNextUp) -> None:
    party = party_for(house, command, Stage.WAITING)
    _give_up_next_up(house, party)
    tables = [table_named(house, name) for name in dict.fromkeys(command.tables)]
    if tables and all(table.state is TableState.FREE for table in tables):
        raise Refused(f"Table {'+'.join(command.tables)} is free now: tap Ready instead")
    for table in tables:
        other = next((each for each in line(house) if table.id in each.next_up), None)
        if other is not None:
            raise Refused(f"{other.label} is already next up for table {table.id}")
        if table.state in (TableState.HELD, TableState.BLOCKED):
            raise Refused(_why_not(house, table.id, house.parties.get(table.party)))
        if table.state is TableState.FREE:
            _question_taking_it_from_a_booking(house, table.id)
    party.next_up = tuple(table.id for table in tables)
    question_a_squeeze(house, party, party.next_up)
    hold(house, party, tuple(table.id for table in tables if table.state is TableState.FREE))
    house.emit(PartyChanged(party=party.id, fields=("next_up",)))
    done = f"next up for {'+'.join(party.next_up)}" if tables else "no longer next up"
    offer_undo(house, f"{party.name} {done}", about=party.id)


def call_up_whoever_is_next(house: House, released: tuple[str, ...]) -> None:
    """The press that released these tables is the human act that makes the next party ready."""
    for party in _next_up(house):
        if set(party.next_up).isdisjoint(released):
            continue
        if not all(name in house.tables for name in party.next_up):
            _give_up_next_up(house, party)
            continue
        if closed := [name for name in party.next_up if not is_open(house, house.site.table[name])]:
            _give_up_next_up(house, party)
            why = "It is blocked, or its section is closed"
            message = f"{party.label} was next up for table {closed[0]}, and was not called. {why}."
            raise_alert(
                house,
                Audience.HOST,
                AlertKind.NO_TABLE,
                message,
                party=party,
                urgent=True,
                true_while=(Stage.WAITING,),
            )
            continue
        theirs = tuple(
            name
            for name in party.next_up
            if name in party.tables or is_available(house, house.tables[name])
        )
        revise(party, house.by)
        if theirs == party.next_up:
            make_ready(house, party, theirs)
        else:
            hold(house, party, theirs)


@rules.after(TableChanged)
def hold_for_whoever_is_next(house: House, event: TableChanged) -> None:
    """A table that comes free by a move or a correction calls nobody. It waits for the host."""
    table = house.tables.get(event.table)
    if event.state is not TableState.FREE or table is None or not is_available(house, table):
        return
    for party in _next_up(house):
        if table.id in party.next_up:
            hold(house, party, tuple(n for n in party.next_up if n in (*party.tables, table.id)))


@rules.when_due(DeadlineKind.READY_TEXT_IS_SLOW)
def chase_the_ready_text(house: House, deadline: Deadline) -> None:
    party = house.parties.get(deadline.subject)
    if party is not None and party.stage is Stage.TABLE_READY:
        why = page_problem(house, party) or why_texts_wait(house, party)
        ask_host_to_call(house, party, why or "The text has not gone yet")


@rules.after(PartyMoved)
def go_on_calling_after_an_undo(house: House, event: PartyMoved) -> None:
    """The mistake dropped their page, and may have outlasted the wait for their text."""
    party = house.parties.get(event.party)
    if not event.undone or party is None or party.stage is not Stage.TABLE_READY:
        return
    if party.id not in house.pages:
        queue_page(house, party)
    slow = DeadlineKind.READY_TEXT_IS_SLOW
    if not (
        find_deadline(house, slow, party.id) or has_alert(house, AlertKind.CALL_THEM, party.id)
    ):
        set_deadline(house, slow, party.id, house.now + READY_TEXT_IS_SLOW)


def stop_chasing(house: House, party: Party) -> None:
    clear_deadline(house, DeadlineKind.READY_TEXT_IS_SLOW, party.id)


def _question_taking_it_from_a_booking(house: House, name: str) -> None:
    if booking := booking_holding(house, name):
        at = clock_time(house.site, booking.starts)
        doubt(house, f"Table {name} is held for {booking.label}, booked for {at}.")


def _next_up(house: House) -> list[Party]:
    waiting = (party for party in house.parties.in_line() if party.next_up)
    return sorted(waiting, key=lambda party: party.place)


def _give_up_next_up(house: House, party: Party) -> None:
    free_held_tables(house, party)
    party.next_up = ()


def _why_not(house: House, name: str, other: Party | None) -> str:
    state = house.tables[name].state
    if other is not None:
        how = "held for" if state is TableState.HELD else "occupied by"
        return f"Table {name} is {how} {other.label}"
    if state is TableState.FREE:
        return f"Section {house.site.table[name].section} is closed"
    return f"Table {name} is {'blocked' if state is TableState.BLOCKED else 'being cleared'}"
