import json
from datetime import timedelta
from itertools import chain, repeat

import pytest

from appliance.hub.hub import Hub
from appliance.hub.inbox import Inbox
from appliance.hub.site_file import SiteFile
from appliance.rules import RULEBOOK
from appliance.store.store import COMMITS_PER_CHECKPOINT, Store
from appliance.writer import CannotSave
from broker import topics
from broker.messages.parties import PartyLeave
from broker.presence import Check, Presence
from tests.simulation.world import World
from tests.support.evening import FRIDAY_AT_SEVEN, site_text, table


class Stand:
    """A real hub and store, on a virtual clock, with everything that it publishes noted."""

    def __init__(self, folder, store):
        self.clock = World(0, FRIDAY_AT_SEVEN)
        self.site_path, self.store = folder / "site.toml", store
        self.site_path.write_text(site_text())
        self.published = []
        self.restart()

    def restart(self):
        self.hub = Hub(SiteFile(self.site_path), self.store, b"key", self.clock, self._note)
        self.hub.tick()

    def _note(self, topic, message, retain=False):
        self.published.append((topic, message))

    def on(self, topic):
        return [message for where, message in self.published if where == topic]

    @property
    def board(self):
        return self.on(topics.STAFF_BOARD)[-1]

    def send(self, type, account="kiosk", **fields):
        command = {"type": type, "id": f"c{len(self.published)}", **fields}
        self.hub.receive(topics.command(account), json.dumps(command).encode())
        self.hub.tick()
        return self.on(topics.answer(account))[-1]

    def join(self, name, number=0, **fields):
        mobile = f"+13125550{100 + number}"
        return self.send("party.join", party=name, name=name, size=2, mobile=mobile, **fields)

    def wait(self, seconds, polling=True):
        for _ in range(seconds):
            self.clock.elapsed += 1
            if polling:
                self.send("link.polled", "cloudlink", through=self.clock.now().isoformat())
            self.hub.tick()

    def carrier_takes_the_text(self):
        job = self.on(topics.TEXT_JOB)[-1]
        self.send("text.sent", "cloudlink", job=job.id)
        return job


@pytest.fixture
def stand(tmp_path):
    with Store(tmp_path / "hoststand.db", durable=False) as store:
        yield Stand(tmp_path, store)


def test_a_command_resent_across_a_restart_is_applied_once_with_the_same_answer(stand):
    first = stand.join("Ortega", id="tap")
    version = stand.board.version

    stand.restart()

    assert stand.join("Ortega", id="tap") == first
    assert len(stand.board.queue) == 1
    assert stand.board.version > version


def test_one_account_cannot_read_anothers_answer_by_using_its_id(stand):
    assert stand.join("Ortega", id="tap").data["token"]

    answer = stand.send("table.release", "handheld-ana", id="tap", table="1")

    assert (answer.ok, answer.data) == (False, {})


def test_a_failed_commit_changes_nothing_and_the_sender_may_try_again(stand, monkeypatch):
    def disk_full(*arguments):
        raise CannotSave("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(stand.store, "commit", disk_full)
        refusal = stand.join("Ortega", id="tap")

    assert (refusal.ok, refusal.retry) == (False, True)
    assert not stand.board.queue
    assert not stand.on(topics.TEXT_JOB)
    assert "disk is full" in stand.board.devices[0].checks[0].detail
    assert stand.join("Ortega", id="tap").ok
    assert stand.board.devices[0].checks[0].ok


def test_a_rule_that_raises_leaves_only_a_refusal_and_an_alert(stand, monkeypatch, caplog):
    def half_done(house, command):
        house.parties[command.party].name = "Mangled"
        raise KeyError(house.parties[command.party].mobile)

    stand.join("Ortega")
    monkeypatch.setitem(RULEBOOK.commands, PartyLeave, half_done)

    assert not stand.send("party.leave", party="Ortega").ok
    assert [party.name for party in stand.board.queue] == ["Ortega"]
    assert [alert.kind for alert in stand.board.alerts] == ["fault"]
    assert "5550100" not in caplog.text


def test_a_ready_text_is_the_next_one_out_however_long_the_queue(stand):
    for number in range(20):
        stand.join(f"Guest{number}", number)
    stand.carrier_takes_the_text()

    stand.send("party.ready", party="Guest19")
    stand.wait(2)

    assert stand.carrier_takes_the_text().kind == "ready"


def test_texts_are_paced_to_the_numbers_limit(stand):
    stand.join("Adams", 1)
    stand.join("Baker", 2)
    first = stand.carrier_takes_the_text()
    assert stand.on(topics.TEXT_JOB)[-1].id == first.id

    stand.wait(2)

    assert stand.on(topics.TEXT_JOB)[-1].id != first.id


def test_a_text_in_cloudlinks_hands_that_stops_being_true_is_marked_withdrawn(stand):
    stand.join("Ortega")

    stand.send("party.leave", party="Ortega")

    assert [job.withdrawn for job in stand.on(topics.TEXT_JOB)] == [False, True]


def test_no_one_is_a_no_show_until_replies_are_in_up_to_the_deadline(stand):
    stand.join("Ortega")
    stand.send("party.ready", party="Ortega")
    stand.send("party.called", party="Ortega")
    stand.wait(590)

    stand.wait(30, polling=False)
    assert stand.board.queue[0].stage == "notified"

    stand.wait(1)
    assert stand.board.finished[0].stage == "no_show"


def test_a_cloudlink_that_falls_silent_counts_as_no_internet(stand):
    stand.wait(61, polling=False)
    assert not stand.board.link_up

    stand.wait(1)
    assert stand.board.link_up


def test_the_hub_notices_a_jump_of_the_clock(stand):
    stand.join("Ortega")
    stand.wait(5)

    stand.clock.skew_seconds = 7200
    stand.hub.tick()

    assert stand.board.at - stand.board.queue[0].joined_at == timedelta(seconds=5)


def test_handhelds_and_the_public_are_told_nothing_about_a_guest(stand):
    stand.join("Ortega", allergy="sesame", tables=["1"])
    stand.join("Tran", 1)

    for topic in (topics.HANDHELD_BOARD, topics.PUBLIC_BOARD):
        for secret in (b"Ortega", b"Tran", b"55501", b"sesame"):
            assert secret not in stand.on(topic)[-1].encode()
    assert stand.on(topics.HANDHELD_BOARD)[-1].tables[0].note


def test_the_board_shows_who_is_away_and_who_is_in_trouble(stand):
    trouble = Presence(online=True, checks=(Check(name="Printer", ok=False, detail="No paper"),))

    stand.hub.receive(topics.presence("printer"), trouble.encode())
    stand.hub.tick()

    devices = {device.account: device for device in stand.board.devices}
    assert devices["printer"].checks[0].detail == "No paper"
    assert not devices["cloudlink"].online


def test_new_settings_take_effect_at_once_and_spare_tonights_parties(stand):
    stand.join("Ortega", tables=["1"])
    site = stand.send("site.ask", "web").data
    text = site["text"] + table("40", 8)

    assert stand.send("site.replace", "web", text=text, digest=site["digest"]).ok

    assert stand.site_path.read_text() == text
    assert stand.board.tables[-1].name == "40"
    assert stand.board.seated[0].name == "Ortega"


@pytest.mark.parametrize(
    ("change", "digest", "why"),
    [
        (('name = "1"', 'name = "One"'), None, "Table 1 is in use"),
        (("seats = 6", "seets = 6"), None, "unknown key"),
        (("Robin", "Sam"), "stale", "Someone else"),
    ],
)
def test_bad_settings_never_reach_the_file(stand, change, digest, why):
    stand.join("Ortega", tables=["1"])
    site = stand.send("site.ask", "web").data
    text = site["text"].replace(*change)

    answer = stand.send("site.replace", "web", text=text, digest=digest or site["digest"])

    assert why in answer.reason
    assert stand.site_path.read_text() == site["text"]


def test_an_edit_by_hand_is_picked_up_and_a_broken_one_is_reported(stand):
    stand.site_path.write_text(site_text().replace("Robin", "Sam"))
    stand.wait(2)
    stand.site_path.write_text("[restaurant")
    stand.wait(2)

    assert stand.board.host_name == "Sam"
    assert "not valid TOML" in stand.board.devices[0].checks[1].detail


@pytest.mark.parametrize("looks_before_it_comes", range(5))
def test_a_board_that_nobody_asked_for_gives_way_to_a_command_but_not_for_ever(
    stand, looks_before_it_comes
):
    stand.join("Ortega")
    stand.wait(2)
    shown = stand.board
    stand.hub.receive(topics.presence("printer"), Presence(online=True).encode())
    comes = chain([False] * looks_before_it_comes, repeat(True))

    stand.hub.tick(lambda: next(comes))
    assert stand.board is shown

    stand.clock.elapsed += 2
    stand.hub.tick(lambda: True)
    assert stand.board.devices != shown.devices
    assert stand.board.queue[0] is shown.queue[0]
    assert not stand.hub.writer.faults


def test_the_log_is_emptied_between_commands_and_never_inside_one(stand, tmp_path):
    def saved_outside_the_log():
        stand.store.checkpoint_if_due()
        return b"Ortega" in (tmp_path / "hoststand.db").read_bytes()

    stand.join("Ortega")
    assert not saved_outside_the_log()

    for edit in range(COMMITS_PER_CHECKPOINT):
        assert stand.send("party.edit", party="Ortega", size=2 + edit % 2).ok
    assert b"Ortega" not in (tmp_path / "hoststand.db").read_bytes()
    assert saved_outside_the_log()


def test_a_flood_from_one_sender_does_not_delay_another():
    inbox = Inbox()
    for _ in range(10_000):
        inbox.put("flood", b"junk")
    inbox.put("kiosk", b"tap")

    assert [inbox.take(0)[0] for _ in range(3)] == ["flood", "kiosk", "flood"]


def test_a_hub_boots_on_the_last_good_site_file_when_the_current_one_is_broken(tmp_path):
    path, last_good = tmp_path / "site.toml", tmp_path / "good.toml"
    path.write_text(site_text())
    SiteFile(path, last_good)

    path.write_text("[restaurant")

    assert SiteFile(path, last_good).site.restaurant.name == "Juniper"


def test_a_table_added_while_the_disk_is_full_shows_once_there_is_room(stand, monkeypatch):
    def disk_full(*arguments):
        raise CannotSave("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(stand.store, "commit", disk_full)
        stand.site_path.write_text(site_text() + table("77", 2, "Garden"))
        stand.wait(40)
    stand.wait(2)

    assert stand.hub.writer.faults == 0
    assert stand.board.tables[-1].name == "77"
