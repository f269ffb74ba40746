from datetime import timedelta

import pytest

from broker.messages.vocabulary import Arrival, Source, Stage
from kiosk.pages.party import seat_or_pick
from kiosk.stand.pieces import Tone
from tests.kiosk.host import Host, words_of
from tests.kiosk.pages.test_bookings import book
from tests.support.evening import ROOM, Evening, site_text, table


def names(host):
    return [row.name for row in host.look().view.rows]


def shelf(host):
    return {tile.key: tile.title for tile in host.look().view.shelf}


def drag(host, name, to):
    host.row(name).drop(to)
    host.look()


def test_bookings_at_the_door_lead_the_line_and_the_others_follow_it(evening, host):
    evening.join("Ortega")
    for name, minutes in (("Late", -5), ("Now", 0), ("Soon", 5), ("Due", 25), ("Later", 90)):
        book(evening, name, 2, minutes)
    assert names(host) == ["Late", "Now", "Ortega", "Soon", "Due"]
    assert words_of(host.row("Late").timing) == "6:55 | 5 min late"
    assert host.find("Due").detail == "1 late"
    host.tap("Due")
    assert names(host) == ["Late", "Now", "Soon", "Due"]


def test_the_shelf_has_the_tables_that_are_free_and_those_about_to_be(evening, full_house, host):
    assert shelf(host) == {}
    evening.do("table.paid", table="31")
    evening.release("21")
    assert shelf(host) == {"21": "Free", "31": "~10 min"}


def test_one_tap_filters_by_size_and_the_filter_lapses(evening, host):
    evening.join("Ortega"), evening.join("Chen", 6, quote_minutes=10)
    host.tap("5–6")
    assert (names(host), list(shelf(host))) == (["Chen"], ["31"])
    host.wait(60)
    assert names(host) == ["Ortega", "Chen"]


def test_a_row_gives_the_wait_that_its_guest_is_told(evening, full_house, host):
    ortega = evening.join("Ortega")
    host.wait(7 * 60)
    told = evening.do("visit.ask", token=evening.party(ortega).token)["wait_minutes"]
    evening.text(ortega, "how long?")
    assert host.row("Ortega").timing.value == f"~{told} min"
    assert f"{told} min" in evening.texts(ortega, "reply")[-1].body


def test_a_promise_that_will_break_shows_at_once_and_one_tap_tells_them(evening, full_house, host):
    evening.join("Honest", 4)
    ortega = evening.join("Ortega", quote_minutes=10)
    assert (host.row("Honest").timing.tone, host.row("Ortega").timing.tone) == (
        Tone.PLAIN,
        Tone.WARN,
    )
    assert "Ortega (2) will wait longer" in host.strip()
    wait = evening.board().queue[1].wait_minutes

    host.tap("Requote", beside="waited 0/10")

    assert f"about {wait} min" in evening.texts(ortega)[-1].body
    assert host.row("Ortega").timing.tone is Tone.PLAIN


def test_a_row_that_needs_a_requote_keeps_ready_where_it_was(evening, full_house, host):
    ortega = evening.join("Ortega", quote_minutes=10)
    assert [button.label for button in host.row("Ortega").buttons] == ["Ready", "Requote"]
    assert seat_or_pick(host.stand, evening.board().queue[0]).label == "Seat…"
    host.tap("Ready", beside="waited 0/10")
    host.tap("Yes, go ahead")
    assert evening.stage(ortega) is Stage.NOTIFIED


def test_the_first_row_that_fits_a_kept_table_says_whom_it_is_for(evening, full_house, host):
    evening.release("21")
    book(evening, "Chen", 4, 20)
    evening.join("Six", 6, quote_minutes=60), evening.join("Ortega"), evening.join("Kim")
    told = [name for name in names(host) if "21 kept for Chen" in words_of(host.row(name))]
    assert told == ["Ortega"]


def test_a_row_says_that_half_a_pair_waits_for_a_large_party(evening, full_house, host):
    evening.join("Chen", 8, quote_minutes=20), evening.join("Ortega")
    evening.wait(minutes=30)
    evening.do("table.paid", table="12")
    evening.release("11")
    assert "11 kept for Chen" in words_of(host.row("Ortega"))
    assert shelf(host) == {"12": "~10 min"}


def test_a_large_party_says_that_its_table_waits_for_the_kitchen(evening, host):
    evening.sit("Sato", 7, "11", "12")
    evening.join("Chen", 6, quote_minutes=20)
    assert "31 at 7:20, for the kitchen" in words_of(host.row("Chen"))
    assert shelf(host) == {"1": "Free", "21": "Free", "2": "Free"}
    assert evening.board().tables[-1].word == "Kept"

    evening.wait(minutes=20)
    assert shelf(host)["31"] == "Free"


def test_a_wait_beside_an_advised_table_says_that_they_can_sit_now(evening):
    evening.join("Ortega", quote_minutes=10)
    evening.do("shift.set", pace_minutes=10)
    assert words_of(Host(evening).row("Ortega").timing) == "~10 min | or seat now"


def test_after_add_the_quote_is_there_to_say_aloud(evening, full_house, host):
    host.tap("Add", "2", "X", "Add to list")
    assert f"Say: “About {evening.board().queue[0].quote_minutes} minutes" in host.strip()


def test_a_host_adds_a_party_that_phoned_even_while_joins_are_paused(evening, host):
    evening.do("shift.set", paused=True)
    evening.link_down()
    host.tap("Add", "At the door", "2", "X")
    assert "call guests" in host.picture.banner.label
    host.tap("Add to list")
    (party,) = evening.board().queue
    assert (party.source, party.arrival) == (Source.PHONED, Arrival.NOT_HERE)


def test_an_unfinished_inquiry_shows_and_the_host_can_finish_it(evening, host):
    evening.text("+13125550142", "table for 4 please")
    assert "(312) 555-0142" in words_of(host.row("No name yet"))
    host.tap("Finish…")
    host.type("Lee\n")
    (party,) = evening.house.parties
    assert (party.name, party.size, party.stage) == ("Lee", 4, Stage.WAITING)


def test_a_complaint_shows_on_the_row_until_it_is_dealt_with(evening, host):
    evening.text(evening.join("Ortega"), "this is terrible, I want the manager")
    assert "Complaint" in words_of(host.row("Ortega"))
    host.tap("Dealt with")
    assert "Complaint" not in words_of(host.row("Ortega"))


def test_a_dragged_party_gets_two_tables_if_it_needs_them_or_is_next_up(evening, host):
    evening.sit("Sato", 2, "1")
    ortega, chen = evening.join("Ortega"), evening.join("Chen", 7, quote_minutes=10)
    drag(host, "Chen", "11")
    assert "Only 4 seats" in host.strip() and evening.stage(chen) is Stage.WAITING
    drag(host, "Chen", "12")
    host.tap("Seat", beside="Table 11+12")
    drag(host, "Ortega", "1")
    host.tap("Next up")
    assert (evening.party(chen).tables, evening.party(ortega).next_up) == (("11", "12"), ("1",))
    assert "is next up" in host.strip()


@pytest.mark.parametrize("minutes", [10, 60])
def test_a_table_kept_for_a_booking_does_not_look_free_and_asks_first(evening, host, minutes):
    evening.sit("Sato", 4, "11")
    book(evening, "Chen", 6, minutes)
    ortega = evening.join("Ortega")
    assert "31" not in shelf(host)
    drag(host, "Ortega", "31")
    host.tap("Seat", beside="Table 31 for Ortega")
    assert "Table 31 is kept for Chen (6)" in host.sees()
    host.tap("Yes, go ahead")
    assert evening.party(ortega).tables == ("31",)


def test_ready_asks_first_when_the_only_free_table_is_kept(evening, full_house, host):
    evening.release("31")
    book(evening, "Chen", 6, 20)
    evening.join("Ortega", quote_minutes=120)
    host.tap("Ready", beside="Ortega")
    assert "is kept for Chen" in host.sees()


def test_search_finds_parties_bookings_and_the_guest_book_by_name_or_number(evening, host):
    evening.join("José Ortega", mobile="3125550142"), evening.join("Chen")
    book(evening, "Ortega Ruiz", 4, timedelta(days=3) / timedelta(minutes=1))
    evening.do("guest.edit", mobile="3125550177", name="Ana Ortega", vip=True)
    host.tap("Search")
    host.type("orte")
    found = [line.title for line in host.picture.view.lines]
    assert found == ["José Ortega (2)", "Mon 11 Jan 7:00 pm · Ortega Ruiz (4)", "Ana Ortega"]

    host.type("\b\b\b\b0177")
    host.tap("Add…", "2", "Add to list")
    assert names(host)[-1] == "Ana Ortega"


def test_a_tile_gives_its_guests_server_progress_and_joins_and_rooms_are_tabs():
    terrace = table("T1", 2, "T", 'room = "Terrace"\nshape = "round"')
    evening = Evening(site_text(room=ROOM + terrace))
    evening.do("section.set", section="A", server="Ana Ruiz")
    evening.sit("Chen", 7, "11", "12")
    host = Host(evening)
    host.wait(27 * 60)
    host.tap("Floor")
    tiles = {tile.key: tile for tile in host.picture.view.tiles}
    tile = tiles["11"]
    assert (tile.seats, tile.server.initials, tile.joined) == ("7/8", "AR", ("12",))
    assert (tile.share, tile.frees) == (0.2, "~9:15") and "T1" not in tiles

    host.tap("Terrace")
    assert [(tile.key, tile.shape) for tile in host.picture.view.tiles] == [("T1", "round")]


def test_an_allergy_is_one_tap_from_a_table(evening, host):
    sato = evening.sit("Sato", 2, "1")
    host.tap("Floor", "1", "Allergy", "Egg", "Save")
    assert evening.party(sato).allergy == "Egg"
