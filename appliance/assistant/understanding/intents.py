"""From labels to intents: the rules and the conversation have the last word."""

import re

from appliance.assistant.understanding import access, keywords
from appliance.assistant.understanding.classifier import masked
from appliance.assistant.understanding.cues import cues_in
from appliance.assistant.understanding.labels import Classify, Reading, has_a_cue, read_labels
from appliance.assistant.understanding.meaning import YES_OR_NO, Asked, Intent, Meaning

__all__ = ["Classify", "read_intents"]

_AWAITS_YES_OR_NO = (Asked.YES_OR_NO, Asked.EARLIER_OFFER, Asked.BAR, Asked.LEAVE)
_HERE = re.compile(
    r"(?:^|\b(?:we are|i am|were) (?:finally |right |all )?)(?:here|outside|at the door)\b(?! but)"
    r"|\b(?:walking in|just (?:got here|arrived)|ya llegamos|(?<!no )est(?:oy|amos) aqui)\b"
)
_GOING = re.compile(
    r"\b(?:way|heading|headed|going|driving|walking) (?:back )?home\b|\btoo long\b|\belsewhere\b"
    r"|^(?:sorry\W+(?:we are )?leaving(?: now)?|(?:we are )?leaving(?: now)?\W+sorry)\W*$"
)
_STATES_A_NEW_SIZE = re.compile(
    r"\b(?:(?:so|now) (?:we are |its |just |only )+_n|_n (?:of us |people )?now|, we are _n)"
)


def read_intents(
    everything: str,
    words: str,
    facts: Meaning,
    *,
    asked: Asked | None,
    listed: bool,
    classify: Classify,
) -> tuple[tuple[Intent, ...], bool]:
    """The intents, the first being the main one, and whether a `leave` among them is sure."""
    labels, sure = _read(words, facts, asked, classify)
    labels = _without_wild_guesses(labels, words, facts, classify)
    labels, sure = _coming_or_going(labels, words, sure=sure)
    if facts.name and not has_a_cue("escalate", words):
        labels = [label for label in labels if label != "escalate"] or ["other"]
    if facts.no_allergies:
        labels = [label for label in labels if label not in ("escalate", "decline")] or ["other"]
    if asked is Asked.YES_OR_NO and not listed:
        labels = _as_an_answer(labels, words)
    if facts.size and (listed or "join" not in labels) and _STATES_A_NEW_SIZE.search(masked(words)):
        labels = [*(label for label in labels if label != "leave" or sure), "change"]
    if facts.size_difference and labels == ["other"]:
        labels = ["change"]
    if facts.size and (asked is Asked.SIZE or (facts.name and labels == ["other"] and not listed)):
        labels.append("size")
    if facts.placement:
        labels.insert(0, "join")
    if keywords.opts_out(everything):
        labels.append("stop")
    is_alarming = (
        access.may_be_trouble(everything) or keywords.emoji_label(everything) == "escalate"
    )
    if facts.unwell or is_alarming:
        labels.insert(0, "escalate")

    if "change" in labels and listed:
        labels = [label for label in labels if label != "join"]

    a_size = "change" if listed else "join"
    settled = {
        "okay": "accept" if asked in (Asked.YES_OR_NO, Asked.BAR) else "thanks",
        "size": a_size if facts.size and not {"join", "change"}.intersection(labels) else "other",
    }
    intents = list(dict.fromkeys(Intent(settled.get(label, label)) for label in labels))
    return _without_fillers(intents, answering=asked in _AWAITS_YES_OR_NO), sure


def _read(words: str, facts: Meaning, asked: Asked | None, classify: Classify) -> Reading:
    if _only_gives_what_we_asked(words, facts, asked):
        return Reading(["size" if asked is Asked.SIZE and facts.size else "join"], sure=True)
    if re.search(r"[a-z]", words):
        return read_labels(words, classify)
    return Reading([keywords.emoji_label(words) or "other"], sure=True)


def _without_wild_guesses(
    labels: list[str], words: str, facts: Meaning, classify: Classify
) -> list[str]:
    """The classifier has seen few words of health, access or age, and makes anything of them."""
    kept = labels
    if facts.unwell or facts.access:
        kept = [label for label in labels if has_a_cue(label, words) and label != "help"]
    if facts.unwell or has_a_cue("escalate", words):
        return kept
    rest = access.without_plain_facts(words)
    if rest != words:
        labels = read_labels(rest, classify).labels if re.search(r"[a-z]", rest) else []
        kept = [label for label in kept if label != "escalate"]
    return [*kept, *(["escalate"] if "escalate" in labels else [])] or ["other"]


def _only_gives_what_we_asked(words: str, facts: Meaning, asked: Asked | None) -> bool:
    """A name is not for the classifier, which would make something of "Hope" or "Bill"."""
    given = {
        Asked.NAME: facts.name,
        Asked.SIZE: facts.size or facts.name,
        Asked.DAY: facts.day,
        Asked.TIME: facts.window,
        Asked.MOBILE: "_phone" in masked(words),
    }
    harmless = ("join", "other", "about", "thanks", "accept", "change")
    says_more = any(not cue.startswith(harmless) for cue in cues_in(masked(words)))
    return asked is not None and bool(given.get(asked)) and not says_more


def _coming_or_going(labels: list[str], words: str, *, sure: bool) -> Reading:
    """Nobody who is here is late, and nobody on their way home is on their way."""
    if "late" in labels and _HERE.search(words):
        return Reading(["on_way" if label == "late" else label for label in labels], sure)
    if "on_way" in labels and _GOING.search(words):
        return Reading(["leave" if label == "on_way" else label for label in labels], sure=False)
    return Reading(labels, sure)


def _as_an_answer(labels: list[str], words: str) -> list[str]:
    """With no place tonight, "can't make it" turns an offer down, and "we'll be there" takes it."""
    if not re.search(r"\b(?:cancel|remove|off|list|standby|lista)", words):
        labels = ["decline" if label == "leave" else label for label in labels]
    return [label for label in labels if label != "on_way" or "accept" not in labels]


def _without_fillers(intents: list[Intent], *, answering: bool) -> tuple[Intent, ...]:
    """In "ok thanks, how long?" only the question matters."""
    fillers = (Intent.OTHER, Intent.THANKS, *(() if answering else YES_OR_NO))
    if telling := [intent for intent in intents if intent not in fillers]:
        return tuple(telling)
    answers = [intent for intent in intents if intent in YES_OR_NO]
    return (intents[0] if intents[0] is Intent.OTHER else (answers or intents)[0],)
