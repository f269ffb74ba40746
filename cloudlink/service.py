"""The cloudlink process: the threads and clocks around parts that have neither.

Sending, polling, receipts, health checks and the reservations feed each have a thread, so that a
slow answer to one never holds up a ready text.
"""

import logging
import queue
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from broker import topics
from broker.boards import PublicBoard
from broker.client import Client, HubAway
from broker.login import Login
from broker.logs import log_failure
from broker.messages.base import Answer, Command
from broker.messages.texts import LinkDown, TextJob
from broker.presence import Check
from broker.settings.cloudlink import CloudlinkSettings
from broker.watchdog import Watchdog
from cloudlink import health, paths
from cloudlink.credentials import Credentials, TwilioCredentials
from cloudlink.reservations.feed import ReservationFeed
from cloudlink.texts.inbound import Inbound
from cloudlink.texts.journal import Journal
from cloudlink.texts.outbound import Outbound
from cloudlink.texts.receipts import Receipts
from cloudlink.texts.twilio_gateway import TwilioGateway

if TYPE_CHECKING:
    # Imported with the first public address or till: a site with neither is spared Flask's memory.
    from cloudlink.desk import Desk
    from cloudlink.listener import Listener

TICK_SECONDS = 0.1
FEED_TICK_SECONDS = 1.0
RECHECK_SECONDS = 300.0
RECHECK_TROUBLE_SECONDS = 15.0
STUCK_SECONDS = 180.0
"""A thread that has not come round in this long is left to systemd's watchdog."""

log = logging.getLogger(__name__)


def serve(
    login: Login, credentials: Credentials, data_dir: Path, stop: threading.Event | None = None
) -> None:
    """Run until `stop` is set."""
    client = Client(login)
    cloudlink = _Cloudlink(client, credentials, data_dir, stop or threading.Event())
    with client:
        cloudlink.run()


def _now() -> datetime:
    return datetime.now(UTC)


class _Texting:
    """The parts that exist only with a Twilio account."""

    def __init__(self, twilio: TwilioCredentials, client: Client, data_dir: Path) -> None:
        self.journal = Journal(data_dir / "journal.sqlite3", _now())
        self.gateway = TwilioGateway(twilio)
        self.outbound = Outbound(TwilioGateway(twilio), self.journal, client, _now, time.monotonic)
        self.inbound = Inbound(TwilioGateway(twilio), self.journal, client, _now, time.monotonic)
        self.receipts = Receipts(TwilioGateway(twilio), self.journal, client, time.monotonic)
        self._jobs: queue.SimpleQueue[TextJob] = queue.SimpleQueue()
        client.subscribe(topics.TEXT_JOB, TextJob, self._jobs.put)

    def send_next(self) -> None:
        """Only the newest copy counts: the hub has one job out at a time."""
        with suppress(queue.Empty):
            job = self._jobs.get(timeout=TICK_SECONDS * 5)
            while not self._jobs.empty():
                job = self._jobs.get()
            self.outbound.handle(job)


class _Cloudlink:
    def __init__(
        self, client: Client, credentials: Credentials, data_dir: Path, stop: threading.Event
    ) -> None:
        self._client = client
        self._credentials = credentials
        self._stop = stop
        twilio = credentials.twilio
        self._texting = _Texting(twilio, client, data_dir) if twilio else None
        self._feed = ReservationFeed(client)
        self._settings: CloudlinkSettings | None = None
        self._followed: CloudlinkSettings | None = None
        self._board: PublicBoard | None = None
        self._desk: Desk | None = None
        self._listener: Listener | None = None
        self._listening_on: tuple[str, int, str] | None = None
        self._listen_at = 0.0
        self._proof = secrets.token_hex(8)
        self._checks: dict[str, list[Check]] = {"outside": [], "port": [], "feed": []}
        self._checked: tuple[object, float] = (None, 0.0)
        self._came_round_at: dict[str, float] = {}
        client.subscribe(topics.CLOUDLINK_SETTINGS, CloudlinkSettings, self._hear_settings)
        client.subscribe(topics.PUBLIC_BOARD, PublicBoard, self._hear_board)
        client.watch_hub(self._hear_hub)

    def run(self) -> None:
        if texting := self._texting:
            self._keep_doing("send", texting.send_next, 0)
            self._keep_doing("poll", texting.inbound.step, TICK_SECONDS)
            self._keep_doing("receipts", texting.receipts.step, TICK_SECONDS)
        self._keep_doing("health", self._check_outside, TICK_SECONDS)
        self._keep_doing("feed", self._read_feed, FEED_TICK_SECONDS)
        watchdog = Watchdog()
        watchdog.ready()
        while not self._stop.wait(TICK_SECONDS):
            self._follow_settings()
            self._client.report(self._all_checks())
            if time.monotonic() - min(self._came_round_at.values()) < STUCK_SECONDS:
                watchdog.progress()
        if self._listener is not None:
            self._listener.close()

    def _keep_doing(self, name: str, step: Callable[[], object], pause_seconds: float) -> None:
        def loop() -> None:
            while not self._stop.wait(pause_seconds):
                try:
                    step()
                except Exception as error:  # One odd answer must not end all texting.
                    log_failure(log, f"The {name} step failed", error)
                    self._stop.wait(1)
                self._came_round_at[name] = time.monotonic()

        self._came_round_at[name] = time.monotonic()
        threading.Thread(target=loop, name=name, daemon=True).start()

    def _hear_settings(self, settings: CloudlinkSettings) -> None:
        self._settings = settings
        if self._texting is not None:
            self._texting.inbound.poll_seconds = settings.options.poll_seconds
            self._texting.outbound.callback_url = settings.link(paths.RECEIPT)

    def _hear_board(self, board: PublicBoard) -> None:
        self._board = board
        self._show_board()

    def _hear_hub(self, online: bool) -> None:
        self._show_board()
        if self._texting is not None:
            self._texting.inbound.hub_may_have_restarted()
        elif online:
            self._client.send(LinkDown(problem=health.NO_ACCOUNT.detail, internet_works=True))

    def _show_board(self) -> None:
        if self._desk is not None:
            self._desk.board = self._board if self._client.hub_online else None

    def _ask(self, command: Command) -> Answer:
        """With the hub known to be away, waiting would only tie up the few threads."""
        if not self._client.hub_online:
            raise HubAway("The hub is away")
        return self._client.ask(command)

    def _follow_settings(self) -> None:
        if (settings := self._settings) is None:
            return
        options = settings.options
        needed = settings.public_url or self._credentials.till.secret
        if needed and self._desk is None:
            self._desk = self._open_desk(settings)
        if desk := self._desk:
            if desk.settings is not settings:
                desk.settings, desk.till_checks = settings, []
            self._show_board()
            wanted = (options.listen, options.port, options.proxy) if needed else None
            if wanted != self._listening_on and time.monotonic() >= self._listen_at:
                self._listen(desk, wanted)
        self._followed = settings

    def _open_desk(self, settings: CloudlinkSettings) -> "Desk":
        from cloudlink.desk import Desk
        from cloudlink.limits import Tally

        texting = self._texting
        return Desk(
            settings,
            self._credentials,
            ask_hub=self._ask,
            hear_text=texting.inbound.hear if texting else lambda text: None,
            hear_receipt=texting.receipts.hear if texting else lambda *receipt: None,
            now=_now,
            tally=Tally(time.monotonic),
            proof=self._proof,
        )

    def _listen(self, desk: "Desk", address: tuple[str, int, str] | None) -> None:
        from cloudlink.app import create_app
        from cloudlink.listener import Listener

        if self._listener is not None:
            self._listener.close()
        self._listener, self._listening_on, self._checks["port"] = None, None, []
        try:
            self._listener = Listener(create_app(desk), *address) if address else None
        except OSError as error:
            self._checks["port"] = [health.cannot_listen(error)]
            self._listen_at = time.monotonic() + RECHECK_TROUBLE_SECONDS
        else:
            self._listening_on = address

    def _check_outside(self) -> None:
        """Ask Twilio and the tunnel now and then, and at once if the answer may have changed."""
        settings, texting = self._followed, self._texting
        if settings is None:
            return
        link = texting.inbound.problem if texting else ""
        situation = (settings.public_url, settings.options, self._listening_on, link)
        if situation == self._checked[0] and time.monotonic() < self._checked[1]:
            return
        checks = [health.NO_ACCOUNT]
        if texting is not None:
            repair = settings.options.manage_number
            checks = health.check_twilio(texting.gateway, settings.public_url, repair)
        if settings.public_url and self._listening_on and not link:
            checks.append(health.check_public_address(settings.public_url, self._proof))
        self._checks["outside"] = checks
        well = all(check.ok for check in checks)
        wait = RECHECK_SECONDS if well else RECHECK_TROUBLE_SECONDS
        self._checked = (situation, time.monotonic() + wait)

    def _read_feed(self) -> None:
        if self._settings is not None:
            self._checks["feed"] = self._feed.step(self._settings)

    def _all_checks(self) -> list[Check]:
        checks = [check for group in self._checks.values() for check in group]
        now = time.monotonic()
        checks += health.check_progress({n: now - at for n, at in self._came_round_at.items()})
        if self._listener is not None:
            checks += health.check_crowding(now - self._listener.crowded_at)
        if self._texting is not None:
            checks += health.check_sending(now - self._texting.outbound.unanswered_at)
            codes = tuple(self._texting.receipts.recent_codes)
            checks.append(health.check_delivery(codes, self._texting.outbound.refusals))
            checks.append(health.check_journal(self._texting.journal))
            checks += health.check_timing(self._texting.outbound.old_copies)
        return checks + (self._desk.till_checks if self._desk else [])
