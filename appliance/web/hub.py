"""The staff web's line to the hub: the latest board, the site file, and commands."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from appliance.site.reading import parse_site
from appliance.site.schema import Site
from broker import topics
from broker.boards import StaffBoard
from broker.client import HubAway
from broker.messages.base import Answer, Command
from broker.messages.shift import SiteAsk, SiteText
from broker.messages.vocabulary import Role


class Refused(Exception):
    """What was asked for was not done. The message is for the person who asked."""

    def __init__(self, reason: str = "", field: str = "") -> None:
        super().__init__(reason)
        self.field = field
        """The name of the box that it is about, if it is about one."""


class Questioned(Refused):
    """It will be done if they send the form again, with `sure`."""


class Connection(Protocol):
    """What the staff web needs of `broker.client.Client`."""

    @property
    def hub_online(self) -> bool: ...

    def subscribe(
        self, topic: str, model: type[StaffBoard], listener: Callable[[StaffBoard], object]
    ) -> None: ...

    def ask(self, command: Command) -> Answer: ...


@dataclass(frozen=True)
class Person:
    name: str
    role: Role
    pin: str

    def is_at_least(self, role: Role | str) -> bool:
        return self.role.is_at_least(Role(role))


@dataclass(frozen=True)
class SiteFile:
    text: str
    digest: str

    @cached_property
    def settings(self) -> Site:
        return parse_site(self.text)

    @cached_property
    def staff(self) -> dict[str, Person]:
        """Those who can sign in."""
        with_a_pin = (each for each in self.settings.staff if each.pin)
        return {each.name: Person(each.name, each.role, each.pin) for each in with_a_pin}


class Hub:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._board: StaffBoard | None = None
        self._site: SiteFile | None = None
        self._site_lock = threading.Lock()
        connection.subscribe(topics.STAFF_BOARD, StaffBoard, self._hear_board)

    @property
    def online(self) -> bool:
        return self._connection.hub_online and self._board is not None

    @property
    def board(self) -> StaffBoard:
        """The last one heard, which staff can still read while the hub is away."""
        if self._board is None:
            raise HubAway("No board has arrived yet")
        return self._board

    @property
    def site(self) -> SiteFile:
        """Asked for again only when the board says that it has changed."""
        with self._site_lock:
            if self._site is None or (self.online and self._site.digest != self.board.site_digest):
                answered = SiteText.model_validate(self.ask(SiteAsk()).data)
                self._site = SiteFile(answered.text, answered.digest)
            return self._site

    def ask(self, command: Command) -> Answer:
        # Waiting for a hub that is known to be away would tie up the threads that serve pages.
        if not self._connection.hub_online:
            raise HubAway("The hub is not running")
        answer = self._connection.ask(command)
        if not answer.ok:
            raise (Questioned if answer.question else Refused)(answer.reason)
        return answer

    def _hear_board(self, board: StaffBoard) -> None:
        self._board = board
