"""What both screens are asked before the hub goes ahead."""

import re
from datetime import timedelta

import pytest

from tests.support.evening import Refusal
from tests.support.staff_web import Restaurant


def book(evening, name, size, *tables, minutes=10, **more):
    starts = evening.now + timedelta(minutes=minutes)
    booking = {"reservation": name.lower(), "name": name, "size": size, "tables": tables}
    evening.do("reservation.put", starts=starts, **booking, **more)


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("party.join", {"party": "new", "name": "New", "size": 2, "tables": ["11"]}),
        ("party.ready", {"party": "waits", "tables": ["11"]}),
        ("party.seat", {"party": "waits", "tables": ["11"], "revision": 0}),
        ("party.next_up", {"party": "waits", "tables": ["11", "12"]}),
        ("party.move", {"party": "eats", "tables": ["11"]}),
    ],
)
def test_a_table_held_for_a_booking_is_not_given_away_unasked(evening, command, fields):
    evening.sit("Eats", 2, "12"), evening.join("Waits")
    book(evening, "Diaz", 4, "11")

    with pytest.raises(Refusal) as asked:
        evening.do(command, **fields, sure=False)
    assert str(asked.value) == "Table 11 is held for Diaz (4), booked for 7:10 pm. Go ahead?"

    evening.do(command, **fields, sure=True)
    assert evening.house.tables["11"].party == fields["party"]


def test_the_booking_itself_and_a_table_booked_for_later_raise_no_question(evening):
    book(evening, "Diaz", 4, "11"), book(evening, "Fox", 4, "12", minutes=150)

    evening.do("reservation.arrive", reservation="diaz", party="diaz", tables=["11"], sure=False)
    evening.sit("Eats", 2, "12", sure=False)

    assert {party.name for party in evening.board().seated} == {"Diaz", "Eats"}


def test_a_booking_that_is_too_large_or_on_anothers_table_is_asked_about_once(evening):
    book(evening, "Diaz", 4, "11", minutes=60)

    with pytest.raises(Refusal, match="Table 1 has 2 seats, and Chen is a party of 12"):
        book(evening, "Chen", 12, "1", sure=False)
    with pytest.raises(Refusal, match=r"Table 11 is booked for Diaz \(4\) at 8:00 pm"):
        book(evening, "Fox", 4, "11", minutes=90, sure=False)

    book(evening, "Fox", 4, "11", minutes=90, sure=True)
    book(evening, "Fox", 4, "11", minutes=90, notes="Window", sure=False)
    assert evening.house.reservations["fox"].notes == "Window"


def test_putting_back_a_booking_whose_party_is_eating_is_asked_about(evening):
    book(evening, "Diaz", 4, "11")
    evening.do("reservation.arrive", reservation="diaz", party="diaz", tables=["11"])

    with pytest.raises(Refusal, match="takes them off the board"):
        evening.do("reservation.restore", reservation="diaz", sure=False)


def test_what_reaches_guests_on_standby_is_asked_about(evening):
    asked = {"name": "Lee", "size": 4, "mobile": "312 555 0190", "date": "2027-01-08"}
    evening.do("standby.request", request="lee", **asked, earliest="19:00", latest="22:00")
    book(evening, "Diaz", 4, "21", minutes=90)

    with pytest.raises(Refusal, match="standby may be offered the table"):
        evening.do("reservation.cancel", reservation="diaz", sure=False)
    evening.do("reservation.cancel", reservation="diaz", sure=True)
    with pytest.raises(Refusal, match=r"gives Lee \(4\) the table, and cannot be undone"):
        evening.do("standby.answer", request="lee", accept=True, sure=False)
    with pytest.raises(Refusal, match="told that it has gone"):
        evening.do("standby.withdraw", slot=evening.board().standby.slots[0].id, sure=False)


def test_without_script_either_answer_leads_back_to_the_page(tmp_path):
    with Restaurant(tmp_path) as restaurant:
        phone, page = restaurant.signed_in("Robin"), "/party?id=" + restaurant.join("Big", 4)
        fields = {**dict(phone.form(page, "Seat")["fields"]), "tables": "1"}

        asked = phone.client.post("/do", data=fields, headers={"Referer": page}).text
        again = dict(re.findall(r'name="(\w+)" value="([^"]*)"', asked))
        done = phone.client.post("/do", data=again, headers={"Referer": "/do"})

        assert f'href="{page}">No, go back' in asked
        assert (done.location, restaurant.party("big").tables) == (page, ("1",))


def test_the_host_is_told_when_whoever_is_next_up_outgrows_the_table(evening):
    evening.sit("Adams", 2, "21")
    evening.do("party.next_up", party=evening.join("Baker"), tables=["21"])

    evening.do("party.edit", party="baker", size=4)
    assert not evening.alerts("resized")
    evening.do("party.edit", party="baker", size=5)
    assert "Baker is now 5" in evening.alerts("resized")[0].message
