from datetime import timedelta

import pytest

from broker.messages.standby import StandbyStage
from broker.messages.vocabulary import Stage
from tests.kiosk.host import words_of


def book(evening, name, size, minutes, **more):
    starts = evening.now + timedelta(minutes=minutes)
    evening.do("reservation.put", reservation=name, name=name, size=size, starts=starts, **more)


def test_a_booking_is_typed_in_the_restaurants_own_time(evening, host):
    host.tap("Bookings", "Add a booking", "4", "Today", "Sat", "6 pm", ":45", "Done")
    host.type("Chen\n")
    (booking,) = evening.board().reservations
    assert booking.starts.isoformat() == "2027-01-10T00:45:00+00:00"
    assert "Tomorrow 6:45 pm · Chen (4)" in host.sees()


def test_moving_a_booking_keeps_its_table_its_allergy_and_its_occasion(evening, host):
    book(evening, "Chen", 6, 60, tables=["31"], allergy="Sesame", occasion="Birthday")
    host.tap("Bookings", "8:00 pm · Chen (6)", "Edit", "Today", ":30", "Done", "Save")
    kept = evening.house.reservations["Chen"]
    assert (kept.tables, kept.allergy, kept.occasion) == (("31",), "Sesame", "Birthday")
    assert "8:30 pm" in host.sees()


def test_a_reservation_that_is_due_is_seated_with_one_tap(evening, host):
    book(evening, "Chen", 6, 0, tables=["31"])
    host.tap("Seat")
    (party,) = evening.board().seated
    assert (party.name, party.tables, party.stage) == ("Chen", ("31",), Stage.SEATED)


def test_an_arrival_that_was_undone_can_be_made_again(evening, host):
    book(evening, "Chen", 6, 0, tables=["31"])
    host.tap("Bookings", "Arrived", "Undo", "Arrived")
    assert [party.name for party in evening.board().queue] == ["Chen"]


def test_a_whole_booking_is_taken_on_one_form(evening, host):
    host.tap("Bookings", "Add a booking", "6", "Allergy", "Sesame", "Done")
    host.tap("Occasion", "Birthday", "Done", "Note", "Window", "Done", "Table", "31", "Done")
    host.type("Chen\n")
    (booking,) = evening.board().reservations
    assert (booking.allergy, booking.occasion, booking.notes) == ("Sesame", "Birthday", "Window")
    assert booking.tables == ("31",)


def test_a_bookings_page_changes_one_thing_and_keeps_the_rest(evening, host):
    book(evening, "Chen", 4, 60, tables=["21"], notes="Window", mobile="3125550142")
    host.tap("Bookings", "8:00 pm · Chen (4)", "Allergy", "Egg")
    book(evening, "Chen", 4, 90, tables=["21"], allergy="Soy")
    host.tap("Save", "Table 21", "31", "Done")
    kept = evening.house.reservations["Chen"]
    assert (kept.allergy, kept.notes, kept.tables) == ("Soy, Egg", "Window", ("31",))
    assert kept.starts == evening.now + timedelta(minutes=90)

    host.tap("Message", "Write")
    host.type("See you soon\n")
    assert "See you soon" in evening.texts("+13125550142")[-1].body


EDITS = (
    (("Note", "Dog", "Save"), "notes", "Dog"),
    (("Any table", "31", "Done"), "tables", ("31",)),
    (("Edit", "5", "Save"), "size", 5),
)


@pytest.mark.parametrize(("taps", "field", "value"), EDITS)
def test_a_save_that_is_slow_to_arrive_takes_back_nobodys_change(evening, host, taps, field, value):
    book(evening, "Chen", 4, 60, mobile="3125550142")
    host.tap("Bookings", "8:00 pm · Chen (4)", *taps[:-1])
    host.hub_answers = False
    host.tap(taps[-1])

    book(evening, "Chen", 4, 90, mobile="3125550171")
    host.hub_answers = True
    host.look()

    chen = evening.house.reservations["Chen"]
    assert getattr(chen, field) == value
    assert (chen.starts, chen.mobile) == (evening.now + timedelta(minutes=90), "+13125550171")


def test_a_need_that_comes_in_while_the_host_types_one_is_kept(evening, host):
    book(evening, "Chen", 4, 60)
    host.tap("Bookings", "8:00 pm · Chen (4)", "Access need", "Service dog")

    evening.do("reservation.edit", reservation="Chen", accessibility="Wheelchair")

    assert "This changed while you typed" in host.sees()
    host.tap("Save")
    assert evening.house.reservations["Chen"].accessibility == "Wheelchair, Service dog"


def test_a_note_does_not_bring_a_removed_booking_back_without_its_allergy(evening, host):
    book(evening, "Chen", 4, 60, allergy="Sesame")
    host.tap("Bookings", "8:00 pm · Chen (4)", "Note", "Dog")
    evening.do("reservation.remove", reservation="Chen")

    host.tap("Save")

    assert "That booking has been removed" in host.sees() and "Dog" in host.sees()
    assert not evening.house.reservations


def test_later_days_come_one_at_a_time_whichever_system_lists_them(evening, host):
    def listed(name, days):
        starts = evening.now + timedelta(days=days)
        return {"reservation": name, "name": name, "size": 2, "starts": starts}

    evening.do("reservations.sync", source="feed", bookings=[listed("Ito", 1), listed("Vega", 9)])
    host.tap("Bookings")
    assert "No reservations" in host.sees()
    host.tap("Day after")
    assert "Ito" in host.sees() and "Vega" not in host.sees()

    host.tap("Tomorrow", "Sun 17 Jan", "Sun 17 Jan 7:00 pm · Vega (2)", "Note", "Dog", "Save")
    assert "Dog" in host.sees()
    host.tap("Back", "Add a booking", "2")
    host.type("Lee\n")
    assert "Sun 17 Jan 7:00 pm · Lee (2)" in host.sees()


def test_a_no_show_is_counted_on_the_guest_until_they_are_put_back(evening, host):
    book(evening, "Chen", 6, -5, mobile="3125550142")
    host.tap("Bookings", "6:55 pm · Chen (6)", "No-show")
    assert evening.house.guests["+13125550142"].no_shows == 1
    host.tap("Put back")
    assert evening.house.guests["+13125550142"].no_shows == 0


def test_a_vip_shows_before_they_come_and_their_row_says_that_they_booked(evening, host):
    evening.do("guest.edit", mobile="3125550142", name="Chen", vip=True)
    book(evening, "Chen", 6, 15, mobile="3125550142")
    host.tap("Bookings")
    assert "VIP" in host.sees()
    host.tap("Arrived", "List")
    assert "Booked 7:15" in words_of(host.row("Chen"))


def test_a_slot_goes_from_a_request_to_an_offer_to_a_booking_to_enter(evening, host):
    host.tap("Bookings", "Standby", "Add a request", "2")
    host.type("Ortega3125550142\n")
    assert "On standby: Today | Ortega (2)" in host.sees()

    host.tap("Open a slot", "9 pm", "Open the slot")
    host.wait(60)
    assert "Offered to Ortega | 19:00 left to answer" in host.sees()

    host.tap("Said yes", "Yes, go ahead")
    assert evening.happened("standby.moved")[-1].stage is StandbyStage.CONVERTED
    assert "Enter in your booking system" in words_of(host.picture.view)
    host.tap("Entered", beside="(312) 555-0142")
    assert "Enter in your" not in words_of(host.picture.view)


def test_a_request_is_pinned_and_a_slot_withdrawn(evening, host):
    host.tap("Bookings", "Standby", "Add a request", "2")
    host.type("Ortega3125550142\n")
    host.tap("Pin", "Open a slot", "Sun", "Open the slot", "Withdraw")
    standby = evening.board().standby
    assert (standby.requests[0].pinned, standby.slots) == (True, ())
