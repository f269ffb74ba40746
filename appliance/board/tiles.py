"""What a table or a booking says and offers. Every state has a word as well as a colour."""

from datetime import datetime

from appliance.board.rows import BADGES
from broker.boards import TableView
from broker.messages.reservations import ReservationView
from broker.messages.vocabulary import Badge, Course, Step, TableState
from broker.notation import Tone

KEPT = "Kept"
_MOVING = (Step.MOVE, Step.JOIN)
_COURSES = tuple(map(Step, Course))
_STATES = {
    TableState.FREE: ("Free", Tone.GO, (Step.WALK_IN, Step.BLOCK)),
    TableState.HELD: ("Held", Tone.WARN, (Step.SEAT,)),
    TableState.SEATED: ("Seated", Tone.PLAIN, (Step.RELEASE, Step.PAID, Step.CLEARING, *_MOVING)),
    TableState.PAID: ("Paid", Tone.PRIMARY, (Step.RELEASE, Step.CLEARING, Step.REOPEN, *_MOVING)),
    TableState.CLEARING: ("Clearing", Tone.SPECIAL, (Step.RELEASE, Step.REOPEN, *_MOVING)),
    TableState.BLOCKED: ("Blocked", Tone.QUIET, (Step.UNBLOCK,)),
}
_NEED_A_PARTY = (Step.SEAT, Step.REOPEN, *_MOVING)
_GREETING, _ENDING = (Step.ARRIVE, Step.SEAT), (Step.REMOVE, Step.CANCEL)
_BOOKINGS: dict[str, tuple[str, Tone, tuple[Step, ...]]] = {
    "upcoming": ("", Tone.PLAIN, _ENDING),
    "booked": ("", Tone.PLAIN, (*_GREETING, *_ENDING)),
    "held": ("Due soon", Tone.PLAIN, (*_GREETING, Step.STOP_HOLDING, *_ENDING)),
    "late": ("Late", Tone.WARN, (*_GREETING, Step.STOP_HOLDING, Step.NO_SHOW, *_ENDING)),
    "released": ("Late, table released", Tone.WARN, (*_GREETING, Step.NO_SHOW, *_ENDING)),
    "no_show": ("No-show", Tone.QUIET, (Step.RESTORE,)),
    "arrived": ("Arrived", Tone.QUIET, ()),
    "cancelled": ("Cancelled", Tone.QUIET, (Step.RESTORE,)),
}


def described_table(
    table: TableView, seated_at: datetime | None, closed: bool, saved: bool = False
) -> TableView:
    """`saved` is for a party on the list, which waits for the kitchen or for a second table."""
    word, tone, steps = _STATES[table.state]
    if table.state is TableState.SEATED and seated_at:
        to_come = _COURSES[_COURSES.index(Step(table.course)) + 1 :] if table.course else _COURSES
        steps = (steps[0], *to_come, *steps[1:])
    if table.kept or (saved and table.state is TableState.FREE):
        word, tone = KEPT, Tone.WARN
    if closed and table.state is TableState.FREE:
        word, tone = "Closed", Tone.QUIET
    return table.model_copy(
        update={
            "word": word,
            "tone": tone,
            "sat_at": (seated_at or table.since) if Step.RELEASE in steps else None,
            "steps": tuple(step for step in steps if table.party or step not in _NEED_A_PARTY),
        }
    )


def described_booking(booking: ReservationView) -> ReservationView:
    word, tone, steps = _BOOKINGS[booking.state]
    badges = (
        *([Badge.ALLERGY] if booking.allergy else []),
        *([Badge.ACCESSIBLE] if booking.accessibility else []),
        *booking.badges,
        *([Badge.CELEBRATING] if booking.occasion else []),
    )
    marks = tuple(BADGES[badge] for badge in dict.fromkeys(badges))
    return booking.model_copy(update={"word": word, "tone": tone, "marks": marks, "steps": steps})
