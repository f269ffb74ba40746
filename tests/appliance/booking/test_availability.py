import re
from dataclasses import fields

import pytest

from appliance.reservations.model import Reservation
from appliance.site.reading import parse_site
from tests.support.book import FRIDAY, TWO_AND_FOUR, Book, at, book_site
from tests.support.evening import Refusal, table

PAIR = table("11", 4, more='joins = ["12"]') + table("12", 4)
ONE = table("11", 4)


def test_an_empty_day_has_every_slot_from_opening_to_last_seating():
    times = Book().times(2)

    assert (times[0], times[1], times[-1], len(times)) == ("17:00", "17:15", "22:00", 21)


def test_a_table_is_not_sold_twice_and_the_loser_hears_the_nearest_times():
    book = Book("buffer_minutes = 15", room=ONE)
    book.make(2, "19:00")

    with pytest.raises(Refusal, match=r"no room for 2 .* Nearest: 5:00 pm, 5:15 pm, 8:45 pm"):
        book.make(2, "19:00")


def test_a_two_is_moved_off_a_four_top_to_let_a_four_in():
    book = Book(room=TWO_AND_FOUR)
    early, later = book.make(2, "17:00"), book.make(2, "17:30")

    four = book.make(4, "18:30")

    assert [book.tables(each) for each in (early, later, four)] == [("11",), ("1",), ("11",)]


def test_a_pair_is_cleared_for_a_large_party_unless_someone_is_pinned_there():
    book = Book(room=PAIR + table("31", 6))
    four = book.make(4, "19:00")
    book.do("booking.change", reservation=four.id, tables=["11"])
    assert "19:00" not in book.times(8)

    book.do("booking.change", reservation=four.id, tables=[])
    eight = book.make(8, "19:00")

    assert (book.tables(four), book.tables(eight)) == (("31",), ("11", "12"))


def test_a_reservation_has_few_enough_fields_to_share_their_names():
    assert len(fields(Reservation)) < 30


def test_a_pin_that_would_cost_someone_their_table_is_refused():
    book = Book(room=TWO_AND_FOUR)
    two, _ = book.make(2, "19:00"), book.make(4, "19:00")

    with pytest.raises(Refusal, match="Table 11 cannot be freed"):
        book.do("booking.change", reservation=two.id, tables=["11"])


@pytest.mark.parametrize(
    ("settings", "size", "gone", "left"),
    [
        ("covers_per_slot = 7", 2, "19:00", "19:15"),
        ("", 6, "19:00", "19:15"),
        ("slot_minutes = 30", 2, "19:15", "19:30"),
        ("notice_minutes = 4860", 2, "18:45", "19:00"),
        (
            '[[private_event]]\ndate = 2027-01-08\nstarts = "21:30"\nends = "1:00"',
            2,
            "20:15",
            "20:00",
        ),
    ],
)
def test_the_houses_limits_take_times_off_sale(settings, size, gone, left):
    book = Book(settings)
    book.make(6, "19:00")

    assert gone not in book.times(size)
    assert left in book.times(size)
    with pytest.raises(Refusal):
        book.make(size, gone)


@pytest.mark.parametrize(
    ("size", "day", "why"),
    [
        (2, "2027-01-11", "closed"),
        (2, "2027-01-03", "past"),
        (2, "2027-03-07", "too_far"),
        (2, "9999-12-31", "too_far"),
        (13, FRIDAY, "too_large"),
        (9, FRIDAY, "full"),
    ],
)
def test_a_day_with_no_times_says_why(size, day, why):
    assert Book().do("booking.ask", size=size, date=day)["why_none"] == why


def test_staff_are_not_held_to_the_guests_limits():
    book = Book("largest_party = 4\ndays_ahead = 1")

    assert book.tables(book.make(8, "19:05", staff=True)) == ("11", "12")


def test_walk_in_tables_and_the_bar_are_not_sold():
    bar = table("B1", 2, more='kind = "bar"')
    book = Book('walk_in_tables = ["1"]', room=TWO_AND_FOUR + bar)
    book.make(2, "19:00")

    assert "19:00" not in book.times(2)


def test_the_accessible_table_is_kept_for_whoever_needs_it():
    book = Book()
    needs_it = book.make(2, "19:00", accessibility="wheelchair")

    assert book.tables(needs_it) == ("21",)
    assert "19:00" not in book.times(2, accessible=True)
    book.wait_until(at("19:00"))
    book.do("reservation.arrive", reservation=needs_it.id, party="p")
    assert book.party("p").accessibility == "wheelchair"


def test_an_access_need_and_a_table_that_is_not_accessible_are_questioned():
    book = Book()
    asked = "Table 11 is not accessible, and Chen has an access need. Go ahead?"
    chen = {"reservation": "c", "name": "Chen", "size": 2, "starts": at("19:00")}

    assert book.question("booking.make", **chen, tables=["11"], accessibility="Walker") == asked
    assert not book.question("booking.make", **chen, tables=["11"])
    assert book.question("reservation.put", **chen, tables=["11"], accessibility="Walker") == asked
    assert not book.question("reservation.put", **chen, accessibility="Walker")
    assert book.plan()["c"].tables == ("21",)
    assert book.question("booking.change", reservation="c", tables=["11"]) == asked


def test_staff_are_asked_before_an_access_need_leaves_a_booking_with_no_table():
    book = Book()
    book.make(2, "19:00", name="Lee", accessibility="Wheelchair")
    chen = {"reservation": book.make(2, "19:00").id, "name": "Chen", "size": 2}

    asked = book.question("reservation.put", **chen, starts=at("19:00"), accessibility="Walker")

    assert asked.startswith("This overbooks: Chen (2)")


def test_a_feeds_bookings_take_room_with_or_without_a_table():
    book = Book(room=TWO_AND_FOUR)
    theirs = {"name": "Feed", "size": 2, "starts": at("19:00")}
    listed = [{"reservation": "a", **theirs}, {"reservation": "b", "tables": ["1"], **theirs}]
    book.do("reservations.sync", source="feed", bookings=listed)

    assert "19:00" not in book.times(2)


def test_a_party_too_large_for_any_table_still_takes_seats():
    book = Book()
    book.do("reservation.put", reservation="big", name="Club", size=21, starts=at("19:00"))

    assert "19:30" not in book.times(2)
    assert "17:00" in book.times(2)


def test_tonights_seated_and_waiting_parties_come_before_a_new_booking():
    book = Book(room=ONE, start=at("17:00"))
    book.sit("Ortega", 2, "11")
    assert book.times(2)[0] == "18:30"

    book.join("Lee", 2)

    assert book.times(2)[0] == "20:00"


def test_a_walk_in_moves_a_booking_or_the_host_is_asked_first():
    book = Book(room=TWO_AND_FOUR, start=at("18:00"))
    chen = book.make(2, "19:00")
    walk_in = {"name": "Lee", "size": 2}

    assert not book.question("party.join", party="a", tables=["1"], **walk_in)
    assert chen.placed == ("11",)
    assert "Chen (2) on Fri 8 Jan 7:00 pm would have no table" in book.question(
        "party.join", party="b", tables=["11"], **walk_in
    )


def test_overbooking_is_asked_about_and_the_next_cancellation_mends_it():
    book = Book(room=ONE)
    first = book.make(2, "19:00")
    extra = {"reservation": "extra", "name": "Lee", "size": 2, "starts": at("19:00")}

    assert "This overbooks" in book.question("booking.make", overbook=True, **extra)
    assert "This overbooks" in book.question("reservation.put", **extra)
    book.do("booking.make", overbook=True, sure=True, **extra)
    assert (book.plan()["extra"].tables, first.placed) == ((), ("11",))

    book.do("reservation.cancel", reservation=first.id)
    assert book.house.reservations["extra"].placed == ("11",)


def test_an_overbooking_does_not_take_the_table_of_one_who_is_only_being_changed():
    book = Book(room=ONE)
    chen = book.make(2, "19:00")
    book.make(2, "19:00", overbook=True)

    book.do("booking.change", reservation=chen.id, tables=["11"])

    assert book.tables(chen) == ("11",)


def test_a_cancellation_cannot_be_undone_once_its_table_is_sold():
    book = Book(room=ONE)
    book.do("reservation.cancel", reservation=book.make(2, "19:00").id, id="off")
    book.make(2, "19:30", name="Lee")

    with pytest.raises(Refusal, match=r"Lee \(2\) has booked since, and Chen .* have no table"):
        book.do("undo", action="off")


def test_the_manager_is_shown_who_no_longer_fits_and_nobody_is_dropped():
    book = Book(room=TWO_AND_FOUR)
    four, two = book.make(4, "19:00"), book.make(2, "19:00")
    saturday = book.make(2, "19:00", "2027-01-09", name="Lee")

    closed = "[[special_date]]\ndate = 2027-01-09\nclosed = true"
    book.change_the_site(room=table("1", 2), more=closed)

    assert [each.trouble for each in (four, two, saturday)] == ["No table", "", "Closed then"]
    assert len(book.happened("alert.raised", audience="manager")) == 1
    assert book.alerts("does_not_fit")[0].message.startswith("2 bookings do not fit: Chen (4)")

    book.do("reservation.cancel", reservation=four.id)
    book.wait(days=2)
    assert book.alerts("does_not_fit")[0].message.startswith("1 booking does not fit: Lee (2)")
    assert len(book.happened("alert.raised", audience="manager")) == 1
    book.wait(days=3)
    assert not book.alerts("does_not_fit")


def test_the_manager_is_told_who_was_pinned_to_a_table_that_goes():
    book = Book(room=PAIR + table("13", 4))
    chen = book.make(4, "19:00", tables=["13"])
    book.make(4, "19:00", name="Lee", tables=["11"])
    gone = book.make(4, "21:30", name="Okafor", tables=["13"])
    book.do("reservation.cancel", reservation=gone.id)

    book.change_the_site(room=PAIR)

    assert book.tables(chen) == ("12",)
    assert [each.message for each in book.alerts("table_gone")] == [
        "A table that has left the plan was promised to Chen (4) on Fri 8 Jan 7:00 pm. "
        "They are still booked."
    ]


def test_a_booking_keeps_the_learned_length_that_it_was_sold_with():
    book = Book(room=ONE)
    learning = book_site(room=ONE).replace("turn_minutes", "# ")
    book.house.site = parse_site(learning)
    chen = book.make(2, "17:00")

    book.house.site = parse_site(
        learning.replace('"formula"', '"formula"\nturn_minutes = { 2 = 120 }')
    )

    assert book.plan()[chen.id].ends == at("18:30")
    later = book.make(2, "18:30")
    assert book.plan()[later.id].ends == at("20:30")


def test_with_the_book_off_nothing_is_sold(evening):
    with pytest.raises(Refusal, match="book is off"):
        evening.do("booking.ask", size=2, date=FRIDAY)


@pytest.mark.parametrize("enabled", ["true", "false"])
@pytest.mark.parametrize(
    ("fields", "asked"),
    [
        ({"size": 30, "starts": at("07:00")}, "Nobody is seated at 7:00 am.*can seat 30"),
        ({"starts": at("19:00", "2027-01-02")}, "has passed"),
        ({"starts": at("19:00", "2027-01-11")}, "closed on Mon 11 Jan"),
        ({"starts": at("19:00", "2037-01-09")}, "Fri 9 Jan 2037 is over a year away"),
        ({"size": 8, "tables": ["2"]}, "Table 2 has 2 seats"),
        ({"tables": ["1"]}, "Table 1 is booked for Lee"),
        ({}, "^$"),
    ],
)
def test_an_odd_booking_is_questioned_with_the_book_on_or_off(enabled, fields, asked):
    book = Book()
    book.house.site = parse_site(book_site().replace("enabled = true", f"enabled = {enabled}"))
    usual = {"name": "Lee", "size": 2, "starts": at("19:00")}
    book.do("reservation.put", reservation="lee", tables=["1"], **usual)

    assert re.search(asked, book.question("reservation.put", reservation="odd", **usual | fields))


@pytest.mark.parametrize(
    ("size", "starts", "asked"),
    [
        (30, at("07:00"), "Nobody is seated at 7:00 am.*can seat 30"),
        (2, at("19:00", "2037-01-09"), "over a year away"),
    ],
)
def test_an_odd_time_typed_into_the_book_is_questioned(size, starts, asked):
    odd = {"reservation": "odd", "name": "Lee", "size": size, "starts": starts}

    assert re.search(asked, Book().question("booking.make", overbook=True, staff=True, **odd))


def test_two_typed_bookings_may_not_overlap_at_a_table_in_silence():
    book, lee = Book(), {"name": "Lee", "size": 2, "tables": ["1"]}
    book.do("reservation.put", reservation="a", starts=at("19:00"), **lee)

    asked = book.question("reservation.put", reservation="b", starts=at("20:10"), **lee)

    assert asked.startswith("This overbooks")


def test_saving_the_details_of_a_booking_that_was_just_cancelled_is_questioned():
    book = Book()
    chen = book.make(2, "19:00")
    book.do("own_booking.cancel", token=chen.token)

    details = {"name": "Chen", "size": 2, "starts": chen.starts, "notes": "Window"}
    asked = book.question("reservation.put", reservation=chen.id, **details)

    assert asked == "Chen (2) has been cancelled, and this books them again. Go ahead?"


def test_a_standby_slot_at_three_in_the_morning_is_questioned():
    asked = Book().question("standby.open", slot="s", seats=2, starts=at("03:00"))

    assert "Nobody is seated at 3:00 am" in asked


def test_a_command_that_is_dropped_leaves_the_bookings_in_their_order():
    book = Book()
    first, second = book.make(2, "19:00"), book.make(2, "19:00")
    reservations = book.house.reservations

    reservations.discard(first.id)
    assert reservations.between(None, at("19:00")) == [second]
    reservations.drop_changes()

    assert reservations.between(None, at("19:00")) == [first, second]


def test_a_table_whose_party_overruns_a_booking_takes_no_other_off_sale():
    book = Book(room=table("1", 2) + table("2", 2), start=at("17:10"))
    chen = book.make(2, "18:30")
    book.sit("Lee", 2, *chen.placed)

    assert "18:30" in book.times(2)
    assert book.make(2, "18:30").placed not in ((), chen.placed)


def a_two_is_due_at_the_four_top(room=TWO_AND_FOUR):
    book = Book(room=room, start=at("17:00"))
    chen = book.make(2, "19:00", tables=["11"])
    chen.tables = ()
    book.house.reservations.keep_changes()
    assert "19:30" in book.times(4)
    book.wait_until(at("18:55"))
    assert chen.placed == ("11",)
    return book, chen


def test_no_sale_moves_a_booking_off_the_table_that_is_held_for_it():
    book, chen = a_two_is_due_at_the_four_top()

    assert book.times(4)[0] == "20:30"
    with pytest.raises(Refusal, match="no room"):
        book.make(4, "19:30")
    assert (book.make(2, "19:30").placed, chen.placed) == (("1",), ("11",))


def test_staff_may_pin_another_booking_to_a_held_table():
    book, chen = a_two_is_due_at_the_four_top()

    book.make(4, "19:30", tables=["11"])

    assert chen.placed == ("1",)


def test_a_held_table_is_given_up_to_save_another_booking():
    book, chen = a_two_is_due_at_the_four_top(TWO_AND_FOUR + table("12", 4))
    four = book.make(4, "20:00")

    assert not book.question("party.join", party="p", name="Lee", size=4, tables=["12"])

    assert (chen.placed, four.placed) == (("1",), ("11",))
