"""What can be done next to a party or a table: each step's words, colour and command.

The hub chooses the steps, and lists them on the board by name, which keeps the board small. Every
screen turns a name into a button here.
"""

from dataclasses import dataclass
from datetime import datetime

from broker import notation
from broker.boards import PartyView, StaffBoard, TableView
from broker.messages import parties, reservations, tables
from broker.messages.base import MAX_ID_CHARACTERS, Command
from broker.messages.reservations import ReservationView
from broker.messages.tickets import TicketReprint
from broker.messages.vocabulary import Course, Stage, Step, TableState
from broker.notation import Tone


@dataclass(frozen=True)
class Offer:
    step: Step
    label: str
    command: Command | None = None
    """None for a step that needs more from the host, on a page of the screen's own."""
    done: str = ""
    """What to say once the hub has confirmed it."""
    detail: str = ""
    tone: Tone = Tone.PLAIN
    filled: bool = False
    """The obvious next step."""


_PAGES = {
    Step.PICK: "Seat…",
    Step.PICK_ANOTHER: "Pick a table…",
    Step.NEXT_UP: "Next up…",
    Step.QUOTE: "Quote…",
    Step.REORDER: "Reorder…",
    Step.PREFERENCES: "Preferences…",
    Step.LEAVE: "Take off list…",
    Step.MOVE: "Move…",
    Step.JOIN: "Join a table…",
    Step.WALK_IN: "Seat a walk-in",
}
_BOOKING_STEPS: dict[Step, tuple[str, str, type[Command]]] = {
    Step.STOP_HOLDING: (
        "Stop holding",
        "No table is held for {} now",
        reservations.ReservationRelease,
    ),
    Step.REMOVE: ("Added by mistake", "Removed {}", reservations.ReservationRemove),
    Step.CANCEL: (
        "Cancel booking",
        "Cancelled. Cancel {} in your booking system too",
        reservations.ReservationCancel,
    ),
    Step.NO_SHOW: ("No-show", "{} is marked as a no-show", reservations.ReservationNoShow),
    Step.RESTORE: ("Put back", "{} is booked again", reservations.ReservationRestore),
}

# Each with its label, the line beneath, what has then become of the party, and its command.
_PARTY_STEPS: dict[Step, tuple[str, str, str, type[parties.PartyCommand], dict[str, object]]] = {
    Step.CALLED: ("Told them", "", "has been told", parties.PartyCalled, {}),
    Step.MORE_TIME: ("+5 min", "", "has 5 more minutes", parties.PartyExtend, {"minutes": 5}),
    Step.RESEND: ("Text again", "", "will be texted again", parties.PartyResend, {"only": "text"}),
    Step.UNREADY: ("Back to waiting", "their old place", "is waiting", parties.PartyUnready, {}),
    Step.UNREADY_FIRST: (
        "Free the table",
        "keep them first",
        "is first in line",
        parties.PartyUnready,
        {"first_in_line": True},
    ),
    Step.NOT_NEXT_UP: (
        "Not next up",
        "",
        "is no longer next up",
        parties.PartyNextUp,
        {"tables": ()},
    ),
    Step.UNSEAT: ("Unseat", "back to the list", "is back on the list", parties.PartyUnseat, {}),
    Step.RESTORE: ("Put back", "", "is back on the list", parties.PartyRestore, {}),
}
_TABLE_STEPS: dict[Step, tuple[str, str, type[tables.TableCommand]]] = {
    Step.RELEASE: ("Table is free", "is free", tables.TableRelease),
    Step.PAID: ("Paid", "has paid", tables.TablePaid),
    Step.CLEARING: ("Clearing", "is being cleared", tables.TableClear),
    Step.REOPEN: ("Still seated", "is seated again", tables.TableReopen),
    Step.BLOCK: ("Block", "is blocked", tables.TableBlock),
    Step.UNBLOCK: ("Unblock", "is open again", tables.TableUnblock),
}
_TONES = {
    Step.CANCEL: Tone.DANGER,
    Step.LEAVE: Tone.DANGER,
    Step.NO_SHOW: Tone.DANGER,
    Step.WALK_IN: Tone.GO,
    Step.CALLED: Tone.WARN,
    Step.RESTORE: Tone.PRIMARY,
}


def for_party(step: Step, party: PartyView, table: TableView | None = None) -> Offer:
    """A seated party's steps need the first of its tables."""
    if step is Step.READY:
        return ready(party, party.offered_tables)
    if step is Step.SEAT:
        return seat(party, party.offered_tables)
    if step is Step.TELL:
        return tell(party)
    if step is Step.REPRINT:
        reprint = TicketReprint(party=party.id)
        return Offer(step, "Reprint allergy", reprint, "The ticket is queued again")
    if step is Step.QUOTE and party.quote_minutes is None:
        return Offer(step, _PAGES[step], tone=Tone.WARN)
    if step not in _PARTY_STEPS:
        return for_table(step, table, party) if table else _page(step)
    label, detail, news, kind, more = _PARTY_STEPS[step]
    command = kind.model_validate({"party": party.id, "revision": party.revision, **more})
    return Offer(step, label, command, f"{party.name} {news}", detail, _TONES.get(step, Tone.PLAIN))


def for_table(step: Step, table: TableView, party: PartyView | None = None) -> Offer:
    if step is Step.SEAT and party:
        return seat(party, party.tables)
    if name := notation.COURSE_NAMES.get(step):
        reached = tables.TableCourse(table=table.name, turn=table.turn, course=Course(step))
        return Offer(step, name, reached, f"Table {table.name}: {name.lower()}")
    if step not in _TABLE_STEPS:
        return _page(step)
    label, news, kind = _TABLE_STEPS[step]
    frees = step in (Step.RELEASE, Step.UNBLOCK)
    names = party.tables if party and table.name in party.tables else (table.name,)
    return Offer(
        step,
        label,
        kind.model_validate({"table": table.name, "turn": table.turn}),
        f"{notation.table(names)} {news}",
        "calls the next party" if step is Step.RELEASE and table.next_up else "",
        Tone.GO if frees else Tone.PLAIN,
        frees,
    )


def for_booking(step: Step, booking: ReservationView, names: tuple[str, ...]) -> Offer:
    """`names` is where it could sit now."""
    if step is Step.SEAT and not names:
        return _page(Step.PICK)
    if step in (Step.ARRIVE, Step.SEAT):
        return arrive(booking.id, booking.name, names if step is Step.SEAT else ())
    label, done, kind = _BOOKING_STEPS[step]
    if step is Step.CANCEL and booking.is_ours:
        done = "Cancelled {}"
    command = kind.model_validate({"reservation": booking.id})
    return Offer(step, label, command, done.format(booking.name), tone=_TONES.get(step, Tone.PLAIN))


def for_a_tables_booking(table: TableView) -> list[Offer]:
    booking = table.reservation
    if booking is None or table.party or table.sat_at:
        return []
    here = (step for step in booking.steps if step in (Step.SEAT, Step.STOP_HOLDING))
    return [for_booking(step, booking, booking.tables or (table.name,)) for step in here]


def arrive(reservation: str, name: str, names: tuple[str, ...]) -> Offer:
    """The party's id comes from the booking's, so two screens cannot both bring it in."""
    party = f"booked-{reservation}"[:MAX_ID_CHARACTERS]
    command = reservations.ReservationArrive(reservation=reservation, party=party, tables=names)
    if not names:
        return Offer(Step.ARRIVE, "Arrived", command, f"{name} is on the list")
    where = notation.joined(names)
    return Offer(Step.SEAT, "Seat", command, f"{name} seated at {where}", where, Tone.GO)


def ready(party: PartyView, names: tuple[str, ...], take: bool = False) -> Offer:
    command = parties.PartyReady(party=party.id, revision=party.revision, tables=names, take=take)
    if not names:
        return Offer(Step.READY, "Ready", command, f"Ready for {party.name}, with no table held")
    done = f"{notation.table(names)} is ready for {party.name}"
    return Offer(Step.READY, "Ready", command, done, notation.joined(names), Tone.PRIMARY, True)


def tell(party: PartyView) -> Offer:
    """Makes the live wait their new promise, which texts it to them."""
    minutes = party.wait_minutes or 0
    command = parties.PartyQuote(party=party.id, revision=party.revision, quote_minutes=minutes)
    how = "Tell {} yourself" if party.call_them or not party.mobile else "Texting {}"
    done = f"{how.format(party.name)}: about {minutes} min more"
    return Offer(Step.TELL, "Requote", command, done, f"{minutes} min", Tone.WARN)


def seat(party: PartyView, names: tuple[str, ...], take: bool = False) -> Offer:
    command = parties.PartySeat(party=party.id, revision=party.revision, tables=names, take=take)
    where, called = notation.joined(names), party.stage is not Stage.WAITING
    return Offer(
        Step.SEAT, "Seat", command, f"{party.name} seated at {where}", where, Tone.GO, called
    )


def tables_for_booking(
    board: StaffBoard, booking: ReservationView, now: datetime
) -> tuple[str, ...]:
    """Where it can sit at one tap: as advised, or else its own tables, if nobody has them."""
    advice = next((each for each in board.advice if each.reservation == booking.id), None)
    names = advice.tables if advice and (advice.seat_at or now) <= now else booking.tables
    empty = (TableState.FREE, TableState.HELD)
    vacant = {table.name for table in board.tables if table.state in empty and not table.party}
    return names if vacant.issuperset(names) else ()


def _page(step: Step) -> Offer:
    return Offer(step, _PAGES[step], tone=_TONES.get(step, Tone.PLAIN))
