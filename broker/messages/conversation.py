"""What guests say by text, web chat and phone, what staff write back, and ratings."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from broker.messages.base import (
    Body,
    Command,
    Event,
    Id,
    Instant,
    Message,
    Note,
    Query,
    TypedNumber,
)
from broker.messages.traits import GUEST_MOVE, STAND, Kind, Traits
from broker.messages.vocabulary import Delivery, Language, Role


class TextReceive(Command):
    traits = GUEST_MOVE
    type: str = "text.receive"
    sender: TypedNumber = Field(alias="from")
    body: Body
    sent_at: Instant | None = None


class ChatSay(Command):
    """Answered with `Chat`. `token` is a party's; without one, `session` names a visitor."""

    traits = GUEST_MOVE
    type: str = "chat.say"
    token: Id | None = None
    session: Id | None = None
    body: Body
    language: Language | None = None


class ChatAsk(Query):
    """Answered with `Chat`."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "chat.ask"
    token: Id | None = None
    session: Id | None = None


class CallTurn(Command):
    """One turn of a call, answered with `CallReply`. The first has no speech and no digits."""

    traits = GUEST_MOVE
    type: str = "call.turn"
    call: Id
    caller: TypedNumber = ""
    speech: Body = ""
    digits: TypedNumber = ""


class CallMessage(Command):
    """A caller left a message, out of hours or because the manager did not answer."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "call.message"
    call: Id
    caller: TypedNumber = ""
    speech: Body = ""


class CallReply(Message):
    say: str
    then: Literal["listen", "transfer", "take_message", "hang_up"]
    language: Language = Language.ENGLISH
    transfer_to: str | None = None


class ThreadAsk(Query):
    """Answered with `Chat`."""

    traits = Traits(STAND, Role.HOST)
    type: str = "thread.ask"
    thread: Id


class ThreadWrite(Command):
    """`thread` is a guest's mobile in E.164, or the id of a thread on the board."""

    traits = Traits(STAND, Role.HOST)
    type: str = "thread.write"
    thread: Id
    body: Body


class ThreadRead(Command):
    traits = Traits(STAND, Role.HOST)
    type: str = "thread.read"
    thread: Id


class ThreadFlag(Command):
    traits = Traits(STAND, Role.HOST)
    type: str = "thread.flag"
    thread: Id
    flagged: bool


class ChatLine(Message):
    at: datetime
    body: str
    from_guest: bool
    by: str | None = None
    delivery: Delivery | None = None


class Chat(Message):
    lines: tuple[ChatLine, ...] = ()
    quick_replies: tuple[str, ...] = ()


class ThreadView(Message):
    """A thread as the board lists it."""

    id: str
    name: str
    mobile: str | None = None
    party: str | None = None
    last_at: datetime
    last_body: str
    unread: int = 0
    flagged: bool = False
    unanswered: bool = False


class RatingAsk(Query):
    """Answered with `RatingView`. An unknown or expired token is refused."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "rating.ask"
    token: Id


class RatingGive(Command):
    """Answered with `RatingView`. The comment may follow the stars in a second command."""

    traits = Traits((Kind.CLOUDLINK,))
    type: str = "rating.give"
    token: Id
    stars: Annotated[int, Field(ge=1, le=5)]
    comment: Note = ""


class RatingView(Message):
    language: Language = Language.ENGLISH
    stars: int | None = None
    ask_comment: bool = False
    review_links: dict[str, str] = Field(default_factory=dict)


class TextUnderstood(Event):
    type: str = "text.understood"
    sender: str = Field(alias="from")
    intents: tuple[str, ...]
    size: int | None


class CallAnswered(Event):
    type: str = "call.answered"
    call: str


class RatingGiven(Event):
    type: str = "rating.given"
    party: str
    stars: int
    about_wait: bool = False
