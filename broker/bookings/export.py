"""Bookings from a booking system's export, or from a sheet that the restaurant keeps by hand."""

import re
import unicodedata
from collections import Counter
from datetime import datetime, timedelta
from decimal import Decimal

from broker.bookings.booking import (
    MAX_NAME_CHARS,
    Diary,
    Problem,
    Reading,
    booking_id,
    make_booking,
    one_line,
    read_size,
)
from broker.bookings.dates import ClockReader, DateReader, split_stamp
from broker.bookings.details import Details, gather
from broker.bookings.headings import BOOKINGS
from broker.bookings.headings import COLUMNS as COLUMNS
from broker.bookings.headings import REQUIRED as REQUIRED
from broker.bookings.statuses import status_of
from broker.columns import LEFT_OUT, Survey, is_nothing, says_no
from broker.messages.reservations import Booking
from broker.spreadsheet import Row, Sheet, UnclearColumnsError, read_sheet

_TOTAL = re.compile(r"(?:grand |sub)?totals?\b", re.IGNORECASE)
_LOOKS_LIKE_A_DATE = re.compile(
    r"\d{1,4}([/.-])\d\d?\1\d\d|\d [a-z]{3,9},? 20\d\d|\d, 20\d\d", re.I
)
_ABOUT_THE_RECORD = re.compile(r"creat|updat|modif|made|booked|birth|anniv|last|cancel|end|paid")


def read_export(text: str | bytes, diary: Diary) -> Reading:
    """Every row that can be read, and a problem for each that cannot. Bytes may be a workbook."""
    sheet = read_sheet(text, BOOKINGS, diary.layout_for)
    _question_a_booking_date(sheet.survey)
    reader = _RowReader(sheet, diary)
    for row in sheet:
        if _is_a_total(row):
            continue
        details = gather(row.filled)
        try:
            reader.take(row, details)
        except ValueError as error:
            name = one_line(details.fields["name"], MAX_NAME_CHARS)
            reader.reading.problems.append(Problem(row.place, str(error), _own_id(row), name))
    return reader.finish()


def _question_a_booking_date(survey: Survey) -> None:
    """It is the day of the visit in some systems, and in others the day on which they booked."""
    used = next((c for c in survey.columns if (c.key, c.meaning) == ("booking date", "date")), None)
    if used is None or used.key in survey.layout.columns:
        return
    if any(column.meaning == "service_date" for column in survey.columns):
        used.meaning = used.guessed = LEFT_OUT
        return
    for other in survey.left_out:
        settled = other.key in survey.layout.columns or _ABOUT_THE_RECORD.search(other.key)
        if _LOOKS_LIKE_A_DATE.search(other.sample) and not settled:
            cause = f'either "{used.heading}" or "{other.heading}" could be the day of the visit'
            used.meaning = used.guessed = LEFT_OUT
            raise UnclearColumnsError(f"{cause}: say which is the date", survey)
    if any(column.meaning == "date" and column is not used for column in survey.columns):
        used.meaning = used.guessed = LEFT_OUT


def _is_a_total(row: Row) -> bool:
    return any(map(_TOTAL.match, row.cells.values())) and not re.search(r"\d", _date_cell(row))


def _own_id(row: Row) -> str | None:
    """The booking system's id, however a spreadsheet has dressed it up as a number."""
    given = unicodedata.normalize("NFKC", row.cells["id"]).lstrip("'")
    if is_nothing(given):
        return None
    if re.fullmatch(r"\d[.,]\d+e\+?\d\d?", given, re.IGNORECASE):
        given = f"{Decimal(given.replace(',', '.')):.0f}"
    if whole := re.fullmatch(r"(\d+(?:[,. ]\d{3})*)(?:[.,]00?)?", given):
        given = re.sub(r"\D", "", whole[1]).lstrip("0")
    return booking_id(given)


def _day_cell(row: Row) -> str:
    """Beside the date of the service, a column "Day" holds only "Friday"."""
    day, service = row.cells["date"], row.cells["service_date"]
    return day if re.search(r"\d", day) else service or day


def _date_cell(row: Row) -> str:
    return _day_cell(row) or row.cells["time"]


def _clock_cell(row: Row) -> str:
    clock = " ".join(row.cells["time"].split()).lstrip("'")
    return split_stamp(clock)[1] or clock or split_stamp(_day_cell(row))[1]


class _RowReader:
    def __init__(self, sheet: Sheet, diary: Diary) -> None:
        self.reading = Reading(survey=sheet.survey)
        self._diary = diary
        layout = sheet.survey.layout
        written = {(_date_cell(row), _clock_cell(row)) for row in sheet}
        order = layout.date_order or diary.date_order
        self._dates = DateReader((day for day, _ in written), diary.today, order)
        self._clocks = ClockReader((clock for _, clock in written), diary, layout.clock)
        self._taken: dict[str, tuple[str, Booking]] = {}
        self._cancels: list[tuple[str, str, str]] = []
        self._namesakes: Counter[str] = Counter()

    def take(self, row: Row, details: Details) -> None:
        if row.fault:
            raise ValueError(row.fault)
        fields = details.fields
        name = fields["name"]
        marks = (cell for column, cell in row.filled if column.meaning == "cancelled")
        if not all(map(says_no, marks)):
            self._cancels.append((self._id(row, name), name, row.place))
            return
        status = status_of(fields.get("status", ""), self.reading.survey)
        if status == "skip":
            self.reading.skipped.append(one_line(f"{name}: {fields['status']}", MAX_NAME_CHARS))
            return
        key = self._id(row, name)
        if status == "cancelled":
            self._cancels.append((key, name, row.place))
            return
        size = read_size(fields.get("size", ""))
        booking = make_booking(key, name, size, self._start(row), fields)
        first_place, first = self._taken.setdefault(key, (row.place, booking))
        if first != booking:
            raise ValueError(f"it has the same id as {first_place}, with other details")
        if first_place != row.place:
            return
        if self._diary.begins <= booking.starts < self._diary.ends:
            self.reading.add(booking, details.remarks)
        else:
            self.reading.out_of_range += 1

    def finish(self) -> Reading:
        """A booking that is both live and cancelled keeps its table, and is named."""
        for key, name, place in self._cancels:
            if key in self._taken:
                cause = f"it is cancelled, but {self._taken[key][0]} has the same id and is not"
                self.reading.problems.append(
                    Problem(place, cause, key, one_line(name, MAX_NAME_CHARS))
                )
            else:
                self.reading.cancel(key, name)
        return self.reading

    def _id(self, row: Row, name: str) -> str:
        if key := _own_id(row):
            return key
        # Without an id a booking is its name and its start, so that cancelling one Smith never
        # hands their id to another.
        key = booking_id(name.casefold(), self._start(row).timestamp())
        self._namesakes[key] += 1
        return booking_id(key, self._namesakes[key])

    def _start(self, row: Row) -> datetime:
        stamped = bool(split_stamp(row.cells["time"])[1])
        if not _day_cell(row) and not stamped:
            raise ValueError("the date is missing")
        day = self._dates.day(_date_cell(row))
        if not 2000 <= day.year <= 2100:
            raise ValueError(f"the year {day.year} cannot be right")
        starts = self._clocks.moment(day, _clock_cell(row))
        by_service = _day_cell(row) != row.cells["date"]
        if by_service and starts.astimezone(self._diary.zone).time() < self._diary.day_ends:
            after_midnight = starts.astimezone(self._diary.zone).date() == day
            return starts + timedelta(days=after_midnight)
        return starts
