"""Allergies and anything medical. These rules depend on no model, and err towards a person."""

import re
from difflib import get_close_matches
from functools import lru_cache

from appliance.assistant.understanding.lexicon import lexicon

_NUTS = (
    r"(?<!going )(?<!go )(?<!is )(?<!are )(?<!was )(?<!thats )(?<!us )(?<!me )(?<!its )"
    r"nut[sz](?! about)"
)
_DISH = r"(?:shell ?fish|sea ?food|fish|(?:pea)?nuts|sesame|dairy|crustaceans|oysters|lobster|crab)"
_WORDS = lexicon("safety", nuts=_NUTS, dish=_DISH)
_MEDICAL = lexicon("medical").values()
_FOOD = re.compile(f"(?:{_WORDS['food'].pattern}|{_WORDS['rarer_food'].pattern})")
_AVOIDED = re.compile(
    r"\b(?:no|zero|without|avoid\w*|sin|nada de|free (?:of|from)|away from|nothing with"
    r"|(?<=\w )any)"
    rf" (?:\w+ ){{0,2}}{_FOOD.pattern}|{_FOOD.pattern}[ -](?:free|issues?|problems?|thing)\b"
    rf"|{_FOOD.pattern} (?:\w+ )?in (?:the|any|your)\b"
)
_CANT_EAT = re.compile(
    r"\b(?:cant|mustnt|must not|unable to) (?:eat|tolerate|digest|consume)"
    r"(?! (?:there|here|with|tonight|today|at|until|till|that late|this late|now|outside|inside"
    r"|out|before|after|in|then|so|any ?more)\b|\W*$)|\bno pued[eo]n? (?:comer|tomar)\b"
)
_A_CONCERN = (
    r"(?:(?:food|known|nut|other) )?"
    r"(?:al+erg\w+|intoleran\w+|dietary \w+|restrictions?|medical \w+)"
)
_DENIED = re.compile(
    r"\b(?:no|zero|sin|without|ninguna|(?:dont|doesnt) have(?: any)?|not"
    r"|no (?:tenemos|tengo|tienen?|hay|somos|soy)"
    r"|(?:nobody|no 1|none of us|nadie) (?:here )?(?:is|has|have|are|tiene|es)(?: any| an)?)"
    rf" {_A_CONCERN}(?: (?:or|ni|and) {_A_CONCERN})*(?: to anything)?"
    rf"|\b{_A_CONCERN}(?: ?(?:or|and|/) ?{_A_CONCERN})*[:?=. -]*"
    r"(?:none(?: known)?|no|nope|nil|(?:n|and)/a|na|ningun[ao]|nada)\b(?= ?(?:$|[.;|!]|, ?thank))"
)
_EXCEPTION = re.compile(
    r"\b(?:except|other than|besides|apart|aside|salvo|excepto|menu|info)\b"
    r"|\b(?:but|just|only) \w+\W*$|\b(?:but|though|pero)\b.*\b(?:is|has|does|are|do|am|si)\W*$"
)
# Long enough that a near miss is a misspelling, and not some other word.
_OFTEN_MISSPELT = (
    *("allergic", "allergy", "allergies", "anaphylaxis", "anaphylactic"),
    *("coeliac", "intolerant", "shellfish", "peanuts"),
)
_NEAR_ENOUGH = 0.82
WORDS_REMEMBERED = 1024


def denies_allergies(words: str) -> bool:
    """They say that there are none, and add no exception."""
    rest = _DENIED.sub("", words)
    if rest == words or _EXCEPTION.search(rest) or _WORDS["harm"].search(rest):
        return False
    return not _FOOD.search(rest) or bool(_WORDS["ordering"].search(rest))


def mentions_allergy(words: str) -> bool:
    words = _WORDS["not_eaten"].sub("_", words)
    if denies_allergies(words):
        words = _DENIED.sub("", words)
    said_outright = any(p.search(words) for p in (_WORDS["allergy"], _AVOIDED, _CANT_EAT))
    return said_outright or _a_food_matters(words) or _is_misspelt(words)


def is_only_a_liking(words: str) -> bool:
    """Any other word may be the "but" that turns it round, so none is allowed."""
    clauses = filter(None, re.split(r"[.,;!] ?", words))
    return all(map(_WORDS["only_a_liking"].fullmatch, clauses))


def mentions_medical(words: str) -> bool:
    words = _DENIED.sub("", words)
    return any(pattern.search(words) for pattern in _MEDICAL)


@lru_cache(WORDS_REMEMBERED)
def is_about_health(word: str) -> bool:
    return mentions_allergy(word) or mentions_medical(word)


def is_a_safety_word(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_WORDS["allergy"], _FOOD, *_MEDICAL))


def names_a_food(words: str) -> bool:
    """In a reply to our own question about allergies, "eggs" says it all."""
    return bool(_FOOD.search(_WORDS["not_eaten"].sub("_", words)))


def lists_a_food(words: str) -> bool:
    """It names one, and not because they want it."""
    return names_a_food(words) and not _WORDS["ordering"].search(words)


def _a_food_matters(words: str) -> bool:
    if not names_a_food(words):
        return False
    personal = _WORDS["somebody"].search(words) and _WORDS["food"].search(words)
    hinted = (personal or _WORDS["notice"].search(words)) and not _WORDS["ordering"].search(words)
    return bool(hinted or _WORDS["harm"].search(words))


def _is_misspelt(words: str) -> bool:
    return any(
        get_close_matches(word, _OFTEN_MISSPELT, 1, _NEAR_ENOUGH)
        for word in set(re.findall(r"\b[acips][a-z]{5,12}\b", words))
    )
