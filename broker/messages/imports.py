"""Importing a file of bookings: what it would do, and then doing it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from broker.messages.base import Command, Id, Instant, Message, Query
from broker.messages.reservations import BookingIds, Bookings, Remarks, ReservationsSync
from broker.messages.traits import OFFICE, Export, Traits

EVERY_UPLOAD = "all"


class ReservationsImport(Command):
    """An uploaded file. It can be undone. Answered with `SyncOutcome`."""

    traits = Traits(OFFICE, export=Export.AS_BOOKINGS, moves_estimates=True)
    type: str = "reservations.import"
    kind: Literal["spreadsheet", "calendar"]
    bookings: Bookings
    cancelled: BookingIds = ()
    unread: BookingIds = ()
    remarks: Remarks = Field(default_factory=dict)
    whole_until: Instant | None = None
    """Up to here, a booking that is not named is surely not in the file."""
    replaces: Annotated[tuple[Id, ...], Field(max_length=200)] = ()
    """Earlier uploads, or "all". With none, nothing is cancelled."""
    seen: Id | None = None
    """The `digest` of the plan that was shown. If it would now cancel others, it is refused."""


class ReservationsPreview(Query):
    """What one of these would do. Answered with `Plan`."""

    traits = Traits(OFFICE)
    type: str = "import.preview"
    upload: ReservationsImport | None = None
    feed: ReservationsSync | None = None


class PlanLine(Message):
    name: str
    size: int
    starts: datetime
    detail: str = ""
    allergy: str = ""


class PlanGroup(Message):
    title: str
    count: int
    lines: tuple[PlanLine, ...]
    """Fewer than `count` only where thousands would not fit in one answer."""


class EarlierUpload(Message):
    source: str
    at: datetime | None
    bookings: int
    first: datetime
    last: datetime
    shared: int
    """How many of its bookings are in the new file too."""


class Plan(Message):
    groups: dict[str, PlanGroup]
    """Of `cancelled`, `kept`, `changed` and `new`, those with anyone in them."""
    unchanged: int
    earlier: tuple[EarlierUpload, ...] = ()
    digest: str = ""
