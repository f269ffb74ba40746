"""The small values that every view is made of.

They are frozen and compare by value, acts included. The screen therefore redraws only what
differs, and a button can never keep a stale command behind an unchanged label.
None has a repr: Kivy formats every value that it binds, which is slow, and they name guests.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVarTuple

from broker.notation import Tone as Tone

Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, repr=False)
class Act:
    """What a tap does."""

    action: Callable[..., object]
    arguments: tuple[object, ...]

    def __call__(self, *more: object) -> None:
        self.action(*self.arguments, *more)


def act(action: Callable[[*Arguments], object], *arguments: *Arguments) -> Act:
    return Act(action, arguments)


@dataclass(frozen=True, repr=False)
class Button:
    label: str
    act: Act | None = None
    """None greys the button out."""
    detail: str = ""
    icon: str = ""
    tone: Tone = Tone.PLAIN
    filled: bool = False
    """The obvious next step, or the chosen one of a set."""
    icon_only: bool = False
    figure: bool = False
    """Its detail is what matters, and is written large beneath the label."""
    count: int = 0
    span: float = 1
    """Its share of a row of buttons that fills the screen."""
    guarded: bool = False
    """A stray tap would cost something, so it ignores a finger aimed before it came."""


GAP = Button("")
"""Takes a button's room, and shows nothing."""


@dataclass(frozen=True, repr=False)
class Chip:
    label: str
    tone: Tone = Tone.QUIET
    icon: str = ""
    short: str | None = None
    """What stands beside the icon when room runs out. None means that the label must stay."""


@dataclass(frozen=True, repr=False)
class Line:
    """One entry of a list."""

    key: str
    title: str
    detail: str = ""
    icon: str = ""
    tone: Tone = Tone.PLAIN
    chips: tuple[Chip, ...] = ()
    buttons: tuple[Button, ...] = ()
    act: Act | None = None
    heading: bool = False


def heading(title: str) -> Line:
    return Line(f"heading {title}", title, heading=True)


def choice(label: str, chosen: bool, on_tap: Act, detail: str = "") -> Button:
    """One of a set. The chosen one is filled, which differs in more than colour."""
    return Button(label, on_tap, detail, tone=Tone.PRIMARY if chosen else Tone.PLAIN, filled=chosen)
