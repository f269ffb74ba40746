"""Yes and no, as answers to a question of ours. They are read by rule, from the first words."""

import re

from appliance.assistant.understanding.lexicon import lexicon
from appliance.assistant.understanding.meaning import Reply

MAX_WORDS_OF_A_NO = 5

_WORDS = lexicon("replies")
_FILLERS = re.compile(rf"(?:\W*{_WORDS['filler'].pattern}(?=\W+\w))*\W*")
_YEAH_NO = re.compile(r"(?:yeah?|ok|bueno)\W+(?=n(?:o|ah|ope)\b(?! problem| worries| hay| rush))")
_ANY = re.compile("|".join(_WORDS[key].pattern for key in ("yes", "mild_yes", "no", "courtesy")))


def read_reply(words: str) -> Reply | None:
    skipped = _FILLERS.match(words)
    words = words[skipped.end() :] if skipped else words
    if _YEAH_NO.match(words) or _WORDS["no"].match(words):
        return Reply.NO
    if _WORDS["yes"].match(words):
        return Reply.YES
    if mild := _WORDS["mild_yes"].match(words):
        firmer = read_reply(words[mild.end() :]) if words[mild.end() :].strip() else None
        return firmer if firmer in (Reply.YES, Reply.NO) else Reply.MILD_YES
    return None


def is_only_a_reply(words: str) -> bool:
    """Nothing but a yes or a no, and good manners."""
    return not re.search(r"\w", _WORDS["filler"].sub("", _ANY.sub("", words)))


def will_come(words: str) -> bool:
    """Such as "no changes" or "see you then", with nothing else but a short reply."""
    rest, found = _WORDS["will_come"].subn("", words)
    in_doubt = "?" in rest or read_reply(rest.strip(" ,.!")) is Reply.NO
    return bool(found) and is_only_a_reply(rest) and not in_doubt


def takes_the_bar(words: str) -> bool | None:
    """The answer to "would the bar do?", for one that does not mention the bar."""
    reply = read_reply(words)
    if _WORDS["any_seat"].search(words) and not (reply is Reply.NO and "table" in words):
        return True
    if reply is None:
        return False if _WORDS["a_table"].search(words) and "?" not in words else None
    return reply is not Reply.NO


def has_no_allergies(words: str) -> bool:
    """The answer to "any allergies?", once no allergy has been found in it."""
    first = re.split(r"[,.!;]", words)[0]
    says_none = read_reply(first) is Reply.NO or _WORDS["no_allergies"].search(first)
    return bool(says_none) and len(first.split()) <= MAX_WORDS_OF_A_NO


def means_to_stay(words: str) -> bool:
    return bool(_WORDS["staying"].search(words))
