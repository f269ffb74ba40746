"""Booking a table in conversation, where the restaurant keeps its own book.

A text proves its number, and a caller is given the number that they ring from. Any other number
is texted, and its owner confirms.
"""

import re
from dataclasses import replace
from datetime import date, datetime, time

from appliance.assistant import bookings
from appliance.assistant.days import day_in_words
from appliance.assistant.model import Draft, Question
from appliance.assistant.offered_times import chosen_time, offer
from appliance.assistant.threads import our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.booking import proving
from appliance.booking.closures import moment_on
from appliance.booking.making import write_in
from appliance.booking.selling import Sale, Wish, free_times, sale_at
from appliance.reservations.allergies import together
from appliance.site.hours import business_day
from appliance.wording.catalogue import clock_time
from broker.messages.booking import NEAREST_OFFERED, BookingHold, Channel, NoTimes, nearest
from broker.messages.kinds import TextKind
from broker.messages.vocabulary import Source

ASKING_TEXTS = (TextKind.BOOKING_PROOF, TextKind.BOOKING_REMINDER)

_BOOKING_WORD = re.compile(
    r"\b(?:book(?:ings?)?|reserv(?:e|ations?|ar?|aci[oó]n))\b", re.IGNORECASE
)
_THE_LIST = re.compile(r"list|\b(?:wait|now|ahora|in line)\b", re.IGNORECASE)
_ONLY_THE_WORD = re.compile(rf"(?:an? |una )?{_BOOKING_WORD.pattern}(?:,? please)?\W*", re.I)
_WHEN_IS_IT = re.compile(
    r"(?:what time is|when is|when's|do (?:i|we) have|a qu[eé] hora es|cu[aá]ndo es) "
    rf"(?:my|our|an?|mi) {_BOOKING_WORD.pattern}(?: again)?\W*",
    re.IGNORECASE,
)


def asks_to_book(turn: Turn) -> bool:
    words = turn.own_words if turn.house.site.booking.enabled else ""
    return bool(_BOOKING_WORD.search(words)) and not _THE_LIST.search(words)


def is_booking(turn: Turn) -> bool:
    """A later table is a booking, unless it is standby that they want."""
    draft = turn.thread.draft
    wants_standby = draft.only_standby or turn.meaning.standby
    return turn.house.site.booking.enabled and draft.standby and not wants_standby


def take_facts(turn: Turn) -> None:
    draft, meaning = turn.thread.draft, turn.meaning
    if not turn.house.site.booking.enabled:
        return
    if meaning.standby or turn.answering is Question.STANDBY:
        turn.note(only_standby=True, window=draft.window or draft.wanted)
    elif chosen := chosen_time(turn):
        turn.note(window=(chosen, chosen))
    if meaning.day:
        turn.note(day_named=True)
    if access := access_need(turn):
        turn.note(accessibility=access)


def finds_no_table(turn: Turn) -> bool:
    """Looked for before their name is asked. If there is none, the turn says what there is."""
    draft, site = turn.thread.draft, turn.house.site
    if draft.size and draft.size > site.booking.largest_party:
        turn.thread.question, turn.needs_a_person = None, True
        turn.say("book_too_large", size=site.booking.largest_party)
        return True
    if not (draft.size and draft.day and draft.window):
        return False
    wish = Wish(draft.size, bool(draft.accessibility))
    earliest, latest = _instants(turn, draft.day, draft.window)
    if earliest == latest and isinstance(sale_at(turn.house, earliest, wish), Sale):
        return False
    free = free_times(turn.house, draft.day, wish)
    day = day_in_words(turn, draft.day)
    if free.why_none is NoTimes.TOO_FAR:
        turn.say("book_too_far", days=site.booking.days_ahead)
        turn.note(day=None)
        turn.ask(Question.DAY)
    elif not free.times:
        turn.say("book_full", size=draft.size, day=day)
        turn.ask(Question.STANDBY)
    else:
        within = [each for each in free.times if earliest <= each <= latest]
        times = _spread(within) or nearest(free.times, earliest + (latest - earliest) / 2)
        turn.note(window=None, wanted=draft.window)
        turn.say(
            "book_times" if within else "book_nearest",
            size=draft.size,
            day=day,
            times=offer(turn, times),
        )
        turn.ask(Question.TIME)
        turn.question = turn.words("ask_which_time" if within else "ask_which_time_or_standby")
    return True


def finish(turn: Turn) -> None:
    """Speech, a question, and a day that we only took to be today are all read back first."""
    house, thread, draft = turn.house, turn.thread, turn.thread.draft
    assert draft.day and draft.window
    starts = _instants(turn, draft.day, draft.window)[0]
    said: dict[str, object] = {
        "size": draft.size,
        "day": day_in_words(turn, draft.day),
        "time": clock_time(house.site, starts),
    }
    agreed = (
        turn.answering is Question.BOOK_IT
        and Intent.ACCEPT in turn.meaning
        and not turn.meaning.qualified
    )
    in_doubt = turn.channel is Source.PHONE or "?" in turn.own_words or not draft.day_named
    if not agreed and (in_doubt or turn.answering is Question.BOOK_IT):
        turn.ask(Question.BOOK_IT, **said)
        return
    facts = {name: getattr(draft, name) for name in ("name", "size", "mobile", "accessibility")}
    details = BookingHold(starts=starts, language=thread.language, **facts)
    # Copied in unchecked: several texts' worth of allergy may be longer than a form allows.
    details = details.model_copy(update={"allergy": thread.allergy})
    is_theirs = turn.channel is not Source.WEB and details.mobile == thread.mobile
    thread.draft, thread.mobile = Draft(), thread.mobile or draft.mobile
    if is_theirs:
        _book(turn, details, said)
    elif proving.hold(house, details, details.mobile, Channel(turn.channel.value)):
        turn.needs_a_person = True
    else:
        turn.say("book_text_sent", minutes=house.site.booking.hold_minutes)
        if held := proving.unproved_of(house, details.mobile):
            turn.note(made=held.id if held.starts == starts and held.name == details.name else None)
    if turn.channel is Source.PHONE and not (turn.needs_a_person or thread.allergy):
        turn.ask(Question.ALLERGIES)


def note_allergy(turn: Turn, words: str) -> None:
    """On what this very call or chat has booked, or on what a texter has yet to confirm."""
    house, made = turn.house, turn.thread.draft.made
    held = house.unproved.get(made) or proving.unproved_of(house, turn.texter)
    if booking := house.reservations.get(made) or held:
        booking.allergy = together(booking.allergy, words)


def answer_our_text(turn: Turn) -> None:
    """A yes or no to the text that proves a number."""
    meaning, last = turn.meaning, our_last_line(turn.thread)
    says_yes, says_no = Intent.ACCEPT in meaning, Intent.DECLINE in meaning
    if not (turn.texter and last and (says_yes or says_no)) or turn.answering:
        return
    held = proving.unproved_of(turn.house, turn.texter)
    is_plain = not (meaning.qualified or meaning.size_difference or meaning.window)
    if held and (
        last.kind == TextKind.BOOKING_PROOF or (last.kind == TextKind.REPLY and not turn.party)
    ):
        if says_no:
            proving.forget(turn.house, held)
            turn.say("no_problem")
        elif not is_plain or meaning.size not in (None, held.size):
            turn.needs_a_person = True
        elif (outcome := proving.prove(turn.house, held)) is NoTimes.TWICE:
            bookings.tell_their_booking(turn)
        elif isinstance(outcome, NoTimes):
            at = turn.house.local(held.starts).time()
            day = business_day(turn.house.site, held.starts)
            turn.thread.draft = Draft(
                standby=True,
                name=held.name,
                size=held.size,
                day=day,
                day_named=True,
                window=(at, at),
                accessibility=held.accessibility,
            )
            turn.thread.allergy = together(turn.thread.allergy, held.allergy)
            turn.needs_a_person = not finds_no_table(turn)
        turn.dealt_with(Intent.ACCEPT, Intent.DECLINE, Intent.LEAVE, Intent.JOIN, Intent.CHANGE)


def answer_in_few_words(turn: Turn) -> None:
    """ "Reservations, please" and "When is my booking?" are no message for the host."""
    if not (turn.house.site.booking.enabled and turn.meaning.intents == (Intent.OTHER,)):
        return
    if _WHEN_IS_IT.fullmatch(turn.own_words) and bookings.tell_their_booking(turn):
        turn.dealt_with(Intent.OTHER)
    elif _ONLY_THE_WORD.fullmatch(turn.own_words):
        turn.meaning = replace(turn.meaning, intents=(Intent.JOIN,))


def _book(turn: Turn, details: BookingHold, said: dict[str, object]) -> None:
    house = turn.house
    sale = sale_at(house, details.starts, Wish(details.size, bool(details.accessibility)))
    if not isinstance(sale, Sale) or proving.has_enough(house, details.mobile, details.starts):
        turn.needs_a_person = True
        bookings.tell_their_booking(turn)
        return
    channel = Channel(turn.channel.value)
    turn.note(made=write_in(house, house.new_id(), details, details.mobile, channel, sale).id)
    if not turn.texter:  # A texter's answer is the confirmation itself.
        turn.say("booked", **said)
        turn.say("book_text_follows")


def access_need(turn: Turn) -> str:
    # Imported late, so that a replay with no texts in it compiles none of the patterns.
    from appliance.assistant.understanding.wishes import read_wishes

    return str(read_wishes(turn.own_words, "").get("accessibility") or "")


def _instants(turn: Turn, day: date, window: tuple[time, time]) -> tuple[datetime, datetime]:
    site = turn.house.site
    from_the_start = window[0] == time.min != window[1]
    earliest = moment_on(site, day, site.house.day_ends if from_the_start else window[0])
    return earliest, moment_on(site, day, window[1])


def _spread(times: list[datetime]) -> list[datetime]:
    """The first, the middle and the last."""
    return times if len(times) <= NEAREST_OFFERED else [times[0], times[len(times) // 2], times[-1]]
