"""Standby: bookings still to be entered, open slots with their offers, and requests by day."""

import datetime as dt
import uuid
from itertools import groupby

from broker import notation
from broker.messages.standby import (
    OfferView,
    RequestView,
    SlotView,
    StandbyOpen,
    StandbyRequest,
    StandbyStage,
)
from broker.standby_steps import for_standby
from kiosk.pages.base import InnerPage
from kiosk.pages.forms import GuestForm
from kiosk.pages.moves import button
from kiosk.pages.when import When
from kiosk.stand.pieces import Button, Chip, Line, Tone, act, choice, heading
from kiosk.stand.stand import Done, Stand
from kiosk.stand.views import FormView, SheetView

SLOT_SEATS = (2, 3, 4, 5, 6, 8, 10)
WINDOW_HOURS = (1, 2, 3, 4)
FLEXIBLE_DAYS = (0, 1, 2, 3)


def to_enter(stand: Stand) -> int:
    return sum(slot.winner is not None for slot in stand.board.standby.slots)


def standby_lines(stand: Stand) -> tuple[Line, ...]:
    standby = stand.board.standby
    won = [_won(stand, slot, slot.winner) for slot in standby.slots if slot.winner]
    offered = [line for slot in standby.slots if not slot.winner for line in _open(stand, slot)]
    lines = [heading("Enter in your booking system"), *won] if won else []
    lines += [heading("Open slots"), *offered] if offered else []
    for day, requests in groupby(standby.requests, lambda request: request.date):
        lines.append(heading(f"On standby: {notation.day_name(day, stand.today)}"))
        lines += [_request(stand, request) for request in requests]
    return tuple(lines)


def _buttons(stand: Stand, row: SlotView | OfferView | RequestView) -> tuple[Button, ...]:
    return tuple(button(stand, offer, Done(offer.done)) for offer in for_standby(row))


def _slot_title(stand: Stand, slot: SlotView) -> str:
    day = notation.day_name(slot.starts.astimezone(stand.evening.zone).date(), stand.today)
    return f"{day} {stand.evening.clock(slot.starts)}"


def _won(stand: Stand, slot: SlotView, winner: RequestView) -> Line:
    title = f"{_slot_title(stand, slot)} · {winner.name} ({winner.size})"
    detail = notation.dotted(stand.evening.spoken(winner.mobile), notation.table(slot.tables))
    return Line(f"slot {slot.id}", title, detail, "tick", Tone.GO, buttons=_buttons(stand, slot))


def _open(stand: Stand, slot: SlotView) -> list[Line]:
    seats = notation.count(slot.seats, "seat")
    title = notation.dotted(_slot_title(stand, slot), seats, notation.table(slot.tables))
    line = Line(
        f"slot {slot.id}", title, slot.status, "clock", Tone.WARN, buttons=_buttons(stand, slot)
    )
    return [line, *(_offer(stand, offer) for offer in slot.offers)]


def _offer(stand: Stand, offer: OfferView) -> Line:
    left = "Not sent yet"
    if offer.expires_at:
        left = f"{notation.countdown(stand.now, offer.expires_at)} left to answer"
    buttons = _buttons(stand, offer)
    return Line(f"offer {offer.request}", f"Offered to {offer.name}", left, "next", buttons=buttons)


def _request(stand: Stand, request: RequestView) -> Line:
    earliest, latest = (
        notation.time_of_day(end, stand.board.country) for end in (request.earliest, request.latest)
    )
    detail = notation.dotted(
        "Holds an offer" if request.stage is StandbyStage.SPACE_OFFERED else "",
        f"{earliest} to {latest}",
        f"± {notation.count(request.flexible_days, 'day')}" if request.flexible_days else "",
        stand.evening.spoken(request.mobile),
        request.note,
    )
    buttons = _buttons(stand, request)
    icon, tone = ("star", Tone.SPECIAL) if request.pinned else ("people", Tone.PLAIN)
    title = f"{request.name} ({request.size})"
    return Line(f"request {request.id}", title, detail, icon, tone, buttons=buttons)


class SlotPage(InnerPage):
    def __init__(self, stand: Stand) -> None:
        super().__init__(stand)
        self._id = uuid.uuid4().hex[:12]
        self._when = When(stand)
        self._seats = SLOT_SEATS[0]

    def view(self) -> SheetView:
        seats = tuple(
            choice(str(each), each == self._seats, act(self._choose, each), "seats")
            for each in SLOT_SEATS
        )
        command = StandbyOpen(slot=self._id, starts=self._when.instant, seats=self._seats)
        done = self.then_close(f"A slot is open: {self._when}")
        confirm = self.stand.button("Open the slot", command, done, tone=Tone.PRIMARY, filled=True)
        bar = self.bar(f"Open a slot: {self._when}", "It is offered to standby by text", confirm)
        return SheetView(bar, (), (*self._when.rows(), seats))

    def _choose(self, seats: int) -> None:
        self._seats = seats


class RequestForm(GuestForm):
    def __init__(self, stand: Stand, size: int = 0, days_ahead: int = 0) -> None:
        super().__init__(stand)
        self.size, self._when = size, When(stand, days_ahead=days_ahead)
        self._window_hours = WINDOW_HOURS[1]
        self._flexible_days = 0

    def objection(self) -> str:
        return super().objection() or ("" if self.digits else "Offers go by text: type a mobile")

    def confirm(self) -> Button:
        if unfinished := self.unfinished("Save"):
            return unfinished
        command = StandbyRequest(
            request=self.new_id,
            name=self.text,
            size=self.size,
            mobile=self.digits,
            date=self._when.instant.date(),
            earliest=self._when.instant.time(),
            latest=self._latest().time(),
            flexible_days=self._flexible_days,
        )
        return self.sends("Save", command, f"{self.text} is on standby")

    def view(self) -> FormView:
        until = self.stand.evening.clock(self._latest())
        choices = [
            self._when.button(),
            Button("Until", act(self._widen), until),
            Button(
                "Flexible", act(self._loosen), f"± {notation.count(self._flexible_days, 'day')}"
            ),
        ]
        hint = Chip(f"They are texted if a table opens: {self._when} to {until}")
        return self.guest_form("Mobile", (hint,), self.choices_and_confirm(choices))

    def _latest(self) -> dt.datetime:
        return self._when.instant + dt.timedelta(hours=self._window_hours)

    def _widen(self) -> None:
        self._window_hours = _following(WINDOW_HOURS, self._window_hours)

    def _loosen(self) -> None:
        self._flexible_days = _following(FLEXIBLE_DAYS, self._flexible_days)


def _following(options: tuple[int, ...], current: int) -> int:
    return options[(options.index(current) + 1) % len(options)]
