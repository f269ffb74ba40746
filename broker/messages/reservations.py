"""Reservations, which are read from the restaurant's own system, and seating advice."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from broker.messages.base import (
    Command,
    Event,
    Id,
    Instant,
    Message,
    Name,
    Note,
    Query,
    SeenNote,
    Size,
    Tables,
    TypedNumber,
)
from broker.messages.marks import Mark
from broker.messages.traits import HOST_MOVE, OFFICE, STAND, Export, Kind, Traits
from broker.messages.vocabulary import Badge, Role, Step
from broker.notation import Tone

MAX_BOOKINGS_IN_A_SYNC = 2000
MAX_SEARCH_COST = 25_000
"""Of one booking's free text, and of what the hub searches in one read of a feed."""
FEED = "feed"


class Booking(Message):
    """Of the last four details, None leaves what is known alone, and "" clears it."""

    reservation: Id
    name: Name
    size: Size
    starts: Instant
    tables: Tables = ()
    mobile: TypedNumber | None = None
    notes: Note | None = None
    allergy: Note | None = None
    occasion: Note | None = None


def search_cost(texts: Iterable[str]) -> int:
    """The work of searching these for an allergy, in characters."""
    return sum(len(text) + 50 for text in texts)


def not_too_much(texts: tuple[str, ...]) -> tuple[str, ...]:
    if search_cost(texts) > MAX_SEARCH_COST:
        raise ValueError(f"it has over {MAX_SEARCH_COST:,} characters of text")
    return texts


Remark = Annotated[str, Field(max_length=MAX_SEARCH_COST)]
RemarksOfOne = Annotated[
    tuple[Remark, ...],
    Field(max_length=MAX_SEARCH_COST // search_cost([""])),
    AfterValidator(not_too_much),
]
Bookings = Annotated[tuple[Booking, ...], Field(max_length=MAX_BOOKINGS_IN_A_SYNC)]
BookingIds = Annotated[tuple[Id, ...], Field(max_length=MAX_BOOKINGS_IN_A_SYNC)]
Remarks = Annotated[dict[Id, RemarksOfOne], Field(max_length=MAX_BOOKINGS_IN_A_SYNC)]
"""By booking, the free text to search for an allergy, where that is not simply its notes."""


class ReservationPut(Booking, Command):
    traits = Traits(STAND, Role.HOST, Export.AS_BOOKINGS, moves_estimates=True)
    type: str = "reservation.put"
    accessibility: Note | None = None
    seen_allergy: SeenNote | None = None
    """The allergy as its author was shown it. Whatever has been added since is kept."""


class ReservationEdit(Command):
    """Whatever is left out stays as it is, so two people can change one booking at once."""

    traits = ReservationPut.traits
    type: str = "reservation.edit"
    reservation: Id
    name: Name | None = None
    size: Size | None = None
    starts: Instant | None = None
    tables: Tables | None = None
    mobile: TypedNumber | None = None
    notes: Note | None = None
    allergy: Note | None = None
    occasion: Note | None = None
    accessibility: Note | None = None
    seen_allergy: SeenNote | None = None


class ReservationArrive(Command):
    """The guests are here and become `party`. With `tables`, they are seated at once."""

    traits = HOST_MOVE
    type: str = "reservation.arrive"
    reservation: Id
    party: Id
    tables: Tables = ()


class ReservationCancel(Command):
    traits = Traits(STAND, Role.HOST, Export.AS_BOOKINGS, moves_estimates=True)
    type: str = "reservation.cancel"
    reservation: Id


class ReservationRelease(Command):
    """Stop holding a table for a late reservation."""

    traits = HOST_MOVE
    type: str = "reservation.release"
    reservation: Id


class ReservationNoShow(Command):
    """They never came. It is counted on the guest with their mobile."""

    traits = HOST_MOVE
    type: str = "reservation.no_show"
    reservation: Id


class ReservationRestore(Command):
    """Take back a cancellation, a release, a no-show or an arrival."""

    traits = HOST_MOVE
    type: str = "reservation.restore"
    reservation: Id


class ReservationRemove(Command):
    """Typed by mistake: gone, with no table to resell."""

    traits = HOST_MOVE
    type: str = "reservation.remove"
    reservation: Id


class ReservationCancelMissing(Command):
    """A person confirms that the many bookings which left a feed at once are really cancelled."""

    traits = Traits(STAND, Role.HOST, Export.AS_BOOKINGS, moves_estimates=True)
    type: str = "reservation.cancel_missing"
    source: Id


class ReservationsSync(Command):
    """Everything that one good read of a feed or file holds. Answered with `SyncOutcome`."""

    traits = Traits((*OFFICE, Kind.CLOUDLINK), export=Export.AS_BOOKINGS, moves_estimates=True)
    type: str = "reservations.sync"
    source: Id
    bookings: Bookings
    cancelled: BookingIds = ()
    unread: BookingIds = ()
    """Bookings and series that are still in the file, on rows that could not be read."""
    covers: tuple[Instant, Instant] | None = None
    """A booking from this source that starts in this span, and is not named here, has gone."""
    remarks: Remarks = Field(default_factory=dict)

    def objection(self, sender: Kind) -> str | None:
        if sender is Kind.CLOUDLINK and self.source != FEED:
            return f"A {sender} account may not speak for any source but the {FEED}"
        return None


class SyncOutcome(Message):
    added: int = 0
    changed: int = 0
    cancelled: int = 0
    in_doubt: int = 0
    """So many had gone at once that they were kept, and the manager was asked."""
    unsearched: int = 0
    """Bookings whose text is left to be searched for allergies when the feed is sent again."""

    def __str__(self) -> str:
        doubt = f" {self.in_doubt} missing from the file were kept." if self.in_doubt else ""
        return f"{self.added} new, {self.changed} changed, {self.cancelled} cancelled.{doubt}"


class ReservationMoved(Event):
    type: str = "reservation.moved"
    reservation: str
    state: str
    size: int
    starts: datetime
    new_in_feed: bool = False
    replaces: str | None = None
    """The id under which we knew this booking until now."""
    undone: bool = False


class BookingEnded(Event):
    """Its night has closed, and it was not cancelled."""

    type: str = "reservation.ended"
    starts: datetime
    size: int
    came: bool


class ReservationsChanged(Event):
    """Once for a whole batch of changes, and whenever a reservation falls due."""

    type: str = "reservations.changed"


class AdviceAsk(Command):
    """Not a query: the kitchen is warned of any large party that the advice names."""

    traits = Traits(STAND, Role.HOST)
    type: str = "advice.ask"


class AdviceGiven(Event):
    type: str = "advice.given"
    party: str | None = None
    reservation: str | None = None
    tables: tuple[str, ...]
    seat_at: datetime
    reasons: tuple[str, ...]


class AdviceView(Message):
    party: str | None = None
    reservation: str | None = None
    name: str
    size: int
    tables: tuple[str, ...]
    seat_at: datetime | None = None
    """None means now."""
    reasons: tuple[str, ...] = ()


class ReservationView(Message):
    id: str
    name: str
    size: int
    starts: datetime
    tables: tuple[str, ...] = ()
    mobile: str | None = None
    notes: str = ""
    allergy: str = ""
    occasion: str = ""
    accessibility: str = ""
    is_ours: bool = False
    """It was made in the restaurant's own book, so no other system has it."""
    badges: tuple[Badge, ...] = ()
    """Those that the guest book earns them."""
    history: str = ""
    """One line about a regular or VIP."""
    shortened: bool = False
    """Its notes are cut short. `notes.ask` gives them whole."""
    held_until: datetime | None = None
    """Set once it is late."""
    state: str = "booked"
    """`booked`, `held`, `late`, `released`, `arrived`, `no_show`, `cancelled` or `upcoming`."""
    word: str = ""
    """The state, as staff read it."""
    tone: Tone = Tone.PLAIN
    marks: tuple[Mark, ...] = ()
    steps: tuple[Step, ...] = ()


class ReservationsAsk(Query):
    """Later days' bookings, which the board has no room for. Answered with `LaterDays`."""

    traits = Traits(STAND, Role.HOST, gives_way=True)
    type: str = "diary.ask"
    day: date | None = None
    """With none, the first few days."""
    reservation: Id | None = None
    """In place of `day`: the day of this booking."""


class LaterDay(Message):
    day: date
    bookings: int
    covers: int
    listed: tuple[ReservationView, ...] = ()
    """Live ones first. Empty for a day that was not asked for."""


class LaterDays(Message):
    days: tuple[LaterDay, ...]
