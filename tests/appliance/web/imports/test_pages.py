"""A manager imports files: nothing happens until it has been shown and confirmed."""

import html
import io
import logging
import re

import pytest

from appliance.reservations.book import expected
from broker.client import HubAway
from tests.support.staff_web import Restaurant

HEADER = "Name,Size,Date,Time,Status\n"
CHEN = "Chen,4,2027-01-09,18:00,\n"
DIAZ = "Diaz,2,2027-01-09,19:00,\n"
LATE = "Egan,2,2027-01-09,21:30,\n"
CALENDAR = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:{}\nDTSTART:20270109T190000\n"
    "END:VEVENT\nEND:VCALENDAR\n"
)


class Importing:
    def __init__(self, restaurant):
        self.restaurant, self.phone, self.address = restaurant, restaurant.signed_in(), None

    def check(self, text, page="/reservations"):
        file = (io.BytesIO(text.encode()), "export.csv")
        reply = self.phone.submit(page, "Check the file", file=file).json
        self.address = reply.get("location")
        return reply

    def press(self, button, **typed):
        return self.phone.submit(self.address, button, **typed).json

    def choose(self, choices):
        self.press("Check again", **choices)

    def replace_all(self):
        sources = re.findall(r'name="replaces" value="(.*?)"', self.phone.read(self.address))
        self.press("Show what goes", replaces=sources)

    def do(self, text, page="/reservations", replacing=False):
        self.check(text, page)
        if replacing:
            self.replace_all()
        assert "reason" not in self.press("Import")

    def shown(self, group):
        page = html.unescape(self.phone.read(self.address))
        found = re.search(
            rf'<details class="card list" data-key="{group}".*?</details>', page, re.S
        )
        return " ".join(re.sub("<.*?>", " ", found[0]).split()) if found else ""

    @property
    def booked(self):
        return sorted(each.name for each in expected(self.restaurant.hub.house))


@pytest.fixture
def manager(tmp_path):
    with Restaurant(tmp_path) as restaurant:
        yield Importing(restaurant)


def test_a_file_is_shown_by_name_and_changes_nothing_until_it_is_confirmed(manager):
    manager.check(HEADER + CHEN + "Holt,some,2027-01-09,21:00,\n")
    assert "Chen (4)" in manager.shown("New")
    assert 'Row 3 (Holt): the party size "some"' in manager.shown("problems")
    assert manager.booked == []

    manager.press("Import")

    assert manager.booked == ["Chen"]


def test_a_waiting_file_is_on_no_disk_and_in_no_log_and_is_soon_forgotten(
    manager, tmp_path, caplog
):
    with caplog.at_level(logging.DEBUG):
        manager.check(HEADER + CHEN.replace("Chen", "Quillfeather"))
        assert "Quillfeather" in manager.shown("New")
    files = [each for each in tmp_path.rglob("*") if each.is_file()]
    assert not [each for each in files if b"Quillfeather" in each.read_bytes()]
    assert "Quillfeather" not in caplog.text

    manager.restaurant.wait(minutes=31)

    assert manager.phone.client.get(manager.address).status_code == 404


def test_a_file_that_is_no_export_or_too_large_is_refused_with_the_cause(manager):
    assert "web page" in manager.check("<html>")["reason"]
    assert "too large" in manager.check("x" * (9 << 20))["reason"]


def test_a_calendar_after_a_spreadsheet_cancels_and_doubles_nothing(manager):
    manager.do(HEADER + CHEN + DIAZ)
    manager.do(CALENDAR.format("Diaz (2)"))
    manager.do(CALENDAR.format("Frey (3)").replace("UID:1", "UID:2"))
    assert manager.booked == ["Chen", "Diaz", "Frey"]


def test_a_booking_gone_from_a_copy_is_named_and_goes_only_if_the_file_replaces(manager):
    manager.do(HEADER + CHEN + DIAZ + LATE)
    manager.check(HEADER + CHEN + DIAZ.replace(",\n", ",Cancelled\n"))
    assert "Egan" in manager.shown("Kept") and "Diaz" in manager.shown("Kept")
    assert manager.shown("Cancelled") == ""

    manager.replace_all()
    assert "Egan" in manager.shown("Cancelled") and "Diaz" in manager.shown("Cancelled")
    assert manager.restaurant.board.standby.slots == ()

    manager.press("Import")
    assert (manager.booked, len(manager.restaurant.board.standby.slots)) == (["Chen"], 2)

    manager.press("Undo this import")
    assert manager.booked == ["Chen", "Diaz", "Egan"]
    assert manager.restaurant.board.standby.slots == ()


def test_a_bad_row_neither_doubles_a_moved_booking_nor_lets_anyone_be_cancelled(manager):
    manager.do(HEADER + CHEN + DIAZ + LATE)
    manager.check(HEADER + CHEN.replace("18:00", "18:45") + DIAZ + LATE.replace("21:30", "late"))
    manager.replace_all()
    assert re.search("Chen.*Time: .*6:00.* → .*6:45", manager.shown("Changed"))
    manager.press("Import")
    assert manager.booked == ["Chen", "Diaz", "Egan"]


def test_what_would_be_cancelled_cannot_grow_between_the_look_and_the_tap(manager):
    manager.do(HEADER + CHEN + DIAZ)
    diaz = next(each for each in manager.restaurant.hub.house.reservations if each.name == "Diaz")
    manager.restaurant.do("reservation.cancel", reservation=diaz.id)
    manager.check(HEADER + CHEN)
    manager.replace_all()
    form = manager.phone.form(manager.address, "Import")
    manager.restaurant.do("reservation.restore", reservation=diaz.id)

    assert "changed since you looked" in manager.phone.send(form).json["reason"]
    assert manager.booked == ["Chen", "Diaz"]


def test_two_unrelated_files_may_each_have_a_booking_number_one(manager):
    for _ in range(2):
        manager.do(f"Id,{HEADER}1,{CHEN}")
        manager.do(f"Id,{HEADER}1,{DIAZ}")
    assert manager.booked == ["Chen", "Diaz"]


def test_choices_are_asked_for_once_and_remembered_for_that_layout(manager):
    odd = "Wer,Wie viele,Tag,Uhr,Stand\n"
    manager.check(odd + CHEN.replace(",\n", ",Angezahlt\n"))
    assert "Say what the columns mean" in manager.phone.read(manager.address)
    meanings = {"wer": "name", "wie viele": "size", "tag": "date", "uhr": "time", "stand": "status"}
    manager.choose({f"column {key}": meaning for key, meaning in meanings.items()})
    assert "Angezahlt" in manager.shown("problems")
    manager.choose({"status angezahlt": "live"})
    manager.press("Import")

    manager.do(odd + DIAZ.replace(",\n", ",Angezahlt\n"))

    assert manager.booked == ["Chen", "Diaz"]


def test_an_allergy_in_a_column_that_is_left_out_reaches_the_booking(manager):
    manager.check("Name,Size,Date,Time,Misc\nChen,4,2027-01-09,18:00,Son is coeliac\n")
    assert "Allergy: Son is coeliac" in manager.shown("New")
    manager.press("Import")
    assert [each.allergy for each in manager.restaurant.hub.house.reservations] == [
        "Son is coeliac"
    ]


def test_later_days_are_listed_with_the_cancelled_out_of_the_way(manager):
    crowd = "".join(f"Guest {n},2,2027-01-12,19:00,\n" for n in range(60))
    manager.do(HEADER + CHEN + DIAZ + crowd)
    manager.do(HEADER + DIAZ + crowd, replacing=True)

    page = manager.phone.read("/reservations")

    assert page.index("<bdi>Diaz") < page.index(">1 cancelled") < page.index("<bdi>Chen")
    assert "60 bookings" in page and "Guest 59" not in page
    assert "Guest 59" in manager.phone.read("/reservations?day=2027-01-12")


def test_a_feed_is_checked_before_it_is_connected(manager, tmp_path):
    feed = tmp_path / "feed.csv"
    feed.write_text(HEADER + CHEN + DIAZ.replace(",\n", ",Deposit paid\n"))
    feed.chmod(0o600)
    reply = manager.phone.submit("/reservations", "Check the feed", feed=str(feed)).json
    assert "everyone may read" in reply["reason"]
    feed.chmod(0o644)
    reply = manager.phone.submit("/reservations", "Check the feed", feed=str(feed)).json
    manager.address = reply["location"]
    manager.choose({"status deposit paid": "live"})
    assert "Diaz" in manager.shown("New") and manager.restaurant.site.reservations.feed == ""

    manager.press("Connect the feed")

    site = manager.restaurant.site
    assert site.reservations.feed == str(feed)
    assert site.layouts["feed"].statuses == {"deposit paid": "live"}
    assert site.layouts["feed"].shape == ("name", "size", "date", "time", "status")
    manager.phone.submit("/reservations", "Disconnect")
    assert (manager.restaurant.site.reservations.feed, manager.restaurant.site.layouts) == ("", {})


def guest(manager, number):
    return manager.restaurant.do("guest.ask", mobile=f"312555{number:04}")


def test_undoing_a_long_guest_list_leaves_the_book_as_it_was(manager):
    manager.restaurant.do("guest.edit", mobile="3125550005", name="Nadia", notes="Rioja")
    before = guest(manager, 5)
    manager.restaurant.hub.house.guests.forget_recalled()
    manager.restaurant.wait(seconds=0.25)
    rows = "".join(f"Guest {n},312555{n:04},Booth,{'yes' * (n < 9)}\n" for n in range(250))
    manager.check(f"Name,Mobile,Notes,SMS opt-out\n{rows}", "/guests/import")
    assert "Nadia" in manager.shown("Changed") and "Guest 249" in manager.shown("New")
    assert "Guest 8" in manager.shown("Will get no more texts") and not guest(manager, 0)
    manager.press("Import")
    assert (guest(manager, 5)["notes"], guest(manager, 5)["opted_out"]) == ("Rioja / Booth", True)
    manager.restaurant.hub.house.opt_outs.forget_recalled()

    assert "reason" not in manager.press("Undo this import")

    assert (guest(manager, 5), guest(manager, 0), guest(manager, 249)) == (before, {}, {})


def test_an_undo_never_takes_back_a_guests_own_stop(manager):
    manager.do("Name,Mobile,Opted out\nAna,3125550101,yes\n", "/guests/import")
    manager.restaurant.wait(minutes=1)
    manager.restaurant.text("+13125550101", "STOP")

    assert "asked for no texts" in manager.press("Undo this import")["reason"]
    assert guest(manager, 101)["opted_out"]


@pytest.mark.parametrize(
    ("name", "is_an_allergy"),
    [("Sam anaphylactic", True), ("Sam/coeliac", True), ("Olive Fish", False), ("Hives", False)],
)
def test_a_name_in_a_file_is_read_for_an_allergy_as_at_the_stand(manager, name, is_an_allergy):
    manager.do(HEADER + CHEN.replace("Chen", name))
    manager.do(CALENDAR.format(f"{name} (2)").replace("0109T", "0116T"))
    manager.do(f"Name,Mobile\n{name},3125550101\n", "/guests/import")

    allergies = [each.allergy for each in manager.restaurant.hub.house.reservations]
    assert allergies == [name * is_an_allergy] * 2
    assert guest(manager, 101)["notes"] == f"Allergy: {name}" * is_an_allergy


def test_an_allergy_that_goes_on_to_the_next_line_is_kept_whole(manager):
    manager.do(CALENDAR.format("Ko (2)\nDESCRIPTION:Allergies: peanuts\\nand also kiwi\\nBooth"))
    [ko] = manager.restaurant.hub.house.reservations
    assert (ko.allergy, ko.notes) == ("peanuts, and also kiwi", "Booth")


@pytest.mark.parametrize("presses", [("Import", "Undo this import"), ("Discard",)])
def test_a_guest_list_that_stopped_half_way_is_still_taken_back_whole(manager, presses):
    rows = "".join(f"Guest {n},312555{n:04}\n" for n in range(201))
    manager.check(f"Name,Mobile\n{rows}", "/guests/import")
    restaurant, ask = manager.restaurant, manager.restaurant.ask

    def away_for_the_last_part(command):
        if len(getattr(command, "guests", ())) == 1:
            raise HubAway("The hub is not running")
        return ask(command)

    restaurant.ask = away_for_the_last_part
    assert "did not answer" in manager.press("Import")["reason"]
    restaurant.ask = ask
    assert guest(manager, 0) and "Only part" in manager.phone.read(manager.address)

    for button in presses:
        assert "reason" not in manager.press(button)

    assert (guest(manager, 0), guest(manager, 200)) == ({}, {})
