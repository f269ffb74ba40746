"""The name that a guest gives.

Asking for a name costs one message, and a wrong one is called across the room. So it takes two
kinds of evidence together: where the words stand, and whether they are known as a name, known as
an everyday word, or neither.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.assistant.understanding import access, safety
from appliance.assistant.understanding.fingerprints import WordList
from appliance.assistant.understanding.fingerprints import fingerprint as fingerprint
from appliance.assistant.understanding.language import ENGLISH, SPANISH
from appliance.assistant.understanding.language import read_language as read_language
from appliance.assistant.understanding.lexicon import lexicon
from appliance.assistant.understanding.plain import plain
from appliance.assistant.understanding.replies import read_reply
from appliance.assistant.understanding.when import starts_with_a_date

NAME_LISTS = Path(__file__).with_name("names.npz")
MAX_NAME_WORDS = 4
MAX_NAME_CHARACTERS = 40

_AROUND = lexicon("names")
_COMMONEST = (ENGLISH | SPANISH) - {"will", "long"}
_LETTERS = r"[^\W\d_]+(?:['-][^\W\d_]+)*"
_RUN = re.compile(rf"[ :,\"]*((?:(?:mrs?|ms|dr|sra?|st)\. ?)?{_LETTERS}(?: {_LETTERS})*)")
_CLAUSE = re.compile(r"(?:^|(?<=[,.!;:(/\n])|(?<= -)|(?<=\d )|(?<=^join )) *(?=[^\W\d_])")
_CLAUSE_ENDS = re.compile(r" *(?:$|[,.!;)*/\n-]|[^\w\s?'])| (?:please|pls|thanks|por ?fa|gracias)")
_CALLED_OUT = re.compile(r",? (?:party|family|group)\b| ?x ?\d| here\b| speaking\b")
_DENIED = re.compile(r"(?:\bno (?:soy|es|me llamo)|\bnot|n'?t) $")
_POSSESSIVE = re.compile(r"(?:\w's|s'|\b(?:his|her|their)|\b(?:my|our) \w+s) (?:first |last )?$")
_SPELT_OUT = re.compile(r"\w(?:[ -]\w\b){2}")
_LEAD_IN = re.compile(rf"(?:\W*{_AROUND['lead_in'].pattern}(?!['-]))*\W*")


class Name(NamedTuple):
    name: str
    start: int
    end: int
    insisted: bool
    """They are telling us the name, and not just saying who is writing."""


class _Word(NamedTuple):
    known: bool
    everyday: bool
    capital: bool


def read_name(text: str, *, asked: bool) -> str | None:
    """A name that the message gives. When we asked for one, any words that could be one."""
    found = find_name(text, asked=asked)
    return found.name if found else None


def find_name(text: str, *, asked: bool) -> Name | None:
    folded = fold(text)
    if asked and _is_one_known_name(folded.strip(" .!")):
        return Name(text.strip(" .!").title(), 0, len(text), True)
    corrects = bool(_AROUND["correction"].search(folded))
    for start, is_enough, insisted in _places(folded, asked=asked):
        span = _name_at(folded, start)
        if span is None:
            continue
        typed = text[span[0] : span[1]]
        if starts_with_a_date(folded[span[0] :]) or _DENIED.search(folded[: span[0]]):
            continue
        words = [_about(word, shouted=text.isupper()) for word in typed.split()]
        if is_enough(words, folded[span[1] :]):
            name = typed.title() if typed.islower() or typed.isupper() else typed
            return Name(name, *span, insisted or corrects or "*" in text)
    return None


def only_a_name(text: str) -> Name | None:
    """Asked whether to add them, some guests answer with who. It must be no other word."""
    found = find_name(text, asked=True)
    if found is None or text[: found.start].strip() or text[found.end :].strip(" .!"):
        return None
    words = [_about(word, shouted=False) for word in found.name.split()]
    is_a_name = all(word.known for word in words) and not words[-1].everyday
    return found if is_a_name and read_reply(plain(text)) is None else None


def fold(text: str) -> str:
    """Lower case and without accents, letter for letter, so that a place in it is one in `text`."""
    return "".join(unicodedata.normalize("NFD", c)[0].lower()[0] for c in text).replace("’", "'")


_Evidence = Callable[[list[_Word], str], bool]


def _places(folded: str, *, asked: bool) -> Iterator[tuple[int, _Evidence, bool]]:
    """Where a name might start, the likeliest first, and what it would take to believe it."""
    for key, is_enough in (("stated", _is_stated), ("named", _is_named)):
        for found in _AROUND[key].finditer(folded):
            if asked or not _is_somebody_elses(found):
                yield found.end(), is_enough, True
    if asked and (lead_in := _LEAD_IN.match(folded)):
        yield 0, _is_all_known, True  # "Al" and "Mio" are lead-ins too.
        yield lead_in.end(), _is_an_answer, True
    for found in _AROUND["introduced"].finditer(folded):
        is_weak = found[0] in ("for", "for the", "para", "as", "como", "put", "add", "es")
        yield found.end(), _is_spoken_of if is_weak and not asked else _is_introduced, asked
    for found in _CLAUSE.finditer(folded):
        follows = re.search(r"\d|\b(?:of|for|para|somos|wrong|mal) \w+", folded[: found.start()])
        yield found.end(), _stands_after if follows else _stands_first, asked


def _is_somebody_elses(words_for_name: re.Match[str]) -> bool:
    """ "My son's name is Leo" does not name the party, but "under my wife's name, Ana" does."""
    before = words_for_name.string[: words_for_name.start()]
    theirs = words_for_name[0] == "se llama" or _POSSESSIVE.search(before)
    return bool(theirs) and not re.search(r"\b(?:under|use|put|nombre)\b", before)


def _is_one_known_name(answer: str) -> bool:
    """Such as Do, Al or Mesa, which anywhere else would be words."""
    is_known = answer.isalpha() and answer in _lists()[0]
    return is_known and answer not in ("hi", "yo", "me", "si", "ok", "no", "ya", "na", "um", "eh")


def _is_stated(words: list[_Word], rest: str) -> bool:
    return _is_named(words, rest) or (len(words) <= 2 and _ends(rest))


def _is_named(words: list[_Word], rest: str) -> bool:
    return words[0].known or words[0].capital or not words[0].everyday


def _is_all_known(words: list[_Word], rest: str) -> bool:
    return all(word.known for word in words) and not rest.strip(" .!")


def _is_an_answer(words: list[_Word], rest: str) -> bool:
    if any(word.known and (word.capital or not word.everyday) for word in words):
        return not rest.startswith("?") and (_ends(rest) or not words[0].everyday or _more(rest))
    unusual = any(word.known or not word.everyday for word in words)
    could_be = len(words) == 1 or unusual or all(word.capital for word in words)
    return could_be and (_ends(rest) or (unusual and _more(rest)))


def _is_introduced(words: list[_Word], rest: str) -> bool:
    first = words[0]
    if first.known:
        return first.capital or not first.everyday or not rest.strip(" .!") or rest[0] == ","
    return first.capital and (not first.everyday or _ends(rest))


def _is_spoken_of(words: list[_Word], rest: str) -> bool:
    first = words[0]
    surely = first.known and (first.capital or not first.everyday)
    return surely or (first.capital and bool(_CALLED_OUT.match(rest)))


def _stands_first(words: list[_Word], rest: str) -> bool:
    """Every sentence starts with a capital, so here one shows nothing."""
    if all(word.known for word in words) or (words[0].known and words[-1].capital):
        return bool(_CALLED_OUT.match(rest)) or rest == "*" or _gives_a_size(rest, words)
    called_out = re.match(r",? party of\b| ?x ?\d|\*$", rest)
    return bool(called_out) and all(word.capital or not word.everyday for word in words)


def _stands_after(words: list[_Word], rest: str) -> bool:
    sure = [w.known and (w.capital or not w.everyday) for w in words]
    unusual = all(word.capital for word in words) and not words[0].everyday
    return (sure[0] or unusual) and _ends(rest)


def _gives_a_size(rest: str, words: list[_Word]) -> bool:
    if words[0].everyday and len(words) == 1 and not re.match(r" ?[,.:(-]| \d", rest):
        return False
    counts = r"\W*(?:(?:table |mesa |grupo )?(?:for|para|de) |somos |we are )?\d\d?\b(?! ?min|:)"
    return bool(re.match(counts, plain(rest)))


def _ends(rest: str) -> bool:
    return bool(_CLAUSE_ENDS.match(rest))


def _more(rest: str) -> bool:
    """What may follow a name in the same breath."""
    joiners = r" (?:and|y|with|con|for|para|party|family|is|here|like|as in|spel\w+|somos|we|\d)"
    return bool(re.match(rf"{joiners}\b", rest))


def _name_at(folded: str, start: int) -> tuple[int, int] | None:
    run = _RUN.match(folded, start)
    if run is None:
        return None
    words = list(re.finditer(r"\S+", run[1]))
    count = 0
    for n, word in enumerate(words):
        if _AROUND["particle"].fullmatch(word[0].rstrip(".")) and n + 1 < len(words):
            continue
        if count and _SPELT_OUT.match(run[1], word.start()):
            break
        if not _could_be_a_name(word[0]) or (count and _is_only_a_word(word[0], folded)):
            break
        count = n + 1
    if not 0 < count <= MAX_NAME_WORDS or words[count - 1].end() > MAX_NAME_CHARACTERS:
        return None
    return run.start(1), run.start(1) + words[count - 1].end()


def _is_only_a_word(word: str, folded: str) -> bool:
    """In "my name is dana looking for a table", the name stops before the verb."""
    about = _about(word, shouted=False)
    return about.everyday and not about.known and not re.search(rf"{word} ?(?:$|[,.!])", folded)


def _could_be_a_name(word: str) -> bool:
    first = next(iter(plain(word).split()), "")
    if len(word) == 1 and word.isascii():
        return word not in "aiyo"  # An initial.
    if first.isdigit() or first in _COMMONEST or _AROUND["never"].fullmatch(first):
        return "-" in word and _about(word, shouted=False).known
    if word.endswith(("'s", "'d", "'ll", "'re", "n't")) or word == "y'all":
        return False
    is_a_concern = safety.is_about_health(first) or access.mentions_a_need(first)
    return _about(word, shouted=False).known or not is_a_concern


def _about(word: str, *, shouted: bool) -> _Word:
    names, everyday = _lists()
    parts = [part.replace("'", "") for part in fold(word).rstrip(".").split("-")]
    particle = bool(_AROUND["particle"].fullmatch(fold(word).rstrip(".")))
    return _Word(
        known=particle or all(part in names for part in parts),
        everyday=not particle and all(part in everyday for part in parts),
        capital=word[0].isupper() and not shouted,
    )


@cache
def _lists() -> tuple[WordList, WordList]:
    with np.load(NAME_LISTS) as saved:
        return WordList(saved["names"]), WordList(saved["everyday"])
