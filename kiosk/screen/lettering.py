"""Measuring and drawing text with Pillow.

No Kivy label is used anywhere, so a guest's words can never be read as markup, and a name that
mixes scripts gets a font for each. Lengths here are in pixels.
"""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import accumulate, takewhile

from PIL import Image, ImageDraw, ImageFont

from broker.notation import LEFT_TO_RIGHT_MARK as LEFT_TO_RIGHT_MARK
from broker.notation import in_reading_order
from kiosk import fonts

LINE_HEIGHT = 1.5
BASELINE = 1.1
MEASUREMENTS_REMEMBERED = 4096
MAX_LINE_CHARACTERS = 200
MAX_LINES = 300
"""Enough for the longest allergy note."""
ELLIPSIS = "…"

_WITHIN_ROBOTO = re.compile(r"[ -~\u00a0-\u017f\u0400-\u045f–—‘’“”…−€]*")


@cache
def _roboto(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    name = "Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf"
    return ImageFont.truetype(
        str(distribution("kivy").locate_file(f"kivy/data/fonts/{name}")), size
    )


@lru_cache(maxsize=MEASUREMENTS_REMEMBERED)
def width_of(text: str, size: int, bold: bool) -> float:
    if _WITHIN_ROBOTO.fullmatch(text):
        return _roboto(size, bold).getlength(text)
    return fonts.line_width(text, size, bold)


def draw(text: str, size: int, bold: bool) -> Image.Image:
    """One line, as white ink on black."""
    if not _WITHIN_ROBOTO.fullmatch(text):
        return fonts.draw_line(in_reading_order(text), size, bold)
    ink = Image.new("L", (int(width_of(text, size, bold)) + 2, round(size * LINE_HEIGHT)))
    ImageDraw.Draw(ink).text((0, round(size * BASELINE)), text, 255, _roboto(size, bold), "ls")
    return ink


def _fitting(text: str, size: int, bold: bool, width: float, suffix: str = "") -> int:
    """How many leading characters fit. The cost goes by the width, however long the text."""

    def fit(count: int) -> bool:
        return width_of(text[:count] + suffix, size, bold) <= width

    most = min(len(text), MAX_LINE_CHARACTERS)
    # Letters' own widths give a close guess, and the search widens from there.
    edges = accumulate(width_of(letter, size, bold) for letter in text[:most])
    guess = sum(1 for _ in takewhile(lambda edge: edge <= width, edges))
    fits, too_many, step = guess, guess + 1, 1
    while fits and not fit(fits):
        fits, too_many, step = max(0, fits - step), fits, step * 2
    while too_many <= most and fit(too_many):
        fits, too_many, step = too_many, min(most + 1, too_many + step), step * 2
    return fits + bisect_left(range(fits + 1, too_many), True, key=lambda count: not fit(count))


def _all_fits(line: str, size: int, bold: bool, width: float) -> bool:
    return len(line) <= MAX_LINE_CHARACTERS and width_of(line, size, bold) <= width


@lru_cache(maxsize=MEASUREMENTS_REMEMBERED)
def shorten(text: str, size: int, bold: bool, width: float) -> str:
    line = " ".join(text.split())
    if _all_fits(line, size, bold, width):
        return line
    return line[: _fitting(line, size, bold, width, ELLIPSIS)].rstrip() + ELLIPSIS


def keep_the_end(text: str, size: int, width: float) -> str:
    """For a field that is being typed in."""
    line = text.replace("\n", " ")
    if _all_fits(line, size, False, width):
        return line
    return ELLIPSIS + line[len(line) - _fitting(line[::-1], size, False, width, ELLIPSIS) :]


@lru_cache(maxsize=MEASUREMENTS_REMEMBERED // 8)
def wrap(
    text: str, size: int, bold: bool, width: float, most_lines: int = MAX_LINES
) -> tuple[str, ...]:
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < most_lines - 1 and not _all_fits(rest, size, bold, width):
        fits = max(1, _fitting(rest, size, bold, width))
        space = rest.rfind(" ", 0, fits + 1)
        cut = space if space > 0 else fits
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return (*lines, shorten(rest, size, bold, width)) if rest else tuple(lines)
