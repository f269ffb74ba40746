"""Tapbacks. A phone without them gets a text that quotes ours, in the sender's own language.

Our words are never read as the guest's. Whatever they add around the quotation is.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from appliance.assistant.understanding.plain import plain

# A phone says how they reacted in at most this many words: "Ha reaccionado con 👍 a".
MAX_WORDS_OF_A_REACTION = 6
SHARE_THAT_IS_OURS = 0.7
SAME_OPENING_CHARACTERS = 24
MAX_QUOTATIONS = 4

_QUOTATION = re.compile(
    r"""["“”„«»「『]\s*(?P<double>[^"“”„«»」』]+)(?:["“”«»」』]|$)"""
    r"|(?<!\w)['‘‚](?P<single>.+?)(?:['’‘](?!\w)|$)",
    re.DOTALL,
)
_HOW = re.compile(
    r"liked|loved|disliked|laughed at|emphasi[sz]ed|questioned|removed an? [\w ]+? from"
    r"|removed \W+ from|(?:no )?le gust[oóa]|le encant[oóa]|se ri[oó] de"
    r"|enfatiz[oó]|(?:reacted|reaccion[oó] con)?[^\w\"“]+(?:to|a)|reacted with a sticker to",
    re.IGNORECASE,
)
_TO_A_PICTURE = re.compile(
    rf"({_HOW.pattern}):?\s*(?:an? (?:image|message|attachment|link)|una imagen)", re.IGNORECASE
)
_EMOJI = (
    ("removed", "🙏"),
    ("disliked|no le", "👎"),
    ("questioned", "?"),
    ("liked|loved|gust|encant", "👍"),
)
_NO_MEANING = "🙏"
# Some languages put the verb after the quotation.
_VERB_AFTER = re.compile(
    r"(?:gef[aä]llt|hervorgehoben|geliked|leuk|beğen|[^\x00-\u024f\W])[^.!?,]{0,24}[.。]?", re.I
)
_THEIR_OWN = re.compile(r"\b(?:i|we|my|our|you|your|us|somos|mi|nos|estamos)\b|\d")


class Reaction(NamedTuple):
    quotation: str
    own_words: str
    """What the guest wrote themselves, or else the emoji that their reaction stands for."""


def read_reaction(text: str, ours: Sequence[str] = ()) -> Reaction:
    """`ours` are texts that we have sent them, or the ways in which any of ours begin."""
    if found := _TO_A_PICTURE.fullmatch(text.strip()):
        return Reaction("", _emoji(found[1]))
    for found in list(_QUOTATION.finditer(text))[:MAX_QUOTATIONS]:
        quotation = (found["double"] or found["single"]).strip()
        before, after = text[: found.start()].strip(" :\n\xa0"), text[found.end() :].strip()
        if not (_HOW.fullmatch(before) or _is_ours(quotation, ours)):
            continue
        if _VERB_AFTER.fullmatch(after):
            after = ""
        own = [before if _is_their_own(before) else "", after if re.search(r"\w", after) else ""]
        return Reaction(quotation, " ".join(filter(None, own)).lstrip(",.- ") or _emoji(before))
    for whole in (line for line in ours if len(line) >= 2 * SAME_OPENING_CHARACTERS):
        if whole in text:  # Pasted or forwarded, with no quotation marks.
            before, _, after = (part.strip() for part in text.partition(whole))
            own = [before if _is_their_own(before) else "", after]
            return Reaction(whole, " ".join(filter(None, own)) or _NO_MEANING)
    return Reaction("", text)


def _is_ours(quotation: str, ours: Sequence[str]) -> bool:
    """A phone may cut it short, and the carrier may have changed its punctuation."""
    quoted = _words(quotation)
    pairs = set(pairwise(quoted))
    for line in ours:
        if quotation.startswith(line[:SAME_OPENING_CHARACTERS]):
            return True
        words = _words(line)
        shared = pairs.intersection(pairwise(words))
        if quoted == words or (len(pairs) > 1 and len(shared) >= SHARE_THAT_IS_OURS * len(pairs)):
            return True
    return False


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _is_their_own(before: str) -> bool:
    if _HOW.fullmatch(before):
        return False
    # Imported late: the quotation is also taken out of texts that are never read for safety.
    from appliance.assistant.understanding.access import mentions_a_need
    from appliance.assistant.understanding.safety import mentions_allergy, mentions_medical

    words = plain(before)
    long = len(before.split()) > MAX_WORDS_OF_A_REACTION
    matters = mentions_allergy(words) or mentions_medical(words) or mentions_a_need(words)
    return long or matters or bool(_THEIR_OWN.search(words))


def _emoji(how: str) -> str:
    """A reaction in a language that we cannot read might be a dislike, so it answers nothing."""
    named = (e for words, e in _EMOJI if _HOW.fullmatch(how) and re.search(words, how.lower()))
    return next(named, "".join(c for c in how if c > "\u2600" and not c.isalnum()) or _NO_MEANING)
