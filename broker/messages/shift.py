"""Running the shift: pace, the host on duty, alerts, undo, settings and the clock."""

from typing import Annotated

from pydantic import Field, StringConstraints

from broker.messages.base import Command, Event, Id, Message, Name, Query
from broker.messages.traits import HOST_MOVE, OFFICE, SERVER_MOVE, STAND, Traits
from broker.messages.vocabulary import Audience, Role

MAX_SITE_FILE_CHARACTERS = 200_000


class ShiftSet(Command):
    """None leaves a field alone."""

    traits = HOST_MOVE
    type: str = "shift.set"
    pace_minutes: Annotated[int, Field(ge=-60, le=120)] | None = None
    paused: bool | None = None
    host_name: Name | None = None


class AlertDismiss(Command):
    traits = Traits(STAND, Role.SERVER)
    type: str = "alert.dismiss"
    alert: Id


class Undo(Command):
    traits = SERVER_MOVE
    type: str = "undo"
    action: Id
    """The id of the command to take back, as listed on the board."""


class SiteAsk(Query):
    """Answered with `SiteText`."""

    traits = Traits(OFFICE)
    type: str = "site.ask"


class SiteText(Message):
    text: str
    digest: str


class Renames(Message):
    """New names, by the old."""

    tables: dict[Name, Name] = Field(default_factory=dict)
    sections: dict[Name, Name] = Field(default_factory=dict)
    services: dict[Name, Name] = Field(default_factory=dict)
    staff: dict[Name, Name] = Field(default_factory=dict)


class SiteReplace(Command):
    """The whole new site file. Refused if it is wrong, or the file has changed since `digest`."""

    traits = Traits(OFFICE)
    type: str = "site.replace"
    text: Annotated[str, StringConstraints(max_length=MAX_SITE_FILE_CHARACTERS)]
    digest: Id
    renamed: Renames | None = None
    """Without it, the hub works them out as it does for an edit by hand."""


class ClockTick(Command):
    type: str = "clock.tick"


class HubRestart(Command):
    """The hub was not running, so nobody was watching the deadlines that have passed."""

    type: str = "hub.restart"


class ClockJump(Command):
    """The clock moved by this much while no time passed."""

    traits = Traits(moves_estimates=True)
    type: str = "clock.jump"
    seconds: Annotated[float, Field(ge=-4e9, le=4e9)]


class ClockJumped(Event):
    type: str = "clock.jumped"
    seconds: float


class ShiftChanged(Event):
    type: str = "shift.changed"
    pace_minutes: int
    paused: bool


class DayClosed(Event):
    """Once a night, long after closing, and only when the clock is trusted."""

    type: str = "day.closed"


class SiteChanged(Event):
    type: str = "site.changed"


class ServiceRenamed(Event):
    type: str = "service.renamed"
    was: str
    name: str


class StaffRenamed(Event):
    type: str = "staff.renamed"
    names: dict[str, str]
    """The new by the old."""


class AlertRaised(Event):
    type: str = "alert.raised"
    audience: Audience
    kind: str
    party: str | None = None
    message: str = ""
