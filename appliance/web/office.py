"""What a page can reach: the hub, the history, the clock, and who is signed in."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import cast
from zoneinfo import ZoneInfo

from flask import current_app, g, request

from appliance.site.schema import Site
from appliance.web.hub import Hub, Person, Refused
from broker.boards import Noted, StaffBoard, asking_for_notes, with_whole_notes
from broker.client import HubAway
from broker.messages.base import Answer, Command, Query


@dataclass(frozen=True)
class Office:
    hub: Hub
    database: Path
    """Only ever opened read-only."""
    clock: Callable[[], datetime]


def office() -> Office:
    return cast(Office, current_app.extensions["office"])


def board() -> StaffBoard:
    """One board for the whole of a request, however many arrive while it is served."""
    if "board" not in g:
        g.board = office().hub.board
    return cast(StaffBoard, g.board)


def whole(view: Noted) -> Noted:
    """With the notes that the board shortened, unless the hub cannot give them."""
    if view.shortened:
        with suppress(HubAway, Refused):
            return with_whole_notes(view, office().hub.ask(asking_for_notes(view)).data)
    return view


def current_site() -> Site:
    return office().hub.site.settings


def zone() -> ZoneInfo:
    return ZoneInfo(board().timezone)


def now() -> datetime:
    """In the restaurant's zone."""
    return office().clock().astimezone(zone())


def me() -> Person:
    """Whoever is signed in. Only for views behind `requires`."""
    return cast(Person, g.me)


def send(command: Command) -> Answer:
    """Send a command in the name of whoever is signed in. Raises `Refused` or `HubAway`.

    Its id comes from the drawing of the form and from what it says, so a double tap or a retry
    is applied once, while a form that was corrected and sent again is a new command.
    """
    if isinstance(command, Query):
        return office().hub.ask(command)
    sure = request.form.get("sure") == "true"
    answered = {"sure": sure, "sure_of": request.form.get("sure_of")}
    signed = command.model_copy(update={"id": None, "by": me().name, **answered})
    fingerprint = hashlib.sha256(request.form["drawn"].encode() + signed.encode())
    answer = office().hub.ask(signed.model_copy(update={"id": fingerprint.hexdigest()[:32]}))
    g.pop("board", None)
    return answer
