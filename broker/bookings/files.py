"""Reading a reservations file of any kind."""

import re

from broker.bookings.booking import Diary, Reading
from broker.bookings.export import read_export
from broker.spreadsheet import XLSX_SIGNATURE, UnreadableFileError, read_text


def read_bookings(data: bytes, diary: Diary) -> Reading:
    """The bookings in a calendar, CSV or .xlsx; UnreadableFileError if it is of no use."""
    if data.startswith(XLSX_SIGNATURE):
        return read_export(data, diary)
    text = read_text(data)
    if re.match(r"\s*BEGIN:VCALENDAR", text, re.IGNORECASE):
        # The calendar libraries are large, and most sites never need them.
        from broker.bookings.ical import read_calendar

        return read_calendar(text, diary)
    if re.match(r"\s*<", text):
        raise UnreadableFileError("this is a web page, not a calendar or a CSV file")
    return read_export(text, diary)
