"""The hub as a process."""

import fcntl
import gc
import sys
import threading
from pathlib import Path

from appliance.hub.demand import OnDemandServices
from appliance.hub.disk import Disk
from appliance.hub.hub import Hub
from appliance.hub.inbox import Inbox
from appliance.hub.site_file import SiteFile
from appliance.hub.wiring import Clocks, SystemClocks
from appliance.store.store import Store
from appliance.writer import CannotSave
from broker import topics
from broker.client import Client
from broker.demand import Demand
from broker.login import Login
from broker.messages.base import Message
from broker.watchdog import Watchdog

TICK_SECONDS = 0.1
THREAD_SWITCH_SECONDS = 0.0002
NEWS_LEAVES_WITHIN_SECONDS = 0.005


def serve(
    login: Login,
    site_path: Path,
    database: Path,
    *,
    clocks: Clocks | None = None,
    stop: threading.Event | None = None,
    demand: Demand | None = None,
) -> None:
    """Raises `BadSite` or `CannotSave` when the site file or the database cannot be used."""
    stop = stop or threading.Event()
    database.parent.mkdir(parents=True, exist_ok=True)
    site_file = SiteFile(site_path, last_good=database.with_name("last-good-site.toml"))
    disk, inbox, watchdog, client = Disk(database), Inbox(), Watchdog(), Client(login)

    def hear_command(topic: str, payload: bytes, retained: bool) -> None:
        # A retained command would be obeyed again at some later restart.
        if not retained:
            inbox.put(topic, payload)

    def publish(topic: str, message: Message | bytes, retain: bool = False) -> None:
        client.publish(topic, message, retain)
        if topic == topics.STAFF_NEWS:
            client.wait_until_sent(NEWS_LEAVES_WITHIN_SECONDS)

    client.subscribe_raw(topics.command("+"), hear_command)
    client.subscribe_raw(topics.presence("+"), inbox.put)
    with database.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotSave("another hub is already using this database") from None
        with _open_store(database, disk) as store:
            hub = Hub(
                site_file,
                store,
                store.link_key,
                clocks or SystemClocks(),
                publish,
                disk.checks,
                OnDemandServices(demand) if demand else None,
            )
            hub.tick()
            # What exists now lasts for ever, and a full collection over it would stall a press.
            gc.freeze()
            # Otherwise the network thread waits 5 ms for each read and write while we compute.
            sys.setswitchinterval(THREAD_SWITCH_SECONDS)
            with client:
                watchdog.ready()
                while not stop.is_set():
                    if message := inbox.take(TICK_SECONDS):
                        hub.receive(*message)
                    hub.tick(inbox.has_more)
                    if hub.health.cannot_save:
                        disk.give_up_the_reserve()
                    client.report(hub.health.own_checks())
                    watchdog.progress()


def _open_store(database: Path, disk: Disk) -> Store:
    try:
        return Store(database)
    except CannotSave:
        disk.give_up_the_reserve()
        return Store(database)
