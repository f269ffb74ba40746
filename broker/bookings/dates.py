"""Dates and times of day as people and spreadsheets write them. What is ambiguous is refused."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from broker.bookings.booking import MINUTES_A_DAY, DateOrder, Diary, shown
from broker.settings.layouts import ClockStyle

MAX_DATE_CHARS = 60
SPREADSHEET_EPOCH = date(1899, 12, 30)

_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)[/.-] ?(\d\d?)(?:[/.-] ?(\d{4}|\d\d))?\.?$")
_SERIAL = re.compile(r"(\d{5}|0)(?:[.,](\d+))?")
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?)?h?"
    r"\s*(?:(?P<half>[ap])\.? ?(?:m\.?)?)?"
    r"\s*(?P<zone>z|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?|[a-z]{3,4})?",
    re.IGNORECASE,
)
_TIME_IN_A_STAMP = re.compile(
    r"(?:(?<=\d)T|,?\s+(?:at\s+|-\s+)?)(?=\d\d?(?::\d\d|h\d\d|(?:\.\d\d)?\s*[ap]\.?m)|\d{6})",
    re.IGNORECASE,
)


def split_stamp(text: str) -> tuple[str, str]:
    """The date and the time of day in a cell that may hold both."""
    text = " ".join(text[:MAX_DATE_CHARS].split()).lstrip("'")
    if serial := _SERIAL.fullmatch(text):
        return serial[1], f"0.{serial[2]}" if serial[2] else ""
    day, *clock = _TIME_IN_A_STAMP.split(text, maxsplit=1)
    return day, "".join(clock)


class DateReader:
    """Reads one file's dates. A 13/01 anywhere in the file settles what its 01/02 means."""

    def __init__(self, cells: Iterable[str], today: date, order: DateOrder | None = None) -> None:
        self._today = today
        self._order = order or _order_shown_by(cells)
        self._spelled_days: dict[str, date] = {}

    def day(self, cell: str) -> date:
        """The date in a cell; ValueError names the cause."""
        text, _ = split_stamp(cell)
        if not text:
            raise ValueError("the date is missing")
        if re.fullmatch(r"\d{5}", text):
            return SPREADSHEET_EPOCH + timedelta(days=int(text))
        numeric = _NUMERIC_DATE.search(text)
        if numeric and self._order is None and _could_be_either(numeric):
            raise ValueError(
                f"the date {shown(text)} could be month first or day first: "
                "choose the date order, or write it as YYYY-MM-DD"
            )
        try:
            if numeric:
                return self._numeric(numeric)
            if text not in self._spelled_days:
                self._spelled_days[text] = self._spelled(text)
            return self._spelled_days[text]
        except (ValueError, OverflowError):
            raise ValueError(f"{shown(text)} is not a date") from None

    def _numeric(self, found: re.Match[str]) -> date:
        first, second = int(found[1]), int(found[2])
        day_first = self._order == "day-first" if self._order else first > 12
        day, month = (first, second) if day_first else (second, first)
        if not found[3]:
            return self._nearest(month, day)
        return date(int(found[3]) + (2000 if len(found[3]) == 2 else 0), month, day)

    def _spelled(self, text: str) -> date:
        # The parser fills what the text leaves out from its default, so two defaults show it up.
        one, other = (
            parser.parse(text, default=datetime(*default, tzinfo=UTC), ignoretz=True).date()
            for default in ((2000, 1, 1), (2004, 3, 2))
        )
        if (one.month, one.day) != (other.month, other.day):
            raise ValueError("no day or no month")
        return one if one == other else self._nearest(one.month, one.day)

    def _nearest(self, month: int, day: int) -> date:
        """Spreadsheets drop the year from "8-Jan"."""
        months_ahead = month - self._today.month
        return date(self._today.year + (months_ahead < -6) - (months_ahead > 6), month, day)


def _could_be_either(numeric: re.Match[str]) -> bool:
    first, second = int(numeric[1]), int(numeric[2])
    return first != second and max(first, second) <= 12


def _order_shown_by(cells: Iterable[str]) -> DateOrder | None:
    orders: set[DateOrder] = set()
    for cell in cells:
        if found := _NUMERIC_DATE.search(split_stamp(cell)[0]):
            if int(found[2]) <= 12 < int(found[1]) <= 31:
                orders.add("day-first")
            elif int(found[1]) <= 12 < int(found[2]) <= 31:
                orders.add("month-first")
    return orders.pop() if len(orders) == 1 else None


class ClockReader:
    """Reads one file's times. Its other times, and the opening hours, show if 10:30 is in doubt."""

    def __init__(self, clocks: Iterable[str], diary: Diary, style: ClockStyle | None) -> None:
        self._diary, self._style = diary, style
        bare = [found["hour"] for found in map(_clock, set(clocks)) if found and _is_bare(found)]
        self._has_12_hour = any(len(hour) == 1 and hour != "0" for hour in bare)
        self._has_24_hour = any(not 1 <= int(hour) <= 12 for hour in bare)

    def moment(self, day: date, clock: str) -> datetime:
        """In the restaurant's zone unless it names its own."""
        if not clock:
            raise ValueError("the time is missing")
        found = _clock(clock)
        if not found or int(found["hour"]) > 23 or int(found["minute"] or 0) > 59:
            raise ValueError(f"{shown(clock)} is not a time of day")
        zone = self._diary.zone
        local = datetime.combine(day, time(self._hour(found), int(found["minute"] or 0)), zone)
        return local.replace(tzinfo=_zone_named(found["zone"], local))

    def _hour(self, clock: re.Match[str]) -> int:
        hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
        if clock["half"] and hour <= 12:
            return hour % 12 + (12 if clock["half"].lower() == "p" else 0)
        has_offset = not _is_bare(clock) and len(clock["hour"]) == 2
        if not 1 <= hour <= 12 or has_offset or self._style == "24-hour":
            return hour
        other = (hour + 12) % 24
        as_written, otherwise = (self._diary.seats_at(each, minute) for each in (hour, other))
        if self._style == "evening":
            if as_written != otherwise:
                return hour if as_written else other
            return max(hour, other)
        if self._has_12_hour or len(clock["hour"]) == 1:
            is_sure = len(clock["hour"]) == 2 and as_written and not otherwise
        else:
            is_sure = self._has_24_hour or as_written or not otherwise
        if not is_sure:
            raise ValueError(
                f"the time {shown(clock[0])} could be morning or evening: "
                "add AM or PM, or say how times are written"
            )
        return hour


def read_moment(day: date, clock: str, zone: ZoneInfo) -> datetime:
    """A time of day on a date, in the restaurant's zone unless it names its own."""
    return ClockReader((), Diary(zone, day), None).moment(day, clock)


def _clock(text: str) -> re.Match[str] | None:
    if fraction := re.fullmatch(r"0[.,](\d+)", text):
        minutes = min(round(float(f"0.{fraction[1]}") * MINUTES_A_DAY), MINUTES_A_DAY - 1)
        text = f"{minutes // 60:02}:{minutes % 60:02}"
    return _CLOCK.fullmatch(re.sub(r"^(\d{4})\d\d", r"\1", text))


def _is_bare(clock: re.Match[str]) -> bool:
    """With neither AM nor PM, nor the offset that only a program would write."""
    return not clock["half"] and not re.search(r"(?i)^z$|\d", clock["zone"] or "")


def _zone_named(name: str | None, local: datetime) -> tzinfo | None:
    if not name or name.upper() == local.tzname():
        return local.tzinfo
    offset = name.upper().removeprefix("UTC").removeprefix("GMT") or "Z"
    try:
        return time.fromisoformat(f"00:00{offset}").tzinfo
    except ValueError:
        raise ValueError(f"the time zone {shown(name)} is not the restaurant's") from None
