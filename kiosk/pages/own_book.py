"""The restaurant's own book: a day's timeline, its free times, and taking, moving and pinning."""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace

from broker import notation, timeline
from broker.messages.booking import (
    BookDay,
    BookingAsk,
    BookingChange,
    BookingMake,
    BookingPlan,
    FreeTimes,
    Stretch,
)
from kiosk.pages.base import InnerPage
from kiosk.pages.booking import BookingPage
from kiosk.pages.booking_forms import BOOKING_NOTES, BookingTables, as_it_is_now
from kiosk.pages.forms import SIZE_BUTTONS, GuestForm
from kiosk.pages.notes import ACCESSIBILITY, DraftNoteForm, NoteKind
from kiosk.pages.size_pad import SizePad
from kiosk.pages.standby import RequestForm
from kiosk.pages.when import When
from kiosk.stand.pieces import Button, Chip, Line, Tone, act, choice
from kiosk.stand.stand import Done, Stand
from kiosk.stand.views import FormView, SheetView, TimelineLane, TimelineView, in_rows

ONE_DAY = dt.timedelta(days=1)
TIMES_ACROSS, TIMES_DOWN = 7, 4

Taking = Callable[[str, int, dt.datetime, bool], Button]
"""Makes the button that takes a label, a size and a time, and whether that would overbook."""


def _plan(stand: Stand, day: dt.date) -> BookDay | None:
    answer = stand.fetched(BookingPlan(date=day))
    return BookDay.model_validate(answer.data) if answer and answer.ok else None


class AboutADay(InnerPage):
    def __init__(self, stand: Stand, day: dt.date) -> None:
        super().__init__(stand)
        self.day = day

    @property
    def day_name(self) -> str:
        return notation.day_name(self.day, self._tonight)

    def day_buttons(self) -> tuple[Button, ...]:
        earlier = act(self.turn_to, self.day - ONE_DAY) if self.day > self._tonight else None
        later, week = (act(self.turn_to, self.day + ONE_DAY * days) for days in (1, 7))
        return (
            Button("Day before", earlier, icon="back", tone=Tone.QUIET, icon_only=True),
            Button("Day after", later, icon="forward", tone=Tone.QUIET, icon_only=True),
            Button("+1 week", week, tone=Tone.QUIET),
        )

    def turn_to(self, day: dt.date) -> None:
        self.day = day

    @property
    def _tonight(self) -> dt.date:
        return self.stand.board.day or self.stand.today


class TimelinePage(AboutADay):
    def view(self) -> TimelineView:
        stand, plan = self.stand, _plan(self.stand, self.day)
        buttons = [*self.day_buttons(), Button("Add a booking", stand.opens(new_booking, self.day))]
        if plan is None:
            return TimelineView(self.bar(self.day_name, "", *buttons), empty="Fetching…")
        if trouble := [day for day, _ in plan.days_in_trouble]:
            following = next((day for day in trouble if day > self.day), trouble[0])
            count = sum(count for _, count in plan.days_in_trouble)
            look = act(self.turn_to, following)
            buttons.insert(0, Button(f"{count} to fix", look, tone=Tone.DANGER))
        lanes = timeline.lanes_of(plan)
        now = round(timeline.share_of(plan, stand.now), 3) if lanes else 0
        return TimelineView(
            self.bar(self.day_name, timeline.totals_of(plan), *buttons),
            covers=tuple((self._hour(at), covers) for at, covers in plan.covers),
            lanes=tuple(self._lane(number, lane, now) for number, lane in enumerate(lanes)),
            empty="" if lanes else "Closed",
        )

    def _hour(self, at: dt.datetime) -> str:
        local = at.astimezone(self.stand.evening.zone)
        return "" if local.minute else self.stand.evening.clock(at).replace(":00 ", " ")

    def _lane(self, number: int, lane: timeline.Lane, now: float) -> TimelineLane:
        def bar(each: Stretch, span: timeline.Span) -> Button:
            opens = (
                self.stand.opens(PlacePage, self.day, each.reservation)
                if each.reservation
                else None
            )
            detail = notation.dotted(self.stand.evening.clock(each.starts), *span.marks)
            return Button(each.label, opens, detail, tone=span.tone)

        bars = tuple((span.left, span.right, bar(span.stretch, span)) for span in lane.spans)
        return TimelineLane(f"{lane.table} {number}", lane.table, lane.seats, bars, now)


class PlacePage(AboutADay):
    """One booking's time and table."""

    def __init__(self, stand: Stand, day: dt.date, reservation: str) -> None:
        super().__init__(stand, day)
        self._id = reservation

    def _find(self) -> list[Stretch] | None:
        plan = _plan(self.stand, self.day)
        return [each for each in plan.stretches if each.reservation == self._id] if plan else None

    def follow(self) -> None:
        if self._find() == []:
            self.stand.close(self)

    def view(self) -> SheetView:
        if not (found := self._find()):
            return SheetView(self.bar("Fetching…"))
        stand, (booking,) = self.stand, found
        clock, pins = stand.evening.clock, booking.tables if booking.pinned else ()
        where = "Pinned" if booking.pinned else "For now: the plan may move them"
        facts = [
            Line(
                "when",
                f"{clock(booking.starts)} to {clock(booking.ends)}",
                self.day_name,
                "calendar",
            )
        ]
        if booking.tables:
            facts.append(Line("where", notation.table(booking.tables), where, "floor"))
        if booking.trouble:
            facts.append(
                Line("trouble", booking.trouble, "It is still booked", "warning", Tone.DANGER)
            )
        actions = [
            Button(
                "Move or resize",
                stand.opens(TimesPage, self.day, booking.size, self._moves, self._id),
            ),
            Button(
                "Pin to a table",
                stand.opens(BookingTables, booking.label, booking.size, pins, self._pins),
            ),
            Button("Details", stand.opens(BookingPage, self._id), "Notes, arrive, cancel"),
        ]
        return SheetView(self.bar(booking.label), tuple(facts), in_rows(actions, 1))

    def _moves(self, label: str, size: int, starts: dt.datetime, overbook: bool) -> Button:
        command = BookingChange(reservation=self._id, starts=starts, size=size, overbook=overbook)
        booking = as_it_is_now(self.stand, self._id)
        name = booking.name if booking else "The booking"
        done = self.then_close(f"{name} ({size}) is now {When(self.stand, starts)}")
        is_its_time = booking is not None and booking.starts == starts
        return self.stand.button(label, command, done, tone=Tone.PRIMARY, filled=is_its_time)

    def _pins(self, label: str, tables: tuple[str, ...]) -> Button:
        command = BookingChange(reservation=self._id, tables=tables)
        done = self.then_close(f"Pinned to {notation.joined(tables)}" if tables else "Unpinned")
        return self.stand.button(label, command, done, tone=Tone.PRIMARY, filled=bool(tables))


class TimesPage(AboutADay):
    """The times that are free for a size."""

    def __init__(
        self, stand: Stand, day: dt.date, size: int, taking: Taking, moving: str | None = None
    ) -> None:
        super().__init__(stand, day)
        self._size, self._taking, self._moving = size, taking, moving
        self._page, self._is_resized, self._opened_on = 0, False, day

    def follow(self) -> None:
        """Someone else may change the size meanwhile, and a move must not change it back."""
        if not self._is_resized and (booking := as_it_is_now(self.stand, self._moving)):
            self._size = booking.size

    def view(self) -> SheetView:
        stand = self.stand
        question = BookingAsk(size=self._size, date=self.day, staff=True, reservation=self._moving)
        answer = stand.fetched(question)
        free = FreeTimes.model_validate(answer.data) if answer and answer.ok else None
        times = [
            self._taking(stand.evening.clock(each), self._size, each, False)
            for each in (free.times if free else ())
        ]
        if len(times) > TIMES_ACROSS * TIMES_DOWN:
            shown = TIMES_ACROSS * TIMES_DOWN - 1
            first = self._page % -(-len(times) // shown) * shown
            times = [*times[first : first + shown], Button("More", act(self._turn_the_page))]
        booking = as_it_is_now(stand, self._moving)
        turned = self.day - self._opened_on
        starts = booking.starts.astimezone(stand.evening.zone) + turned if booking else None
        other = Button(
            "Other time", stand.opens(OtherTimePage, self.day, self._size, self._taking, starts)
        )
        detail = free.in_words if free else "Fetching…"
        if booking and times:
            detail = f"Moving {booking.name} ({booking.size})"
        request = stand.opens(RequestForm, self._size, max(0, (self.day - stand.today).days))
        standby = [] if self._moving else [Button("Standby", request)]
        bar = self.bar(self.day_name, detail, *self.day_buttons(), *standby, other)
        return SheetView(bar, (), (self._sizes(), *in_rows(times, TIMES_ACROSS)))

    def _sizes(self) -> tuple[Button, ...]:
        sizes = range(1, SIZE_BUTTONS + 1)
        large, pad = self._size > SIZE_BUTTONS, self.stand.opens(SizePad, self._resize)
        return (
            *(choice(str(size), size == self._size, act(self._resize, size)) for size in sizes),
            choice(str(self._size) if large else f"{SIZE_BUTTONS + 1}+", large, pad),
        )

    def _resize(self, size: int) -> None:
        self._size, self._is_resized = size, True

    def _turn_the_page(self) -> None:
        self._page += 1


class OtherTimePage(InnerPage):
    def __init__(
        self,
        stand: Stand,
        day: dt.date,
        size: int,
        taking: Taking,
        starts: dt.datetime | None = None,
    ) -> None:
        super().__init__(stand)
        self._when = When(stand, starts, max(0, (day - stand.today).days))
        self._size, self._taking = size, taking

    def view(self) -> SheetView:
        take = replace(
            self._taking("Use this time", self._size, self._when.instant, True), filled=True
        )
        bar = self.bar(str(self._when), "You are asked before it overbooks", take)
        return SheetView(bar, (), self._when.rows())


def new_booking(stand: Stand, day: dt.date) -> TimesPage:
    def taking(label: str, size: int, starts: dt.datetime, overbook: bool) -> Button:
        return Button(label, stand.opens(NewBookingForm, size, starts, overbook), tone=Tone.GO)

    return TimesPage(stand, day, 2, taking)


class NewBookingForm(GuestForm):
    def __init__(self, stand: Stand, size: int, starts: dt.datetime, overbook: bool) -> None:
        super().__init__(stand)
        self.size, self._when, self._overbook = size, When(stand, starts), overbook
        self._notes: dict[NoteKind, str] = {}
        self._times = next(page for page in reversed(stand.pages) if isinstance(page, TimesPage))

    def confirm(self) -> Button:
        if unfinished := self.unfinished("Book"):
            return unfinished
        command = BookingMake.model_validate(
            {"reservation": self.new_id, "name": self.text, "size": self.size, "staff": True}
            | {"starts": self._when.instant, "mobile": self.mobile, "overbook": self._overbook}
            | {kind.field: words for kind, words in self._notes.items()}
        )
        done = Done(f"Booked {self.text} for {self._when}", then=act(self.stand.close, self._times))
        return self.stand.button("Book", command, done, tone=Tone.PRIMARY, filled=True)

    def view(self) -> FormView:
        titles = {**{kind: kind.title for kind in BOOKING_NOTES}, ACCESSIBILITY: "Access"}
        notes = (DraftNoteForm.opener(self.stand, *each, self._notes) for each in titles.items())
        row = (self._when.button(), *notes, replace(self.confirm(), span=2))
        hint = Chip("With a mobile, they get a confirmation and one reminder")
        return self.guest_form("Mobile (optional)", (hint,), (row,))
