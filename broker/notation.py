"""How a time, a day or a count is written, and which colour means what.

Every screen, page and text uses this, so that no two of them disagree.
"""

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum

TWELVE_HOUR_COUNTRIES = frozenset({"US", "CA", "MX", "PR", "GB", "IE", "AU", "NZ", "IN", "PH"})
LEFT_TO_RIGHT_MARK = "\u200e"

_AFTER_A_RIGHT_TO_LEFT_NAME = re.compile(r"(?<=[\u0590-\u08ff])(?=,? [(·]|, \+?\d[\d -]{6})")


class Tone(Enum):
    """The values are the staff web's class names."""

    PLAIN = "plain"
    QUIET = "faint"
    PRIMARY = "info"
    """Blue: the usual next step, and a table that has paid."""
    GO = "good"
    """Green: free, and seating."""
    WARN = "warn"
    """Amber: held, and somebody is waiting on us."""
    DANGER = "bad"
    SPECIAL = "special"


COLOURS = {
    Tone.PLAIN: ("f1f4f8", "262f3c"),
    Tone.QUIET: ("9ca8b8", "1d242f"),
    Tone.PRIMARY: ("7ab8ff", "172c47"),
    Tone.GO: ("52dba2", "12352b"),
    Tone.WARN: ("ffbd55", "3a2b11"),
    Tone.DANGER: ("ff8a85", "421b1f"),
    Tone.SPECIAL: ("c6abff", "2c2447"),
}
"""Each tone's ink, and a background on which that reads well."""

SERVER_COLOURS = ("4dd0e1", "f48fb1", "dce775", "b39ddb", "ffab91", "e0e0e0", "80cbc4", "d7b98e")
"""Always drawn with the server's initials, so that no one has to tell them apart by colour."""

COURSE_NAMES = {
    "ordered": "Ordered",
    "mains": "Mains",
    "dessert": "Dessert",
    "check": "Check dropped",
}

WALK_IN = "Walk-in"
"""The name of a party that gave none."""


def time_of_day(moment: dt.time | dt.datetime, country: str, *, brief: bool = False) -> str:
    """Give it in the restaurant's zone."""
    if country not in TWELVE_HOUR_COUNTRIES:
        return f"{moment:%H:%M}"
    digits = f"{moment.hour % 12 or 12}:{moment.minute:02}"
    return digits if brief else f"{digits} {'am' if moment.hour < 12 else 'pm'}"


def date_name(day: dt.date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def day_name(day: dt.date, today: dt.date) -> str:
    near = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}.get((day - today).days)
    return near or date_name(day) + ("" if day.year == today.year else f" {day.year}")


def day_and_time(moment: dt.datetime, country: str) -> str:
    return f"{date_name(moment)} {time_of_day(moment, country)}"


def minutes_between(earlier: dt.datetime, later: dt.datetime) -> int:
    return max(0, int((later - earlier).total_seconds() // 60))


def countdown(now: dt.datetime, deadline: dt.datetime) -> str:
    minutes, seconds = divmod(max(0, math.ceil((deadline - now).total_seconds())), 60)
    return f"{minutes}:{seconds:02}"


def ago(moment: dt.datetime, now: dt.datetime) -> str:
    minutes = minutes_between(moment, now)
    if minutes < 60:
        return f"{minutes} min ago" if minutes else "Just now"
    return f"{minutes // 60} h ago"


def wait(minutes: int | None) -> str:
    if minutes is None:
        return "Ask"
    return f"{minutes} min" if minutes else "Now"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def joined(tables: Iterable[str]) -> str:
    return "+".join(tables)


def table(tables: Sequence[str]) -> str:
    return f"Table {joined(tables)}" if tables else ""


def dotted(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def folded(text: str) -> str:
    """Without letter case or accents, for comparing."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def plainly(word: str) -> str:
    """`wait_too_long` as "Wait too long"."""
    return word.replace("_", " ").capitalize()


def in_reading_order(text: str) -> str:
    """Unmarked, a size or phone number after a Hebrew or Arabic name is drawn backwards."""
    return _AFTER_A_RIGHT_TO_LEFT_NAME.sub(LEFT_TO_RIGHT_MARK, text)
