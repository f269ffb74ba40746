import csv
import html
import io
import json
import re

import pytest

from tests.support.recorded import files_holding
from tests.support.staff_web import Restaurant

MOBILE = "+13125550177"
PAGE = "/guests/13125550177"


@pytest.fixture
def restaurant(tmp_path):
    with Restaurant(tmp_path) as restaurant:
        restaurant.phone = restaurant.signed_in("Morgan")
        yield restaurant


def found(restaurant, **query):
    page = restaurant.phone.client.get("/guests/", query_string=query).text
    return sorted(map(html.unescape, re.findall(r'<strong class="clip">(.*?)</strong>', page)))


def check(restaurant, content, **typed):
    file = (io.BytesIO(content), "g.csv")
    return restaurant.phone.submit("/guests/import", "Check the file", file=file, **typed).json


def upload(restaurant, content, **typed):
    preview = check(restaurant, content, **typed)["location"]
    restaurant.phone.submit(preview, "Import")
    return restaurant.phone.read(preview)


def test_a_guest_is_found_by_any_part_of_the_name_or_number(restaurant):
    restaurant.do("guest.edit", mobile=MOBILE, name="José O'Brien", vip=True)
    restaurant.do("guest.edit", mobile="+447700900123", name="100% Chen")

    for typed in ("jose", "BRIEN josé", "obrien", "555-0177", "(312) 555 0177", MOBILE):
        assert found(restaurant, q=typed) == ["José O'Brien"]
    assert found(restaurant, q="07700 900123") == found(restaurant, q="%") == ["100% Chen"]
    assert found(restaurant, only="vip") == ["José O'Brien"]
    assert found(restaurant, q="nobody") == []


def test_a_manager_adds_a_guest_and_writes_in_the_book(restaurant):
    added = restaurant.phone.submit("/guests/", "Add", name="Ortega", mobile="312 555 0177")
    assert added.json["location"] == PAGE

    restaurant.phone.submit(PAGE, "Save", vip="true", notes="Rioja", preferred_server="Ana")

    guest = restaurant.do("guest.ask", mobile=MOBILE)
    assert (guest["vip"], guest["notes"], guest["preferred_server"]) == (True, "Rioja", "Ana")


def test_a_long_list_is_imported_and_its_bad_rows_are_named(restaurant):
    rows = "".join(f"Guest {n};312555{n:04}\n" for n in range(450))

    page = upload(restaurant, f"Name;Mobile\n{rows}Chen;12\n".encode())

    assert "450 added" in page
    assert "Row 452: That phone number cannot be right" in page
    assert len(found(restaurant, page=9)) == 50


def test_a_damaged_workbook_is_refused_with_what_to_do(restaurant):
    assert "save the sheet as CSV" in check(restaurant, b"PK\x03\x04...")["reason"]


def test_the_marketing_list_has_only_those_who_still_consent(restaurant):
    for number, name in enumerate(("Agreed", "Silent", "Stopped", "Withdrew")):
        restaurant.join(name, mobile=f"+1312555010{number}", marketing=name != "Silent")
    restaurant.text("+13125550102", "STOP")
    restaurant.phone.submit("/guests/13125550103", "Withdraw")

    listed = restaurant.phone.client.get("/guests/opted-in.csv").data.decode("utf-8-sig")

    (row,) = csv.DictReader(io.StringIO(listed))
    assert (row["Name"], row["Opted in"]) == ("Agreed", "2027-01-08 19:00")
    assert "Opted out" in restaurant.phone.read("/guests/13125550102")


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "[b]x", "{{7*7}}'; DROP TABLE guests; --"])
def test_a_name_stays_text_on_pages_and_through_a_spreadsheet(restaurant, name):
    restaurant.do("party.join", party="p", name=name, size=2, mobile=MOBILE, marketing=True)
    restaurant.do("party.leave", party="p")

    for address in ("/guests/", PAGE):
        page = restaurant.phone.read(address)
        assert name in html.unescape(page)
        assert "<b>" not in page
    exported = restaurant.phone.client.get("/guests/opted-in.csv").data
    _, row = csv.reader(io.StringIO(exported.decode("utf-8-sig")))
    assert not [cell for cell in row if cell.startswith(("=", "+", "-", "@"))]

    restaurant.phone.submit(PAGE, "Erase")
    upload(restaurant, exported)
    assert found(restaurant) == [name]


def test_a_manager_exports_a_guest_and_then_erases_them(restaurant, tmp_path):
    restaurant.do("party.join", party="p", name="Quillfeather", size=2, mobile=MOBILE)
    restaurant.wait()
    restaurant.do("party.leave", party="p")
    exported = json.loads(restaurant.phone.client.get(f"{PAGE}/export").data)
    assert exported["records"]["guests"][0]["name"] == "Quillfeather"

    assert restaurant.phone.submit(PAGE, "Erase").json["message"] == "Erased."

    assert found(restaurant) == []
    assert files_holding(tmp_path, "Quillfeather", MOBILE) == []
    assert b"Quillfeather" not in restaurant.board.encode()


def test_a_large_list_is_never_spooled_to_the_disk(restaurant):
    form = {"file": (io.BytesIO(b"x" * 4_000_000), "g.csv")}

    with restaurant.app.test_request_context(method="POST", data=form) as context:
        assert isinstance(context.request.files["file"].stream, io.BytesIO)


@pytest.mark.parametrize("size", [5_000_001, 9_000_000])
def test_an_upload_past_the_limit_is_told_the_limit(restaurant, size):
    assert " 5 MB" in check(restaurant, b"x" * size)["reason"]


@pytest.mark.parametrize(("order", "day"), [("month-first", "03-04"), ("day-first", "04-03")])
def test_the_manager_says_which_way_round_a_date_is(restaurant, order, day):
    upload(restaurant, f"Name,Mobile,Last visit\nAna,{MOBILE},03/04/2026".encode(), order=order)

    assert restaurant.do("guest.ask", mobile=MOBILE)["last_visit"].startswith(f"2026-{day}")
