"""Moving or resizing a booking by text. Every change is read back before it is made."""

import re
from datetime import date, datetime, timedelta

from appliance.assistant import bookings
from appliance.assistant.days import day_in_words
from appliance.assistant.model import Draft, Question
from appliance.assistant.offered_times import chosen_time, offer
from appliance.assistant.turn import Turn, understand
from appliance.assistant.understanding.meaning import Asked, Intent
from appliance.booking.closures import moment_on
from appliance.booking.own_page import move_for_a_guest
from appliance.booking.selling import Sale, Wish, free_times, sale_at
from appliance.reservations.model import Reservation
from appliance.site.hours import business_day, opening_at
from appliance.wording.catalogue import clock_time
from broker.messages.booking import nearest

# "Change it to 8" is a time from a couple, and a size from a party of six.
LIKELY_CHANGE_OF_SIZE = 2

_TO_MOVE = re.compile(
    r"\b(?:move|change|push|switch|resched\w+|instead|earlier|later|cambi\w+|mover\w*)\b"
    r"|(?:can|could) we (?:make it|do)\b|\bpasarla\b|\bla \w+ pasar\b|\bpasar (?:la|mi) reserva",
    re.I,
)
_NO_PARTICULARS = re.compile(
    r"\b(?:move|change|resched\w+|cambiar|mover) (?:my|our|the|a|mi|la|nuestra) "
    r"(?:reserva(?:tion|ci[oó]n)?|booking)(?: please)?\W*$",
    re.I,
)
_A_REQUEST = re.compile(r"\b(?:can|could|move|push|change|make it|pued\w+|pod\w+|cambi\w+)\b", re.I)
_THE_NEW_ONE = re.compile(r".*(?<!\bten)(?<!quarter)(?<!\b10) to (.+)", re.I)
_AN_HOUR_ALONE = re.compile(r"\bto \d\d?(?: please| instead)?\W*$", re.I)
_EARLIER = re.compile(r"\b(?:earlier|sooner|forward|antes|temprano)\b", re.I)
_LATER = re.compile(r"\b(?:later|back|despu[eé]s|m[aá]s tarde)\b", re.I)
_ABOUT_THE_CHANGE = (Intent.CHANGE, Intent.JOIN, Intent.OTHER, Intent.LATE)


def asks_to_move(turn: Turn) -> bool:
    meaning, words = turn.meaning, turn.own_words
    says_when = meaning.window or meaning.day or _AN_HOUR_ALONE.search(words) or _shift(turn)
    moves = (says_when or _NO_PARTICULARS.search(words)) and _TO_MOVE.search(words)
    return Intent.CHANGE in meaning or bool(meaning.intents and moves)


def change(turn: Turn) -> bool:
    """Whether it was their one booking that they want moved or resized."""
    house, meaning, theirs = turn.house, turn.meaning, bookings.their_bookings(turn)
    if len(theirs) != 1 or not theirs[0].channel or turn.party or not house.site.booking.enabled:
        return False
    (booking,) = theirs
    its_day = business_day(house.site, booking.starts)
    if meaning.size_in_doubt and (meaning.day or its_day) == turn.today:
        return False
    says_move = _TO_MOVE.search(turn.own_words)
    if meaning.day not in (None, its_day) and not says_move:
        return False  # They may want a second table.
    starts, size = _as_changed(turn, booking.starts, booking.size)
    if (starts, size) != (booking.starts, booking.size) and size > 0:
        _propose(turn, booking, starts, size)
    elif says_move and _NO_PARTICULARS.search(turn.own_words):
        bookings.tell_their_booking(turn)
        _remember(turn, booking, starts, size)
        turn.ask(Question.WHAT_CHANGE)
        turn.dealt_with(*_ABOUT_THE_CHANGE)
    else:
        return False
    return True


def take_answer(turn: Turn) -> None:
    """A yes, a no, or something else that they would like."""
    house, meaning, draft = turn.house, turn.meaning, turn.thread.draft
    booking = next((each for each in bookings.their_bookings(turn) if each.id == draft.made), None)
    chosen, turn.thread.draft = chosen_time(turn), Draft()
    if not (booking and draft.day and draft.window and draft.size) or Intent.LEAVE in meaning:
        return
    proposed = moment_on(house.site, draft.day, draft.window[0]), draft.size
    starts, size = _as_changed(turn, *proposed)
    if chosen:
        starts, size = moment_on(house.site, draft.day, chosen), draft.size
    elif Intent.DECLINE in meaning and size != draft.size and starts == proposed[0]:
        starts = booking.starts  # "No, six people": the six was no time.
    if (starts, size) != proposed and size > 0 and Intent.HOURS not in meaning:
        _propose(turn, booking, starts, size)
        turn.dealt_with(Intent.ACCEPT, Intent.DECLINE, Intent.ON_WAY)
    elif Intent.ACCEPT in meaning and turn.answering is Question.MOVE_BOOKING:
        if meaning.qualified or move_for_a_guest(house, booking, starts, size):
            turn.needs_a_person = bookings.tell_their_booking(turn)
        turn.dealt_with(Intent.ACCEPT, Intent.CHANGE, Intent.JOIN)
    elif meaning.intents == (Intent.DECLINE,):
        bookings.tell_their_booking(turn)
        turn.dealt_with(Intent.DECLINE)


def _propose(turn: Turn, booking: Reservation, starts: datetime, size: int) -> None:
    house, day = turn.house, business_day(turn.house.site, starts)
    wish = Wish(size, bool(booking.accessibility), instead_of=booking)
    said = {"size": size, "day": day_in_words(turn, day)}
    _remember(turn, booking, starts, size)
    turn.dealt_with(*_ABOUT_THE_CHANGE)
    if (starts, size) == (booking.starts, booking.size):
        bookings.tell_their_booking(turn)
    elif isinstance(sale_at(house, starts, wish), Sale):
        turn.ask(Question.MOVE_BOOKING, time=clock_time(house.site, starts), **said)
    else:
        free = free_times(house, day, wish).times
        if others := [each for each in free if (each, size) != (booking.starts, booking.size)]:
            turn.say("book_nearest", times=offer(turn, nearest(others, starts)), **said)
            turn.ask(Question.WHICH_TIME)
        else:
            turn.say("book_full", **said)
            turn.needs_a_person = True
        bookings.tell_their_booking(turn)


def _remember(turn: Turn, booking: Reservation, starts: datetime, size: int) -> None:
    at, day = turn.house.local(starts).time(), business_day(turn.house.site, starts)
    turn.note(size=size, day=day, window=(at, at), made=booking.id)


def _as_changed(turn: Turn, starts: datetime, size: int) -> tuple[datetime, int]:
    """In "from Friday at 7 to 8", what follows the "to" is the new one."""
    site, meaning, words = turn.house.site, turn.meaning, turn.own_words
    day: date = meaning.day or business_day(site, starts)
    window, new_size = meaning.window, meaning.size or size + (meaning.size_difference or 0)
    if found := _THE_NEW_ONE.match(words):
        new = understand(found[1], asked=Asked.TIME, today=turn.today)
        day = new.day if new.day and not found[1][0].isdigit() else day
        if _AN_HOUR_ALONE.search(words) and new.window:
            is_open = opening_at(site, moment_on(site, day, new.window[0]))
            if not meaning.size or (is_open and abs(new_size - size) > LIKELY_CHANGE_OF_SIZE):
                window, new_size = new.window, size
        elif window:
            window = new.window or window
    if window and window[0] == window[1]:
        return moment_on(site, day, window[0]), new_size
    return moment_on(site, day, turn.house.local(starts).time()) + _shift(turn), new_size


def _shift(turn: Turn) -> timedelta:
    """As in "half an hour earlier". To be running late is no change of booking."""
    minutes, words = turn.meaning.delay_minutes or 0, turn.own_words
    is_asked_for = turn.answering or _A_REQUEST.search(words)
    if not is_asked_for or minutes % turn.house.site.booking.slot_minutes:
        return timedelta()
    return timedelta(
        minutes=-minutes if _EARLIER.search(words) else minutes * bool(_LATER.search(words))
    )
