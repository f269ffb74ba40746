"""Columns, statuses and times as other systems and people write them."""

import io
import zipfile
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Font

from broker.bookings.booking import Diary
from broker.bookings.files import read_bookings
from broker.settings.layouts import Layout
from broker.spreadsheet import MAX_LINES, UnclearColumnsError, UnreadableFileError

ZONE = ZoneInfo("America/Chicago")
DINNER = ((time(17), time(22)),)
LUNCH_TOO = ((time(11, 30), time(14)), *DINNER)


def read(saved, hours=DINNER, **layout):
    diary = Diary(ZONE, date(2027, 1, 8), hours=hours, otherwise=Layout(**layout))
    return read_bookings(saved.encode() if isinstance(saved, str) else saved, diary)


def with_more(headings, cells, **layout):
    return read(f"Name,Size,Date,Time,{headings}\nNg,2,2027-01-09,19:00,{cells}\n", **layout)


def starts(reading):
    return [f"{each.starts.astimezone(ZONE):%d %H:%M}" for each in reading.bookings]


@pytest.mark.parametrize(
    ("headings", "cells", "field", "value"),
    [
        ("Notes,Notes,Diner Tags", "Window,Cake,Regular", "notes", "Window / Cake / Regular"),
        ("Message", "No stairs", "notes", "No stairs"),
        ("Any food allergies?", "mustard", "allergy", "mustard"),
        ("Allergies,Dietary needs", "None,halal", "allergy", "halal"),
        ("Allergens,Dietary", "celery,vegan", "allergy", "celery / vegan"),
        ("Nut allergy,Egg allergy", "TRUE,FALSE", "allergy", "Nut allergy: TRUE"),
        ("Shellfish allergy", "severe", "allergy", "Shellfish allergy: severe"),
        ("Allergies", "No known allergies", "allergy", ""),
        ("Mobile,Phone 2", "n/a,3125550188", "mobile", "3125550188"),
        ("Phone 1 - Type,Phone 1 - Value", "Work 2,3125550188", "mobile", "3125550188"),
    ],
)
def test_every_column_that_fits_feeds_the_field(headings, cells, field, value):
    assert getattr(with_more(headings, cells).bookings[0], field) == value


def test_a_column_with_content_is_never_dropped_unsaid():
    reading = with_more("Email,Spare,,Misc", "ng@example.com,,odd words,")
    assert [c.heading for c in reading.survey.left_out] == ["Email", "Column 7"]
    assert list(reading.remarks.values()) == [("odd words",)]


def test_adults_and_children_are_added_up():
    assert read("Name,Adults,Kids,When\nNg,2,3,2027-01-09 19:00").bookings[0].size == 5


@pytest.mark.parametrize(
    ("status", "live", "cancelled", "asked"),
    [
        ("Confirmed", 1, 0, 0),
        ("", 1, 0, 0),
        ("CANCELED_BY_GUEST", 0, 1, 0),
        ("Cancelada", 0, 1, 0),
        ("Waitlisted", 0, 0, 0),
        ("expired", 0, 0, 1),
        ("Not cancelled", 0, 0, 1),
        ("Cancellation requested", 0, 0, 1),
        ("Confirmed by guest, then cancelled", 0, 0, 1),
        ("Cancelled by mistake", 0, 0, 1),
        ("❌", 0, 0, 1),
    ],
)
def test_a_status_is_known_or_asked_about(status, live, cancelled, asked):
    reading = with_more("Status", status)
    counts = map(len, (reading.bookings, reading.cancelled, reading.problems))
    assert tuple(counts) == (live, cancelled, asked)


def test_a_column_of_cancellations_counts():
    assert with_more("Cancelled at", "2027-01-02 10:00").cancelled
    assert with_more("Cancelled?", "no").bookings


def test_the_small_hours_of_a_service_are_the_next_day():
    rows = "Name,Size,{},Time\nA,2,2027-01-09,23:45\nB,2,2027-01-09,01:15\n"
    assert starts(read(rows.format("Service date"))) == ["09 23:45", "10 01:15"]
    assert starts(read(rows.format("Date"))) == ["09 23:45", "09 01:15"]


def test_the_day_on_which_they_booked_is_not_the_visit():
    rows = "Name,Size,Booking date,{},Time\nNg,2,2027-01-08,2027-01-12,19:00\n"
    for visit in ("Dining date", "Shift date"):
        assert starts(read(rows.format(visit))) == ["12 19:00"]
    with pytest.raises(UnclearColumnsError, match='either "Booking date" or "For"'):
        read(rows.format("For"))
    assert starts(read(rows.format("For"), columns={"for": "date"})) == ["12 19:00"]


@pytest.mark.parametrize(
    ("clocks", "hours", "style", "read_as"),
    [
        (["10:15"], DINNER, None, []),
        (["07:30"], DINNER, None, []),
        (["8:00", "10:15"], DINNER, None, []),
        (["10:15", "19:00"], DINNER, None, ["10:15", "19:00"]),
        (["11:45", "12:30"], LUNCH_TOO, None, ["11:45", "12:30"]),
        (["8:00", "10:15"], DINNER, "evening", ["20:00", "22:15"]),
        (["11:45", "1:00", "7:00"], LUNCH_TOO, "evening", ["11:45", "13:00", "19:00"]),
        (["8:00"], DINNER, "24-hour", ["08:00"]),
    ],
)
def test_a_time_with_no_am_or_pm_is_read_only_where_it_is_sure(clocks, hours, style, read_as):
    rows = "".join(f"Ng,2,2027-01-09,{each}\n" for each in clocks)
    reading = read(f"Name,Size,Date,Time\n{rows}", hours, clock=style)
    assert [each[3:] for each in starts(reading)] == read_as
    assert len(reading.problems) == len(clocks) - len(read_as)


def test_a_file_with_no_header_keeps_its_first_guest():
    meanings = dict(zip((f"column {n}" for n in (1, 2, 3)), ("name", "size", "date"), strict=True))
    reading = read("Ng,2,2027-01-09 19:00\nOtt,4,2027-01-09 20:00\n", columns=meanings)
    assert [each.name for each in reading.bookings] == ["Ng", "Ott"]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_workbook_is_read_with_its_own_dates_and_all_its_like_tabs():
    book = Workbook()
    book.active.append(["Read me first"])
    for day in (9, 10):
        tab = book.create_sheet(f"Jan {day}")
        tab.append(["Bookings"])
        tab.append(["Name", "Size", "Date", "Time", "Phone"])
        tab.append(["Ng", 2.0, date(2027, 1, day), time(18, 59, 59, 999000), 3125550188])
    tab.append(["Ott", 4, datetime(2027, 1, 10, 20), None])  # noqa: DTZ001
    tab.append(["Pike", 4, date(2027, 1, 10), time(21)])
    tab["A5"].font = Font(strike=True)

    reading = read(saved(book))

    assert starts(reading) == ["09 19:00", "10 19:00", "10 20:00"]
    assert (reading.bookings[0].size, reading.bookings[0].mobile) == (2, "3125550188")
    assert reading.problems[0].by_name.startswith('row 5 of "Jan 10" (Pike): it is struck through')
    assert '"Sheet" has other headings' in reading.survey.notices[0]


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    file = io.BytesIO(saved(Workbook()))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", bytes(21_000_000))
    with pytest.raises(UnreadableFileError, match="over 20 MB"):
        read(file.getvalue())


def test_empty_rows_at_the_end_cost_nothing_and_elsewhere_are_bounded():
    header, row = "Name,Size,When\n", "Ng,2,2027-01-09 19:00\n"
    assert len(read(header + row + ",,\n" * 300_000).bookings) == 1
    with pytest.raises(UnreadableFileError, match="200,000 lines"):
        read(header + "\n" * MAX_LINES + row)


@pytest.mark.parametrize("heading", ["Notes", "Detailed status", "Surname", "Table"])
def test_cancelled_written_in_another_column_is_asked_about(heading):
    reading = with_more(heading, "CANCELLED by phone")
    assert not reading.bookings
    assert f'"CANCELLED in {heading}"' in reading.problems[0].by_name

    said = {f"cancelled in {heading.lower()}": "cancelled"}
    assert with_more(heading, "CANCELLED by phone", statuses=said).cancelled
    assert with_more(f"{heading},Status", "Cancelled last time,Confirmed").bookings


def test_one_id_that_is_both_live_and_cancelled_is_named():
    rows = "".join(f"7,Ng,2,2027-01-09 19:00,{each}\n" for each in ("Booked", "Cancelled"))
    reading = read(f"Id,Name,Size,When,Status\n{rows}")
    assert (len(reading.bookings), reading.cancelled) == (1, [])
    assert reading.problems[0].by_name.startswith("row 3 (Ng): it is cancelled, but row 2")


def test_a_workbook_keeps_its_comments_and_doubts_a_time_typed_without_pm():
    book = Workbook()
    book.active.append(["Name", "Size", "Date", "Time", "Notes"])
    for name, at in (("Ng", time(19)), ("Ott", time(7, 30))):
        book.active.append([name, 2, date(2027, 1, 9), at])
    plain_id = read(saved(book)).survey.layout_id
    book.active["A2"].comment = Comment("Severe nut allergy", "Robin")

    reading = read(saved(book))

    assert [(each.name, each.notes) for each in reading.bookings] == [("Ng", "Severe nut allergy")]
    assert "could be morning or evening" in reading.problems[0].by_name
    assert reading.survey.layout_id == plain_id
