"""Collecting what a place or a standby request needs, asking only for what is missing."""

from datetime import timedelta

import phonenumbers

from appliance.assistant import standby as standby_talk
from appliance.assistant.answers import bar_seats, day_in_words
from appliance.assistant.model import Draft, Question
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.house import House
from appliance.rulebook import Refused, Rulebook
from appliance.site.hours import business_day, instant, openings_on
from appliance.waitlist.joining import closed_to_remote_joins, join, open_inquiry
from appliance.waitlist.leaving import remove
from appliance.waitlist.model import Party
from appliance.waitlist.notes import add_allergy
from appliance.waitlist.stages import party_with
from broker.messages.parties import PartyJoin, PartyJoined
from broker.messages.vocabulary import Source, Stage

QUESTIONS = (
    *(Question.SIZE, Question.NAME, Question.MOBILE, Question.BAR),
    *(Question.DAY, Question.TIME),
)
MAX_MISSES = 2
# A time further off than this is a booking, which the list cannot promise.
SOON = timedelta(minutes=75)
MAX_NOTE_CHARACTERS = 500

_ANSWERING = {Intent.JOIN, Intent.CHANGE, Intent.OTHER, Intent.ESCALATE, Intent.THANKS}
_ANSWERING |= {Intent.ACCEPT, Intent.DECLINE}

rules = Rulebook()


def wants_standby(turn: Turn) -> bool:
    house, meaning = turn.house, turn.meaning
    today = business_day(house.site, house.now)
    later_today = (
        meaning.window and instant(house.site, today, meaning.window[0]) > house.now + SOON
    )
    return bool(meaning.standby or (meaning.day and meaning.day > today) or later_today)


def begin(turn: Turn, *, standby: bool = False) -> None:
    house, earlier, party = turn.house, turn.thread.draft, turn.party
    standby = standby or wants_standby(turn)
    still_talking = turn.answering is not None
    turn.thread.draft = earlier if still_talking else Draft(bar_ok=earlier.bar_ok)
    turn.thread.misses = 0
    turn.note(standby=standby)
    if standby:
        turn.say("standby_explained")
        if party:
            turn.note(name=party.name, size=party.size)
        if turn.meaning.window and not turn.meaning.day:
            turn.note(day=business_day(house.site, house.now))
    elif why := closed_to_remote_joins(house):
        turn.say(f"list_{why}")
        turn.say("standby_instead")
        turn.note(standby=True)
    collect(turn)


def take_answer(turn: Turn) -> bool:
    """Whether the message was only an answer. If it was none, the question still stands."""
    meaning, thread = turn.meaning, turn.thread
    yes_or_no = Intent.ACCEPT in meaning or Intent.DECLINE in meaning
    if turn.answering is Question.BAR and (yes_or_no or meaning.bar_ok is not None):
        turn.note(bar_ok=Intent.ACCEPT in meaning or bool(meaning.bar_ok))
    elif Intent.LEAVE in meaning or Intent.STOP in meaning or meaning.intents == (Intent.DECLINE,):
        abandon(turn)
        if turn.waiting_party and Intent.LEAVE in meaning and meaning.keyword:
            return False
        turn.say("no_problem")
        return not meaning.standby
    elif Intent.JOIN in meaning and wants_standby(turn):
        turn.note(standby=True)

    before = _missing(turn)
    _take_facts(turn)
    only_an_answer = _ANSWERING.issuperset(meaning.intents)
    if _missing(turn) is not before or before is not turn.answering:
        thread.misses = 0
        collect(turn)
        return True if only_an_answer else _only_the_rest(turn)
    if only_an_answer:
        _ask_again(turn)
    return only_an_answer


def collect(turn: Turn) -> None:
    """Take what this message gives, then ask for the next thing or finish."""
    _take_facts(turn)
    thread = turn.thread
    if thread.draft.standby:
        _drop_inquiry(turn)
        _check_the_day(turn)
    else:
        _show_as_inquiry(turn)
    if question := _missing(turn):
        turn.ask(question)
        return
    thread.question = None
    thread.name = thread.draft.name or ""
    if thread.draft.standby:
        standby_talk.request(turn)
    else:
        _take_a_place(turn)


def abandon(turn: Turn) -> None:
    _drop_inquiry(turn)
    turn.thread.question, turn.thread.draft = None, Draft()


def mobile_in(house: House, words: str) -> str | None:
    """A number in the restaurant's own country: nobody may have us text abroad."""
    country = house.site.restaurant.country
    for found in phonenumbers.PhoneNumberMatcher(words, country, phonenumbers.Leniency.POSSIBLE):
        number = found.number
        whole = phonenumbers.is_possible_number_with_reason(number) == 0
        at_home = number.country_code == phonenumbers.country_code_for_region(country)
        elsewhere = phonenumbers.region_code_for_number(number) not in (None, country, "US", "CA")
        premium = phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.PREMIUM_RATE
        if whole and at_home and not elsewhere and not premium:
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None


@rules.after(PartyJoined)
def carry_over(house: House, event: PartyJoined) -> None:
    """However they joined, what this number had already texted goes with them."""
    party = house.parties.get(event.party)
    thread = house.threads.get(party.mobile) if party else None
    if party is None or thread is None:
        return
    if thread.allergy:
        add_allergy(house, party, thread.allergy)
    if inquiry := party_with(house, party.mobile, Stage.INQUIRY):
        remove(house, inquiry)
    if thread.party != party.id:
        thread.question, thread.draft = None, Draft()
    thread.party, thread.allergy, thread.language = party.id, "", party.language


def _only_the_rest(turn: Turn) -> bool:
    turn.meaning = turn.meaning.without(*_ANSWERING - {Intent.ESCALATE})
    return False


def _take_facts(turn: Turn) -> None:
    house, meaning, draft = turn.house, turn.meaning, turn.thread.draft
    guest = house.guests.get(turn.texter)
    may_be_a_name = turn.answering is not Question.NAME or _ANSWERING.issuperset(meaning.intents)
    proven = turn.texter or (turn.party.mobile if turn.party else None)
    turn.note(
        size=meaning.size or draft.size,
        name=(may_be_a_name and meaning.name) or draft.name or (guest.name if guest else None),
        mobile=proven or mobile_in(house, turn.body) or draft.mobile or _caller(turn),
        bar_ok=draft.bar_ok if meaning.bar_ok is None else meaning.bar_ok,
        placement=meaning.placement or draft.placement,
        day=meaning.day or draft.day,
        window=meaning.window or draft.window,
        flexible_days=meaning.flexible_days or draft.flexible_days,
    )


def _caller(turn: Turn) -> str | None:
    return mobile_in(turn.house, turn.thread.mobile or "") if turn.channel is Source.PHONE else None


def _missing(turn: Turn) -> Question | None:
    draft = turn.thread.draft
    # By text the place comes first and the bar after it, since an answer may be minutes away.
    bar_matters = not draft.standby and not turn.texter and (draft.size or 0) <= bar_seats(turn)
    needs = (
        (Question.SIZE, draft.size is None),
        (Question.DAY, draft.standby and draft.day is None),
        (Question.TIME, draft.standby and draft.window is None),
        (Question.NAME, draft.name is None),
        (Question.BAR, bar_matters and draft.bar_ok is None),
        (Question.MOBILE, draft.mobile is None),
    )
    return next((question for question, missing in needs if missing), None)


def _ask_again(turn: Turn) -> None:
    turn.thread.misses += 1
    if turn.thread.misses >= MAX_MISSES or (Intent.OTHER in turn.meaning and "?" in turn.body):
        turn.needs_a_person = Intent.ESCALATE not in turn.meaning
    if turn.thread.misses <= MAX_MISSES and turn.answering:
        turn.ask(turn.answering)


def _check_the_day(turn: Turn) -> None:
    house, day = turn.house, turn.thread.draft.day
    if day and not any(each.last_seating > house.now for each in openings_on(house.site, day)):
        turn.say("closed_on", day=day_in_words(turn, day))
        turn.note(day=None)


def _inquiry(turn: Turn) -> Party | None:
    party = turn.house.parties.get(turn.thread.party)
    return party if party and party.stage is Stage.INQUIRY else None


def _drop_inquiry(turn: Turn) -> None:
    remove(turn.house, _inquiry(turn))


def _show_as_inquiry(turn: Turn) -> None:
    thread, draft = turn.thread, turn.thread.draft
    inquiry = _inquiry(turn) or open_inquiry(
        turn.house, turn.texter, _source(turn), thread.language
    )
    inquiry.name, inquiry.size = draft.name or "", draft.size or 0
    thread.party = inquiry.id


def _source(turn: Turn) -> Source:
    return Source.QR if turn.thread.draft.placement else turn.channel


def _take_a_place(turn: Turn) -> None:
    house, thread, draft = turn.house, turn.thread, turn.thread.draft
    command = PartyJoin.model_validate(
        {
            "party": thread.party,
            "source": _source(turn),
            "language": thread.language,
            "allergy": thread.allergy[:MAX_NOTE_CHARACTERS] or None,
            **{fact: getattr(draft, fact) for fact in ("name", "size", "mobile", "bar_ok")},
            "placement": draft.placement,
        }
    )
    try:
        outcome = join(house, command)
    except Refused:  # Only a list that is full refuses, and before it changes anything.
        turn.say("list_full")
        abandon(turn)
        return
    thread.mobile = thread.mobile or draft.mobile
    thread.draft = Draft(name=draft.name, size=draft.size) if outcome.diverted else Draft()
    if turn.texter:
        _after_joining_by_text(turn, draft)
    elif outcome.diverted:
        turn.say(f"list_{outcome.diverted}")
        turn.note(mobile=draft.mobile)
        turn.ask(Question.STANDBY)
    else:
        # The same words whether or not that number was waiting already: anyone can give one.
        turn.say("joined")
        if turn.channel is Source.PHONE and turn.answering is not Question.MOBILE:
            turn.say("consent_visit")  # A caller whose number we can see has heard no notice yet.
        if not thread.allergy and not turn.meaning.allergy:
            turn.ask(Question.ALLERGIES)


def _after_joining_by_text(turn: Turn, draft: Draft) -> None:
    """The confirmation, or the offer of standby, is already on its way."""
    party = turn.party = party_with(turn.house, turn.texter)
    if party and draft.bar_ok is None and party.quote_minutes and party.size <= bar_seats(turn):
        turn.ask(Question.BAR)
