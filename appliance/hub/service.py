"""The hub as a process."""

import gc
import logging
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from appliance.hub.demand import OnDemandServices
from appliance.hub.disk import Disk, advice_on, guest_book_checks
from appliance.hub.health import second_hub_checks
from appliance.hub.hub import Hub
from appliance.hub.inbox import Inbox
from appliance.hub.site_file import SiteFile
from appliance.hub.wiring import Clocks, SystemClocks
from appliance.store.backups import last_good_beside
from appliance.store.opening import InUse, LastList, open_for_a_hub
from appliance.store.store import Damaged, Store
from appliance.writer import CannotSave, Ledger, Memory
from broker import topics
from broker.claim import Claim, name_for
from broker.client import Client
from broker.demand import Demand
from broker.login import Login
from broker.messages.base import Message
from broker.presence import Check
from broker.stick import StickFolder
from broker.watchdog import Watchdog

TICK_SECONDS = 0.1
THREAD_SWITCH_SECONDS = 0.0002
NEWS_LEAVES_WITHIN_SECONDS = 0.005
OBJECTS_BETWEEN_COLLECTIONS = 5000
TRY_THE_DATABASE_EVERY_SECONDS = 2

log = logging.getLogger(__name__)


def serve(
    login: Login,
    site_path: Path,
    database: Path,
    *,
    clocks: Clocks | None = None,
    stop: threading.Event | None = None,
    demand: Demand | None = None,
) -> None:
    """Raises `BadSite` with no usable site file, and `CannotSave` if a hub has the database.

    With a database that it cannot use, it stands down and shows the last list until it can.
    """
    _Service(
        login, site_path, database, clocks or SystemClocks(), stop or threading.Event(), demand
    ).run()


class _Service:
    def __init__(
        self,
        login: Login,
        site_path: Path,
        database: Path,
        clocks: Clocks,
        stop: threading.Event,
        demand: Demand | None,
    ) -> None:
        self._site_path, self._database = site_path, database
        self._clocks, self._stop, self._demand = clocks, stop, demand
        self._disk = Disk(database, StickFolder(demand.folder) if demand else None)
        self._inbox, self._watchdog = Inbox(), Watchdog()
        self._client, self._claim = Client(login), Claim(login, name_for(database))
        self._client.subscribe_raw(topics.command("+"), self._hear_command)
        self._client.subscribe_raw(topics.presence("+"), self._inbox.put)
        self._next_try = 0.0
        self._store: Store | None = None

    def run(self) -> None:
        # Otherwise the network thread waits 5 ms for each read and write while we compute.
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        with self._claim:
            while not self._stop.is_set():
                site_file = SiteFile(self._site_path, last_good_beside(self._database))
                with ExitStack() as files:
                    try:
                        hub = self._open(site_file, files)
                    except InUse:
                        raise
                    except CannotSave as problem:
                        files.close()
                        self._show_the_last_list(site_file, problem)
                    else:
                        self._serve(hub, until=lambda: False)

    def _open(self, site_file: SiteFile, files: ExitStack) -> Hub:
        opening = partial(open_for_a_hub, self._database, site_file.site, self._clocks.now())
        try:
            store, ledger = files.enter_context(opening())
        except (InUse, Damaged):
            raise
        except CannotSave:
            self._disk.give_up_the_reserve()
            store, ledger = files.enter_context(opening())
        hub = self._new_hub(site_file, ledger, store)
        hub.tick()
        return hub

    def _new_hub(self, site_file: SiteFile, ledger: Ledger, store: Store | None = None) -> Hub:
        def checks() -> list[Check]:
            second_hubs = second_hub_checks(self._claim.other_machines)
            return [*self._disk.checks(), *guest_book_checks(store), *second_hubs]

        self._store = store
        link_key = store.link_key if store else b""
        on_demand = OnDemandServices(self._demand) if self._demand else None
        return Hub(site_file, ledger, link_key, self._clocks, self._publish, checks, on_demand)

    def _show_the_last_list(self, site_file: SiteFile, problem: CannotSave) -> None:
        log.error("%s: %s", self._database, problem)
        # A list with records missing may be one that cannot be drawn.
        for ledger in (LastList(self._database), Memory()):
            hub = self._new_hub(site_file, ledger)
            hub.stand_down(advice_on(problem))
            hub.tick()
            if not hub.writer.faults:
                break
        damaged_file = self._disk.identity() if isinstance(problem, Damaged) else None
        self._serve(hub, until=partial(self._is_worth_opening_again, site_file, damaged_file))

    def _is_worth_opening_again(self, site_file: SiteFile, damaged_file: object) -> bool:
        """The lock is left alone until the file changes, so that a restore can take it."""
        if time.monotonic() < self._next_try or self._disk.identity() == damaged_file:
            return False
        self._next_try = time.monotonic() + TRY_THE_DATABASE_EVERY_SECONDS
        try:
            with open_for_a_hub(self._database, site_file.site, self._clocks.now()):
                return True
        except CannotSave as problem:
            return isinstance(problem, Damaged)

    def _serve(self, hub: Hub, until: Callable[[], bool]) -> None:
        """The hub is on the wire only while it holds the claim."""
        # What exists now lasts for ever, and a full collection over it would stall a press.
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        self._watchdog.ready()
        while not self._stop.is_set():
            self._watchdog.progress()
            if not self._claim.held.wait(TICK_SECONDS):
                continue
            self._client.report(hub.health.own_checks())
            with self._client:
                while self._claim.held.is_set() and not self._stop.is_set():
                    self._take_a_turn(hub)
                    if until():
                        return

    def _take_a_turn(self, hub: Hub) -> None:
        if message := self._inbox.take(TICK_SECONDS):
            hub.receive(*message, self._inbox.has_more)
        hub.tick(self._inbox.has_more)
        if self._store and not self._inbox.has_more():
            self._store.checkpoint_if_due()
        if hub.health.cannot_save:
            self._disk.give_up_the_reserve()
        self._client.report(hub.health.own_checks())
        self._watchdog.progress()

    def _publish(self, topic: str, message: Message | bytes, retain: bool = False) -> None:
        self._client.publish(topic, message, retain)
        if topic == topics.STAFF_NEWS:
            self._client.wait_until_sent(NEWS_LEAVES_WITHIN_SECONDS)

    def _hear_command(self, topic: str, payload: bytes, retained: bool) -> None:
        # A retained command would be obeyed again at some later restart.
        if not retained:
            self._inbox.put(topic, payload)
