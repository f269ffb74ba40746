"""A guest's answer to the reminder of their booking."""

from appliance.assistant import booking_changes, bookings, standby
from appliance.assistant.threads import GUEST, our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import YES_OR_NO, Intent
from appliance.reservations.model import Reservation
from broker.messages.kinds import TextKind


def take_answer(turn: Turn) -> None:
    """A plain yes still counts after we have answered something else of theirs. A no does not."""
    meaning, booking, last = turn.meaning, _reminded_of(turn), our_last_line(turn.thread)
    if booking is None or last is None or turn.answering:
        return
    is_the_last_word = last.kind == TextKind.BOOKING_REMINDER
    only_yes = meaning.only_a_reply and Intent.ACCEPT in meaning
    if meaning.will_come:
        if booking in bookings.named_bookings(turn):
            _confirm(turn, booking)
        else:  # They have the wrong day in mind.
            turn.needs_a_person = bookings.tell_their_booking(turn)
        turn.dealt_with(*Intent)
    elif is_the_last_word and (Intent.ACCEPT in meaning or Intent.DECLINE in meaning):
        _take_yes_or_no(turn, booking)
    elif is_the_last_word and len(turn.own_words) == 1 and turn.own_words.isalpha():
        turn.needs_a_person = True  # Elsewhere C confirms, or else it cancels.
    elif only_yes and not (turn.thread.draft.giving_up or standby.holds_an_offer(turn)):
        _confirm(turn, booking)
        turn.dealt_with(Intent.ACCEPT)


def _take_yes_or_no(turn: Turn, booking: Reservation) -> None:
    meaning = turn.meaning
    resizes = meaning.size_difference or meaning.size not in (None, booking.size)
    if Intent.DECLINE in meaning and not (resizes or booking_changes.asks_to_move(turn)):
        bookings.ask_whether_to_cancel(turn, booking)
        turn.dealt_with(Intent.LEAVE)
    elif Intent.ACCEPT in meaning and not (resizes or meaning.qualified):
        _confirm(turn, booking)
    elif not booking_changes.change(turn):
        turn.needs_a_person = True
    turn.dealt_with(*YES_OR_NO)


def _confirm(turn: Turn, booking: Reservation) -> None:
    booking.confirmed_at = turn.house.now
    turn.say("book_see_you")


def _reminded_of(turn: Turn) -> Reservation | None:
    """The one that they were last told about, if we have sent only replies since the reminder."""
    unprompted = (
        line.kind
        for line in reversed(turn.thread.lines)
        if line.kind not in (GUEST, "note", TextKind.REPLY)
    )
    if next(unprompted, None) != TextKind.BOOKING_REMINDER:
        return None
    ours = (each for each in bookings.their_bookings(turn) if each.told_at)
    return max(ours, key=lambda each: each.told_at or each.starts, default=None)
