"""Draws text that the printer has no letters for, one image a row."""

import re
import struct
import unicodedata
from collections.abc import Iterator

from PIL import Image, ImageChops

from kiosk.fonts import draw_line, line_width
from kiosk.printer.profiles import Abilities

TYPE_DOTS = 22
# An impact printer's dots are nearly three times as far apart, and its head has eight to a pass.
IMPACT_TYPE_DOTS = (16, 21)
PINS = 8
# Images go in strips, so a printer left half way through one is waiting for little.
STRIP_DOTS = 32
# Printers obey DLE EOT, DLE ENQ and DLE DC4 wherever they fall, even inside an image.
_REAL_TIME_COMMAND = re.compile(rb"\x10(?=[\x04\x05\x14])")
_ONE_DOT_WIDER = b"\x18"


def as_images(text: str, size: int, printer: Abilities) -> bytes:
    """The commands that print this text."""
    if not printer.impact:
        return b"".join(map(_raster, draw(text, size=size, dots_across=printer.dots_across)))
    dots, across = IMPACT_TYPE_DOTS[size > 1], printer.dots_across // 2
    return b"".join(_columns(_draw_row(row, dots, across)) for row in _wrap(text, dots, across))


def _raster(row: Image.Image) -> bytes:
    """`GS v 0`, in strips."""
    ink, commands = ImageChops.invert(row), b""
    for top in range(0, ink.height, STRIP_DOTS):
        strip = ink.crop((0, top, ink.width, min(top + STRIP_DOTS, ink.height)))
        commands += b"\x1dv0\x00" + struct.pack("<HH", (strip.width + 7) // 8, strip.height)
        commands += _harmless(strip)
    return commands


def _columns(row: Image.Image) -> bytes:
    """`ESC * 0` for each pass of the head, with the line spacing set so that passes touch."""
    ink, commands = ImageChops.invert(row), b"\x1b3\x10"
    for top in range(0, ink.height, PINS):
        band = ink.crop((0, top, ink.width, top + PINS)).transpose(Image.Transpose.TRANSPOSE)
        commands += b"\x1b*\x00" + struct.pack("<H", ink.width) + _harmless(band) + b"\n"
    return commands + b"\x1b2"


def _harmless(ink: Image.Image) -> bytes:
    return _REAL_TIME_COMMAND.sub(_ONE_DOT_WIDER, ink.tobytes())


def draw(text: str, *, size: int, dots_across: int) -> list[Image.Image]:
    """Black on white rows, wrapped to the paper. Always bold: thin strokes break up on it."""
    dots = TYPE_DOTS * size
    return [_draw_row(row, dots, dots_across) for row in _wrap(text, dots, dots_across)]


def _wrap(text: str, dots: int, dots_across: int) -> Iterator[str]:
    row = ""
    for word in text.split():
        longer = f"{row} {word}".lstrip()
        if line_width(longer, dots, bold=True) <= dots_across:
            row = longer
            continue
        if row:
            yield row
        row = ""
        # Chinese and Thai have no spaces, so one "word" may be several rows.
        for character in word:
            is_mark = unicodedata.category(character).startswith("M")
            if row and not is_mark and line_width(row + character, dots, bold=True) > dots_across:
                yield row
                row = ""
            row += character
    if row:
        yield row


def _draw_row(text: str, dots: int, dots_across: int) -> Image.Image:
    line = draw_line(text, dots, bold=True).convert("1", dither=Image.Dither.NONE)
    return ImageChops.invert(line.crop((0, 0, min(line.width, dots_across), line.height)))
