"""The printer's process: the broker on one side, the spooler on the other."""

import threading
import time
from collections import deque
from functools import partial
from pathlib import Path

from broker import topics
from broker.client import Client
from broker.login import Login
from broker.messages.tickets import TicketJob
from broker.notebook import Notebook
from broker.presence import Check
from broker.settings.printer import PrinterSettings
from broker.watchdog import Watchdog
from kiosk.printer.driver import Driver
from kiosk.printer.journal import Entries, Journal
from kiosk.printer.ports import open_port
from kiosk.printer.spooler import Spooler, describe

BUSY_STEP_SECONDS = 0.01
IDLE_STEP_SECONDS = 0.1


def serve(login: Login, state: Path, stop: threading.Event) -> None:
    journal = Journal(Notebook(Entries(), state / "tickets.json"))
    client = Client(login)
    # The network thread leaves the latest of each here, and only this thread acts on them.
    settings: deque[PrinterSettings] = deque(maxlen=1)
    offers: deque[TicketJob] = deque(maxlen=1)
    client.subscribe_raw(
        topics.PRINTER_SETTINGS,
        lambda _topic, payload, _retained: settings.append(
            PrinterSettings.model_validate_json(payload)
        ),
    )
    client.subscribe(topics.TICKET_JOB, TicketJob, offers.append)
    spooler: Spooler | None = None
    watchdog = Watchdog()
    with client:
        watchdog.ready()
        while not stop.wait(BUSY_STEP_SECONDS if spooler and spooler.busy else IDLE_STEP_SECONDS):
            if settings and (spooler is None or spooler.settings != settings[0]):
                if spooler is not None:
                    spooler.close()
                wanted = settings[0]
                spooler = Spooler(
                    wanted, partial(open_port, wanted), journal, client, time.monotonic
                )
            if spooler is not None:
                if offers:
                    spooler.offer(offers.pop())
                spooler.step()
                client.report(spooler.checks())
            watchdog.progress()


def probe(settings: PrinterSettings) -> Check:
    """Ask the printer how it is, for when the service is not running to say."""
    driver = Driver(partial(open_port, settings), time.monotonic, confirms=settings.confirms)
    steps = driver.check()
    try:
        while True:
            next(steps)
            time.sleep(BUSY_STEP_SECONDS)
    except StopIteration as done:
        return describe(done.value, settings)
    finally:
        driver.hang_up()
