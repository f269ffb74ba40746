"""Preferences in a guest's own words: where to sit, the occasion, high chairs, access."""

import re

from appliance.assistant.understanding.access import mentions_a_need, mentions_a_stroller
from appliance.assistant.understanding.keywords import without_quotation
from appliance.assistant.understanding.plain import any_of, plain
from broker.messages.vocabulary import Seating

MAX_NOTE_CHARACTERS = 500
MAX_HIGH_CHAIRS = 20

_SEATING = {
    Seating.BOOTH: "booth, cabina",
    Seating.HIGH_TOP: "high[ -]?top, mesa alta",
    Seating.QUIET: "quiet(?:er)?, tranquil[oa]",
    # "We're outside" is where they stand, so the word alone is not enough.
    Seating.OUTSIDE: r"""
        (?:sit|seated|seat us|eat|table|prefer|like) (?:\w+ ){0,2}(?:outside|outdoors|patio|terrace)
        (?:outside|outdoor|patio|terrace) (?:table|seating|please|if)
        terraza, (?:sentarnos|mesa) afuera
    """,
}
_OCCASIONS = {
    "Birthday": "birthday, bday, b-day, cumpleanos, cumple",
    "Anniversary": "anniversary, aniversario",
    "Graduation": "graduation, graduacion",
    "Engagement": "engagement, engaged, proposing, compromiso",
    "Celebration": "celebrating, celebration, celebrando, celebramos",
}
_HIGH_CHAIRS = re.compile(r"(?:\b(\d\d?) )?(?:high ?chairs?|sillas? altas?|tronas?)\b")
_UNWANTED = r"\b(?:no|not|dont|cancel|remove|forget|never mind|without|last|sin|ruined)\b[^,.;!]*$"


def read_wishes(text: str, access_so_far: str = "", notes_so_far: str = "") -> dict[str, object]:
    """By the party's field names. Access needs and strollers are added word for word."""
    text = " ".join(without_quotation(text).split())
    words = plain(text)
    wishes: dict[str, object] = {}
    if seating := [kind for kind, phrases in _SEATING.items() if _wanted(any_of(phrases), words)]:
        wishes["seating"] = seating[0]
    if occasion := [
        name for name, phrases in _OCCASIONS.items() if _wanted(any_of(phrases), words)
    ]:
        wishes["occasion"] = occasion[0]
    if chairs := _wanted(_HIGH_CHAIRS.pattern, words):
        wishes["high_chairs"] = min(int(chairs[1] or 1), MAX_HIGH_CHAIRS)
    if mentions_a_need(words):
        wishes |= _added("accessibility", access_so_far, text)
    elif mentions_a_stroller(words):  # As an access need, it would rule out most tables.
        wishes |= _added("notes", notes_so_far, text)
    return wishes


def _added(box: str, so_far: str, text: str) -> dict[str, object]:
    if text in so_far or len(so_far) >= MAX_NOTE_CHARACTERS:
        return {}
    return {box: " / ".join(filter(None, (so_far, text)))[:MAX_NOTE_CHARACTERS]}


def _wanted(pattern: str, words: str) -> re.Match[str] | None:
    found = re.search(pattern, words)
    return None if found is None or re.search(_UNWANTED, words[: found.start()]) else found
