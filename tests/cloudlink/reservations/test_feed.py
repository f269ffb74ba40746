import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from broker.messages.base import Answer
from broker.messages.parsing import parse_command, read_object
from broker.settings.cloudlink import CloudlinkSettings
from broker.settings.layouts import Layout
from cloudlink.reservations.feed import ReservationFeed

HEADER = "id,name,size,date,time\n"
CHEN = "1,Chen,6,2027-01-08,19:35\n"
DIAZ = "2,Diaz,2,2027-01-09,18:00\n"


class Polling:
    """A feed on a virtual clock, with a hub that takes whatever it is sent."""

    def __init__(self, feed):
        self.seconds, self.sent, self.data = 0, [], {}
        self.settings = CloudlinkSettings(
            restaurant="Juniper",
            timezone="America/Chicago",
            country="US",
            reservations={"feed": str(feed), "late_minutes": 15},
        )
        now = datetime(2027, 1, 8, 18, tzinfo=UTC)
        self.feed = ReservationFeed(self, lambda: now, lambda: self.seconds)

    def send(self, command, on_answer):
        self.sent.append(parse_command(read_object(command.encode())))
        on_answer(Answer(id="1", ok=True, data=self.data))

    def after(self, minutes):
        self.seconds += minutes * 60
        (check,) = self.feed.step(self.settings)
        return check


@pytest.fixture
def export(tmp_path):
    return tmp_path / "bookings.csv"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, missing_bytes = self.server.reply
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + missing_bytes))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_the_hub_hears_of_a_change_at_the_next_poll_and_not_of_no_change(export):
    export.write_text(HEADER + CHEN)
    polling = Polling(export)
    polling.after(0), polling.after(5)
    export.write_text(HEADER + CHEN + DIAZ)

    assert polling.after(4).detail == "1 booking."
    assert polling.after(1).detail == "2 bookings."
    assert [len(sync.bookings) for sync in polling.sent] == [1, 2]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((503, HEADER + CHEN, 0), "HTTP 503"),
        ((200, "", 0), "empty"),
        ((200, "<html>Sign in</html>", 0), "web page"),
        ((200, HEADER + CHEN, 30), "broke off"),
    ],
)
def test_a_broken_feed_sends_nothing_and_is_tried_again_soon(server, reply, cause):
    server.reply = reply
    polling = Polling(f"http://127.0.0.1:{server.server_port}/secret-token")

    check = polling.after(0)

    assert (check.ok, polling.sent) == (False, [])
    assert cause in check.detail and "secret-token" not in check.detail
    server.reply = (200, HEADER + CHEN, 0)
    assert polling.after(1).ok and len(polling.sent) == 1


def test_a_missing_file_is_reported(export):
    assert "No such file" in Polling(export).after(0).detail


def test_a_bad_row_is_named_without_its_guest(export):
    export.write_text(HEADER + "1,6,Chen,2027-01-08,19:35\n" + DIAZ)
    check = Polling(export).after(0)
    assert (check.ok, check.detail) == (False, "1 booking, 1 not understood. See row 2.")


def test_a_diary_too_big_for_one_command_sends_the_soonest_and_speaks_for_no_later(export):
    rows = (f"{n},Guest {n},2,2027-01-{9 + n // 200:02},19:00\n" for n in range(2400))
    export.write_text(HEADER + "".join(rows))
    polling = Polling(export)

    polling.after(0)

    (sync,) = polling.sent
    assert len(sync.bookings) == 2000
    assert sync.covers[1] == datetime(2027, 1, 20, 1, tzinfo=UTC)


def test_a_feed_whose_columns_change_says_so_and_cancels_nothing_for_being_absent(export):
    export.write_text(f"name,size,date,time,extra\n{CHEN[2:]}")
    polling = Polling(export)
    checked = Layout(shape=("id", "name", "size", "date", "time"))
    polling.settings = polling.settings.model_copy(update={"feed_layout": checked})

    check = polling.after(0)

    assert not check.ok and polling.sent[0].covers is None
    assert 'No longer has "id"' in check.detail and 'Now has "extra"' in check.detail


def test_a_feed_is_read_as_the_manager_said_at_set_up(export):
    export.write_text("name,size,when,status,misc\nChen,6,2027-01-08 19:35,Paid,Cake\n")
    polling = Polling(export)
    unchecked = polling.after(0).detail
    assert "1 status not known" in unchecked and 'Left out: "misc"' in unchecked
    chosen = Layout(columns={"misc": "occasion"}, statuses={"paid": "live"})
    polling.settings = polling.settings.model_copy(update={"feed_layout": chosen})

    assert polling.after(0).ok and polling.sent[-1].bookings[0].occasion == "Cake"


def test_a_feed_is_sent_again_until_the_hub_has_searched_all_its_notes(export):
    export.write_text(HEADER + CHEN)
    polling = Polling(export)
    polling.data = {"unsearched": 1}
    polling.after(0)
    polling.data = {"unsearched": 0}
    polling.after(1), polling.after(5)
    assert len(polling.sent) == 2
