"""The process that listens to ready-made buttons."""

import threading
import time
from pathlib import Path

from broker import topics
from broker.client import Client
from broker.login import Login
from broker.notebook import Notebook
from broker.watchdog import Watchdog
from pager.bridge import Bridge
from pager.inbox import Inbox
from pager.presses import Memory

STEP_SECONDS = 0.25


def serve(login: Login, state: Path, stop: threading.Event) -> None:
    client = Client(login)
    inbox = Inbox(client)
    bridge = Bridge(Notebook(Memory(), state / "presses.json"), inbox, time.monotonic)
    inbox.follow(bridge.configure, bridge.see)
    for topic in topics.BUTTONS:
        client.subscribe_raw(topic, inbox.later(bridge.hear, sheddable=True))
    watchdog = Watchdog()
    with client:
        watchdog.ready()
        while not stop.is_set():
            inbox.work(STEP_SECONDS)
            client.report(bridge.checks())
            watchdog.progress()
