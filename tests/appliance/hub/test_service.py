"""Whole hubs, each on a thread, on a real broker."""

import os
import threading
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import pytest

from appliance.hub.service import serve
from appliance.site.reading import parse_site
from appliance.store.backups import take_backup
from appliance.store.restoring import restore
from appliance.writer import CannotSave
from broker import topics
from broker.boards import StaffBoard
from broker.claim import Claim
from broker.messages.parties import PartyJoin
from tests.support.evening import site_text
from tests.support.recorded import files_holding
from tests.support.system import RunningBroker, until


class Room:
    def __init__(self, broker, kiosk, folder):
        self.broker, self.kiosk, self.folder = broker, kiosk, folder
        self.board = None
        kiosk.subscribe(topics.STAFF_BOARD, StaffBoard, lambda board: setattr(self, "board", board))

    def database(self, name="first"):
        return self.folder / name / "hoststand.db"

    @contextmanager
    def hub(self, name="first"):
        (self.folder / "site.toml").write_text(site_text())
        stop = threading.Event()
        where = (self.broker.login("hub"), self.folder / "site.toml", self.database(name))
        thread = threading.Thread(target=serve, args=where, kwargs={"stop": stop})
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def join(self, name):
        return self.kiosk.ask(PartyJoin(party=name, name=name, size=2), seconds=30)

    def shows(self, condition):
        return until(lambda: self.board and self.kiosk.hub_online and condition(self.board))


@pytest.fixture
def room(tmp_path):
    with RunningBroker(tmp_path / "broker") as broker, broker.client("kiosk") as kiosk:
        yield Room(broker, kiosk, tmp_path)


def test_a_second_hub_never_obeys_even_while_the_first_and_the_broker_restart(room):
    with ExitStack() as first, ExitStack() as second:
        first.enter_context(room.hub())
        assert room.join("Ortega").ok
        second.enter_context(room.hub("second"))
        assert "Switch it off" in room.shows(lambda board: board.second_hub).fix
        assert room.join("Quill").ok

        first.close()
        until(lambda: not room.kiosk.hub_online)
        first.enter_context(room.hub())
        assert room.join("Diaz").ok
        room.broker.kill()
        room.broker.start()
        assert room.join("Tran").ok

        second.close()
        room.shows(lambda board: not board.second_hub and len(board.queue) == 4)
    assert files_holding(room.folder / "second", "Ortega", "Quill", "Diaz", "Tran") == []


def test_of_hubs_that_arrive_together_exactly_one_holds_the_claim(room):
    with ExitStack() as running:
        claims = [Claim(room.broker.login("hub"), f"hub{number}") for number in range(6)]
        for claim in claims:
            running.enter_context(claim)
        until(lambda: all(claim.held.is_set() or claim.gave_way_to for claim in claims))
        assert sum(claim.held.is_set() for claim in claims) == 1


def test_a_second_hub_on_the_same_database_does_not_start(room):
    with room.hub():
        assert room.join("Ortega").ok
        with pytest.raises(CannotSave, match="another hub"):
            serve(room.broker.login("hub"), room.folder / "site.toml", room.database())
        assert room.join("Diaz").ok


def test_on_a_read_only_disk_the_last_list_shows_until_the_disk_is_back(room, monkeypatch):
    with room.hub():
        assert room.join("Ortega").ok
    # Permissions mean nothing to root, whom CI runs as.
    monkeypatch.setattr(os, "access", lambda path, mode: False)

    with room.hub():
        assert "read-only" in room.shows(lambda board: board.standing_down)
        assert [party.name for party in room.board.queue] == ["Ortega"]
        assert "Copy this list to paper" in room.join("Diaz").reason

        monkeypatch.undo()
        room.shows(lambda board: not board.standing_down)
        assert room.join("Diaz").ok


def test_a_hub_with_an_emptied_database_says_so_and_serves_once_it_is_restored(room):
    folder, now = room.database().with_name("backups"), datetime.now(UTC)
    with room.hub():
        assert room.join("Ortega").ok
    backup = take_backup(room.database(), folder, now)
    room.database().write_bytes(b"")

    with room.hub():
        assert "hoststand restore" in room.shows(lambda board: board.standing_down)
        assert not room.join("Diaz").ok

        restore(room.database(), backup, folder, parse_site(site_text()), now, mend=True)
        room.shows(lambda board: not board.standing_down)
        assert [party.name for party in room.board.queue] == ["Ortega"]
