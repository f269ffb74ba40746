from datetime import date
from zoneinfo import ZoneInfo

import pytest

from broker.bookings import repeats
from broker.bookings.booking import Diary, series_of
from broker.bookings.entries import read_entry
from broker.bookings.files import read_bookings
from broker.spreadsheet import UnreadableFileError

ZONE = ZoneInfo("America/Chicago")
GOOD = "UID:good\nSUMMARY:Chen (6)\nDTSTART;TZID=America/Chicago:20270305T193000"


def calendar(*events):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n".replace("\n", "\r\n").encode()


def read(data):
    return read_bookings(data, Diary(ZONE, date(2027, 3, 5)))


def local_starts(reading):
    return sorted(f"{b.starts.astimezone(ZONE):%m-%d %H:%M}" for b in reading.bookings)


@pytest.mark.parametrize(
    "start",
    [
        ":20270306T013000Z",
        ":20270305T193000",
        ";TZID=America/New_York:20270305T203000",
        ";TZID=Central Standard Time:20270305T193000",
    ],
)
def test_a_start_in_any_zone_is_the_same_moment(start):
    assert local_starts(read(calendar(f"UID:1\nSUMMARY:Chen (6)\nDTSTART{start}"))) == [
        "03-05 19:30"
    ]


def test_a_weekly_table_keeps_its_hour_over_the_clock_change_and_its_exceptions():
    weekly = f"{GOOD}\nRRULE:FREQ=WEEKLY\nEXDATE;TZID=America/Chicago:20270312T193000"
    one = "UID:good\nSUMMARY:Chen (6)\nRECURRENCE-ID;TZID=America/Chicago:{0}T193000\n"
    one += "DTSTART;TZID=America/Chicago:{0}T{1}"
    moved = one.format("20270326", "200000")
    cancelled = one.format("20270402", "193000") + "\nSTATUS:CANCELLED"

    before, after = read(calendar(weekly)), read(calendar(weekly, moved, cancelled))

    assert local_starts(after) == ["03-05 19:30", "03-19 19:30", "03-26 20:00"]
    assert {b.reservation for b in before.bookings} == {b.reservation for b in after.bookings} | {
        *after.cancelled
    }


def test_the_latest_revision_of_an_event_counts():
    reading = read(calendar(f"{GOOD}\nSEQUENCE:2\nSTATUS:CANCELLED", f"{GOOD}\nSEQUENCE:1"))
    assert (reading.bookings, reading.cancelled) == (
        [],
        [read(calendar(GOOD)).bookings[0].reservation],
    )


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("SUMMARY:Staff meeting\nDTSTART:20270306T150000", "size is missing"),
        ("SUMMARY:Ng (2)\nDTSTART:tomorrow", "DTSTART"),
        ("SUMMARY:Ng (2)", "DTSTART"),
        ("SUMMARY:Ng (2)\nDTSTART;TZID=Mars/Olympus:20270306T150000", "time zone"),
        ("SUMMARY:Ng (2)\nDTSTART:20270306T150000\nRRULE:FREQ=SECONDLY", "must repeat"),
        ("SUMMARY:Ng (2)\nDTSTART:20270306T150000\nRRULE:FREQ=DAILY;INTERVAL=0", "RRULE"),
    ],
)
def test_a_bad_event_is_named_and_the_rest_are_read(lines, cause):
    reading = read(calendar(GOOD, f"UID:bad\n{lines}"))
    (problem,) = reading.problems
    assert problem.place.startswith("event 2") and cause in problem.cause
    mended = read(calendar("UID:bad\nSUMMARY:Ng (2)\nDTSTART:20270306T150000"))
    assert problem.booking == series_of(mended.bookings[0].reservation)
    assert [b.name for b in reading.bookings] == ["Chen"]


def test_all_day_entries_and_old_events_are_not_bookings_or_problems():
    reading = read(
        calendar(
            "UID:1\nSUMMARY:Closed\nDTSTART;VALUE=DATE:20270306",
            "UID:2\nSUMMARY:Plumber\nDTSTART:20200306T100000",
        )
    )
    assert (reading.bookings, reading.problems) == ([], [])


def test_a_download_cut_short_is_refused_whole():
    with pytest.raises(UnreadableFileError, match="cut short"):
        read(calendar(GOOD, GOOD)[:-30])


@pytest.mark.parametrize(
    "title",
    [
        "Chen (6)",
        "Chen, party of 6",
        "Reservation: Chen - 6 guests",
        "Table for 6 - Chen",
        "Booking for Chen (6 pax)",
        "Chen x6",
        "Chen 6",
        "6 - Chen",
        "Chen (6), table B5",
    ],
)
def test_a_title_gives_the_name_and_the_size(title):
    details = read_entry(title, "")
    assert (details["name"], details["size"]) == ("Chen", "6")


@pytest.mark.parametrize("title", ["Chen 7:30", "Chen table 12", "Chen for 7pm"])
def test_a_time_or_a_table_is_not_taken_for_a_size(title):
    assert "size" not in read_entry(title, "")


def test_labelled_lines_give_the_details():
    assert read_entry(
        "Chen", "Party size: 6<br>Phone: 555-0101\nAllergies: nuts\nBy the window"
    ) == {
        "name": "Chen",
        "size": "6",
        "mobile": "555-0101",
        "allergy": "nuts",
        "notes": "By the window",
    }


@pytest.mark.parametrize(
    ("description", "details"),
    [
        (
            "Party size:\n7\n\nAllergens:\nlupin\ncelery\n",
            {"size": "7", "allergy": "lupin, celery"},
        ),
        ("Set menu (up to 8 people)\nHow many guests?: 3", {"size": "3"}),
        ("Do you have any allergies?\nmustard", {"allergy": "mustard"}),
        ("Do you have any allergies?:\n\nPhone: 555 0188", {"allergy": None, "mobile": "555 0188"}),
        ("Allergy: kiwi\nDietary: no\nDietary needs: vegan", {"allergy": "kiwi / vegan"}),
        ("Nut allergy: severe", {"allergy": "Nut allergy: severe"}),
        ("Allergies: egg,\nsoy\nBy the bar", {"allergy": "egg, soy", "notes": "By the bar"}),
        ("Allergies - egg", {"allergy": "egg"}),
        ("<div>Tel: 555 0188</div><div>Allergy: egg</div>", {"mobile": "555 0188"}),
        ("<b>Allergies</b><br>fish &amp; soy", {"allergy": "fish & soy"}),
        ("Allergies:<ul><li>fish</li><li>soy</li></ul>", {"allergy": "fish, soy"}),
        ("Guests: 5 Phone: 555 0188 Allergies: soy", {"size": "5", "mobile": "555 0188"}),
        ("Guests: ott@example.com", {"size": "2"}),
        ("Adults: 2\nChildren: 3", {"size": "5"}),
        ("Arriving 7:15 <maybe later", {"notes": "Arriving 7:15 <maybe later"}),
    ],
)
def test_a_description_is_read_as_booking_services_write_it(description, details):
    found = read_entry("Ng (2)", description)
    assert {name: found.get(name) for name in details} == details


@pytest.mark.parametrize(
    "title",
    [
        "Ng 5 @ 8",
        "Ng 5 at 7:30pm",
        "7.30 Ng 5",
        "Ng x5 (0161) 555 0188",
        "Ng 312-555-0188 5",
        "Ng 5 312 555 0188",
        "Ng (5) 40th birthday",
        "Ng 3 adults + 2 kids",
        "Ng for 5 at 8",
    ],
)
def test_other_numbers_in_a_title_are_not_its_size(title):
    details = read_entry(title, "")
    assert (details["name"], details["size"]) == ("Ng", "5")


def titled(title):
    return read(calendar(f"UID:1\nSUMMARY:{title}\nDTSTART:20270306T190000"))


@pytest.mark.parametrize(
    "title",
    ["Ng 4 7", "Ng 4-6", "Ng x4 + 2", "Ng x4 (6)", "Ng x4 may cancel", "Ng x4 cancelled?"],
)
def test_a_title_that_could_mean_two_things_is_named(title):
    assert (titled(title).bookings, len(titled(title).problems)) == ([], 1)


@pytest.mark.parametrize("title", ["CXL Ng x4", "Ng x4 **CANCELLED**", "Canceled: Ng (4)"])
def test_a_title_can_cancel(title):
    assert (titled(title).bookings, titled(title).cancelled_names) == ([], ["Ng"])


def test_a_repeat_that_starts_in_utc_keeps_its_hour_in_the_calendars_zone():
    weekly = calendar("UID:1\nSUMMARY:Ng (2)\nDTSTART:20270310T003000Z\nRRULE:FREQ=WEEKLY;COUNT=2")
    zoned = weekly.replace(b"VERSION", b"X-WR-TIMEZONE:America/Chicago\r\nVERSION")
    assert local_starts(read(zoned)) == ["03-09 18:30", "03-16 18:30"]


def with_its_own_zone(offset, rule=""):
    zone = "BEGIN:VTIMEZONE\nTZID:Ours\nBEGIN:STANDARD\nDTSTART:16010101T000000\n"
    zone += f"{rule}TZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD\nEND:VTIMEZONE\n"
    event = calendar("UID:1\nSUMMARY:Ng (2)\nDTSTART;TZID=Ours:20270306T200000")
    return event.replace(b"BEGIN:VEVENT", zone.encode() + b"BEGIN:VEVENT")


def test_one_files_zone_is_not_anothers():
    assert local_starts(read(with_its_own_zone("-0400"))) == ["03-06 18:00"]
    assert local_starts(read(with_its_own_zone("-0700"))) == ["03-06 21:00"]


def test_a_zone_whose_clocks_change_every_second_is_refused():
    with pytest.raises(UnreadableFileError, match="time zone"):
        read(with_its_own_zone("-0600", "RRULE:FREQ=SECONDLY\n"))


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=DAILY;BYDAY=MO;BYSETPOS=2",
        "FREQ=DAILY;INTERVAL=7;BYDAY=TU",
        "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
    ],
)
def test_a_repeat_that_never_comes_round_is_named_and_not_followed(rule):
    reading = read(calendar(f"{GOOD}\nRRULE:{rule}"))
    assert "never comes" in reading.problems[0].cause


def test_the_last_friday_of_the_month_does_come_round():
    monthly = f"{GOOD}\nRRULE:FREQ=MONTHLY;BYDAY=FR;BYSETPOS=-1"
    assert local_starts(read(calendar(monthly))) == ["03-05 19:30", "03-26 19:30"]


def test_a_calendar_that_takes_too_much_work_is_refused_whole(monkeypatch):
    monkeypatch.setattr(repeats, "MAX_WORK_SECONDS", -1)
    with pytest.raises(UnreadableFileError, match="to work out"):
        read(calendar(GOOD))
