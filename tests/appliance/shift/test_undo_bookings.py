"""Undoing a change to a booking, after the clock, its guests or someone else has moved on."""

from datetime import timedelta

import pytest

from tests.support.book import Book
from tests.support.evening import Evening, Refusal, site_text

CHEN, STRANGER = "+13125550142", "+13125550171"


def book(evening, name, minutes, **more):
    fields = {"size": 2, "starts": evening.now + timedelta(minutes=minutes), **more}
    evening.do("reservation.put", reservation=name.lower(), name=name, **fields)


def test_an_allergy_cannot_go_back_on_a_booking_whose_party_is_seated_without_it(evening):
    book(evening, "Chen", 10, allergy="Peanut")
    evening.do("reservation.edit", id="cleared", reservation="chen", allergy="")
    evening.do("reservation.arrive", reservation="chen", party="chen", tables=["1"])

    with pytest.raises(Refusal, match=r"Chen \(2\) has arrived since"):
        evening.do("undo", action="cleared")


def test_a_note_is_undone_after_the_clock_has_released_the_table(evening):
    book(evening, "Chen", 0)
    evening.do("reservation.edit", reservation="chen", notes="Dog")
    evening.wait(minutes=16)

    evening.undo()

    chen = evening.house.reservations["chen"]
    assert (chen.notes, chen.standing) == ("", "released")
    assert len(evening.happened("reservation.moved", state="booked")) == 2


def test_no_undo_holds_a_table_again_that_a_person_has_released(evening):
    book(evening, "Chen", 20, tables=["1"])
    evening.do("reservation.edit", id="moved", reservation="chen", starts=evening.now)
    evening.do("reservation.release", reservation="chen")

    with pytest.raises(Refusal, match="has had their table released since"):
        evening.do("undo", action="moved")


@pytest.mark.parametrize(
    ("command", "fields"), [("reservation.edit", {"tables": ["2"]}), ("reservation.cancel", {})]
)
def test_the_host_is_asked_before_an_undo_books_a_table_twice(evening, command, fields):
    book(evening, "Diaz", 90, tables=["1"])
    evening.do(command, id="left", reservation="diaz", **fields)
    book(evening, "Eto", 90, tables=["1"])

    with pytest.raises(Refusal, match="Table 1 is booked for Eto"):
        evening.do("undo", action="left", sure=False)


def test_a_stranger_texted_a_booking_by_mistake_loses_its_link_and_can_be_told():
    evening = Book()
    evening.make(2, "19:00", mobile=CHEN)
    theirs = evening.token(CHEN)
    evening.do("reservation.edit", reservation="r1", mobile=STRANGER)
    strangers = evening.token(STRANGER)

    evening.undo()

    with pytest.raises(Refusal):
        evening.do("own_booking.cancel", token=strangers)
    assert evening.house.reservations["r1"].token == theirs
    evening.do(**evening.alerts("correction")[0].actions[0].command)
    assert "our last text was a mistake" in evening.texts(STRANGER)[-1].body


def test_a_no_show_who_is_given_a_later_time_is_no_longer_counted(evening):
    book(evening, "Chen", -5, mobile=CHEN)
    evening.do("reservation.no_show", reservation="chen")

    book(evening, "Chen", 60)
    assert evening.house.guests[CHEN].no_shows == 0
    evening.undo()
    assert evening.house.guests[CHEN].no_shows == 1


@pytest.mark.parametrize("was_booked", [True, False])
def test_a_booking_released_at_once_for_a_mistyped_time_is_undone_whole(evening, was_booked):
    chen = {"reservation": "chen", "name": "Chen", "size": 2}
    later = evening.now + timedelta(hours=1)
    if was_booked:
        evening.do("reservation.put", starts=later, **chen)

    evening.do("reservation.put", starts=evening.now - timedelta(minutes=20), **chen)
    assert evening.house.reservations["chen"].standing == "released"
    evening.undo()

    left = [(each.starts, each.standing, each.released_at) for each in evening.house.reservations]
    assert left == [(later, "booked", None)] * was_booked
    assert not evening.alerts("reservation_released")


@pytest.mark.parametrize(
    ("booked", "first", "then"),
    [
        ({"size": 4}, {"size": 2}, {"tables": ["1"]}),
        ({"size": 2, "tables": ["1"]}, {"tables": ["11"]}, {"size": 4}),
    ],
)
def test_no_undo_leaves_a_booking_of_four_at_a_table_for_two(evening, booked, first, then):
    starts = evening.now + timedelta(hours=1)
    evening.do("reservation.put", reservation="chen", name="Chen", starts=starts, **booked)
    evening.do("reservation.edit", id="first", reservation="chen", **first)
    evening.do("reservation.edit", reservation="chen", **then)

    with pytest.raises(Refusal, match="Chen's booking has been changed since"):
        evening.do("undo", action="first")


def test_undoing_a_late_bookings_cancellation_brings_back_the_offer_to_keep_holding(evening):
    evening.do("reservation.put", reservation="chen", name="Chen", size=2, starts=evening.now)
    evening.wait(minutes=16)
    (alert,) = evening.alerts("reservation_released")

    evening.do("reservation.cancel", reservation="chen")
    evening.undo()

    assert evening.alerts("reservation_released") == [alert]


def test_undoing_the_removal_of_an_overbooking_warns_the_manager_again():
    evening = Evening(site_text("[booking]\nenabled = true\n"))
    later = evening.now + timedelta(days=1)
    evening.do("reservation.put", reservation="club", name="Club", size=40, starts=later)
    (alert,) = evening.alerts("does_not_fit")

    evening.do("reservation.remove", reservation="club")
    assert not evening.alerts("does_not_fit")
    evening.undo()

    assert evening.alerts("does_not_fit") == [alert]
