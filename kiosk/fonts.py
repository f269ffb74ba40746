"""Draws a line of text in any script, with the system fonts that fontconfig finds for it.

No one font holds every guest's name, and neither Kivy nor Pillow falls back by itself.
"""

import math
import subprocess
import time
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

FAMILY = "Noto Sans"
LOOKUP_TIMEOUT_SECONDS = 20
LOOK_AGAIN_SECONDS = 120
CHARACTERS_REMEMBERED = 4096
FACES_KEPT_OPEN = 16
LINE_HEIGHT = 1.5  # Thai and Devanagari stack marks well above and below the letter.
BASELINE = 1.1

_lookup_failed_at = -math.inf


@dataclass(frozen=True)
class Font:
    """A font file, and the face inside it where the file is a collection."""

    path: str
    index: int
    # Code points at which coverage switches on, off, on...
    edges: Sequence[int] = field(compare=False, repr=False)

    def has(self, character: str) -> bool:
        return bisect_right(self.edges, ord(character)) % 2 == 1


@dataclass(frozen=True)
class Run:
    """Text that one font can draw. `font` is None where no installed font can."""

    text: str
    font: Font | None


def draw_line(text: str, size_px: int, bold: bool = False) -> Image.Image:
    """White ink on black, as wide as the text. Every line of one size has the same height."""
    image = Image.new("L", (int(line_width(text, size_px, bold)) + 1, round(size_px * LINE_HEIGHT)))
    pen = ImageDraw.Draw(image)
    x = 0.0
    for run in runs(text, bold=bold):
        face = _face(run.font, size_px)
        pen.text((x, size_px * BASELINE), run.text, 255, face, "ls", direction=_direction(face))
        x += _run_width(run, size_px)
    return image


def line_width(text: str, size_px: int, bold: bool = False) -> float:
    return sum(_run_width(run, size_px) for run in runs(text, bold=bold))


@lru_cache(maxsize=CHARACTERS_REMEMBERED)
def _run_width(run: Run, size_px: int) -> float:
    face = _face(run.font, size_px)
    return float(face.getlength(run.text, direction=_direction(face)))


def runs(text: str, *, bold: bool = False) -> list[Run]:
    """Split text where the font must change, keeping each script's words in one piece."""
    pieces: list[Run] = []
    for character in text:
        if pieces and _continues(pieces[-1], character):
            font = pieces[-1].font
        else:
            font = font_for(character, bold=bold)
        if pieces and pieces[-1].font == font:
            pieces[-1] = Run(pieces[-1].text + character, font)
        else:
            pieces.append(Run(character, font))
    return pieces


def font_for(character: str, *, bold: bool = False) -> Font | None:
    """The font that draws this character. None if there is none, or while fontconfig fails."""
    global _lookup_failed_at
    if time.monotonic() - _lookup_failed_at < LOOK_AGAIN_SECONDS:
        return None
    try:
        return _best_font(character, bold)
    except (OSError, subprocess.SubprocessError):
        _lookup_failed_at = time.monotonic()
        return None


@lru_cache(maxsize=CHARACTERS_REMEMBERED)
def _best_font(character: str, bold: bool) -> Font | None:
    return next((font for font in _installed(bold) if font.has(character)), None)


@lru_cache(maxsize=FACES_KEPT_OPEN)
def _face(font: Font | None, size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if font is None:
        return ImageFont.load_default(size_px)
    return ImageFont.truetype(font.path, size_px, index=font.index)


def _direction(face: object) -> Literal["ltr"] | None:
    """A line reads left to right, with Arabic and Hebrew words running the other way within it."""
    return "ltr" if getattr(face, "layout_engine", None) == ImageFont.Layout.RAQM else None


def _continues(run: Run, character: str) -> bool:
    # Marks and joiners shape the letter before them, so they may never change font.
    if unicodedata.category(character) in {"Mn", "Mc", "Cf"}:
        return True
    return run.font is not None and run.font.has(character)


@cache
def _installed(bold: bool) -> tuple[Font, ...]:
    """Best first. Asked once, as a guest's text can hold 1,600 letters that no font has."""
    pattern = f"{FAMILY}:weight={'bold' if bold else 'regular'}:color=false"
    fields = "%{file}\t%{index}\t%{color}\t%{charset}\n"
    answer = subprocess.run(
        ["fc-match", "--sort", "--format", fields, pattern],
        capture_output=True,
        check=True,
        text=True,
        timeout=LOOKUP_TIMEOUT_SECONDS,
    )
    listed = (line.split("\t") for line in answer.stdout.splitlines())
    # Colour emoji are bitmaps of one size, which neither the board nor a printer can scale.
    return tuple(
        Font(path, int(index), array("I", _edges(charset)))
        for path, index, colour, charset in listed
        if colour != "True"
    )


def _edges(charset: str) -> Iterator[int]:
    for span in charset.split():
        first, _, last = span.partition("-")
        yield from (int(first, 16), int(last or first, 16) + 1)
