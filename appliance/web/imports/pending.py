"""Files that wait to be confirmed. They name guests, so they stay in memory, and not for long."""

import secrets
import threading
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal, cast

from flask import abort, current_app

from appliance.shift.undo import UNDO_LASTS
from appliance.web.office import me, office
from broker.messages.base import Answer
from broker.settings.layouts import DateOrder, Layout

if TYPE_CHECKING:
    from appliance.web.imports.findings import Findings

MAX_PENDING = 4

Subject = Literal["bookings", "guests", "feed"]


@dataclass
class Pending:
    subject: Subject
    data: bytes = field(repr=False)
    by: str
    at: datetime
    date_order: DateOrder | None = None
    address: str = field(default="", repr=False)
    """A feed's."""
    layout: Layout | None = None
    """What the manager has chosen, once they have changed anything."""
    replaces: tuple[str, ...] = ()
    revision: int = 0
    """Rises with each choice, so that only what was last shown can be confirmed."""
    first_look: "Findings | None" = field(default=None, repr=False)
    """From the upload to the page that follows it, so that a long file is not read twice."""
    under_way: "Findings | None" = field(default=None, repr=False)
    """A guest list that was confirmed, until the hub has answered for all of its parts."""
    parts_done: list[Answer] = field(default_factory=list)
    outcome: str = ""
    """Set once it is done."""
    problems: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    """What to undo."""


class PendingImports:
    def __init__(self) -> None:
        self._by_token: dict[str, Pending] = {}
        self._lock = threading.Lock()
        self.reading = threading.Lock()
        """Held while a file is read, so that the memory for one is the most that is needed."""

    def add(self, pending: Pending) -> str:
        token = secrets.token_hex(8)
        with self._lock:
            self._by_token = dict([*self._by_token.items(), (token, pending)][-MAX_PENDING:])
        return token

    def get(self, token: str) -> Pending:
        pending = self._by_token.get(token)
        if pending is None or pending.by != me().name:
            abort(404, "That import is no longer open. Choose the file again.")
        return pending

    def discard(self, token: str) -> None:
        with self._lock:
            self._by_token = {key: each for key, each in self._by_token.items() if key != token}

    def forget_old(self) -> None:
        for token, pending in self._by_token.items():
            if abs(office().clock() - pending.at) > UNDO_LASTS:
                self.discard(token)


def pending_imports() -> PendingImports:
    return cast(PendingImports, current_app.extensions["imports"])
