"""Parties given as a list of their members: "me, my wife and 2 kids"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from appliance.assistant.understanding.lexicon import lexicon
from appliance.assistant.understanding.plain import any_of

PEOPLE = lexicon("people")
HEADS, GROUPS, _COMPANION = (PEOPLE[key].pattern for key in ("heads", "groups", "companion"))
BARE, LIKELY, EXPLICIT = 1, 2, 3

PAIR = any_of(
    "parents, grandparents, in-?laws, twins, couple(?! of| more| _)\n"
    "padres, papas, suegros, abuelos"
)
_UNCOUNTED = re.compile(
    r"(?:\b(?:and|with|y|con)|,) (?:my|our|the|some|mis?|los) "
    + any_of("kids, children, family, friends, team, colleagues, co-?workers, familia, hijos")
)
_ADJECTIVE = (
    r"(?:(?:of )?(?:my|our|his|her|their|mis?) |(?:small|little|young|best|close|other|more"
    r"|total|hungry|old|older|work|family|adult|additional|good|teenage|lady|married|elderly) )*"
)
_MEMBER = re.compile(
    r"(?:\b(?:my|our|his|her|their|the|mis) )?"
    rf"(?P<count>\b\d\d?) {_ADJECTIVE}(?P<kind>{GROUPS}|{HEADS})"
    rf"|(?P<pair>(?:\b(?:an?|my|our|the|his|her|their|mis|both) )*{PAIR})"
    rf"|(?P<one>(?:\b(?:an?|my|our|the|his|her|their|mi|una?) )?{_ADJECTIVE}{_COMPANION})"
    r"|(?P<self>\b(?:me|myself|i|yo)\b)"
    r"|\b(?P<bare>\d\d?)\b(?: more| of us| mas)?"
)
_JOINER = re.compile(r" ?(?:, ?(?:and |plus )?|and |plus |\+ ?|with |along with |y |con |mas )?")
_STARTS_A_CLAUSE = re.compile(
    r" (?:need|want|would|have|had|am|can|cant|will|was|think|dont|must|just|made|booked)\b"
)


class Mention(NamedTuple):
    size: int
    strength: int
    start: int
    end: int


def counted_off(words: str) -> Iterator[Mention]:
    runs: list[list[re.Match[str]]] = []
    for member in _MEMBER.finditer(words):
        if runs and _continues(runs[-1], member):
            runs[-1].append(member)
        else:
            runs.append([member])
    for run in runs:
        start, end = run[0].start(), run[-1].end()
        if _UNCOUNTED.match(words, end + (words[end : end + 1] == " ")):
            yield Mention(0, EXPLICIT, start, end)  # "me and the kids": some, but how many?
        elif len(run) > 1 and not run[0][0].endswith("more"):
            yield Mention(_headcount(run), EXPLICIT, start, end)
        elif _is_a_party(run[0]):
            yield Mention(_headcount(run), LIKELY, start, end)


def _continues(run: list[re.Match[str]], member: re.Match[str]) -> bool:
    words, previous = member.string, run[-1]
    between = words[previous.end() : member.start()]
    if not _JOINER.fullmatch(between):
        return False
    joined = bool(between.strip(" ,"))
    if member["self"]:
        # "for 5 people and I need to cancel" does not add the speaker.
        new_clause = member["self"] == "i" and _STARTS_A_CLAUSE.match(words, member.end())
        a_total = previous["bare"] or re.fullmatch(HEADS, previous["kind"] or "")
        if any(m["self"] for m in run) or (new_clause and a_total):
            return False
        return joined or (member["self"] != "i" and not previous["bare"] and "," in between)
    if member["bare"]:
        return (
            joined
            and bool(previous["self"] or "plus" in between or "+" in between)
            and not re.match(r" _| min", words[member.end() :])
        )
    if previous["bare"] or re.fullmatch(HEADS, previous["kind"] or ""):
        # "party of 4, 2 adults and 2 kids" breaks the total down; "4 and a baby" adds to it.
        return joined and "with" not in between and not _is_about_them(member)
    # Dictation leaves the commas out: "me my mom and my sister".
    unpunctuated = (previous["count"] and member["count"]) or member[0].startswith("my ")
    return joined or "," in between or bool(unpunctuated)


def _is_about_them(member: re.Match[str]) -> bool:
    return bool(re.match(r" (?:is|has|cant|needs|uses)\b", member.string[member.end() :]))


def _is_a_party(member: re.Match[str]) -> bool:
    """Whether one counted group, such as "6 adults", is everybody."""
    if not member["count"] or re.fullmatch(HEADS, member["kind"]) or _is_about_them(member):
        return False
    before, after = member.string[: member.start("count")], member.string[member.end() :]
    if re.match(r" (?:are|who|will need|need)\b", after):
        return False
    only_some = re.search(
        r"\b(?:with|have|add|adding|on|my|our|of|bringing|con|including) $", before
    )
    return not (only_some or re.search(r"more|additional", member[0]) or "joining" in after[:14])


def _headcount(run: list[re.Match[str]]) -> int:
    def heads(member: re.Match[str]) -> int:
        count = int(member["count"] or member["bare"] or 1)
        return count * (2 if member["pair"] or "couple" in (member["kind"] or "") else 1)

    return sum(map(heads, run))
