"""Notes that a crowded board has shortened, and asking for the whole of them."""

import re

from broker.messages.base import Id, Message, Query
from broker.messages.traits import STAND, Traits
from broker.messages.vocabulary import Role

MORE = "… [more]"
_BREAK = r"[,;.\n]| / "


def shorten(note: str, characters: int) -> str:
    return note if len(note) <= characters else note[: characters - len(MORE)].rstrip() + MORE


def mentions(note: str, words: str) -> bool:
    """As a whole item of the note: "pine nuts" and "fish sauce" do not cover "nuts" or "fish"."""
    item = re.escape(words.strip())
    return not item or re.search(rf"(^|{_BREAK})\s*{item}\s*($|{_BREAK})", note) is not None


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
