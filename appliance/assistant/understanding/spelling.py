"""Slips of the thumb: a non-word one keystroke from a word that matters is read as that word."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from appliance.assistant.understanding.fingerprints import WordList
from appliance.assistant.understanding.fingerprints import fingerprint as fingerprint
from appliance.assistant.understanding.language import read_language
from appliance.assistant.understanding.plain import plain
from broker.messages.vocabulary import Language

VOCABULARY = Path(__file__).with_name("vocabulary.npz")

# A shorter word is one wrong letter away from too many others.
MIN_LETTERS_TO_REPLACE_ONE = 6
MAX_SLIPS = 12
_WORD = re.compile(r"\b[a-z]{4,14}\b")
_A_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]+|^[A-Z][a-z]+(?=,| [A-Z]| party| for| x?\d)")


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(1, len(word) + 1):  # People seldom get the first letter wrong.
        head, tail = word[:at], word[at:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        yield from (head + letter + tail for letter in ascii_lowercase)
        if len(word) >= MIN_LETTERS_TO_REPLACE_ONE or tail[:1] == head[-1]:
            yield head + tail[1:]
        if tail and len(word) >= MIN_LETTERS_TO_REPLACE_ONE:
            yield from (head + letter + tail[1:] for letter in ascii_lowercase)


def respelled(words: str, *, typed: str) -> str:
    """`typed` is the message as it came, where capitals show which words are names."""
    if read_language(words) is Language.SPANISH:  # The dictionary lacks most of its verb forms.
        return words
    ranks, real = _vocabulary()
    names = {name.lower() for name in _A_NAME.findall(typed)}
    doubtful = [
        word
        for word in dict.fromkeys(_WORD.findall(words))
        if word not in names and word not in real
    ]
    meant = {
        word: min(ranks.keys() & _one_slip_from(word), key=ranks.__getitem__, default=word)
        for word in doubtful[:MAX_SLIPS]
    }
    corrected = _WORD.sub(lambda found: meant.get(found[0], found[0]), words)
    return words if corrected == words else plain(corrected)  # "fuor" has become a number.


@cache
def _vocabulary() -> tuple[dict[str, int], WordList]:
    """The words worth correcting to, ranked by use, and all real words."""
    with np.load(VOCABULARY) as saved:
        ranks = {word: rank for rank, word in enumerate(saved["telling"].tolist())}
        return ranks, WordList(saved["real"])
