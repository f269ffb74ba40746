"""Opening day: the code that claims a new stand, and the trials that prove each part."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from broker.messages.base import Command, Id, Message, Query, TypedNumber
from broker.messages.traits import OFFICE, STAND, Kind, Traits
from broker.messages.vocabulary import Word

CODE_DIGITS = 8
MAX_BUTTON_WORD_CHARACTERS = 60

ButtonWord = Annotated[str, StringConstraints(min_length=1, max_length=MAX_BUTTON_WORD_CHARACTERS)]


class WelcomeAsk(Query):
    """Answered with `WelcomeCode`, while the stand is new."""

    traits = Traits((Kind.KIOSK, Kind.CONSOLE))
    type: str = "welcome.ask"


class WelcomeCode(Message):
    code: str = Field(repr=False)


class WelcomeTry(Query):
    """Refused unless this is the code on the stand's screen."""

    traits = Traits((Kind.WEB,))
    type: str = "welcome.try"
    code: TypedNumber = Field(repr=False)


class Part(Word):
    TOUCH = "touch"
    ALARM = "alarm"
    PRINTER = "printer"
    BUTTON = "button"
    TEXT = "text"


class TrialStart(Command):
    traits = Traits(OFFICE)
    type: str = "trial.start"
    part: Part
    mobile: TypedNumber | None = None
    """Where the text goes."""


class TrialEnd(Command):
    """What a person saw or heard. A button and a text prove themselves, and can only be stopped."""

    traits = Traits(STAND)
    type: str = "trial.end"
    part: Part
    passed: bool = False

    def objection(self, sender: Kind) -> str | None:
        if self.passed and self.part is Part.TOUCH and sender is not Kind.KIOSK:
            return "Only the touchscreen can say that its corners were touched"
        return None


class Press(Message):
    """Something that a ready-made button said."""

    device: ButtonWord
    key: Annotated[int, Field(ge=1, le=32)] = 1
    action: ButtonWord
    meaning: Literal["press", "hold", "step", "unknown"] = "unknown"
    """What the bridge makes of it untaught. A step is a finger going down, or coming up."""
    table: Id | None = None
    """The table that it acted on."""


class ButtonHeard(Command):
    """Sent only while the handhelds' board says `teaching`."""

    traits = Traits((Kind.BRIDGE,))
    type: str = "button.heard"
    press: Press


class TrialView(Message):
    part: Part
    started_at: datetime
    until: datetime | None = None
    """While it is under way."""
    passed_at: datetime | None = None
    sent: bool = False
    """The ticket or the text has gone, and now it is a person's turn."""
    problem: str = ""
    presses: tuple[Press, ...] = ()
