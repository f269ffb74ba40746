"""The answer to the question that we asked last. What else the message says is left in it."""

from dataclasses import replace

from appliance.assistant import (
    answers,
    booking_changes,
    bookings,
    collecting,
    escalation,
    standby,
    tonight,
)
from appliance.assistant.model import GIVING_UP, Draft, Question
from appliance.assistant.threads import GUEST
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import YES_OR_NO, Intent, Meaning, Reply
from appliance.waitlist.telling import plain_name


def take_answer(turn: Turn) -> None:
    question, thread = turn.answering, turn.thread
    if question is None:
        return
    if question is Question.NAME and not turn.meaning.name:
        _hear_a_word_as_a_name(turn)
    if question in GIVING_UP:
        _whether_to_give_up(turn, question)
    elif turn.meaning.intents == (Intent.THANKS,) and not turn.meaning.name:
        return
    elif question in collecting.QUESTIONS and (thread.draft.standby or not turn.waiting_party):
        if collecting.take_answer(turn):
            turn.dealt_with(*Intent)
    else:
        thread.question = None
        _ANSWERS.get(question, lambda turn: None)(turn)


def _hear_a_word_as_a_name(turn: Turn) -> None:
    """Ty, Do and Sunday are names. One word is asked about again, and believed the second time."""
    word = turn.own_words.strip(" .!")
    if not word.isalpha() or turn.meaning.keyword or turn.meaning.reply or turn.meaning.unwell:
        return
    said = [line.body for line in turn.thread.lines if line.kind == GUEST]
    if said[-2:-1] == [turn.body] and plain_name(word):
        turn.meaning = Meaning((Intent.JOIN,), name=word.title(), name_insisted=True)
    elif turn.meaning.intents == (Intent.THANKS,):
        turn.meaning = replace(turn.meaning, intents=(Intent.OTHER,))


def _whether_to_give_up(turn: Turn, question: Question) -> None:
    meaning, thread = turn.meaning, turn.thread
    says_yes = Intent.ACCEPT in meaning or (Intent.LEAVE in meaning and meaning.sure)
    thread.question = None
    if says_yes and turn.sent_before(thread.asked_at) and Intent.LEAVE not in meaning:
        return  # It was written before they could have read the question.
    if says_yes:
        turn.dealt_with(Intent.ACCEPT, Intent.LEAVE)
        if question is Question.CANCEL_BOOKING:
            bookings.cancel_as_asked(turn)
        elif question is Question.LEAVE_STANDBY:
            standby.leave_as_asked(turn)
        else:
            tonight.leave_now(turn, meaning.leave_reason)
    elif Intent.DECLINE in meaning or meaning.intents == (Intent.THANKS,):
        turn.dealt_with(Intent.DECLINE)
        is_booked = question is Question.CANCEL_BOOKING
        unless = "booking_kept_unless" if is_booked else "place_kept_unless"
        turn.say("place_kept" if Intent.DECLINE in meaning else unless)


def _the_size_for_a_wait(turn: Turn) -> None:
    if turn.meaning.size:
        answers.wait_for_a_newcomer(turn)
        turn.dealt_with(Intent.JOIN, Intent.CHANGE, Intent.HOW_LONG, Intent.OTHER, *YES_OR_NO)
    elif Intent.ACCEPT in turn.meaning:
        collecting.begin(turn)
        turn.dealt_with(Intent.ACCEPT, Intent.JOIN)


def _whether_to_join(turn: Turn) -> None:
    meaning = turn.meaning
    only_a_name = meaning.name and meaning.intents == (Intent.OTHER,)
    if Intent.ACCEPT in meaning or (only_a_name and meaning.reply is not Reply.NO):
        later = turn.answering is not Question.JOIN or collecting.wants_standby(turn)
        turn.note(standby=later)
        turn.thread.misses = 0
        collecting.collect(turn)
        turn.dealt_with(Intent.JOIN, Intent.CHANGE, Intent.ON_WAY, Intent.LATE, Intent.OTHER)
        turn.dealt_with(*YES_OR_NO)
    elif Intent.DECLINE in meaning:
        turn.dealt_with(Intent.DECLINE, *([] if turn.waiting_party else [Intent.LEAVE]))
        if not turn.meaning.intents:
            turn.thread.draft = Draft()
            turn.say("no_problem")
    elif turn.answering and escalation.only_gives_an_allergy(turn):
        turn.ask(turn.answering)  # Or the yes that follows would answer nothing.


def _whether_to_book(turn: Turn) -> None:
    """ "No, at eight" corrects us, and does not give up."""
    meaning = turn.meaning
    corrects = meaning.size or meaning.day or meaning.window or meaning.standby
    if corrects and Intent.LEAVE not in meaning:
        turn.note(standby=True)
        collecting.collect(turn)
        turn.dealt_with(
            Intent.JOIN, Intent.CHANGE, Intent.OTHER, Intent.LATE, Intent.ON_WAY, *YES_OR_NO
        )
    elif turn.answering is Question.BOOK_IT and escalation.only_gives_an_allergy(turn):
        collecting.collect(turn)
    else:
        _whether_to_join(turn)


def _whether_to_resize(turn: Turn) -> None:
    meaning, asked_about = turn.meaning, turn.thread.draft.size
    if Intent.ACCEPT in meaning and meaning.delay_minutes is None:
        tonight.resize_to(turn, meaning.size or asked_about)
        turn.dealt_with(Intent.ACCEPT, Intent.CHANGE, Intent.JOIN)
    elif meaning.size and meaning.reply is not Reply.NO and not meaning.size_in_doubt:
        tonight.resize_to(turn, meaning.size)
        turn.dealt_with(Intent.CHANGE, Intent.JOIN, Intent.OTHER)
    elif meaning.reply or Intent.DECLINE in meaning:
        turn.dealt_with(*YES_OR_NO, Intent.OTHER, *([] if meaning.size else [Intent.CHANGE]))
        if meaning.size == asked_about:
            turn.dealt_with(Intent.CHANGE, Intent.JOIN)
        if not turn.meaning.intents and meaning.delay_minutes:
            turn.meaning = replace(turn.meaning, intents=(Intent.ON_WAY,))
        elif not turn.meaning.intents:
            turn.say("place_kept")


def _whether_the_bar_will_do(turn: Turn) -> None:
    if (will_do := collecting.bar_answer(turn)) is not None:
        tonight.take_the_bar(turn, will_do=will_do)
        turn.dealt_with(*YES_OR_NO, Intent.BAR, Intent.OTHER)
        if not turn.meaning.size:
            turn.dealt_with(Intent.JOIN)


def _their_name(turn: Turn) -> None:
    if turn.meaning.name:
        turn.dealt_with(Intent.JOIN, Intent.OTHER, *YES_OR_NO)


def _their_allergies(turn: Turn) -> None:
    if escalation.take_allergies(turn):
        turn.dealt_with(*YES_OR_NO, Intent.OTHER)


_ANSWERS = {
    Question.SIZE_FOR_WAIT: _the_size_for_a_wait,
    Question.JOIN: _whether_to_join,
    Question.STANDBY: _whether_to_join,
    Question.BOOK: _whether_to_book,
    Question.BOOK_IT: _whether_to_book,
    Question.MOVE_BOOKING: booking_changes.take_answer,
    Question.WHAT_CHANGE: booking_changes.take_answer,
    Question.WHICH_TIME: booking_changes.take_answer,
    Question.RESIZE: _whether_to_resize,
    Question.BAR: _whether_the_bar_will_do,
    Question.NAME: _their_name,
    Question.ALLERGIES: _their_allergies,
    Question.WHICH_ALLERGIES: _their_allergies,
}
