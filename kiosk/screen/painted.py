"""A widget that paints itself from one value, with boxes, words and icons.

Its methods take dp, measured from the widget's top left corner.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from kivy.clock import Clock
from kivy.graphics import (
    BorderImage,
    Color,
    InstructionGroup,
    PopMatrix,
    PushMatrix,
    Rectangle,
    Translate,
)
from kivy.graphics.texture import Texture
from kivy.metrics import Metrics
from kivy.properties import ObjectProperty
from kivy.uix.widget import Widget
from PIL import Image

from kiosk.screen import icons, lettering
from kiosk.screen.theme import Colour

TEXTURES_REMEMBERED = 600
BEFORE_THE_FRAME = -1


def px(length_dp: float) -> int:
    return round(length_dp * float(Metrics.density))


def in_dp(length_px: float) -> float:
    return length_px / float(Metrics.density)


@dataclass(frozen=True)
class Type:
    """A size of lettering, in dp."""

    size: float
    bold: bool = False

    def width(self, text: str) -> float:
        return in_dp(lettering.width_of(text, px(self.size), self.bold))

    def wrap(
        self, text: str, width: float, most_lines: int = lettering.MAX_LINES
    ) -> tuple[str, ...]:
        return lettering.wrap(text, px(self.size), self.bold, px(width), most_lines)

    def shrunk_to_fit(self, text: str, width: float, smallest: float) -> "Type":
        size = self.size
        while size > smallest and Type(size, self.bold).width(text) > width:
            size -= 1
        return Type(size, self.bold)


@lru_cache(maxsize=TEXTURES_REMEMBERED)
def _texture(draw: Callable[..., Image.Image], *arguments: Hashable) -> Any:
    ink = draw(*arguments)
    white = Image.new("LA", ink.size, "white")
    white.putalpha(ink)
    texture = Texture.create(size=ink.size, colorfmt="luminance_alpha")
    texture.blit_buffer(white.tobytes(), colorfmt="luminance_alpha")
    texture.flip_vertical()
    return texture


class Painted(Widget):
    view = ObjectProperty(None, allownone=True, rebind=True)

    def __init__(self, **properties: object) -> None:
        self.words: list[str] = []
        """What it last wrote, in full."""
        self.cut_short: list[str] = []
        self.repaint = Clock.create_trigger(self._repaint, BEFORE_THE_FRAME)
        super().__init__(**properties)
        self._paint = InstructionGroup()
        self._place = Translate()
        for index, instruction in enumerate((PushMatrix(), self._place, self._paint, PopMatrix())):
            self.canvas.insert(index, instruction)
        self.fbind("view", self.repaint)
        self.fbind("size", self.repaint)
        self.fbind("pos", self._follow)
        self.repaint()

    @property
    def across(self) -> float:
        return in_dp(self.width)

    @property
    def down(self) -> float:
        return in_dp(self.height)

    def paint(self) -> None:
        raise NotImplementedError

    def _follow(self, *changed: object) -> None:
        # Lettering is sharp only on whole pixels.
        self._place.xy = round(self.x), round(self.y + self.height)

    def _repaint(self, elapsed: float) -> None:
        self._paint.clear()
        self.words, self.cut_short = [], []
        self._follow()
        if self.view is not None and self.width > 1 and self.height > 1:
            self.paint()

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, radius: float = 9
    ) -> None:
        corner = px(min(radius, width / 2, height / 2) - 0.25)
        left, bottom = px(x), px(y + height)
        place = {"pos": (left, -bottom), "size": (px(x + width) - left, bottom - px(y))}
        self._paint.add(Color(*colour))
        if corner <= 0:
            self._paint.add(Rectangle(**place))
        else:
            rounded = _texture(icons.disc, corner)
            self._paint.add(BorderImage(texture=rounded, border=(corner,) * 4, **place))

    def card(self, colour: Colour, inset: float = 2.5, radius: float = 9) -> None:
        """Fill the widget but for a margin, which still takes a tap."""
        self.box(inset, inset, self.across - 2 * inset, self.down - 2 * inset, colour, radius)

    def write(
        self,
        text: str,
        x: float,
        middle: float,
        kind: Type,
        colour: Colour,
        *,
        room: float = 9999,
        align: float = 0,
    ) -> float:
        """Write one line, shortened to `room`, and return its width. `align` 0.5 centres on x."""
        if not text.strip():
            return 0
        self.words.append(text)
        shown = lettering.shorten(text, px(kind.size), kind.bold, px(room))
        if shown.endswith(lettering.ELLIPSIS) and shown != text:
            self.cut_short.append(text)
        width = kind.width(shown)
        self._stamp(
            _texture(lettering.draw, shown, px(kind.size), kind.bold),
            x - width * align,
            middle,
            colour,
        )
        return width

    def icon(self, name: str, centre: float, middle: float, size: float, colour: Colour) -> None:
        self._stamp(_texture(icons.draw, name, px(size)), centre - size / 2, middle, colour)

    def _stamp(self, texture: Any, x: float, middle: float, colour: Colour) -> None:
        corner = (px(x), -px(middle) - texture.height // 2)
        self._paint.add(Color(*colour))
        self._paint.add(Rectangle(texture=texture, pos=corner, size=texture.size))
