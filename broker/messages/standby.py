"""Requests for a future date, and the slots that are offered to them."""

import datetime as dt
from typing import Annotated

from pydantic import Field

from broker.messages.base import (
    Command,
    Event,
    Id,
    Instant,
    Message,
    Name,
    Size,
    Tables,
    TypedNumber,
)
from broker.messages.traits import HOST_MOVE, STAND, Export, Kind, Traits
from broker.messages.vocabulary import Language, Role, Source, Word


class StandbyStage(Word):
    DATE_REQUESTED = "date_requested"
    ON_STANDBY = "on_standby"
    SPACE_OFFERED = "space_offered"
    CONVERTED = "converted"
    EXPIRED = "expired"


class StandbyRequest(Command):
    traits = Traits((*STAND, Kind.CLOUDLINK), Role.HOST, Export.AS_SENT)
    type: str = "standby.request"
    request: Id
    name: Name
    size: Size
    mobile: TypedNumber
    date: dt.date
    earliest: dt.time
    latest: dt.time
    flexible_days: Annotated[int, Field(ge=0, le=7)] = 0
    language: Language | None = None
    source: Source = Source.DOOR


class StandbyRemove(Command):
    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.remove"
    request: Id


class StandbyRestore(Command):
    """Put a removed request back, with the time it had already waited."""

    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.restore"
    request: Id


class StandbyAnswer(Command):
    """The guest answered their offer by voice."""

    traits = HOST_MOVE
    type: str = "standby.answer"
    request: Id
    accept: bool


class StandbyPin(Command):
    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.pin"
    request: Id
    pinned: bool = True


class StandbyOpen(Command):
    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.open"
    slot: Id
    starts: Instant
    seats: Size
    tables: Tables = ()


class StandbyWithdraw(Command):
    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.withdraw"
    slot: Id


class StandbyReopen(Command):
    """Offer a withdrawn slot again."""

    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.reopen"
    slot: Id


class StandbyEntered(Command):
    """The host has entered the winner's booking in the restaurant's own system."""

    traits = Traits(STAND, Role.HOST, Export.AS_SENT)
    type: str = "standby.entered"
    slot: Id
    entered: bool = True


class StandbyMoved(Event):
    type: str = "standby.moved"
    request: str
    stage: StandbyStage


class SlotOpened(Event):
    type: str = "slot.opened"
    slot: str
    starts: dt.datetime
    seats: int
    cause: str
    """`cancellation` or `manager`."""


class SlotClosed(Event):
    """If a slot is opened again under the same id, its last closing is the one that counts."""

    type: str = "slot.closed"
    slot: str
    outcome: str
    """`filled`, `unfilled` or `withdrawn`."""
    opened_at: dt.datetime
    starts: dt.datetime
    seats: int
    offers: int
    covers: int = 0


class RequestView(Message):
    id: str
    name: str
    size: int
    mobile: str
    date: dt.date
    earliest: dt.time
    latest: dt.time
    flexible_days: int = 0
    pinned: bool = False
    stage: StandbyStage
    note: str = ""
    """What staff should know, such as "Opted out of texts"."""


class OfferView(Message):
    request: str
    name: str
    expires_at: dt.datetime | None = None
    """None until the text has gone."""


class SlotView(Message):
    id: str
    starts: dt.datetime
    seats: int
    tables: tuple[str, ...] = ()
    offers: tuple[OfferView, ...] = ()
    winner: RequestView | None = None
    """Set once the slot is won, until the booking has been entered."""
    status: str = ""
    """A few words for staff, such as "Nobody on standby fits yet"."""


class StandbyView(Message):
    requests: tuple[RequestView, ...] = ()
    slots: tuple[SlotView, ...] = ()
