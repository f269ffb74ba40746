"""From the bytes of a file to the book."""

from datetime import timedelta

import pytest

from appliance.reservations import matching, syncing
from appliance.reservations.book import expected
from broker.bookings.files import read_bookings
from broker.bookings.sync import feed_sync, upload_sync

HEADER = "id,name,size,date,time,table,status\n"
CHEN = "1,Chen,4,2027-01-09,19:00,21,\n"
DIAZ = "2,Diaz,2,2027-01-09,20:00,,\n"


def sync(evening, text, kind=feed_sync):
    diary = evening.house.site.reservations.diary("America/Chicago", evening.now)
    return evening.do(**kind(read_bookings(text.encode(), diary), diary).model_dump())


def names(evening):
    return sorted(each.name for each in expected(evening.house))


def without_ids(*rows):
    return "".join(row.partition(",")[2] for row in (HEADER, *rows))


@pytest.mark.parametrize("rows", [DIAZ, CHEN.replace("21,", "21,Cancelled") + DIAZ])
def test_a_booking_that_is_cancelled_or_vanishes_opens_a_slot(evening, rows):
    sync(evening, HEADER + CHEN + DIAZ)
    assert sync(evening, HEADER + rows)["cancelled"] == 1
    (slot,) = evening.board().standby.slots
    assert (names(evening), slot.tables, slot.seats) == (["Diaz"], ("21",), 4)


@pytest.mark.parametrize("empty", [HEADER, "BEGIN:VCALENDAR\nEND:VCALENDAR\n"])
def test_an_empty_feed_cancels_nothing(evening, empty):
    sync(evening, HEADER + CHEN)
    sync(evening, empty)
    assert names(evening) == ["Chen"]


@pytest.mark.parametrize("dress", [lambda *rows: HEADER + "".join(rows), without_ids])
@pytest.mark.parametrize("spoilt", [CHEN.replace("19:00", "soon"), CHEN.replace("Chen", '"Chen')])
def test_a_bad_row_does_not_cancel_its_booking_and_the_rest_are_imported(evening, dress, spoilt):
    sync(evening, dress(CHEN))
    sync(evening, dress(spoilt, DIAZ))
    assert names(evening) == ["Chen", "Diaz"]


def test_a_booking_without_an_id_that_moves_a_little_resells_nothing(evening):
    sync(evening, without_ids(CHEN))
    outcome = sync(evening, without_ids(CHEN.replace("19:00", "19:15")))
    assert (outcome["changed"], names(evening)) == (1, ["Chen"])
    assert evening.happened("slot.opened") == []


def test_a_booking_that_comes_back_takes_its_slot_back(evening):
    for rows in (CHEN + DIAZ, DIAZ, CHEN + DIAZ):
        sync(evening, HEADER + rows)
    assert names(evening) == ["Chen", "Diaz"] and evening.board().standby.slots == ()


def test_a_table_that_the_booking_system_resells_first_is_no_longer_offered(evening):
    sync(evening, HEADER + CHEN + DIAZ)
    sync(evening, HEADER + CHEN)
    assert len(evening.board().standby.slots) == 1
    sync(evening, HEADER + CHEN + DIAZ.replace("2,Diaz", "3,Egan"))
    assert evening.board().standby.slots == ()


def test_a_lunch_export_cancels_nothing_of_dinner(evening):
    sync(evening, HEADER + CHEN, upload_sync)
    sync(evening, HEADER + DIAZ.replace("20:00", "13:00"), upload_sync)
    assert names(evening) == ["Chen", "Diaz"]


def test_when_most_of_the_feed_vanishes_a_person_is_asked_once(evening):
    many = "".join(f"{n},Guest {n},2,2027-01-09,19:00,,\n" for n in range(10, 22))
    sync(evening, HEADER + CHEN + many)
    for _ in range(2):
        assert sync(evening, HEADER + CHEN)["in_doubt"] == 12
    assert len(names(evening)) == 13
    assert len(evening.happened("alert.raised", kind="reservations_missing")) == 1

    evening.do(**evening.alerts("reservations_missing")[0].actions[0].command)

    assert names(evening) == ["Chen"]


def test_what_staff_changed_stands_until_the_feed_changes_that_booking(evening):
    sync(evening, HEADER + CHEN)
    (booking,) = evening.house.reservations
    evening.do("reservation.cancel", reservation=booking.id)

    sync(evening, HEADER + CHEN + DIAZ)
    assert names(evening) == ["Diaz"]
    sync(evening, HEADER + CHEN.replace("19:00", "21:00") + DIAZ)
    assert names(evening) == ["Chen", "Diaz"]


def test_a_typed_booking_is_not_doubled_when_the_feed_lists_it(evening):
    typed = {"name": "diaz", "size": 2, "starts": "2027-01-09T20:00:00-06:00", "tables": ["1"]}
    evening.do("reservation.put", reservation="typed", **typed)
    sync(evening, HEADER + DIAZ.replace(",,", ",Patio 9,"))
    assert [(each.name, each.tables) for each in evening.house.reservations] == [("Diaz", ("1",))]


def test_a_new_booking_is_compared_with_only_a_few_of_those_that_went(evening, monkeypatch):
    starts = evening.now + timedelta(days=1)

    def send(**names):
        bookings = [
            {"reservation": id, "name": name, "size": 2, "starts": starts}
            for id, name in names.items()
        ]
        covers = (evening.now, starts + timedelta(days=1))
        return evening.do("reservations.sync", source="feed", bookings=bookings, covers=covers)

    send(**{f"a{n}": f"Guest a{n}" for n in range(100)})
    compared, same_guest = [], syncing.same_guest
    monkeypatch.setattr(syncing, "same_guest", lambda *two: compared.append(0) or same_guest(*two))

    outcome = send(**{f"b{n}": f"Guest b{n}" for n in range(100)}, moved="Guest a99")

    assert (outcome["added"], outcome["changed"], outcome["cancelled"]) == (100, 1, 99)
    assert len(compared) <= 101 * matching.MAX_COMPARED


def test_a_bad_row_in_a_feed_without_ids_does_not_double_a_moved_booking(evening):
    sync(evening, without_ids(CHEN, DIAZ))
    sync(evening, without_ids(CHEN.replace("19:00", "19:30"), DIAZ.replace("20:00", "soon")))
    assert names(evening) == ["Chen", "Diaz"]


def test_a_feed_takes_over_from_an_upload_without_doubling_it(evening):
    sync(evening, without_ids(CHEN, DIAZ), upload_sync)
    sync(evening, HEADER + CHEN)
    assert names(evening) == ["Chen", "Diaz"]


@pytest.mark.parametrize(
    ("heading", "cell", "allergy"),
    [
        ("Notes", "Wife carries an EpiPen for nuts", "Wife carries an EpiPen for nuts"),
        ("Misc", "allergic to celery", "allergic to celery"),
        ("Gluten free?", "Yes", "Gluten free: Yes"),
        ("Gluten free?", "No", ""),
        ("Notes", "No allergies", ""),
        ("Notes", "Window please. " * 40 + "Sesame allergy.", "Sesame allergy."),
    ],
    ids=lambda value: value[:20],
)
def test_allergy_words_in_any_of_a_feeds_columns_reach_the_allergy(evening, heading, cell, allergy):
    sync(evening, f"name,size,when,{heading}\nChen,4,2027-01-09 19:00,{cell}\n")
    assert [each.allergy for each in evening.house.reservations] == [allergy]


def test_a_long_feed_is_searched_soonest_first_and_finished_when_it_is_sent_again(evening):
    note = "Window please. " * 30 + "Sesame allergy."
    rows = (f"{n},Guest,2,2027-01-{20 - n // 10:02} 19:00,{note}\n" for n in range(60))
    feed = "id,name,size,when,notes\n" + "".join(rows)

    assert sync(evening, feed)["unsearched"] == 16
    assert min(evening.house.reservations, key=lambda each: each.starts).allergy
    assert sync(evening, feed)["unsearched"] == 0
    assert all(each.allergy for each in evening.house.reservations)


def test_the_cancelled_come_last_on_the_board(evening):
    for rows in (CHEN + DIAZ, DIAZ):
        sync(evening, HEADER + rows.replace("01-09", "01-08").replace("19:00", "19:45"))
    assert [each.name for each in evening.board().reservations] == ["Diaz", "Chen"]
