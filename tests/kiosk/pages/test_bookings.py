from datetime import timedelta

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
