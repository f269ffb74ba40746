"""Notes that a crowded board has shortened, and asking for the whole of them."""

import re

from broker.messages.base import Id, Message, Query
from broker.messages.traits import STAND, Traits
from broker.messages.vocabulary import Role

MORE = "… [more]"
_BREAK = r"[,;.!\n]| / "


def shorten(note: str, characters: int) -> str:
    return note if len(note) <= characters else note[: characters - len(MORE)].rstrip() + MORE


def mentions(note: str, words: str) -> bool:
    """As a whole item of the note: "Nuts." covers "nuts", but "pine nuts" does not."""
    item = r"\s+".join(map(re.escape, words.strip().rstrip(",;.!").casefold().split()))
    whole = rf"(^|{_BREAK})\s*{item}\s*($|{_BREAK})"
    return not item or re.search(whole, note.casefold()) is not None


def left_out(allergy: str, note: str) -> str:
    """The parts of an allergy that the note does not mention."""
    return " / ".join(part for part in allergy.split(" / ") if not mentions(note, part))


class NotesAsk(Query):
    """Answered with `Notes`, of the party or else the reservation."""

    traits = Traits(STAND, Role.SERVER)
    type: str = "notes.ask"
    party: Id | None = None
    reservation: Id | None = None


class Notes(Message):
    allergy: str = ""
    accessibility: str = ""
    occasion: str = ""
    notes: str = ""
    description: str = ""
