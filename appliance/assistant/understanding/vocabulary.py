"""Making the speller's word lists. Training does this; the appliance only reads the result."""

import importlib
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np

from appliance.assistant.understanding import safety
from appliance.assistant.understanding.names import NAME_LISTS, fold
from appliance.assistant.understanding.spelling import VOCABULARY, fingerprint

_MIN_USES = 2
_MIN_LETTERS = 5
_NUMBERS = ("three", "four", "five", "seven", "eight", "nine", "eleven", "twelve")
_EVERYDAY_WORDS = {"en": 12_000, "es": 8_000}
_NAMES_FROM = """
    en_US en_GB en_IE en_IN en_NG en_KE en_NZ en_PK es_MX es_ES es_CO es_AR es_CL pt_BR it_IT fr_FR
    de_DE pl_PL ja_JP zh_CN zh_TW vi_VN yo_NG ig_NG
""".split()  # noqa: SIM905
_ACCENTS = str.maketrans("áéíóúüñ", "aeiouun", "'")


def save_vocabulary(messages: list[str], common_words: list[str]) -> None:
    """The words that matter are those that guests often use, and those that the rules know."""
    from spellchecker import SpellChecker

    uses = Counter(re.findall("[a-z]+", " ".join(messages)))
    lexicons = " ".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("*.toml"))
    listed = set(re.findall("[a-z]+", lexicons))
    dictionary = {word.translate(_ACCENTS) for word in SpellChecker(["en", "es"])}
    often = [word for word, n in uses.most_common() if n >= _MIN_USES and word in dictionary]
    in_the_rules = [
        word
        for word in sorted({*common_words, *uses, *listed} & dictionary)
        if len(word) >= _MIN_LETTERS and (word in listed or safety.is_a_safety_word(word))
    ]
    slang = [word for word, n in uses.items() if n > _MIN_USES]
    telling = list(dict.fromkeys([*often, *_NUMBERS, *in_the_rules]))
    # A rare word need only be listed when it would otherwise be corrected.
    stems = {stem for word in telling for stem in _stems(word)}
    rare = (word for word in dictionary if not stems.isdisjoint(_stems(word)))
    real = sorted({fingerprint(word) for word in (*telling, *listed, *slang, *common_words, *rare)})
    np.savez_compressed(VOCABULARY, telling=np.array(telling), real=np.array(real, np.uint32))


def save_name_lists(messages: list[str]) -> None:
    """Words known as names, and everyday words. Some, such as "hope", are both."""
    from spellchecker import SpellChecker

    names: set[str] = set()
    for locale in _NAMES_FROM:
        people = importlib.import_module(f"faker.providers.person.{locale}").Provider
        for kind in dir(people):
            listed = getattr(people, kind)
            if re.match("(first|last)_(romanized_)?names", kind) and isinstance(listed, Collection):
                names.update(re.findall("[a-z]{2,}", fold(" ".join(listed)).replace("'", "")))
    typed_small = Counter(re.findall(r"\b[a-z]+\b", " ".join(messages)))
    everyday = {word for word, uses in typed_small.items() if uses >= _MIN_USES}
    for language, count in _EVERYDAY_WORDS.items():
        uses = SpellChecker(language=language).word_frequency.dictionary
        everyday.update(word.translate(_ACCENTS) for word, _ in uses.most_common(count))
    np.savez_compressed(
        NAME_LISTS,
        names=np.array(sorted(map(fingerprint, names)), np.uint32),
        everyday=np.array(sorted(map(fingerprint, everyday)), np.uint32),
    )


def _stems(word: str) -> list[str]:
    """Two words one slip apart always share one of these."""
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]
