"""Reservations and standby: two tabs of one page, with the forms that add to them."""

import datetime as dt
from dataclasses import replace
from functools import partial

from broker import notation, steps
from broker.messages.reservations import (
    ReservationPut,
    ReservationView,
)
from broker.messages.vocabulary import Step
from kiosk.pages import moves
from kiosk.pages.base import InnerPage
from kiosk.pages.forms import GuestForm
from kiosk.pages.picking import NewcomerPicker
from kiosk.pages.standby import RequestForm, SlotPage, standby_lines, to_enter
from kiosk.pages.when import When
from kiosk.stand.pieces import Button, Chip, Line, Tone, act, choice, heading
from kiosk.stand.stand import Page, Stand
from kiosk.stand.views import FormView, ListView, SheetView, TitleBar, in_rows

SETTLED = ("arrived", "cancelled")
_ON_THE_ROW = (Step.ARRIVE, Step.SEAT, Step.RESTORE)


class BookingsPage(Page):
    _on_standby = False

    def view(self) -> ListView:
        stand = self.stand
        standby = choice("Standby", self._on_standby, act(self._show, True))
        tabs = (
            choice("Reservations", not self._on_standby, act(self._show, False)),
            replace(standby, count=to_enter(stand)),
        )
        if self._on_standby:
            adding = (
                Button("Open a slot", stand.opens(SlotPage)),
                Button("Add a request", stand.opens(RequestForm)),
            )
            bar = TitleBar(tabs=tabs, buttons=adding)
            return ListView(bar, standby_lines(stand), "Nobody is on standby")
        bar = TitleBar(tabs=tabs, buttons=(Button("Add a booking", stand.opens(BookingForm)),))
        return ListView(bar, self._reservations(), "No reservations")

    def _show(self, standby: bool) -> None:
        self._on_standby = standby

    def _reservations(self) -> tuple[Line, ...]:
        by_time = sorted(self.stand.board.reservations, key=lambda booking: booking.starts)
        due = [self._line(booking) for booking in by_time if booking.state not in SETTLED]
        settled = [self._line(booking) for booking in by_time if booking.state in SETTLED]
        return (*due, heading("Arrived or cancelled"), *settled) if settled else tuple(due)

    def _line(self, booking: ReservationView) -> Line:
        stand = self.stand
        state, tone = booking.word, booking.tone
        title = f"{_starts(stand, booking.starts)} · {booking.name} ({booking.size})"
        detail = notation.dotted(state, notation.table(booking.tables), booking.notes)
        chips = (Chip(booking.allergy, Tone.DANGER, "warning"),) if booking.allergy else ()
        buttons = tuple(
            _button(stand, booking, step) for step in booking.steps if step in _ON_THE_ROW
        )
        if booking.state in SETTLED:
            return Line(booking.id, title, detail, "calendar", tone, buttons=buttons)
        opens = stand.opens(BookingPage, booking.id)
        return Line(booking.id, title, detail, "calendar", tone, chips, buttons, opens)


def _starts(stand: Stand, starts: dt.datetime) -> str:
    day = starts.astimezone(stand.evening.zone).date()
    clock = stand.evening.clock(starts)
    return clock if day == stand.today else f"{notation.day_name(day, stand.today)} {clock}"


def _button(stand: Stand, booking: ReservationView, step: Step) -> Button:
    names = steps.tables_for_booking(stand.board, booking, stand.now) if step is Step.SEAT else ()
    offer = steps.for_booking(step, booking, names)
    return moves.button(stand, offer) if offer.command else _pick(stand, booking, offer.label)


def _pick(stand: Stand, booking: ReservationView, label: str) -> Button:
    return Button(label, stand.opens(_booking_picker, booking))


def _booking_picker(stand: Stand, booking: ReservationView) -> Page:
    seat = partial(moves.arrive, stand, booking.id, booking.name)
    return NewcomerPicker(stand, booking.name, booking.size, seat)


class BookingPage(InnerPage):
    def __init__(self, stand: Stand, reservation_id: str) -> None:
        super().__init__(stand)
        self._id = reservation_id

    def _find(self) -> list[ReservationView]:
        bookings = self.stand.board.reservations
        return [each for each in bookings if each.id == self._id and each.state not in SETTLED]

    def follow(self) -> None:
        if not self._find():
            self.stand.close(self)

    def view(self) -> SheetView:
        stand, booking = self.stand, self.stand.whole(self._find()[0])
        facts: tuple[Line, ...] = (
            Line("tables", notation.table(booking.tables) or "No table yet", "", "floor"),
            Line("mobile", stand.evening.spoken(booking.mobile) or "No mobile", "", "phone"),
            Line("notes", booking.notes or "No notes", "", "note"),
        )
        if booking.allergy:
            facts += (Line("allergy", booking.allergy, "Allergy", "warning", Tone.DANGER),)
        actions = [_button(stand, booking, step) for step in booking.steps]
        if Step.SEAT in booking.steps:
            actions.insert(2, _pick(stand, booking, "Pick a table…"))
        state = booking.word or "Booked"
        detail = notation.dotted(f"Party of {booking.size}", _starts(stand, booking.starts), state)
        edit = Button("Edit", stand.opens(BookingForm, booking))
        return SheetView(self.bar(booking.name, detail, edit), facts, in_rows(actions, 2))


class BookingForm(GuestForm):
    def __init__(self, stand: Stand, booking: ReservationView | None = None) -> None:
        super().__init__(stand)
        self._booking = booking
        self._when = When(stand, booking.starts if booking else None)
        if booking:
            self.fill_in(booking.name, booking.size, booking.mobile)

    def confirm(self) -> Button:
        if unfinished := self.unfinished("Save"):
            return unfinished
        command = ReservationPut(
            reservation=self._booking.id if self._booking else self.new_id,
            name=self.text,
            size=self.size,
            starts=self._when.instant,
            mobile=self.mobile or "",
            tables=self._booking.tables if self._booking else (),
        )
        return self.sends("Save", command, f"Booked {self.text} for {self._when}")

    def view(self) -> FormView:
        rows = self.choices_and_confirm([self._when.button()])
        hint = Chip("Kept here only: your booking system is never changed")
        return self.guest_form("Mobile (optional)", (hint,), rows)
