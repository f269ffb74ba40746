"""Collecting what a place or a standby request needs, asking only for what is missing."""

from datetime import timedelta

import phonenumbers

from appliance.assistant import own_book
from appliance.assistant import standby as standby_talk
from appliance.assistant.answers import bar_seats
from appliance.assistant.days import day_in_words
from appliance.assistant.model import COLLECTING, Draft, Question
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.house import House
from appliance.rulebook import Refused, Rulebook
from appliance.site.hours import instant, openings_on
from appliance.standby.timing import window_has_passed
from appliance.waitlist.joining import closed_to_remote_joins, join, open_inquiry
from appliance.waitlist.leaving import remove
from appliance.waitlist.model import Party
from appliance.waitlist.notes import add_allergy
from appliance.waitlist.stages import party_with
from appliance.waitlist.telling import plain_name
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.parties import PartyJoin, PartyJoined, PartyMoved
from broker.messages.vocabulary import Source, Stage

QUESTIONS = COLLECTING
MAX_MISSES = 2
# A time further off than this is a booking, which the list cannot promise.
SOON = timedelta(minutes=75)
MAX_NOTE_CHARACTERS = 500

_ANSWERING = {Intent.JOIN, Intent.CHANGE, Intent.OTHER, Intent.ESCALATE, Intent.THANKS}
_ANSWERING |= {Intent.ACCEPT, Intent.DECLINE, Intent.ON_WAY, Intent.LATE}

rules = Rulebook()


def wants_standby(turn: Turn) -> bool:
    house, meaning, today = turn.house, turn.meaning, turn.today
    later_today = (
        meaning.window and instant(house.site, today, meaning.window[0]) > house.now + SOON
    )
    later = meaning.standby or (meaning.day and meaning.day > today) or later_today
    return bool(later) or own_book.asks_to_book(turn)


def begin(turn: Turn, *, standby: bool = False) -> None:
    house, earlier, party = turn.house, turn.thread.draft, turn.party
    standby = standby or wants_standby(turn)
    still_talking = turn.answering is not None
    fresh = Draft(bar_ok=earlier.bar_ok, name=earlier.name, accessibility=earlier.accessibility)
    turn.thread.draft = earlier if still_talking else fresh
    turn.thread.misses = 0
    turn.note(standby=standby)
    if standby:
        if not own_book.is_booking(turn):
            turn.say("standby_explained")
        if party:
            turn.note(name=party.name, size=party.size)
        if turn.meaning.window and not turn.meaning.day:
            turn.note(day=turn.today)
    elif why := closed_to_remote_joins(house):
        turn.say(f"list_{why}")
        turn.say("book_instead" if house.site.booking.enabled else "standby_instead")
        turn.note(standby=True)
    collect(turn)


def take_answer(turn: Turn) -> bool:
    """Whether the message was only an answer. If it was none, the question still stands."""
    meaning, thread = turn.meaning, turn.thread
    will_do = bar_answer(turn) if turn.answering is Question.BAR else None
    gives_up = Intent.LEAVE in meaning or meaning.intents == (Intent.DECLINE,)
    if will_do is not None:
        turn.note(bar_ok=will_do)
        turn.dealt_with(Intent.BAR)
    elif thread.draft.standby and _means_now(turn):
        turn.note(standby=False, day=None, window=None)
    elif Intent.STOP in meaning or (gives_up and not (meaning.size or meaning.name)):
        abandon(turn)
        if turn.waiting_party and Intent.LEAVE in meaning and meaning.keyword:
            return False
        turn.say("no_problem")
        return not meaning.standby
    elif Intent.JOIN in meaning and wants_standby(turn):
        turn.note(standby=True)
    if meaning.size_difference and thread.draft.size:
        turn.note(size=min(max(1, thread.draft.size + meaning.size_difference), MAX_PARTY_SIZE))

    meaning = turn.meaning
    before = _missing(turn)
    _take_facts(turn)
    only_an_answer = _ANSWERING.issuperset(meaning.intents)
    if _missing(turn) is not before or before is not turn.answering:
        thread.misses = 0
        collect(turn)
        return True if only_an_answer else _only_the_rest(turn)
    if not only_an_answer:
        return _only_the_rest(turn)
    has_a_need = turn.wishes or meaning.unwell or meaning.access
    if meaning.size or meaning.size_difference or meaning.name or has_a_need:
        collect(turn)  # It told us something else, which is no failure to answer.
    elif turn.answering is Question.BAR and thread.misses:
        turn.note(bar_ok=False)  # Not worth their place.
        collect(turn)
    else:
        _ask_again(turn)
    return True


def bar_answer(turn: Turn) -> bool | None:
    meaning = turn.meaning
    if meaning.reply is None and not {*_ANSWERING, Intent.BAR}.issuperset(meaning.intents):
        return None  # "How long for a table" does not turn the bar down.
    if meaning.bar_ok is None and (Intent.ACCEPT in meaning or Intent.DECLINE in meaning):
        return Intent.ACCEPT in meaning
    return meaning.bar_ok


def keep_asking(turn: Turn) -> None:
    """Having answered a question of theirs, come back to ours."""
    question = turn.thread.question
    is_joining = turn.thread.draft.standby or _inquiry(turn)
    if question and question in QUESTIONS and is_joining and turn.sentences and not turn.question:
        turn.ask(question)


def offer_a_place(turn: Turn) -> None:
    if not closed_to_remote_joins(turn.house):
        turn.ask(Question.JOIN)


def collect(turn: Turn) -> None:
    """Take what this message gives, then ask for the next thing or finish."""
    _take_facts(turn)
    thread = turn.thread
    if thread.draft.standby:
        _drop_inquiry(turn)
        _check_the_day(turn)
    else:
        _show_as_inquiry(turn)
    if own_book.is_booking(turn) and own_book.finds_no_table(turn):
        return
    if question := _missing(turn):
        turn.ask(question)
        return
    thread.question = None
    thread.name = thread.draft.name or ""
    if own_book.is_booking(turn):
        own_book.finish(turn)
    elif thread.draft.standby:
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


def _means_now(turn: Turn) -> bool:
    """We took it for standby, and they say "no, tonight"."""
    meaning = turn.meaning
    corrects = Intent.DECLINE in meaning or turn.thread.draft.day not in (None, turn.today)
    can_join = not turn.waiting_party and not closed_to_remote_joins(turn.house)
    return corrects and can_join and meaning.day == turn.today and not wants_standby(turn)


@rules.after(PartyMoved)
def carry_over_to_a_party_put_back(house: House, event: PartyMoved) -> None:
    """They may have texted an allergy while they were off the list by mistake."""
    party = house.parties.get(event.party) if event.undone and event.was is None else None
    thread = house.threads.get(party.mobile) if party else None
    if party and thread and thread.allergy:
        add_allergy(house, party, thread.allergy)
        thread.party, thread.allergy = party.id, ""


def _only_the_rest(turn: Turn) -> bool:
    turn.dealt_with(*_ANSWERING)
    return False


def _take_facts(turn: Turn) -> None:
    house, meaning, draft = turn.house, turn.meaning, turn.thread.draft
    guest = house.guests.get(turn.texter)
    name = meaning.name if meaning.name_insisted or draft.name is None else None
    proven = turn.texter or (turn.party.mobile if turn.party else None)
    turn.note(
        size=meaning.size or draft.size,
        name=name or draft.name or (guest.name if guest else None),
        mobile=proven or mobile_in(house, turn.own_words) or draft.mobile or _caller(turn),
        bar_ok=draft.bar_ok if meaning.bar_ok is None else meaning.bar_ok,
        placement=meaning.placement or draft.placement,
        day=meaning.day or draft.day,
        window=meaning.window or draft.window,
        flexible_days=meaning.flexible_days or draft.flexible_days,
    )
    own_book.take_facts(turn)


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
    house, draft = turn.house, turn.thread.draft
    day, window = draft.day, draft.window
    if day and not any(each.last_seating > house.now for each in openings_on(house.site, day)):
        turn.say("closed_on", day=day_in_words(turn, day))
        turn.note(day=None)
    elif day and window and window_has_passed(house, day, window[1], draft.flexible_days):
        turn.say("time_has_passed")
        turn.note(window=None)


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
            "accessibility": _access_needs(turn) or None,
        }
    )
    try:
        outcome = join(house, command, say_their_name=True)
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
        if name := plain_name(command.name):
            turn.say("joined_as", name=name, size=command.size)
        turn.adopt_the_party_made_here()
        if turn.party is None:
            turn.note(size=command.size)
        if turn.channel is Source.PHONE and turn.answering is not Question.MOBILE:
            turn.say("consent_visit")  # A caller whose number we can see has heard no notice yet.
        if not thread.allergy and not turn.meaning.allergy:
            turn.ask(Question.ALLERGIES)


def _access_needs(turn: Turn) -> str:
    """What they said before they asked for a place, and what they have said since."""
    inquiry, earlier = _inquiry(turn), turn.thread.draft.accessibility
    since = inquiry.accessibility if inquiry else ""
    needs = since if earlier in since else " / ".join(filter(None, (earlier, since)))
    return needs[:MAX_NOTE_CHARACTERS]


def _after_joining_by_text(turn: Turn, draft: Draft) -> None:
    """The confirmation, or the offer of standby, is already on its way."""
    party = turn.party = party_with(turn.house, turn.texter)
    unprompted_is_fine = not turn.thread.flagged and Intent.ESCALATE not in turn.meaning
    if (
        party
        and unprompted_is_fine
        and draft.bar_ok is None
        and party.quote_minutes
        and party.size <= bar_seats(turn)
    ):
        turn.ask(Question.BAR)
