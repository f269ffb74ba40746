"""The one conversation behind texts, web chat and the phone.

Everything that a message asks for is done, in this order: consent, wishes, our open question or
offer, each intent, and escalation. Nothing here can make a party ready, seat it or move it up.
"""

from collections.abc import Callable

from appliance.assistant import answers, collecting, escalation, standby, tonight
from appliance.assistant.model import Draft, Line, Question
from appliance.assistant.threads import GUEST, add_line, our_last_line
from appliance.assistant.turn import QUESTION_LASTS, Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.outbox.texts import opt_in, opt_out
from appliance.waitlist.stages import party_with
from broker.messages.vocabulary import Source, Stage

_OPT_IN_KEYWORDS = ("start", "unstop", "yes")
_JOIN_KEYWORDS = ("join", "unirme")
_MARKETING_KEYWORDS = ("news", "noticias")
# One stray word must not change the language of a guest whom we already know.
_WORDS_TO_CHANGE_LANGUAGE = 3


def converse(turn: Turn, *, chat: str | None = None) -> None:
    """The turn has been heard. Afterwards it holds the reply, for its channel to deliver."""
    house, thread, meaning = turn.house, turn.thread, turn.meaning
    _follow_their_language(turn)
    add_line(house, thread, Line(at=house.now, body=turn.body, kind=GUEST, chat=chat))
    _mind_consent(turn)
    tonight.note_wishes(turn)

    if not _answer_our_question(turn):
        standby.answer_offer(turn)
        # The estimate comes after whatever else in the message may change it.
        for intent in sorted(turn.meaning.intents, key=lambda each: each is Intent.HOW_LONG):
            if act := _ACTS.get(intent):
                act(turn)
    # Last, so that an allergy lands on the party that this very message made.
    if Intent.ESCALATE in meaning:
        escalation.escalate(turn)


def _follow_their_language(turn: Turn) -> None:
    language, party, thread = turn.meaning.language, turn.waiting_party, turn.thread
    if party:
        thread.language = party.language
    is_clear = len(turn.body.split()) >= _WORDS_TO_CHANGE_LANGUAGE or not thread.lines
    if language and is_clear and turn.channel is not Source.PHONE:
        thread.language = language
        if party:
            party.language = language


def _mind_consent(turn: Turn) -> None:
    house, meaning = turn.house, turn.meaning
    if meaning.wrong_number and turn.texter and our_last_line(turn.thread):
        opt_out(house, turn.texter)
    elif Intent.STOP in meaning:
        if mobile := turn.texter or (turn.party.mobile if turn.party else None):
            opt_out(house, mobile)
        turn.say("stopped" if mobile else "stop_by_text")
    elif meaning.keyword in _MARKETING_KEYWORDS:
        party = turn.party or party_with(house, turn.texter, Stage.COMPLETED)
        if party:
            tonight.note(turn, party, {"marketing": True})
        turn.say("marketing_on" if party else "not_on_the_list")
    elif Intent.START in meaning or meaning.keyword in _OPT_IN_KEYWORDS:
        _start(turn)


def _start(turn: Turn) -> None:
    asked_to = Intent.START in turn.meaning
    if turn.texter and (asked_to or turn.texter in turn.house.opt_outs):
        opt_in(turn.house, turn.texter)
        turn.say("started")
        turn.say("opted_in")
    elif asked_to:
        turn.say("start_by_text")


def _answer_our_question(turn: Turn) -> bool:
    """Whether the message was the answer, with nothing left over to act on."""
    meaning, question = turn.meaning, turn.answering
    if question is None or meaning.intents == (Intent.THANKS,):
        return False
    if question in collecting.QUESTIONS and (turn.thread.draft.standby or not turn.waiting_party):
        return collecting.take_answer(turn)
    turn.thread.question = None
    if question is Question.SIZE_FOR_WAIT and meaning.size:
        answers.wait_for_a_newcomer(turn)
        return True
    if question in (Question.ALLERGIES, Question.WHICH_ALLERGIES):
        return escalation.take_allergies(turn)
    if Intent.ACCEPT in meaning and not meaning.qualified:
        return _agree(turn, question)
    if meaning.intents == (Intent.DECLINE,):
        _refuse(turn, question)
        return True
    return False


def _agree(turn: Turn, question: Question) -> bool:
    if question in (Question.JOIN, Question.STANDBY):
        turn.note(standby=question is Question.STANDBY)
        collecting.collect(turn)
    elif question is Question.LEAVE and turn.meaning.intents == (Intent.ACCEPT,):
        if turn.sent_before(turn.thread.asked_at):
            return False
        tonight.leave_now(turn, turn.thread.draft.leave_reason)
    elif question is Question.RESIZE:
        tonight.resize_to(turn, turn.meaning.size or turn.thread.draft.size)
    elif question is Question.BAR:
        tonight.take_the_bar(turn, will_do=True)
    else:
        return False
    return True


def _refuse(turn: Turn, question: Question) -> None:
    turn.thread.draft = Draft()
    if question is Question.BAR:
        tonight.take_the_bar(turn, will_do=False)
    else:
        turn.say("place_kept" if turn.waiting_party else "no_problem")


def _join(turn: Turn) -> None:
    if turn.sent_before(turn.house.now - QUESTION_LASTS):
        turn.needs_a_person = True  # They have long since eaten, and "tomorrow" may be today.
    elif turn.waiting_party and not collecting.wants_standby(turn):
        tonight.already_listed(turn)
    else:
        # JOIN is registered with the carriers as an opt-in keyword, which they want confirmed.
        if turn.texter and (turn.meaning.keyword in _JOIN_KEYWORDS or turn.meaning.placement):
            turn.say("opted_in")
        collecting.begin(turn)


def _change(turn: Turn) -> None:
    if turn.party is None and turn.meaning.size and turn.answering is Question.JOIN:
        answers.wait_for_a_newcomer(turn)
    else:
        tonight.change(turn)


def _leave(turn: Turn) -> None:
    if not standby.leave(turn):
        tonight.leave(turn)


def _other(turn: Turn) -> None:
    if standby.takes_up_our_suggestion(turn):
        collecting.begin(turn, standby=True)
    elif turn.meaning.greeting and not turn.party:
        turn.say("greeting")
        answers.wait_for_a_newcomer(turn)
    elif not (turn.sentences or turn.question) or "?" in turn.body:
        turn.needs_a_person = True


_ACTS: dict[Intent, Callable[[Turn], None]] = {
    Intent.JOIN: _join,
    Intent.HOW_LONG: answers.how_long,
    Intent.BAR: answers.bar,
    Intent.CHANGE: _change,
    Intent.LATE: tonight.late,
    Intent.ON_WAY: tonight.coming,
    Intent.LEAVE: _leave,
    Intent.HOURS: answers.hours,
    Intent.ACCEPT: tonight.bare_yes,
    Intent.DECLINE: tonight.bare_no,
    Intent.HELP: answers.contact_details,
    Intent.OTHER: _other,
}
