"""What a reservations file comes to, whatever its format."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from broker.bookings.headings import DETAIL_HEADINGS as DETAIL_HEADINGS
from broker.columns import Survey
from broker.messages.base import MAX_PARTY_SIZE
from broker.messages.reservations import Booking, not_too_much
from broker.settings.layouts import DateOrder as DateOrder
from broker.settings.layouts import Layout

MAX_NAME_CHARS = 80
MAX_NOTE_CHARS = 500
MAX_SHOWN_CHARS = 40
MAX_TABLES = 20
DEFAULT_DAYS_AHEAD = 30
NEAR_A_SERVICE_MINUTES = 60
MINUTES_A_DAY = 24 * 60


@dataclass(frozen=True)
class Problem:
    """A row or event that was left out. The cause may quote it, so it is never logged."""

    place: str
    cause: str
    booking: str | None = None
    """The id of its booking or series, where that much could be read."""
    name: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"

    @property
    def by_name(self) -> str:
        return f"{self.place} ({self.name}): {self.cause}" if self.name else str(self)


@dataclass
class Reading:
    """All that one file says."""

    bookings: list[Booking] = field(default_factory=list)
    cancelled: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    out_of_range: int = 0
    """How many bookings are past, or further ahead than is kept."""
    skipped: list[str] = field(default_factory=list, compare=False)
    """Who is in the file but is no booking, and why."""
    cancelled_names: list[str] = field(default_factory=list, compare=False)
    remarks: dict[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """By booking, all of its free text, where that is more than its notes."""
    survey: Survey = field(default_factory=Survey, compare=False)

    def add(self, booking: Booking, remarks: tuple[str, ...]) -> None:
        not_too_much(remarks)
        self.bookings.append(booking)
        if remarks != ((booking.notes,) if booking.notes else ()):
            self.remarks[booking.reservation] = remarks

    def cancel(self, booking: str, name: str) -> None:
        self.cancelled.append(booking)
        self.cancelled_names.append(one_line(name, MAX_NAME_CHARS))


@dataclass(frozen=True)
class Diary:
    """The restaurant's calendar, against which a file's dates are read."""

    zone: ZoneInfo
    today: date
    days_ahead: int = DEFAULT_DAYS_AHEAD
    date_order: DateOrder | None = None
    hours: tuple[tuple[time, time], ...] = ()
    """Each service's opening and last seating."""
    day_ends: time = time(5)
    restaurant: str = ""
    layouts: Mapping[str, Layout] = field(default_factory=dict)
    """Those that are remembered, by id."""
    otherwise: Layout = field(default_factory=Layout)
    """For a file whose layout is not among them."""

    def layout_for(self, layout_id: str) -> Layout:
        return self.layouts.get(layout_id, self.otherwise)

    def seats_at(self, hour: int, minute: int) -> bool:
        """Whether that is in or near any service. With no hours known, any time may be."""

        def after(start: time, minutes: int) -> int:
            return (minutes - start.hour * 60 - start.minute) % MINUTES_A_DAY

        return not self.hours or any(
            after(opens, hour * 60 + minute + NEAR_A_SERVICE_MINUTES)
            <= after(opens, last.hour * 60 + last.minute) + 2 * NEAR_A_SERVICE_MINUTES
            for opens, last in self.hours
        )

    @property
    def begins(self) -> datetime:
        # Yesterday's service may still be running after midnight.
        return self._midnight(self.today - timedelta(days=1))

    @property
    def ends(self) -> datetime:
        return self._midnight(self.today + timedelta(days=self.days_ahead + 1))

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone).astimezone(UTC)


def booking_id(*parts: object) -> str:
    """A short id that shows nothing of the guest."""
    return "b-" + hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:16]


def series_of(booking: str) -> str:
    """The id that every occurrence of a repeating booking shares."""
    return booking.partition(".")[0]


def shown(value: str) -> str:
    """A cell as an error message quotes it."""
    return f'"{one_line(value, MAX_SHOWN_CHARS)}"'


def one_line(text: str, limit: int) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())[:limit]


def read_size(text: str) -> int:
    """A party size such as "6", "6.0" or "6 guests"."""
    if not text:
        raise ValueError("the party size is missing")
    found = re.fullmatch(r"'?(\d{1,4})(?:[.,]0{1,2})?\s*(?:[^\W\d]+\.?)?", text)
    if not found or not 1 <= int(found[1]) <= MAX_PARTY_SIZE:
        raise ValueError(f"the party size {shown(text)} is not a number from 1 to {MAX_PARTY_SIZE}")
    return int(found[1])


def read_tables(text: str) -> tuple[str, ...]:
    """Table names such as "B5", "B5+B6" or "Tables 11, 12"."""
    names = re.split(r"[,;+/&]| and ", re.sub(r"(?i)\btables?\b", "", text))
    tidy = (one_line(name, MAX_SHOWN_CHARS).removesuffix(".0") for name in names)
    return tuple(dict.fromkeys(name for name in tidy if name))[:MAX_TABLES]


def make_booking(key: str, name: str, size: int, starts: datetime, more: dict[str, str]) -> Booking:
    """A booking from the words of a file; `more` holds whichever optional details it gave."""
    if not (name := one_line(name, MAX_NAME_CHARS)):
        raise ValueError("the name is missing")
    allergy = one_line(more.get("allergy", ""), MAX_NOTE_CHARS + 1)
    if len(allergy) > MAX_NOTE_CHARS:
        raise ValueError(f"the allergy note is longer than {MAX_NOTE_CHARS} characters")
    return Booking(
        reservation=key,
        name=name,
        size=size,
        starts=starts.astimezone(UTC),
        tables=read_tables(more.get("tables", "")),
        mobile=one_line(more.get("mobile", ""), MAX_SHOWN_CHARS).lstrip("'") or None,
        notes=one_line(more.get("notes", ""), MAX_NOTE_CHARS),
        allergy="" if allergy.casefold() in {"none", "no", "n/a", "-"} else allergy,
        occasion=one_line(more.get("occasion", ""), MAX_NAME_CHARS),
    )
