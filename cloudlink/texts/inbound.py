"""Passing on guests' texts, once each and oldest first, and telling the hub how the link is.

Polling is the one path. A webhook only makes the next poll happen now, and supplies its text in
case Twilio's list does not show it yet; so it cannot jump ahead of replies held by an outage.
"""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from broker.messages.base import MAX_TEXT_CHARACTERS, Answer, Command
from broker.messages.conversation import TextReceive
from broker.messages.texts import LinkDown, LinkPolled, LinkUp
from broker.sender import Sends
from cloudlink.texts.gateway import (
    BadCredentials,
    Gateway,
    GatewayError,
    Incoming,
    Rejected,
    Throttled,
)
from cloudlink.texts.journal import Journal

OVERLAP = timedelta(minutes=5)
LISTING_LAG = timedelta(seconds=2)
"""A text may reach Twilio a moment before its list shows it."""
FAILURES_BEFORE_DOWN = 2
MAX_BATCH = 200

log = logging.getLogger(__name__)


@dataclass
class _Batch:
    """One poll's texts, while the hub works through them."""

    texts: list[Incoming]
    through: datetime | None
    """None unless this batch brings us up to date."""
    newest: datetime | None = None
    answers: list[Answer] = field(default_factory=list)


class Inbound:
    def __init__(
        self,
        gateway: Gateway,
        journal: Journal,
        hub: Sends,
        now: Callable[[], datetime],
        monotonic: Callable[[], float],
    ) -> None:
        self.poll_seconds = 3.0
        self.problem = ""
        """Why Twilio cannot be polled; empty while it can."""
        self._gateway = gateway
        self._journal = journal
        self._hub = hub
        self._now = now
        self._monotonic = monotonic
        self._pushed: deque[Incoming] = deque(maxlen=MAX_BATCH)
        self._batch: _Batch | None = None
        self._link_reports: list[Answer] = []
        self._link_reports_due = 0
        self._poll_at = monotonic()
        self._failures = 0
        self._told: str | None = None

    def hear(self, text: Incoming) -> None:
        """Take a text from a webhook, on any thread."""
        self._pushed.append(text)

    def hub_may_have_restarted(self) -> None:
        """Say how the link is again, in case the hub has forgotten."""
        self._told = None

    def step(self) -> None:
        """Nothing new is fetched until the hub has answered, so nothing piles up for it."""
        hub_is_level = len(self._link_reports) == self._link_reports_due
        if self._batch is None and hub_is_level and self._is_due():
            self._poll_at = self._monotonic() + self.poll_seconds
            self._pass_on(self._poll())
        if self._batch is not None and len(self._batch.answers) == len(self._batch.texts):
            batch, self._batch = self._batch, None
            self._finish(batch)

    def _is_due(self) -> bool:
        return bool(self._pushed) or self._monotonic() >= self._poll_at

    def _poll(self) -> _Batch:
        pushed = [self._pushed.popleft() for _ in range(len(self._pushed))]
        started_at = self._now()
        # The mark is in the carrier's time, which stays right when ours does not.
        mark = self._journal.read_through or min(self._journal.begun_at, started_at)
        try:
            listed = self._gateway.received_since(mark - OVERLAP)
        except GatewayError as error:
            self._failures += 1
            refused = isinstance(error, BadCredentials | Rejected | Throttled)
            if self._failures >= FAILURES_BEFORE_DOWN or isinstance(error, BadCredentials):
                self.problem = str(error)
                self._tell_down(self.problem, internet_works=refused)
            return _Batch(self._unheard(pushed), through=None)

        self._failures, self.problem = 0, ""
        texts = self._unheard(listed + pushed)
        if len(texts) > MAX_BATCH:
            self._poll_at = self._monotonic()
            return _Batch(texts[:MAX_BATCH], through=None)
        newest = max((text.sent_at for text in listed), default=None)
        return _Batch(texts, started_at - LISTING_LAG, newest)

    def _unheard(self, texts: list[Incoming]) -> list[Incoming]:
        first_seen: dict[str, Incoming] = {}
        for text in texts:
            if not self._journal.has_passed_on(text.sid):
                first_seen.setdefault(text.sid, text)
        return list(first_seen.values())

    def _pass_on(self, batch: _Batch) -> None:
        self._batch = batch
        for text in batch.texts:
            # Half an emoji, which is what a carrier's split can leave, cannot be encoded.
            body = text.body[:MAX_TEXT_CHARACTERS].encode(errors="replace").decode()
            fields = {"id": text.sid, "sent_at": text.sent_at, "from": text.sender, "body": body}
            try:
                self._hub.send(TextReceive.model_validate(fields), batch.answers.append)
            except ValueError:
                log.warning("A text could not be read, and was passed over")
                batch.answers.append(Answer(id=text.sid, ok=False))

    def _finish(self, batch: _Batch) -> None:
        taken = {answer.id for answer in batch.answers if not answer.retry}
        for text in batch.texts:
            if text.sid in taken:
                self._journal.note_passed_on(text.sid, text.sent_at)
        if batch.through is None or len(taken) < len(batch.texts):
            return
        if batch.newest is not None:
            self._journal.note_read_through(batch.newest)

        # With no journal no text can go, which for the host is the same as no internet.
        if not self._journal.writable():
            self._tell_down(self._journal.problem, internet_works=True)
        elif self._told == "":
            self._tell(LinkPolled(through=batch.through))
        else:
            log.info("Twilio is reachable, and all replies have been fetched")
            self._told = ""
            self._tell(LinkPolled(through=batch.through), LinkUp())

    def _tell_down(self, problem: str, *, internet_works: bool) -> None:
        if problem != self._told:
            log.warning("The link is down: %s", problem)
            self._told = problem
            self._tell(LinkDown(problem=problem, internet_works=internet_works))

    def _tell(self, *commands: Command) -> None:
        self._link_reports, self._link_reports_due = [], len(commands)
        for command in commands:
            self._hub.send(command, self._link_reports.append)
