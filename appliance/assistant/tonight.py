"""What a guest may do about their own place on tonight's list."""

from appliance.assistant import bookings, standby
from appliance.assistant.model import Draft, Question
from appliance.assistant.threads import our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent, Topic
from appliance.guests.rules import correct_name
from appliance.waitlist.grace import on_way, running_late
from appliance.waitlist.leaving import give_up_place
from appliance.waitlist.model import CALLED_UP, Party
from appliance.waitlist.notes import resize, take_preferences
from appliance.waitlist.stages import party_with, position, revise
from appliance.waitlist.telling import plain_name
from appliance.waitlist.waiting import their_place
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.kinds import TextKind
from broker.messages.parties import PartyChanged, PartyNote
from broker.messages.vocabulary import LeaveReason, Stage

# "We'll be 15" is taken for people without asking only when it is this near the size that we have.
A_SMALL_CHANGE = 2
LIKELIER_MINUTES = 10
MAX_INTRODUCTION_WORDS = 4


def is_a_newcomer(turn: Turn) -> bool:
    has_been_here = turn.party is not None or gave_a_listed_number(turn)
    return not (has_been_here or standby.is_on_standby(turn) or bookings.their_bookings(turn))


def gave_a_listed_number(turn: Turn) -> bool:
    """A visitor or caller who joined with a number that was waiting, so that no party is theirs."""
    thread = turn.thread
    made_none = turn.party is None and thread.party not in turn.house.parties
    return bool(
        not turn.texter and thread.name and made_none and party_with(turn.house, thread.mobile)
    )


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
    turn.needs_a_person = True
    if bookings.tell_their_booking(turn) or standby.is_on_standby(turn):
        return
    if gave_a_listed_number(turn):
        turn.say("only_by_text")
    elif turn.party is None or turn.party.stage is not Stage.SEATED:
        turn.say("not_on_the_list")


def take_their_name(turn: Turn) -> None:
    """A name that they insist on replaces ours. One in passing may be a companion's."""
    meaning, party = turn.meaning, turn.waiting_party
    if party is None:
        if meaning.name and not turn.thread.draft.name and not turn.party:
            turn.note(name=meaning.name)
        return
    if turn.thread.draft.standby or (
        turn.house.now == party.joined_at and meaning.name == party.name
    ):
        return
    is_all_they_say = {Intent.OTHER, Intent.JOIN}.issuperset(meaning.intents) and not (
        meaning.size
        or "?" in turn.own_words
        or len(turn.own_words.split()) > MAX_INTRODUCTION_WORDS
    )
    if meaning.name and meaning.name != party.name and (meaning.name_insisted or is_all_they_say):
        _rename(turn, party, meaning.name)
    elif Topic.WRONG_NAME in meaning.topics and not meaning.name:
        turn.ask(Question.NAME)
    else:
        return
    turn.dealt_with(Intent.OTHER, Intent.ACCEPT, Intent.DECLINE)
    if not (meaning.size or meaning.size_difference):
        turn.dealt_with(Intent.JOIN, Intent.CHANGE)


def _rename(turn: Turn, party: Party, name: str) -> None:
    if not turn.made_the_party:
        correct_name(turn.house, party.mobile, party.name, name)
    revise(party, "The guest")
    party.name = turn.thread.name = name
    turn.house.emit(PartyChanged(party=party.id, fields=("name",)))
    turn.say("renamed" if plain_name(name) else "wishes_noted", name=name)


def change(turn: Turn) -> None:
    party, meaning = turn.waiting_party, turn.meaning
    if party is None:
        off_the_list(turn)
    elif Intent.LEAVE in meaning:
        return
    elif meaning.size and meaning.size_in_doubt and _may_be_minutes(party, meaning.size):
        if party.stage in CALLED_UP and Intent.LATE not in meaning:
            coming(turn)  # The clock must not run out while we ask.
        turn.note(size=meaning.size)
        turn.ask(Question.RESIZE, size=meaning.size)
    else:
        difference = meaning.size_difference
        resize_to(turn, meaning.size or (party.size + difference if difference else None))


def _may_be_minutes(party: Party, number: int) -> bool:
    if abs(number - party.size) <= A_SMALL_CHANGE:
        return party.stage in CALLED_UP and number % 5 == 0 and number != party.size
    return number >= LIKELIER_MINUTES or party.stage in CALLED_UP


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
    elif meaning.sure and not (
        Topic.A_BOOKING_THEN in meaning.topics and meaning.day not in (None, turn.today)
    ):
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
    if day and day > turn.today:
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
    elif len(turn.meaning.intents) == 1 and not (turn.sentences or turn.wishes):
        turn.needs_a_person = True


def bare_no(turn: Turn) -> None:
    if len(turn.meaning.intents) > 1 or turn.wishes or turn.meaning.no_allergies:
        return
    if _answers_the_ready_text(turn):
        turn.ask(Question.LEAVE)
    elif _answers(TextKind.PREFERENCES, turn) and turn.party:
        turn.party.preferences_given = True
    else:
        turn.needs_a_person = True


def read_their_wishes(turn: Turn) -> dict[str, object]:
    # Imported late, so that a replay with no texts in it compiles none of the patterns.
    from appliance.assistant.understanding.wishes import read_wishes

    party = turn.party or turn.house.parties.get(turn.thread.party)
    joins = Intent.JOIN in turn.meaning
    if Intent.LEAVE in turn.meaning or not (joins or (party and not party.ended_at)):
        return {}
    return read_wishes(turn.own_words, *((party.accessibility, party.notes) if party else ()))


def note_wishes(turn: Turn) -> None:
    """The preferences form, for a guest who answers in their own words."""
    party = turn.party or turn.house.parties.get(turn.thread.party)
    if party is None or party.ended_at or not (turn.wishes or turn.meaning.no_allergies):
        return
    note(turn, party, turn.wishes)
    party.preferences_given = True
    has_said_more = turn.sentences or turn.question or turn.meaning.intents == (Intent.JOIN,)
    if turn.wishes or not has_said_more:
        turn.say("wishes_noted")
    is_delicate = turn.thread.flagged or Intent.ESCALATE in turn.meaning or turn.meaning.access
    may_pitch = not (has_said_more or is_delicate)
    if may_pitch and turn.house.site.ratings.enabled and not party.marketing and turn.texter:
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
