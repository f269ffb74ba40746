"""Texts on their way out, and the internet link that carries them."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from broker.messages.base import Command, Count, Event, Id, Instant, Message, Note, TypedNumber
from broker.messages.traits import Export, Kind, Traits


class TextJob(Message):
    """The one text to send now. The hub repeats it until cloudlink reports an outcome."""

    id: str
    to: str
    kind: str
    body: str
    expires_at: datetime
    first_offered_at: datetime
    offered_at: datetime
    """When this copy was published. An old copy may have stopped being true: ignore it."""
    withdrawn: bool = False
    """No longer true. Find out whether an earlier attempt went, and never send it."""


class TextWent(Command):
    """Twilio accepted the job."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "text.sent"
    job: Id


class TextDelivered(Command):
    traits = Traits((Kind.CLOUDLINK,))
    type: str = "text.delivered"
    job: Id


class TextFailed(Command):
    """Names the job, or else the number whose last text was not delivered."""

    traits = Traits((Kind.CLOUDLINK,), moves_estimates=True)
    type: str = "text.failed"
    job: Id | None = None
    to: TypedNumber | None = None
    code: Count | None = None


class TextDropped(Command):
    """The job expired or was withdrawn, and never went."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "text.dropped"
    job: Id


class TextDeferred(Command):
    """The job certainly did not go. The hub pauses, then offers whatever matters most."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "text.deferred"
    job: Id
    seconds: Annotated[float, Field(ge=0, le=300)] = 2


class LinkDown(Command):
    traits = Traits((Kind.CLOUDLINK,), export=Export.AS_SENT)
    type: str = "link.down"
    problem: Note = ""
    internet_works: bool = False
    """The trouble is the Twilio account's, or cloudlink's own."""


class LinkUp(Command):
    """Sent once the replies held during an outage have been passed on. Repeats are harmless."""

    traits = Traits((Kind.CLOUDLINK,), export=Export.AS_SENT)
    type: str = "link.up"


class LinkPolled(Command):
    """Every reply sent up to `through` has been passed on. It also means that the link is up."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "link.polled"
    through: Instant


class TextEvent(Event):
    to: str
    kind: str
    job: str
    about: str | None = None
    """The id of the party, request or rating that the text concerns."""


class TextQueued(TextEvent):
    type: str = "text.queued"
    body: str


class TextSent(TextEvent):
    type: str = "text.sent"
    body: str = ""
    """As it went, which after a wait may not be as it was queued."""


class TextExpired(TextEvent):
    type: str = "text.expired"


class TextUndelivered(TextEvent):
    type: str = "text.undelivered"
    code: int | None = None


class ConsentChanged(Event):
    type: str = "consent.changed"
    mobile: str
    opted_out: bool


class LinkChanged(Event):
    type: str = "link.changed"
    up: bool
