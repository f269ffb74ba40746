"""What a guest may do about their own place on tonight's list."""

from appliance.assistant.model import Draft, Question
from appliance.assistant.standby import is_on_standby
from appliance.assistant.threads import our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.site.hours import business_day
from appliance.waitlist.grace import on_way, running_late
from appliance.waitlist.leaving import give_up_place
from appliance.waitlist.model import CALLED_UP, Party
from appliance.waitlist.notes import resize, take_preferences
from appliance.waitlist.stages import position, revise
from appliance.waitlist.waiting import their_place
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.kinds import TextKind
from broker.messages.parties import PartyNote
from broker.messages.vocabulary import LeaveReason, Stage


def tell_their_place(turn: Turn) -> None:
    house, party = turn.house, turn.waiting_party
    if party is None:
        return
    if party.stage in CALLED_UP:
        # Only the host says that a table is ready.
        turn.say("see_the_host")
        return
    key, values = their_place(house, party)
    turn.say(key, **values)


def already_listed(turn: Turn) -> None:
    party, size = turn.waiting_party, turn.meaning.size
    if party is None or Intent.CHANGE in turn.meaning:
        return
    turn.say("already_listed", size=party.size)
    tell_their_place(turn)
    if size and size != party.size:
        turn.note(size=size)
        turn.ask(Question.RESIZE, size=size)


def off_the_list(turn: Turn) -> None:
    """They speak of a place that this number does not hold. It may be a booking, or a friend's."""
    if not is_on_standby(turn) and (turn.party is None or turn.party.stage is not Stage.SEATED):
        turn.say("not_on_the_list")
    turn.needs_a_person = True


def change(turn: Turn) -> None:
    party, meaning = turn.waiting_party, turn.meaning
    if party is None:
        off_the_list(turn)
    elif Intent.LEAVE not in meaning:
        difference = meaning.size_difference
        resize_to(turn, meaning.size or (party.size + difference if difference else None))


def resize_to(turn: Turn, size: int | None) -> None:
    party = turn.waiting_party
    if party is None:
        off_the_list(turn)
    elif size is None or not 1 <= size <= MAX_PARTY_SIZE:
        turn.ask(Question.NEW_SIZE)
    elif size == party.size:
        turn.say("already_listed", size=size)
    else:
        revise(party, "The guest")
        minutes = resize(turn.house, party, size)
        turn.say("resized", size=size)
        if minutes is None:
            turn.say("see_the_host" if party.stage in CALLED_UP else "quote_coming")
        elif Intent.HOW_LONG not in turn.meaning:
            key = "place" if minutes else "place_soon"
            turn.say(key, position=position(turn.house, party), minutes=minutes)


def late(turn: Turn) -> None:
    party = turn.waiting_party
    if party is None:
        off_the_list(turn)
    elif party.stage in CALLED_UP and turn.sent_before(party.ready_at):
        turn.needs_a_person = True  # The host has acted since, and it is theirs to undo.
    else:
        turn.say("moved_back", position=running_late(turn.house, party))


def coming(turn: Turn) -> None:
    party = turn.party
    if party and party.stage is Stage.NO_SHOW:
        on_way(turn.house, party)
        turn.say("missed_but_coming")
    elif party is None or turn.waiting_party is None:
        off_the_list(turn)
    elif on_way(turn.house, party):
        turn.say("grace_extended", minutes=turn.house.site.house.on_way_minutes)
    else:
        turn.say("host_told" if party.stage in CALLED_UP else "host_told_still_waiting")


def leave(turn: Turn) -> None:
    party, meaning = turn.waiting_party, turn.meaning
    if party is None:
        if meaning.keyword != "cancel" and not (turn.party and turn.party.ended_at):
            off_the_list(turn)
    elif turn.sent_before(party.joined_at):
        turn.needs_a_person = True  # It was about some earlier place, and has been held up.
    elif meaning.sure or turn.answering is Question.LEAVE:
        leave_now(turn, meaning.leave_reason)
    else:
        turn.note(leave_reason=meaning.leave_reason)
        turn.ask(Question.LEAVE)


def leave_now(turn: Turn, reason: LeaveReason) -> None:
    house, party, day = turn.house, turn.waiting_party, turn.meaning.day
    if party is None:
        return
    if reason is LeaveReason.NONE_GIVEN and turn.answering is Question.LEAVE:
        reason = turn.thread.draft.leave_reason
    give_up_place(house, party, reason)
    turn.say("left")
    turn.thread.draft = Draft()
    if day and day > business_day(house.site, house.now):
        turn.note(name=party.name, size=party.size, day=day, window=turn.meaning.window)
        turn.ask(Question.STANDBY)


def take_the_bar(turn: Turn, *, will_do: bool) -> None:
    if party := turn.waiting_party:
        note(turn, party, {"bar_ok": will_do})
    else:
        turn.note(bar_ok=will_do)
    turn.say("bar_will_do" if will_do else "table_only")


def bare_yes(turn: Turn) -> None:
    """With no question open, it can only answer the ready text, or somebody on the staff."""
    if _answers_the_ready_text(turn) and Intent.ON_WAY not in turn.meaning:
        coming(turn)
    elif _answers(TextKind.PREFERENCES, turn):
        turn.ask(Question.WHICH_ALLERGIES)
    elif len(turn.meaning.intents) == 1 and not turn.sentences:
        turn.needs_a_person = True


def bare_no(turn: Turn) -> None:
    if len(turn.meaning.intents) > 1:
        return
    if _answers_the_ready_text(turn):
        turn.ask(Question.LEAVE)
    elif _answers(TextKind.PREFERENCES, turn) and turn.party:
        turn.party.preferences_given = True
    else:
        turn.needs_a_person = True


def note_wishes(turn: Turn) -> None:
    """The preferences form, for a guest who answers in their own words."""
    party, meaning = turn.party, turn.meaning
    if party is None or party.ended_at or Intent.LEAVE in meaning:
        return
    # Imported late, so that a replay with no texts in it compiles none of the patterns.
    from appliance.assistant.understanding.wishes import read_wishes

    wishes = read_wishes(turn.body, party.accessibility)
    if wishes or meaning.no_allergies:
        note(turn, party, wishes)
        party.preferences_given = True
        turn.say("wishes_noted")
        if turn.house.site.ratings.enabled and not party.marketing and turn.texter:
            turn.say("marketing_offer")


def note(turn: Turn, party: Party, wishes: dict[str, object]) -> None:
    given = PartyNote.model_validate({"party": party.id, **wishes})
    take_preferences(turn.house, party, given, by_guest=True)


def _answers_the_ready_text(turn: Turn) -> bool:
    called_up = turn.party is not None and turn.party.stage in CALLED_UP
    return called_up and not _answers(TextKind.STAFF, turn)


def _answers(kind: TextKind, turn: Turn) -> bool:
    last = our_last_line(turn.thread)
    return last is not None and last.kind == kind
