"""Some of a party dropping out or coming along: "my sister can't make it" is one fewer."""

import re

from appliance.assistant.understanding.members import GROUPS, HEADS, PAIR, PEOPLE
from appliance.assistant.understanding.phrases import PHRASES

_WHOSE = (
    r"(?:(?:my|our|his|her|their|the|an?|another"
    r"|otr[oa]|mis?|sus?|una?|el|la|los|nuestr[oa]s?) )"
)
_KIN = f"(?:{GROUPS}|{HEADS}|{PEOPLE['companion'].pattern}s?)"
_SOMEBODY = re.compile(
    rf"(?<!of )(?<!for )(?<!para )(?<!somos )(?<!are )"
    r"\b(?P<count>\d|una)\b(?: more| mas)?"
    rf"(?: (?:of|de) (?:us|them|nosotros|ellos|{_WHOSE}(?:\w+ )??(?:{_KIN}|group))"
    rf"| {_KIN})?(?: mas)?"
    rf"|(?P<pair>{_WHOSE}{PAIR})"
    rf"|{_WHOSE}(?:\w+ )??{PEOPLE['companion'].pattern}(?: in law)?"
    r"|\b(?:some(?:one|body)|alguien|(?:grand|gr)(?:ma|pa|anny)|mom|mum|dad)\b"
)
_SOME = rf"(?:{re.sub(r'[?]P<[a-z]+>', '?:', _SOMEBODY.pattern)})"
_SEVERAL = rf"(?P<who>{_SOME}(?: (?:and|y) {_SOME})?)"
_BETWEEN = (
    r"(?: (?:just|actually|also|now|sadly|suddenly|has|have|\w+ sick (?:and|so)|s?hes|nos|me))*"
)
_VERB_FIRST = (
    r"\b(?:no (?:vienen?|puede venir)|cancel(?:o|aron)|se (?:nos |me )?(?:fue|baj|ca|raj)\w*|lost"
    r"|take(?= (?:\d|my) (?:\w+ )?off)|cancel(?= 1\b(?! more))|remove|quit[ae]n?(?: a)?)"
)
_AND_NO_MORE = r"(?=\W*$|,| too| to | please| por fav)"
_WAYS = (
    (re.compile(rf"{_SEVERAL}{_BETWEEN} {PHRASES['drops_out'].pattern}"), -1),
    (
        re.compile(rf"{_VERB_FIRST} {_SEVERAL}"),
        -1,
    ),
    (re.compile(rf"{_SEVERAL}{_BETWEEN} {PHRASES['comes_along'].pattern}"), 1),
    (
        re.compile(rf"{PHRASES['brings'].pattern} {_SEVERAL}{_AND_NO_MORE}"),
        1,
    ),
)
# "My wife cancelled her meeting", and "my husband and I can't come".
_NOT_THE_PARTY = re.compile(r" (?:his|her|their|the|my|our|su|el|la|mi) (?!(?:plans?|night)\b)")
_WITH_THE_SPEAKER = re.compile(r"\b(?:me|i|yo) (?:and|y) $")


def read_comings_and_goings(words: str) -> int | None:
    """How many more are coming, or below zero how many fewer. Times are already placeholders."""
    found, sign = _find(words)
    return sign * sum(map(_heads, _SOMEBODY.finditer(found["who"]))) if found else None


def without_comings_and_goings(words: str) -> str:
    """Those who come or go are not the whole party."""
    found, _ = _find(words)
    return f"{words[: found.start()]}_some{words[found.end() :]}" if found else words


def _find(words: str) -> tuple[re.Match[str] | None, int]:
    for way, sign in _WAYS:
        found = way.search(words)
        if found is None or _WITH_THE_SPEAKER.search(words[: found.start()]):
            continue
        if sign > 0 or not _NOT_THE_PARTY.match(words, found.end()):
            return found, sign
    return None, 0


def _heads(somebody: re.Match[str]) -> int:
    count = somebody["count"] or ""
    return int(count) if count.isdigit() else 2 if somebody["pair"] else 1
