"""Turns lines of text into ESC/POS bytes for a thermal or an impact printer.

Code page 437 is the only one that every printer has, and it holds the common accents.
A line with any other character is drawn here and sent as an image.
"""

import textwrap
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from escpos import constants as escpos

from broker.settings.printer import Profile
from kiosk.printer.profiles import DOTS_ACROSS as DOTS_ACROSS
from kiosk.printer.profiles import Abilities, abilities

COLUMN_DOTS = 12
CODE_PAGE = "cp437"
PROFILE = Profile.THERMAL
# Printers made for China start in a mode that reads two accented bytes as one character.
LEAVE_KANJI_MODE = b"\x1c."
STOP_AUTOMATIC_STATUS = b"\x1da\x00"
# The cutter, or the edge to tear against, is this many rows above the print head.
ROWS_TO_CUTTER = 6
IMPACT_ROWS_TO_CUTTER = 9
UNPRINTABLE_WARNING = "Some letters could not be printed. Ask the host."


@dataclass(frozen=True)
class Line:
    """One paragraph on the paper. `size` multiplies the type in both directions."""

    text: str
    size: int = 1
    bold: bool = False
    reversed: bool = False
    align: Literal["left", "center"] = "left"
    red: bool = False
    """Where the ribbon has red."""


def columns(paper_mm: int, size: int = 1, profile: Profile = PROFILE) -> int:
    """How many characters of this size fit across the paper."""
    return abilities(profile, paper_mm).dots_across // (COLUMN_DOTS * size)


def encode(lines: Iterable[Line], paper_mm: int, profile: Profile = PROFILE) -> bytes:
    """The bytes that print these lines and cut the paper."""
    printer = abilities(profile, paper_mm)
    parts = [escpos.HW_INIT, STOP_AUTOMATIC_STATUS, LEAVE_KANJI_MODE]
    parts.append(escpos.CODEPAGE_CHANGE + b"\x00")
    letters_lost = False
    for line in lines:
        for paragraph in line.text.splitlines() or [""]:
            text, lost = _printable(paragraph)
            letters_lost |= lost
            parts.append(_paragraph(text, line, printer))
    if letters_lost:
        parts.append(_paragraph(UNPRINTABLE_WARNING, Line("", bold=True), printer))
    feed = IMPACT_ROWS_TO_CUTTER if printer.impact else ROWS_TO_CUTTER
    parts.append(escpos.ESC + b"d" + bytes([feed]))
    if printer.cuts:
        parts.append(escpos.PAPER_PART_CUT)
    return b"".join(parts)


def _paragraph(text: str, style: Line, printer: Abilities) -> bytes:
    opening: bytes = escpos.TXT_STYLE["align"][style.align]
    if printer.has_red:
        opening += escpos.TXT_STYLE["color"]["red" if style.red else "black"]
    if _in_code_page(text):
        return opening + _typeset(text, style, printer)
    # Pillow and the fonts take more memory than all the rest, and most kitchens never need them.
    from kiosk.printer import lettering

    return opening + lettering.as_images(text, style.size, printer)


def _typeset(text: str, style: Line, printer: Abilities) -> bytes:
    size, reverse = style.size, style.reversed
    if printer.impact:
        size, reverse = min(size, 2), False
        manner = escpos.TXT_STYLE["size"]["2x" if size == 2 else "normal"]
    else:
        manner = escpos.TXT_SIZE + bytes([0x11 * (size - 1)]) + escpos.TXT_STYLE["invert"][reverse]
    width = printer.dots_across // (COLUMN_DOTS * size)
    rows = textwrap.wrap(text, width, break_on_hyphens=False) or [""]
    typed = "".join(f"{row.center(width) if reverse else row}\n" for row in rows)
    return bytes(manner + escpos.TXT_STYLE["bold"][style.bold] + typed.encode(CODE_PAGE))


_PHONE_PUNCTUATION = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})


def _printable(text: str) -> tuple[str, bool]:
    """The text with nothing in it that a printer would obey, and whether letters were lost."""
    text = unicodedata.normalize("NFC", text).translate(_PHONE_PUNCTUATION)
    text = "".join(" " if unicodedata.category(c) in {"Cc", "Cs"} else c for c in text)
    if _in_code_page(text):
        return text, False
    from kiosk.fonts import runs

    spelt = [
        run.text if run.font else "".join(map(_spell, run.text)) for run in runs(text, bold=True)
    ]
    whole = "".join(spelt)
    return whole, whole.count("?") > text.count("?")


def _spell(character: str) -> str:
    """Stand in for a character that no font has. A peanut emoji must still say peanuts."""
    if _in_code_page(character):
        return character
    category = unicodedata.category(character)
    if category == "So":
        return f"[{unicodedata.name(character).lower()}]"
    if category in {"Mn", "Cf", "Sk"}:
        return ""
    unaccented = unicodedata.normalize("NFKD", character)[0]
    return unaccented if unaccented.isascii() else "?"


def _in_code_page(text: str) -> bool:
    return len(text.encode(CODE_PAGE, errors="ignore")) == len(text)
