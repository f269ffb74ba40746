"""What is remembered of a guest between visits, and ringing one back."""

from datetime import date
from typing import Annotated

from pydantic import Field

from broker.messages.base import Command, Id, Message, Name, Note, Query, TypedNumber
from broker.messages.guests import GuestView
from broker.messages.traits import OFFICE, STAND, Traits
from broker.messages.vocabulary import Role
from broker.notation import date_name, dotted, table

MAX_TAGS = 8
MAX_TAG_CHARACTERS = 24
COMMON_TAGS = ("Wine lover", "Vegetarian", "Likes a booth", "Lingers", "Industry", "Neighbour")

Tag = Annotated[Name, Field(max_length=MAX_TAG_CHARACTERS)]


class GuestNote(Command):
    """What a host may write about a guest. A `name` is used only to add one whom we do not know."""

    traits = Traits(STAND, Role.HOST)
    type: str = "guest.note"
    mobile: TypedNumber
    name: Name | None = None
    notes: Note | None = None
    seen_notes: Note | None = None
    """The notes as their author was shown them."""
    tag: Tag | None = None
    untag: Tag | None = None
    forget_allergy: bool = False


class AllergyRemember(Command):
    """The guest has asked staff to keep this party's allergy note for their next visit."""

    traits = Traits(STAND, Role.SERVER)
    type: str = "allergy.remember"
    party: Id


class AllergyConfirm(Command):
    """The guest's answer about a remembered allergy. Either way, it stays remembered."""

    traits = Traits(STAND, Role.SERVER)
    type: str = "allergy.confirm"
    party: Id
    applies: bool = True


class RingBacksAsk(Query):
    """Answered with `RingBacks`."""

    traits = Traits(OFFICE, Role.MANAGER)
    type: str = "rating.to_ring"


class RatingRung(Command):
    traits = Traits(OFFICE, Role.MANAGER)
    type: str = "rating.rung"
    party: Id


class RingBack(Message):
    party: str
    name: str
    mobile: str
    day: date
    size: int
    stars: int
    comment: str = ""
    quote_minutes: int | None = None
    waited_minutes: int = 0
    tables: tuple[str, ...] = ()
    server: str = ""

    @property
    def story(self) -> str:
        quoted = "" if self.quote_minutes is None else f", quoted {self.quote_minutes}"
        waited = f"waited {self.waited_minutes} min{quoted}"
        return dotted(date_name(self.day), waited, table(self.tables), self.server)


class RingBacks(Message):
    guests: tuple[RingBack, ...] = ()
    """The latest first."""


class VisitView(Message):
    day: date
    size: int
    came: bool = True
    tables: tuple[str, ...] = ()
    server: str = ""
    stars: int | None = None
    rung_by: str = ""

    @property
    def story(self) -> str:
        return dotted(
            f"Party of {self.size}" if self.came else f"No-show, party of {self.size}",
            table(self.tables),
            self.server,
            f"rated {self.stars}/5" if self.stars else "",
            self.rung_by and f"{self.rung_by} rang back",
        )


class GuestMemory(GuestView):
    """The whole answer to `guest.ask`."""

    tags: tuple[str, ...] = ()
    allergy: str = ""
    past: tuple[VisitView, ...] = ()
    """The latest first."""
