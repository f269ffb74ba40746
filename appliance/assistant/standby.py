"""Standby in conversation: requests, answers to offers, and coming off it.

Only a text can answer an offer or withdraw a request, since only a text proves its number.
The standby rules send their own replies.
"""

from dataclasses import replace
from datetime import datetime, time, timedelta

from appliance.assistant import bookings
from appliance.assistant.days import day_in_words
from appliance.assistant.model import Draft, Question
from appliance.assistant.threads import our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.rulebook import Refused
from appliance.site.hours import openings_on
from appliance.standby.answers import Asked, accept, decline, offer_to
from appliance.standby.model import Fate, Request
from appliance.standby.requests import leave_standby, note_allergy, request_standby, requests_of
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.kinds import TextKind
from broker.messages.standby import StandbyRequest, StandbyStage

# "Around 7" is a window, not an instant.
EITHER_SIDE = timedelta(minutes=30)
MAX_REQUESTS_TOLD = 3

_BESIDE_AN_ANSWER = (Intent.HOW_LONG, Intent.HOURS, Intent.BAR, Intent.HELP)


def request(turn: Turn) -> None:
    house, thread, draft = turn.house, turn.thread, turn.thread.draft
    earliest, latest = _window(turn)
    facts = {fact: getattr(draft, fact) for fact in ("name", "size", "mobile", "flexible_days")}
    command = StandbyRequest.model_validate(
        {"request": house.new_id(), "date": draft.day, "earliest": earliest, "latest": latest}
        | {"language": thread.language, "source": turn.channel, **facts}
    )
    thread.draft, thread.mobile = Draft(), thread.mobile or draft.mobile
    turn.sentences.clear()
    try:
        request_standby(house, command)
    except Refused:  # It refuses before it changes anything.
        turn.needs_a_person = True
        return
    if thread.allergy:
        note_allergy(house, command.mobile, thread.allergy)
    if not turn.texter:
        turn.say("on_standby")


def offer_is_the_last_word(turn: Turn) -> bool:
    offer, last = _offer(turn), our_last_line(turn.thread)
    if offer is None or last is None or last.kind == TextKind.STAFF:
        return False
    return last.kind == TextKind.OFFER or (offer.live and turn.waiting_party is None)


def holds_an_offer(turn: Turn) -> bool:
    offer = _offer(turn)
    return offer is not None and offer.live


def answer_offer(turn: Turn) -> None:
    """Takes the answer, if there is one, out of the turn's meaning. The rest is about tonight."""
    offer, meaning = _offer(turn), turn.meaning
    says_yes, says_no = Intent.ACCEPT in meaning, Intent.DECLINE in meaning
    if offer is None or not _is_still_the_subject(turn, offer):
        return
    if says_yes and _has_conditions(turn, offer):
        turn.needs_a_person = True
        turn.meaning = meaning.without(Intent.ACCEPT, Intent.CHANGE, Intent.JOIN, Intent.LATE)
    elif says_yes:
        accept(turn.house, offer, turn.sent_at)
        turn.meaning = meaning.without(Intent.ACCEPT, Intent.CHANGE, Intent.JOIN)
    elif says_no and offer.offer.fate is Fate.WON and bookings.their_bookings(turn):
        bookings.cancel_or_ask(turn, sure=False)
        turn.meaning = meaning.without(Intent.DECLINE, Intent.LEAVE)
    elif says_no:
        decline(turn.house, offer)
        turn.meaning = meaning.without(Intent.DECLINE, *([] if meaning.standby else [Intent.LEAVE]))
    elif offer_is_the_last_word(turn) and _bargains(turn):
        turn.needs_a_person = True
        turn.meaning = meaning.without(Intent.CHANGE, Intent.JOIN, Intent.LATE, Intent.OTHER)


def leave(turn: Turn) -> bool:
    """Whether it is standby that they are leaving, and not tonight's list."""
    house, meaning = turn.house, turn.meaning
    theirs = their_requests(turn)
    named = [each for each in theirs if each.date == meaning.day != turn.today]
    names_which = bool(named) or meaning.day is None
    if turn.waiting_party and not (theirs and (meaning.standby or named)):
        if offer_is_the_last_word(turn) and meaning.keyword is None:
            turn.meaning = replace(meaning, sure=False)  # It may be the offer that they can't make.
        return False
    if not theirs:
        return False
    if meaning.sure and names_which and (meaning.standby or not turn.waiting_party):
        for each in named or theirs:
            leave_standby(house, each)
    elif len(theirs) == 1:
        turn.ask(Question.LEAVE_STANDBY, day=day_in_words(turn, theirs[0].date))
    else:
        turn.needs_a_person = True
    return True


def leave_as_asked(turn: Turn) -> None:
    for each in their_requests(turn)[:1]:
        leave_standby(turn.house, each)


def their_requests(turn: Turn) -> list[Request]:
    return requests_of(turn.house, turn.texter) if turn.texter else []


def tell_their_requests(turn: Turn) -> bool:
    """Returns whether they have any."""
    theirs = their_requests(turn)
    for each in theirs[:MAX_REQUESTS_TOLD]:
        turn.say("still_on_standby", size=each.size, day=day_in_words(turn, each.date))
    return bool(theirs)


def resize(turn: Turn) -> bool:
    """Whether it was their one request that changed. With an offer out, the host must decide."""
    theirs, meaning = their_requests(turn), turn.meaning
    if len(theirs) != 1 or theirs[0].stage is not StandbyStage.ON_STANDBY or turn.party:
        return False
    (request,) = theirs
    size = meaning.size or request.size + (meaning.size_difference or MAX_PARTY_SIZE)
    if meaning.day not in (None, request.date) or not 1 <= size <= MAX_PARTY_SIZE:
        return False
    request.size = size
    turn.say("resized", size=size)
    return tell_their_requests(turn)


def is_on_standby(turn: Turn) -> bool:
    return bool(turn.texter and (their_requests(turn) or _offer(turn)))


def takes_up_our_suggestion(turn: Turn) -> bool:
    """A date by itself, after we said to text one."""
    last = our_last_line(turn.thread)
    if last is None or turn.meaning.day is None:
        return False
    suggestions = (turn.words(key)[:20] for key in ("diverted_standby", "confirmation_standby"))
    return last.kind == TextKind.STANDBY_EXPIRED or any(words in last.body for words in suggestions)


def _offer(turn: Turn) -> Asked | None:
    return offer_to(turn.house, turn.texter, turn.sent_at) if turn.texter else None


def _is_still_the_subject(turn: Turn, offer: Asked) -> bool:
    """An offer that has ended gives way to whatever was said since, by staff or about tonight."""
    since = {line.kind for line in turn.thread.lines if line.at >= offer.at}
    return offer.live or not since & {"staff", "ready", "nudge", "preferences"}


def _has_conditions(turn: Turn, offer: Asked) -> bool:
    meaning, starts = turn.meaning, turn.house.local(offer.slot.starts)
    another_size = meaning.size not in (None, offer.request.size) or bool(meaning.size_difference)
    another_time = meaning.window is not None and not (
        meaning.window[0] <= starts.time() <= meaning.window[1]
    )
    about_tonight = any(intent in meaning for intent in _BESIDE_AN_ANSWER)
    another_day = meaning.day not in (None, starts.date()) and not about_tonight
    asks = "?" in turn.own_words and not about_tonight and "available" not in turn.own_words.lower()
    return meaning.qualified or another_size or another_time or another_day or asks


def _bargains(turn: Turn) -> bool:
    """In "can we do 8 instead?", 8 may be a time or a size, for tonight or for the offer."""
    meaning = turn.meaning
    if meaning.day == turn.today and turn.waiting_party:
        return False
    about_size = Intent.CHANGE in meaning or Intent.JOIN in meaning
    return about_size and (turn.waiting_party is None or meaning.qualified or "?" in turn.own_words)


def _window(turn: Turn) -> tuple[time, time]:
    """What they asked for, within that day's hours."""
    house, draft = turn.house, turn.thread.draft
    day = draft.day or house.now.date()
    earliest, latest = draft.window or (time.min, time.max)
    if earliest == latest:
        at = datetime.combine(day, earliest)
        return (at - EITHER_SIDE).time(), (at + EITHER_SIDE).time()
    openings = openings_on(house.site, day)
    if earliest == time.min and openings:
        earliest = house.local(openings[0].opens).time()
    if latest >= time(23, 59) and openings:
        latest = house.local(openings[-1].last_seating).time()
    return earliest, latest
