"""The one conversation behind texts, web chat and the phone.

It says what it did, it asks before anything that could cost a place, and when unsure it changes
nothing. Everything that a message asks for is done, in this order: consent, our open question or
offer, each intent, wishes, and escalation. Nothing here can make a party ready, seat it or move
it up.
"""

from collections.abc import Callable
from functools import partial

from appliance.assistant import (
    answers,
    booking_changes,
    bookings,
    collecting,
    consent,
    escalation,
    own_book,
    questions,
    reminders,
    standby,
    tonight,
)
from appliance.assistant.model import Line
from appliance.assistant.threads import GUEST, add_line, our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent, Topic
from appliance.outbox.texts import is_left_to_staff
from broker.messages.kinds import TextKind
from broker.messages.vocabulary import Source, Stage

_JOIN_KEYWORDS = ("join", "unirme")
# One stray word must not change the language of a guest whom we already know.
_WORDS_TO_CHANGE_LANGUAGE = 3


def converse(turn: Turn, *, chat: str | None = None) -> None:
    """The turn has been heard. Afterwards it holds the reply, for its channel to deliver."""
    house, thread = turn.house, turn.thread
    unread, last = thread.unread, our_last_line(thread)
    add_line(house, thread, Line(at=house.now, body=turn.body, kind=GUEST, chat=chat))
    if Topic.AUTOMATIC in turn.meaning.topics and not turn.meaning.unwell:
        thread.unread = unread
        if Intent.STOP not in turn.meaning:
            return
    _follow_their_language(turn)
    consent.mind_consent(turn)
    turn.left_to_staff = is_left_to_staff(house, thread.id)
    if turn.left_to_staff:
        turn.needs_a_person, thread.question = True, None
    else:
        _act(turn)
    if Intent.ESCALATE in turn.meaning:  # Last, so that it finds any party that was just made.
        escalation.escalate(turn)
        if turn.question and is_left_to_staff(house, thread.id):  # We would ignore the answer.
            turn.question, thread.question, turn.needs_a_person = "", None, True
    elif not turn.needs_a_person and not (last and last.kind == TextKind.STAFF):
        thread.unread = unread  # It has had its answer, and nobody need read it.


def _act(turn: Turn) -> None:
    turn.wishes = tonight.read_their_wishes(turn)
    questions.take_answer(turn)
    own_book.answer_our_text(turn)
    reminders.take_answer(turn)
    own_book.answer_in_few_words(turn)
    standby.answer_offer(turn)
    if not (turn.question or Intent.LEAVE in turn.meaning) and booking_changes.asks_to_move(turn):
        booking_changes.change(turn)
    tonight.take_their_name(turn)
    answers.about_their_place(turn)
    # The estimate comes after whatever else in the message may change it.
    for intent in sorted(turn.meaning.intents, key=lambda each: each is Intent.HOW_LONG):
        if act := _ACTS.get(intent):
            act(turn)
    tonight.note_wishes(turn)
    escalation.pass_on_an_access_need(turn)
    collecting.keep_asking(turn)


def _follow_their_language(turn: Turn) -> None:
    language, party, thread = turn.meaning.language, turn.waiting_party, turn.thread
    if party:
        thread.language = party.language
    is_clear = len(turn.own_words.split()) >= _WORDS_TO_CHANGE_LANGUAGE or len(thread.lines) == 1
    if language and is_clear and turn.channel is not Source.PHONE:
        thread.language = language
        if party:
            party.language = language


def _join(turn: Turn) -> None:
    later = collecting.wants_standby(turn)
    if turn.is_stale:
        turn.needs_a_person = True  # They have long since eaten, and "tomorrow" may be today.
    elif turn.waiting_party and not later:
        tonight.already_listed(turn)
    elif turn.party and turn.party.stage is Stage.SEATED and not later:
        turn.needs_a_person = True
    elif bookings.is_booked_then(turn):
        if not booking_changes.change(turn):
            tonight.off_the_list(turn)
    else:
        # JOIN is registered with the carriers as an opt-in keyword, which they want confirmed.
        if turn.texter and (turn.meaning.keyword in _JOIN_KEYWORDS or turn.meaning.placement):
            turn.say("opted_in")
        collecting.begin(turn)


def _change(turn: Turn) -> None:
    if turn.waiting_party is None and standby.resize(turn):
        return
    _unless_a_newcomer(tonight.change, turn)


def _unless_a_newcomer(act: Callable[[Turn], None], turn: Turn) -> None:
    """ "Four of us, ten minutes away", from a stranger, is a question about a table."""
    if turn.meaning.size and tonight.is_a_newcomer(turn):
        answers.wait_for_a_newcomer(turn)
    else:
        act(turn)


def _leave(turn: Turn) -> None:
    about_a_booking = bookings.their_bookings(turn) and not turn.meaning.standby
    another_day = turn.meaning.day not in (None, turn.today) and bookings.named_bookings(turn)
    if about_a_booking and (another_day or not turn.waiting_party):
        if bookings.named_bookings(turn) or not standby.leave(turn):
            sure = turn.meaning.sure and not standby.their_requests(turn)
            bookings.cancel_or_ask(turn, sure=sure and not turn.is_stale)
    elif not standby.leave(turn):
        tonight.leave(turn)


def _other(turn: Turn) -> None:
    meaning = turn.meaning
    is_new = tonight.is_a_newcomer(turn) and not turn.question
    if standby.takes_up_our_suggestion(turn):
        collecting.begin(turn, standby=True)
    elif is_new and (meaning.greeting or meaning.size or (meaning.name and "?" not in turn.body)):
        if not meaning.size:
            turn.say("greeting")
        answers.wait_for_a_newcomer(turn)
    elif turn.waiting_party and meaning.size not in (None, turn.waiting_party.size):
        tonight.already_listed(turn)
    elif meaning.greeting and turn.waiting_party and not turn.thread.unanswered:
        tonight.tell_their_place(turn)
    elif not (turn.sentences or turn.question or turn.wishes) or "?" in turn.own_words:
        turn.needs_a_person = True
        if is_new and Topic.ABOUT_A_TABLE in meaning.topics and turn.channel is not Source.PHONE:
            collecting.offer_a_place(turn)


_ACTS: dict[Intent, Callable[[Turn], None]] = {
    Intent.JOIN: _join,
    Intent.HOW_LONG: answers.how_long,
    Intent.BAR: answers.bar,
    Intent.CHANGE: _change,
    Intent.LATE: partial(_unless_a_newcomer, tonight.late),
    Intent.ON_WAY: partial(_unless_a_newcomer, tonight.coming),
    Intent.LEAVE: _leave,
    Intent.HOURS: answers.hours,
    Intent.ACCEPT: tonight.bare_yes,
    Intent.DECLINE: tonight.bare_no,
    Intent.HELP: answers.contact_details,
    Intent.OTHER: _other,
}
