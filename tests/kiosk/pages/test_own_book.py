import pytest

from appliance.reservations.views import MAX_UPCOMING_SHOWN
from tests.support.book import TWO_AND_FOUR, Book, at


@pytest.fixture
def evening():
    return Book(room=TWO_AND_FOUR, start=at("17:00"))


def test_a_phone_booking_is_taken_from_the_free_times(evening, host):
    evening.make(4, "19:00")
    host.tap("Bookings", "Book", "4")
    assert "7:00 pm" not in host.sees()

    host.tap("9:00 pm")
    host.type("Lee\n")

    assert "9:00 pm · Lee (4)" in host.sees()
    assert [each.channel for each in evening.house.reservations] == ["staff", "staff"]


def test_a_booking_is_pinned_and_moved_from_the_timeline(evening, host):
    chen = evening.make(2, "19:00")

    host.tap("Bookings", "Timeline", "Chen (2)", "Pin to a table", "11", "Done")
    host.tap("Chen (2)", "Move or resize", "8:00 pm")

    assert (chen.tables, chen.starts) == (("11",), at("20:00"))
    assert "8:00 pm · Pinned" in host.sees()


def test_the_stand_asks_before_it_overbooks(evening, host):
    evening.make(4, "19:00")
    host.tap("Bookings", "Book", "4", "Other time", "Use this time")
    host.type("Lee\n")

    assert "This overbooks" in host.sees()
    assert len(evening.house.reservations) == 1


def test_the_floor_shows_a_due_bookings_table_as_held_though_it_is_not_pinned(evening, host):
    evening.make(4, "19:00")
    evening.wait_until(at("18:50"))

    host.tap("Floor")
    assert (host.find("11").title, host.find("11").detail) == ("Chen", "Held")
    host.tap("11", "Seat")
    assert [party.tables for party in evening.board().seated] == [("11",)]


def test_a_bookings_access_need_is_on_its_row_its_page_and_the_way_to_the_table(evening, host):
    evening.make(2, "17:00", accessibility="Wheelchair")

    host.tap("Bookings")
    assert "Accessible table" in host.sees()
    host.tap("5:00 pm · Chen (2)")
    assert "Wheelchair | Access need" in host.sees()
    host.tap("Pick a table…")
    assert "Party of 2 · Wheelchair" in host.sees()
    host.tap("Cancel", "Seat")
    assert "Before you walk: Wheelchair" in host.strip()


@pytest.mark.parametrize("bookings_before", [0, MAX_UPCOMING_SHOWN])
@pytest.mark.parametrize("form", ["Edit", "Note"])
def test_an_open_form_does_not_take_back_someone_elses_change(evening, host, form, bookings_before):
    for number in range(bookings_before):
        evening.make(2, "19:00", "2027-01-09", name=f"Guest {number}", overbook=True)
    lee = evening.make(2, "19:00", "2027-01-29", name="Lee")
    host.tap("Bookings", "Timeline", *["+1 week"] * 3, "Lee (2)", "Details", form)

    later = at("20:00", "2027-01-29")
    evening.do("booking.change", reservation=lee.id, starts=later, size=3, tables=["11"])
    host.look()
    host.type("s\n")

    assert (lee.starts, lee.size, lee.tables) == (later, 3, ("11",))
    assert (lee.name, lee.notes) == (("Lees", "") if form == "Edit" else ("Lee", "s"))


def test_a_move_keeps_a_size_that_someone_else_has_just_changed(evening, host):
    chen = evening.make(2, "19:00")
    host.tap("Bookings", "Timeline", "Chen (2)", "Move or resize")

    evening.do("booking.change", reservation=chen.id, size=3)
    host.tap("Day after", "8:00 pm")

    assert (chen.size, chen.starts) == (3, at("20:00", "2027-01-09"))
    assert "Chen (3) is now Tomorrow 8:00 pm" in host.strip()


def test_resizing_starts_from_the_bookings_own_time(evening, host):
    chen = evening.make(2, "18:15")
    host.tap("Bookings", "Timeline", "Chen (2)", "Move or resize", "4")
    assert "Moving Chen (2)" in host.sees()
    assert host.find("6:15 pm").filled

    host.tap("Other time", "Use this time")

    assert (chen.size, chen.starts) == (4, at("18:15"))


def test_standby_from_the_free_times_keeps_the_day_and_the_size(evening, host):
    host.tap("Bookings", "Book", "Day after", "4", "Standby")
    host.type("Lee3125550142\n")

    assert [(str(r.date), r.size) for r in evening.board().standby.requests] == [("2027-01-09", 4)]


def test_another_table_can_be_picked_at_once_after_a_refusal(evening, host):
    evening.make(4, "19:00", name="Lee", tables=["11"])
    chen = evening.make(2, "19:00")
    host.tap("Bookings", "Timeline", "Chen (2)", "Pin to a table", "11", "Done")
    assert "cannot be freed" in host.strip()

    host.tap("1")
    assert "Done" in host.strip()
    host.tap("Done")

    assert chen.tables == ("1",)


def test_only_another_systems_booking_sends_the_host_to_that_system(evening, host):
    evening.make(2, "19:00")
    evening.do("reservation.put", reservation="lee", name="Lee", size=4, starts=at("19:00"))

    host.tap("Bookings", "7:00 pm · Chen (2)", "Edit")
    assert "booking system" not in host.sees()
    host.tap("Cancel", "Cancel booking")
    assert "booking system" not in host.strip()
    host.tap("7:00 pm · Lee (4)", "Cancel booking")
    assert "Cancel Lee in your booking system too" in host.strip()


def test_booking_again_after_a_lost_answer_says_who_is_already_booked(evening, host):
    host.tap("Bookings", "Book", "9:00 pm")
    host.hub_answers = False
    host.type("Lee\n")
    evening.replay.run(host.sent[-1], evening.now)
    host.wait(seconds=10)
    host.hub_answers = True

    host.type("s\n")

    assert "There is already a reservation: Lee (2) on Fri 8 Jan 9:00 pm" in host.sees()


def test_an_access_need_is_added_to_a_saved_booking_and_cleared(evening, host):
    chen = evening.make(2, "17:00")
    host.tap("Bookings", "5:00 pm · Chen (2)", "Access need", "Walker", "Save")
    assert chen.accessibility == "Walker"

    host.tap("Walker", "Clear", "Save")
    assert chen.accessibility == ""
