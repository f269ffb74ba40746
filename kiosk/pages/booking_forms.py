"""Taking a booking at the stand, and changing one: its guest, its time, its notes and its table."""

from collections.abc import Callable
from dataclasses import replace

from broker import notation
from broker.boards import TableView
from broker.messages.reservations import (
    LaterDays,
    ReservationEdit,
    ReservationPut,
    ReservationsAsk,
    ReservationView,
)
from kiosk.pages.forms import GuestForm
from kiosk.pages.notes import ALLERGY, NOTES, OCCASION, DraftNoteForm, NoteKind, SavedNoteForm
from kiosk.pages.picking import Picker
from kiosk.pages.when import When
from kiosk.stand.pieces import Button, Chip, Tone, act
from kiosk.stand.stand import Done, Stand
from kiosk.stand.views import FloorView, FormView, Header

BOOKING_NOTES = (ALLERGY, OCCASION, NOTES)


def look_up(stand: Stand, reservation: str) -> list[ReservationView] | None:
    """Empty if it has gone. None while the hub is being asked for one of a later day."""
    if found := [each for each in stand.board.reservations if each.id == reservation]:
        return found
    answer = stand.fetched(ReservationsAsk(reservation=reservation))
    if answer is None:
        return None
    days = LaterDays.model_validate(answer.data).days if answer.ok else ()
    return [each for day in days for each in day.listed if each.id == reservation]


def as_it_is_now(stand: Stand, reservation: str | None) -> ReservationView | None:
    found = look_up(stand, reservation) if reservation else None
    return found[0] if found else None


class BookingForm(GuestForm):
    def __init__(
        self,
        stand: Stand,
        booking: ReservationView | None = None,
        days_ahead: int = 0,
        saved: Callable[[str], object] = lambda reservation: None,
    ) -> None:
        """`saved` is given the booking's id once the hub has it."""
        super().__init__(stand)
        self._booking, self._saved = booking, saved
        self._when = When(stand, booking.starts if booking else None, days_ahead)
        self._tables = booking.tables if booking else ()
        self._notes: dict[NoteKind, str] = {}
        if booking:
            self.fill_in(booking.name, booking.size, booking.mobile)

    def follow(self) -> None:
        """Whatever the host has not touched follows the booking, which others may be changing."""
        if (was := self._booking) is None:
            return
        self._booking = now = as_it_is_now(self.stand, was.id) or was
        if self.text == was.name:
            self.text = now.name
        if self.size == was.size:
            self.size = now.size
        if now.mobile != was.mobile and self.mobile == was.mobile:
            self.fill_in(self.text, self.size, now.mobile)
        if self._when.instant == was.starts:
            self._when = When(self.stand, now.starts)
        if self._tables == was.tables:
            self._tables = now.tables

    def confirm(self) -> Button:
        if unfinished := self.unfinished("Save"):
            return unfinished
        command = self._changes_to(self._booking) if self._booking else self._new_booking()
        then = act(self._finish, command.reservation)
        said = f"Saved {self.text}," if self._booking else f"Booked {self.text} for"
        done = Done(f"{said} {self._when}", then=then)
        return self.stand.button("Save", command, done, tone=Tone.PRIMARY, filled=True)

    def view(self) -> FormView:
        pick = self.stand.opens(BookingTables, self.text, self.size, self._tables, self._keeps)
        table = Button("Table", pick, notation.joined(self._tables) or "any")
        # A saved booking's notes are edited on its own page, which has fetched them whole.
        notes = () if self._booking else map(self._note, BOOKING_NOTES)
        row = (self._when.button(), *notes, table, replace(self.confirm(), span=2))
        hint = Chip("Kept here only: your booking system is never changed")
        if self._booking and self._booking.is_ours:
            hint = Chip("With a mobile, they are texted a new time or size")
        return self.guest_form("Mobile (optional)", (hint,), (row,))

    def _new_booking(self) -> ReservationPut:
        notes = {kind.field: words for kind, words in self._notes.items()}
        return ReservationPut.model_validate({"reservation": self.new_id, **self._typed(), **notes})

    def _changes_to(self, booking: ReservationView) -> ReservationEdit:
        shown = {**vars(booking), "mobile": booking.mobile or ""}
        changes = {name: value for name, value in self._typed().items() if value != shown[name]}
        return ReservationEdit.model_validate({"reservation": booking.id, **changes})

    def _typed(self) -> dict[str, object]:
        return {
            "name": self.text,
            "size": self.size,
            "starts": self._when.instant,
            "mobile": self.mobile or "",
            "tables": self._tables,
        }

    def _note(self, kind: NoteKind) -> Button:
        return DraftNoteForm.opener(self.stand, kind, kind.title, self._notes)

    def _keeps(self, label: str, tables: tuple[str, ...]) -> Button:
        return Button(label, act(self._keep_tables, tables), tone=Tone.PRIMARY, filled=bool(tables))

    def _keep_tables(self, tables: tuple[str, ...]) -> None:
        self._tables = tables
        self.stand.close(self.stand.pages[-1])

    def _finish(self, reservation: str) -> None:
        self.stand.close(self)
        self._saved(reservation)


class BookingNoteForm(SavedNoteForm):
    def __init__(self, stand: Stand, booking: ReservationView, kind: NoteKind) -> None:
        super().__init__(stand, kind, getattr(booking, kind.field))
        self._booking = booking

    def follow(self) -> None:
        if now := as_it_is_now(self.stand, self._booking.id):
            self._booking = self.stand.whole(now)
        if not self._booking.shortened:
            self.take_in(getattr(self._booking, self.kind.field))

    def confirm(self) -> Button:
        if too_long := self.too_long():
            return too_long
        command = ReservationEdit.model_validate(
            {"reservation": self._booking.id, **self.as_written()}
        )
        return self.sends("Save", command, f"Saved for {self._booking.name}")

    def view(self) -> FormView:
        return self.form_about(self._booking.name)


class BookingTables(Picker):
    """Any table will do, whoever has it now. `keeps` makes the button that takes the choice."""

    def __init__(
        self,
        stand: Stand,
        name: str,
        size: int,
        chosen: tuple[str, ...],
        keeps: Callable[[str, tuple[str, ...]], Button],
    ) -> None:
        super().__init__(stand)
        self._name, self._size, self._keeps = name, size, keeps
        self.chosen = chosen

    def may_pick(self, table: TableView) -> bool:
        return True

    def view(self) -> FloorView:
        header = Header(f"A table for {self._name or 'the booking'}", "The floor as it is now")
        buttons = (self._keeps("Any table", ()), self._keeps("Done", self.chosen))
        return self.plan(header, self._size or 1, buttons, "")
