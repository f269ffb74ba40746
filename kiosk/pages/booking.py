"""One booking: its line in a list, and its own page."""

from functools import partial

from broker import notation, steps
from broker.messages.reservations import ReservationEdit, ReservationView
from broker.messages.vocabulary import Step
from kiosk.pages import moves
from kiosk.pages.base import InnerPage
from kiosk.pages.booking_forms import (
    BOOKING_NOTES,
    BookingForm,
    BookingNoteForm,
    BookingTables,
    look_up,
)
from kiosk.pages.guest import memory_lines
from kiosk.pages.notes import ACCESSIBILITY, NoteKind
from kiosk.pages.picking import NewcomerPicker
from kiosk.pages.threads import ThreadPage
from kiosk.stand.badges import chip
from kiosk.stand.pieces import Button, Line, Tone, act
from kiosk.stand.stand import Done, Page, Stand
from kiosk.stand.views import SheetView, in_rows

SETTLED = ("arrived", "cancelled", "no_show")
_ON_THE_ROW = (Step.ARRIVE, Step.SEAT, Step.RESTORE)


def booking_line(stand: Stand, booking: ReservationView) -> Line:
    title = f"{_starts(stand, booking)} · {booking.name} ({booking.size})"
    detail = notation.dotted(booking.word, notation.table(booking.tables), booking.notes)
    buttons = row_buttons(stand, booking)
    if booking.state in SETTLED:
        return Line(booking.id, title, detail, "calendar", booking.tone, buttons=buttons)
    opens, chips = stand.opens(BookingPage, booking.id), tuple(map(chip, booking.marks))
    return Line(booking.id, title, detail, "calendar", booking.tone, chips, buttons, opens)


def row_buttons(stand: Stand, booking: ReservationView) -> tuple[Button, ...]:
    return tuple(_button(stand, booking, step) for step in booking.steps if step in _ON_THE_ROW)


def _button(stand: Stand, booking: ReservationView, step: Step) -> Button:
    names = steps.tables_for_booking(stand.board, booking, stand.now) if step is Step.SEAT else ()
    offer = steps.for_booking(step, booking, names)
    return moves.button(stand, offer) if offer.command else _pick(stand, booking, offer.label)


def _starts(stand: Stand, booking: ReservationView) -> str:
    day = booking.starts.astimezone(stand.evening.zone).date()
    clock = stand.evening.clock(booking.starts)
    return clock if day == stand.today else f"{notation.day_name(day, stand.today)} {clock}"


def _pick(stand: Stand, booking: ReservationView, label: str) -> Button:
    return Button(label, stand.opens(_seat_picker, booking))


def _seat_picker(stand: Stand, booking: ReservationView) -> Page:
    seat = partial(moves.arrive, stand, booking.id, booking.name)
    return NewcomerPicker(stand, booking.name, booking.size, seat, booking.accessibility)


class BookingPage(InnerPage):
    def __init__(self, stand: Stand, reservation_id: str) -> None:
        super().__init__(stand)
        self._id = reservation_id

    def _find(self) -> list[ReservationView] | None:
        """None while the hub is being asked for one of a later day."""
        found = look_up(self.stand, self._id)
        return found and [each for each in found if each.state not in SETTLED]

    def follow(self) -> None:
        if self._find() == []:
            self.stand.close(self)

    def view(self) -> SheetView:
        if not (found := self._find()):
            return SheetView(self.bar("Fetching…"))
        stand, booking = self.stand, self.stand.whole(found[0])
        actions = [_button(stand, booking, step) for step in booking.steps]
        if Step.SEAT in booking.steps:
            actions.insert(2, _pick(stand, booking, "Pick a table…"))
        detail = notation.dotted(
            f"Party of {booking.size}", stand.evening.spoken(booking.mobile) or "no mobile"
        )
        buttons = [Button("Edit", stand.opens(BookingForm, booking))]
        if booking.mobile:
            write = stand.opens(ThreadPage, booking.mobile, booking.name)
            buttons.insert(0, Button("Message", write))
        bar = self.bar(booking.name, detail, *buttons)
        return SheetView(bar, self._facts(booking), in_rows(actions, 2))

    def _facts(self, booking: ReservationView) -> tuple[Line, ...]:
        stand = self.stand
        status = notation.dotted(_starts(stand, booking), booking.word or "Booked")
        keeps = partial(self._keeps, booking)
        pick = stand.opens(BookingTables, booking.name, booking.size, booking.tables, keeps)
        # What has been written comes before the blanks, since few rows fit without scrolling.
        kinds = sorted((*BOOKING_NOTES, ACCESSIBILITY), key=lambda k: not getattr(booking, k.field))
        return (
            Line("status", status, chips=tuple(map(chip, booking.marks))),
            Line("tables", notation.table(booking.tables) or "Any table", "", "floor", act=pick),
            *(self._note(booking, kind) for kind in kinds),
            *memory_lines(stand, booking),
        )

    def _note(self, booking: ReservationView, kind: NoteKind) -> Line:
        write = None if booking.shortened else self.stand.opens(BookingNoteForm, booking, kind)
        if text := getattr(booking, kind.field):
            return Line(kind.field, text, kind.title, kind.icon, kind.tone, act=write)
        return Line(kind.field, kind.title, "", "plus", Tone.QUIET, act=write)

    def _keeps(self, booking: ReservationView, label: str, tables: tuple[str, ...]) -> Button:
        said = f"{booking.name}: {notation.table(tables) or 'any table'}"
        done = Done(said, then=act(self.stand.close, self.stand.pages[-1]))
        command = ReservationEdit(reservation=booking.id, tables=tables)
        return self.stand.button(label, command, done, tone=Tone.PRIMARY, filled=bool(tables))
