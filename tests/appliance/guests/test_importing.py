import csv
import io
from datetime import date

import pytest

from appliance.guests.importing import read_guest_list
from broker.messages.guests import GuestEntry
from broker.spreadsheet import UnreadableFileError

TODAY = date(2027, 1, 8)
CLEAN = [
    GuestEntry(
        name="José Müller",
        mobile="+13125550101",
        vip=True,
        notes='Likes "the corner"; red, not white',
        visits=12,
        last_visit=date(2026, 11, 23),
    ),
    GuestEntry(
        name="=1+1", mobile="+13125550102", vip=False, visits=0, last_visit=date(2026, 3, 4)
    ),
]
# Separator, encoding, TRUE, FALSE and the short date of Excel in each place.
EXCELS = {
    "United States": (",", "cp1252", "TRUE", "FALSE", "{0.month}/{0.day}/{0.year}"),
    "CSV UTF-8": (",", "utf-8-sig", "TRUE", "FALSE", "{0:%Y-%m-%d}"),
    "Unicode text": ("\t", "utf-16", "TRUE", "FALSE", "{0.month}/{0.day}/{0:%y}"),
    "Britain": (",", "cp1252", "TRUE", "FALSE", "{0:%d/%m/%Y}"),
    "Germany": (";", "cp1252", "WAHR", "FALSCH", "{0:%d.%m.%Y}"),
    "France": (";", "cp1252", "VRAI", "FAUX", "{0:%d/%m/%Y}"),
    "Spain": (";", "utf-8-sig", "VERDADERO", "FALSO", "{0:%d/%m/%Y}"),
    "Netherlands": (";", "cp1252", "WAAR", "ONWAAR", "{0.day}-{0.month}-{0.year}"),
    "Japan": (",", "utf-8-sig", "TRUE", "FALSE", "{0.year}/{0.month}/{0.day}"),
}


def read(text, order=None):
    return read_guest_list(text.encode(), "US", TODAY, order)


@pytest.mark.parametrize("place", EXCELS)
def test_a_list_as_excel_saves_it_reads_like_a_clean_one(place):
    separator, encoding, yes, no, short_date = EXCELS[place]
    saved = io.StringIO()
    sheet = csv.writer(saved, delimiter=separator)
    sheet.writerow(["Guest list", "", "", "", "", ""])
    sheet.writerow(["NAME", "Phone Number", "VIP", "Notes", "Visits", "Last visit"])
    for each in CLEAN:
        # Excel takes the number for a quantity, and drops its plus.
        number, day = each.mobile.lstrip("+"), short_date.format(each.last_visit)
        sheet.writerow([each.name, number, yes if each.vip else no, each.notes, each.visits, day])
    sheet.writerow([""] * 6)

    found = read_guest_list(saved.getvalue().encode(encoding), "US", TODAY)

    assert (found.entries, found.problems) == (CLEAN, [])


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,Mobile\nAna,Ortega,312-555-0101",
        "Vorname;Name;Handy\nAna;Ortega;3125550101,00",
        "Nombre;Apellido;Móvil\nAna;Ortega;+1 312 555 0101",
        "Name,First name,Last name,Cell\nAna Ortega,Ana,Ortega,'+13125550101",
    ],
)
def test_a_name_in_two_columns_is_put_together(text):
    assert read(text).entries == [GuestEntry(name="Ana Ortega", mobile="+13125550101")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Chen,1.31256E+10,,,", "format that column as text"),
        ("Chen,,,,", "mobile number is missing"),
        ("Chen,555 0102,,,", "area code"),
        (",3125550102,,,", "name: must not be blank"),
        ("Chen,(312) 555-0101,,,", "row 2 has the same number"),
        ("Chen,3125550102,maybe,,", 'VIP must be yes or no, not "maybe"'),
        ("Chen,3125550102,,1.234,", 'visits must be a whole number, not "1.234"'),
        ("Chen,3125550102,,,03/04/2026", "month first or day first"),
        ("Chen,3125550102,,,2031-01-01", "in the future"),
    ],
)
def test_a_bad_row_is_left_out_with_its_cause_and_the_rest_are_read(row, cause):
    found = read(f"Name,Mobile,VIP,Visits,Last visit\nOrtega,3125550101,,,\n{row}\n")

    assert [entry.name for entry in found.entries] == ["Ortega"]
    (problem,) = found.problems
    assert problem.startswith("Row 3: ")
    assert cause in problem


def test_the_manager_can_say_which_way_dates_are_written():
    found = read("Name,Mobile,Last visit\nChen,3125550102,03/04/2026", "day-first")

    assert found.entries[0].last_visit == date(2026, 4, 3)


def test_a_list_with_no_numbers_is_refused_whole():
    with pytest.raises(UnreadableFileError, match='no column "mobile"'):
        read("Name,Email\nChen,chen@example.com")


def test_a_first_name_is_kept_when_the_surname_starts_with_it():
    (guest,) = read("First name,Name,Mobile\nJohn,Johnson,3125550101").entries

    assert guest.name == "John Johnson"


@pytest.mark.parametrize("never", ["0001-01-01", "1900-01-01"])
def test_a_last_visit_at_the_start_of_the_calendar_means_never(never):
    found = read(f"Name,Mobile,Last visit\nAna,3125550101,{never}")

    assert found.entries == [GuestEntry(name="Ana", mobile="+13125550101")]


@pytest.mark.parametrize(
    ("heading", "cell", "opted_out"),
    [
        ("Text opt-out", "TRUE", True),
        ("Opted out at", "2026-05-01 10:00", True),
        ("SMS marketing status", "unsubscribed", True),
        ("SMS marketing status", "Never subscribed", False),
        ("OK to text", "no", True),
        ("Email opt out", "yes", False),
    ],
)
def test_an_opt_out_is_found_under_any_heading(heading, cell, opted_out):
    (guest,) = read(f"Name,Phone 1,{heading}\nAna,3125550101,{cell}").entries

    assert guest.opted_out is opted_out


def test_an_allergy_in_any_column_heads_the_notes():
    text = "Name,Mobile,Phone,Notes,Allergens,Misc\nAna,,3125550101,Booth,kiwi,is coeliac"

    assert read(text).entries[0].notes == "Allergy: kiwi / is coeliac / Booth"
