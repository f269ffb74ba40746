"""Notes that a crowded board has shortened, and asking for the whole of them."""

import re

from broker.messages.base import Id, Message, Query
from broker.messages.traits import STAND, Traits
from broker.messages.vocabulary import Role

MORE = "… [more]"
_BREAK = r"[,;.!\n]"
_ADDS_TO_A_LIST = re.compile(r"\S*|(?:tree|pine|brazil) nuts?|.*\b(?:al+erg|severe|epi|anaph).*")
_TAKES_FROM_A_LIST = re.compile(
    r"n['’]t\b|\b(?:no|not|nope|none|never|dont|doesnt|isnt|fine|ok|okay|safe|can|but|except|only"
    r"|out\w+|tolerate\w*|eats?|likes?|loves?|was|used|bien|puede|come|pero|salvo|excepto|solo)\b"
)


def shorten(note: str, characters: int) -> str:
    return note if len(note) <= characters else note[: characters - len(MORE)].rstrip() + MORE


def mentions(note: str, words: str) -> bool:
    """As a whole item of a plain list: "Egg, nuts." covers "nuts".

    "Pine nuts" does not, and nor does "fine with egg, nuts". In doubt the answer is no, which at
    worst writes an allergy twice.
    """
    item = r"\s+".join(map(re.escape, words.strip().rstrip(",;.!").casefold().split()))
    if not item:
        return True
    note, edge = note.casefold(), rf"{_BREAK}| / "
    for found in re.finditer(rf"(?:^|(?<={_BREAK})|(?<= / ))\s*{item}(?=\s*(?:$|{edge}))", note):
        # What stands beyond a " / " was written at another time.
        before, after = note[: found.start()].split(" / ")[-1], note[found.end() :].split(" / ")[0]
        if all(map(_is_another_allergy, re.split(_BREAK, f"{before},{after}"))):
            return True
    return False


def _is_another_allergy(item: str) -> bool:
    return bool(_ADDS_TO_A_LIST.fullmatch(item.strip())) and not _TAKES_FROM_A_LIST.search(item)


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
