"""A call. Keys stand for words, and whatever the assistant cannot do goes to a person.

Caller id can be forged, so a call never reads out or changes a party that was already waiting.
"""

import re
from typing import Literal

from appliance.assistant import answers, collecting, escalation
from appliance.assistant.conversation import converse
from appliance.assistant.escalation import ALERT_MINUTES, quoted, whom_to_reach
from appliance.assistant.model import Line, Question, Thread
from appliance.assistant.texting import may_reply
from appliance.assistant.threads import GUEST, add_line, open_thread
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent, Meaning, Reply
from appliance.house import House
from appliance.outbox.texts import is_left_to_staff, queue_text
from appliance.rulebook import Rulebook
from appliance.shift.alerts import has_alert, raise_alert
from appliance.site.hours import opening_at
from broker.messages.conversation import CallAnswered, CallMessage, CallReply, CallTurn, ThreadRead
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.vocabulary import Audience, Language, Source
from broker.phone import BadNumber, e164

MAX_SILENCES = 2
OUT_OF_HOURS_ALERT_MINUTES = 24 * 60

Then = Literal["listen", "transfer", "take_message", "hang_up"]

_A_PERSON, _OTHER_LANGUAGE, _THE_LINK = "0", "9", "3"
_MENU = {"1": "how long is the wait", "2": "what are your hours", "3": "standby"}
_YES_OR_NO = {"1": "yes", "2": "no"}
_DAYS = {"1": "today", "2": "tomorrow"}
_ONLY_A_PERSON_CAN = {Intent.LATE, Intent.ON_WAY, Intent.LEAVE, Intent.HELP}
_OUT_OF_HOURS = (Question.STANDBY, Question.BOOK)
_KEYS = {
    **dict.fromkeys((Question.BOOK, Question.BOOK_IT), "call_keys_yes_or_no"),
    **dict.fromkeys((Question.SIZE, Question.SIZE_FOR_WAIT, Question.MOBILE), "call_keys_number"),
    **dict.fromkeys((Question.JOIN, Question.STANDBY, Question.BAR), "call_keys_yes_or_no"),
    Question.ALLERGIES: "call_keys_allergies",
    Question.NAME: "call_keys_name",
    Question.DAY: "call_keys_day",
    Question.TIME: "call_keys_time",
}

rules = Rulebook()


@rules.on(CallTurn)
def take_turn(house: House, command: CallTurn) -> CallReply:
    thread = _thread(house, command)
    turn = Turn(house=house, thread=thread, channel=Source.PHONE, body="", sent_at=house.now)
    if not thread.introduced:
        thread.introduced = True
        house.emit(CallAnswered(call=command.call))
        if not command.speech and not command.digits:
            return _finish(turn, _greet(turn))
    digits = command.digits.strip("#* ")
    turn.body = _keys_as_words(turn, digits) if digits else command.speech.strip()
    if digits == _A_PERSON:
        then = _to_a_person(turn)
    elif digits == _OTHER_LANGUAGE and thread.question in (None, *_OUT_OF_HOURS):
        thread.language = next(each for each in Language if each is not thread.language)
        then = _greet(turn)
    elif _wants_the_link(turn, digits):
        then = _text_the_link(turn)
    elif not turn.body:
        then = _after_silence(turn)
    else:
        then = _talk(turn, keyed=bool(digits))
    return _finish(turn, then)


@rules.on(CallMessage)
def take_message(house: House, command: CallMessage) -> None:
    """Comes first with no words, so that a caller who hangs up is still rung back."""
    thread = _thread(house, command)
    words = command.speech.strip()
    add_line(house, thread, Line(at=house.now, body=words or "(Missed call)", kind=GUEST))
    thread.unanswered = True
    if not words and has_alert(house, AlertKind.CALL_MESSAGE, thread.id):
        return
    turn = Turn(house=house, thread=thread, channel=Source.PHONE, body=words, sent_at=house.now)
    thread.question = None
    turn.hear()
    if Intent.ESCALATE in turn.meaning:
        escalation.escalate(turn)
    in_service = opening_at(house.site, house.now) is not None
    what = f"left a message: {quoted(words)}" if words else "called, and wants a person."
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.CALL_MESSAGE,
        f"{whom_to_reach(house, thread)} {what}",
        about=thread.id,
        actions={"Seen": ThreadRead(thread=thread.id)},
        minutes=ALERT_MINUTES if in_service else OUT_OF_HOURS_ALERT_MINUTES,
    )


def _thread(house: House, command: CallTurn | CallMessage) -> Thread:
    try:
        caller = e164(command.caller, house.site.restaurant.country)
    except BadNumber:
        caller = None
    return open_thread(house, f"call-{command.call}", caller)


def _greet(turn: Turn) -> Then:
    turn.say("call_greeting")
    if opening_at(turn.house.site, turn.house.now):
        _say_the_menu(turn)
    else:
        answers.hours(turn)
        turn.say("call_out_of_hours")
        turn.ask(Question.BOOK if turn.house.site.booking.enabled else Question.STANDBY)
    other = next(each for each in Language if each is not turn.thread.language)
    turn.sentences.insert(1, turn.words(f"call_for_{other}"))
    return "listen"


def _say_the_menu(turn: Turn) -> None:
    turn.say("call_menu_with_booking" if turn.house.site.booking.enabled else "call_menu")


def _keys_as_words(turn: Turn, digits: str) -> str:
    question = turn.thread.question
    if question in (None, Question.ANYTHING_ELSE):
        books = digits == "3" and turn.house.site.booking.enabled
        return "book a table" if books else _MENU.get(digits, "")
    if question is Question.NAME:
        return turn.words("call_no_name")
    if question is Question.DAY:
        return _DAYS.get(digits) or (f"{digits[:2]}/{digits[2:]}" if len(digits) == 4 else "")
    takes_a_number = _KEYS.get(question) in ("call_keys_number", "call_keys_time")
    return digits if takes_a_number else _YES_OR_NO.get(digits, "")


def _talk(turn: Turn, *, keyed: bool) -> Then:
    turn.hear()
    if keyed and turn.answering is Question.NAME:
        turn.meaning = Meaning((Intent.JOIN,), name=turn.body)
    meaning = turn.meaning
    was_asked = turn.answering not in (None, Question.ANYTHING_ELSE)
    if not was_asked and _is_only_a_number(meaning) and not turn.party:
        turn.thread.question, turn.thread.asked_at = Question.SIZE_FOR_WAIT, turn.house.now
        turn.hear()
    says_no = meaning.intents == (Intent.DECLINE,) or (
        meaning.reply is not None and meaning.only_a_reply and meaning.reply is not Reply.YES
    )
    if not was_asked and says_no:
        turn.meaning = Meaning((Intent.THANKS,))
    elif not was_asked and meaning.intents == (Intent.ACCEPT,):
        turn.thread.question = None
        _say_the_menu(turn)
        return "listen"
    is_joining = (
        turn.answering in (*collecting.QUESTIONS, Question.BOOK_IT) or Intent.JOIN in meaning
    )
    theirs = {Intent.HELP} if turn.party or Intent.ACCEPT in meaning else _ONLY_A_PERSON_CAN
    if not is_joining and not says_no and theirs & set(meaning.intents):
        turn.meaning = meaning.without(*theirs)
        turn.needs_a_person = True
    converse(turn)
    is_new = turn.party is None and turn.thread.question is None and _in_service(turn)
    may_ask = is_new and not is_left_to_staff(turn.house, turn.thread.id)
    if may_ask and escalation.only_gives_an_allergy(turn):
        collecting.offer_a_place(turn)  # Some callers say it before they ask for the table.
    return _what_next(turn, meaning, is_joining=is_joining, keyed=keyed)


def _what_next(turn: Turn, meaning: Meaning, *, is_joining: bool, keyed: bool) -> Then:
    """`meaning` is all that they said, where the turn now holds only what is left of it."""
    # An allergy or a wheelchair is noted without ending the join. The manager has been alerted.
    goes_on = (turn.meaning.unwell or turn.meaning.access) and (
        turn.question or turn.party or is_joining or turn.thread.draft.made
    )
    if turn.needs_a_person or (Intent.ESCALATE in turn.meaning and not goes_on):
        return _to_a_person(turn)
    if turn.question:
        return "listen"
    if turn.thread.question in collecting.QUESTIONS:
        turn.ask(turn.thread.question)
    elif turn.answering is Question.JOIN and Intent.DECLINE in meaning and turn.thread.flagged:
        return _to_a_person(turn)  # Then it was the allergy that they rang about.
    elif turn.answering in _OUT_OF_HOURS and Intent.DECLINE in meaning:
        return _to_a_person(turn) if not _in_service(turn) else "hang_up"
    elif turn.meaning.intents == (Intent.THANKS,) or (turn.answering is not None and keyed):
        return "hang_up"
    elif turn.answering is not None or turn.party:
        turn.ask(Question.ANYTHING_ELSE)
    else:
        _say_the_menu(turn)
    return "listen"


def _is_only_a_number(meaning: Meaning) -> bool:
    return meaning.intents == (Intent.OTHER,) and meaning.bare_number


def _wants_the_link(turn: Turn, digits: str) -> bool:
    asks = digits == _THE_LINK or bool(re.search(r"\b(?:link|enlace)\b", turn.body.lower()))
    is_on_offer = digits != _THE_LINK or turn.thread.question is Question.JOIN
    named = turn.thread.question is not Question.NAME
    return asks and is_on_offer and named and _can_text_the_link(turn)


def _can_text_the_link(turn: Turn) -> bool:
    house = turn.house
    return bool(
        house.site.restaurant.public_url and collecting.mobile_in(house, turn.thread.mobile or "")
    )


def _text_the_link(turn: Turn) -> Then:
    house, mobile = turn.house, turn.thread.mobile or ""
    if may_reply(house, open_thread(house, mobile, mobile)):
        link = f"{house.site.restaurant.public_url}/join"
        queue_text(house, mobile, TextKind.REPLY, turn.words("call_link_text", link=link))
    turn.say("call_link_sent")
    return "hang_up"


def _after_silence(turn: Turn) -> Then:
    thread = turn.thread
    thread.misses += 1
    if thread.question in (Question.ALLERGIES, Question.ANYTHING_ELSE):
        return "hang_up"
    if thread.misses >= MAX_SILENCES:
        return _to_a_person(turn)
    turn.say("call_not_heard")
    if thread.question:
        turn.ask(thread.question)
    else:
        _say_the_menu(turn)
    return "listen"


def _in_service(turn: Turn) -> bool:
    return opening_at(turn.house.site, turn.house.now) is not None


def _to_a_person(turn: Turn) -> Then:
    collecting.abandon(turn)
    turn.sentences, turn.question, turn.acknowledgement = [], "", ""
    if turn.meaning.unwell and not turn.meaning.allergy:
        turn.say("call_emergency")
    if _in_service(turn) and turn.house.site.restaurant.manager_mobile:
        turn.say("call_transfer")
        return "transfer"
    turn.say("call_take_message")
    return "take_message"


def _finish(turn: Turn, then: Then) -> CallReply:
    house, thread = turn.house, turn.thread
    parts = [turn.reply()]
    if turn.question and thread.question in _KEYS:
        parts.append(turn.words(_KEYS[thread.question]))
        if thread.question is Question.JOIN and _can_text_the_link(turn):
            parts.append(turn.words("call_keys_link"))
    if then == "hang_up":
        parts.append(turn.words("call_goodbye"))
    words = " ".join(filter(None, parts))
    add_line(house, thread, Line(at=house.now, body=words, kind=TextKind.REPLY))
    if not thread.flagged and not thread.unanswered:
        thread.unread = 0
    manager = house.site.restaurant.manager_mobile if then == "transfer" else None
    return CallReply(say=words, then=then, language=thread.language, transfer_to=manager)
