"""What the staff web may ask root to do: one line of JSON each way, over a local socket.

These hold secrets, so they never go near the broker.
"""

from typing import Annotated, Literal

from pydantic import Field

from broker.messages.base import Message
from broker.presence import Check

MAX_REQUEST_BYTES = 4096


class Examine(Message):
    """All that `hoststand doctor` checks."""

    do: Literal["examine"] = "examine"


class Describe(Message):
    do: Literal["describe"] = "describe"


class SetTwilio(Message):
    do: Literal["set_twilio"] = "set_twilio"
    account_sid: str
    auth_token: str = Field(repr=False)
    number: str


class ForgetTwilio(Message):
    do: Literal["forget_twilio"] = "forget_twilio"


class Pair(Message):
    do: Literal["pair"] = "pair"
    kind: str
    name: str


class Unpair(Message):
    do: Literal["unpair"] = "unpair"
    kind: str
    name: str


class TurnScreen(Message):
    """A quarter turn further."""

    do: Literal["turn_screen"] = "turn_screen"


Request = Annotated[
    Examine | Describe | SetTwilio | ForgetTwilio | Pair | Unpair | TurnScreen,
    Field(discriminator="do"),
]


class Pairing(Message):
    """Given once, as the device is paired. A Pi needs `file`, and anything else the rest."""

    account: str
    host: str
    port: int
    password: str = Field(default="", repr=False)
    file: str = Field(default="", repr=False)


class Reply(Message):
    refusal: str = ""
    checks: tuple[Check, ...] = ()
    twilio_number: str | None = None
    paired: tuple[str, ...] = ()
    authority: str = ""
    """The certificate that phones can be told to trust."""
    pairing: Pairing | None = None
