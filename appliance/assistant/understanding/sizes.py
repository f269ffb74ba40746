"""How many people a message says there are.

Times, dates and phone numbers are already placeholders here (`when.without_times`). Each way
of giving a size is a pattern with a strength. What the guest takes back ("not 4") is dropped,
and the strongest of the rest wins, a correction ("make it 5") before all others.
"""

import re
from collections.abc import Iterator

from appliance.assistant.understanding.comings_and_goings import read_comings_and_goings
from appliance.assistant.understanding.members import (
    BARE,
    EXPLICIT,
    GROUPS,
    HEADS,
    LIKELY,
    PEOPLE,
    Mention,
    counted_off,
)
from appliance.assistant.understanding.phrases import PHRASES
from broker.messages.base import MAX_PARTY_SIZE

_N = rf"(?<![$#£€\d.:])\b(\d\d?)\b(?![%$]|\.\d|[ -]?{PEOPLE['other_things'].pattern})"
_A_NUMBER = re.compile(_N)
_ABOUT_N = (
    r"(?:(?:now|just|only|actually|about|around|like|maybe|probably|the|us|a|all|still|solo"
    r"|really|roughly|approx\w*|um+|uh+|ya|como|unos|nomas) )*" + _N
)
_EXPLICIT_WAYS = (
    rf"{_N}[ -]?(?:(?:total|hungry|ish|in) )?(?:{HEADS}|top\b|p\b)",
    rf"(?!1 of (?:us|my|our)){_N} (?:of us|de nosotros)\b",
    rf"{_N} (?:in )?(?:total|all ?together|altogether|in all|en total)\b",
    rf"{_N} (?:in|for) (?:our|my|the) (?:party|group)\b",
    rf"\b(?:party|pty|group|table|family|total|size|count|grupo) (?:of|de) {_ABOUT_N}",
    rf"\b(?:somos|seremos|seriamos|eramos|(?:vamos|van) a ser|venimos|vienen|quedamos|seran|serian)"
    rf" (?:ahora |solamente |nada mas |en total )?{_ABOUT_N}",
)
_LIKELY_WAYS = (
    # "party size is 4", "for 4", "we are 4"
    r"\b(?:party|size|people|guests|group|count|headcount|numbers?(?= (?:to|of))"
    r"|(?:new|final|our) numbers?)"
    rf"(?: (?:is|are|will be|to|should be|has|now|be))*[:=]? {_ABOUT_N}",
    rf"(?<!tickets )(?<!show )(?<!alarm )(?<!taxi )(?<!uber )"
    rf"\b(?:for|para|fo|fro|seats?|accommodate|fit|seating) (?!around){_ABOUT_N}",
    r"(?<!told )(?<!quoted )(?<!give )(?<!gave )\b(?:we are|were|we will be|we have|we got"
    r"|there are|there is|theres|will be|to be|would be|well be|we now have|we will have|we re|us"
    rf"|now its|were now|shall be|we will now be|expecting|bringing|put down) {_ABOUT_N}",
    r"\b(?:(?:people|guests|size)\b[a-z ]{0,16} is|(?:booking|reservation|band|crew) of|expect"
    rf"|include|i said|just the|book(?! 1)) {_ABOUT_N}",
    # "make it 4", "from 2 to 4", "4 now", "actually 4", "not 2, 4"
    r"\b(?:make (?:it|that|us)|meant?|(?:up|down|back) to|(?:chang|updat|increas|reduc|bump|drop"
    rf"|grown|grew|amend|switch|shr[ua]nk|adjust|cambi)\w*(?: \w+){{0,18}}? (?:to|a)"
    rf"|pon(?:ga|e|le|nos|me)\w*|que sean|sean|mejor"
    rf"|(?:size|party|group|count) (?:went|has gone) to) {_ABOUT_N}",
    rf"\b(?:from|de) \d\d?(?: {HEADS})? (?:to|a) {_N}",
    rf"{_N}(?: tonight)?,? (?:now|instead|not \d|rather than|seated|to be seated|of use\b"
    r"|is the (?:number|amount)|can make it|will be (?:at the table|there)\b"
    r"|(?:are |is |will be |will |can )?(?:attend|coming|come|dining|eating))",
    rf"\b(?:actually|now|only|just|ahora|so|(?:that )?makes|become)(?: its)?[,:]? {_N}"
    r"(?: please)?(?:$|[.,!])",
    rf"\b(?:not|instead of) \d\d?(?: people)?,? (?:but |its )?{_N}",
    rf"\b(?:family|party|group|crew), {_N}",
    rf"\b(?:i think|it is|it was|its|it says) {_N}(?= (?:at|for) _time)",
    # "4 for dinner", "join Lee 4", "Lee x4"
    rf"{_N} (?:for|para) (?:dinner|lunch|brunch|tonight|the (?:bar|patio|list)|cenar)\b",
    rf"^(?:join|add|unirme)\b[a-z ,-]{{0,30}}{_N}|^[a-z]+ x ?(\d\d?)\b",
    rf"\b(?:put (?:us|me) down|add us|table)(?: please)?[.,] {_N}(?:$|[.,])",
    rf"^(?:[a-z]+, )?{_N}(?: please)?, (?:name|under|(?:put|add) (?:us|me)\b)",
    rf"\b(?:tag(?:ging)? along|joining(?: us)?|coming too|_some), {_N}$",
    # "Garcia - 5", "Garcia (5)"
    rf"^(?!.*{PEOPLE['not_a_name'].pattern})[a-z]+(?: [a-z]+)?(?: - | ?\(){_N}\)?$",
)
_PATTERNS = [
    (re.compile(way), strength)
    for ways, strength in ((_EXPLICIT_WAYS, EXPLICIT), (_LIKELY_WAYS, LIKELY))
    for way in ways
]
_BOTH = re.compile(r"\b(?:both of us|for a couple(?! of| more| _| min| hour)|los 2|a pair)\b")
_TAKEN_BACK = re.compile(
    r"(?:\b(?:not|instead of|rather than|from|no longer|originally|didnt say|en vez de|en lugar de"
    r"|eramos|cant make|free needed|behind|ahead of)"
    r"|\bno(?= somos| seremos| vamos a ser))"
    r" (?:(?:a|the|that|party of|table for|for|somos|seremos|vamos a ser|be) )*$"
)
_CORRECTION = re.compile(
    r"\b(?:now|actually|instead|meant?|make (?:it|that)|chang\w+|updat\w+|but|to|ahora|pero|can"
    r"|said|wait|sorry|oops|so|total|mejor|digo|perdon)\b"
)
# "2 of us are parking" is not a party of two.
_ONLY_SOME = re.compile(
    r" (?:of us |people |persons? |guests? )?(?:(?:is|are|has|have|will be) (?:an? )?)?(?:still )?"
    r"(?:here\b.*\b(?:others?|rest)\b|parking|running|late|\w* ?allerg|veg|disabled|gluten"
    r"|co?eliac|having|in a wheel|cant|drop)"
    r"| [gd]f\b"
    r"|(?<=\b1) of (?:them|the|my|our|those)\b| of (?:my|our|them) \w* ?(?:is|are|has|have|kids)\b"
    rf"|(?: (?:of us|de nosotros|{HEADS}))?(?: just)? {PHRASES['drops_out'].pattern}"
    r"|(?:(?<=\b1)(?: persona)?| de nosotros) (?:es|son|tienen?|llegan?|estan?|no pueden?)"
    r" (?!para|en total|noche|tarde|bien)"
    r"|(?<=\b1) (?:of us|going"
    r"|(?:person|guest|diner) (?:has|is(?! coming)|with|who|needs|uses|\w+ies)\b)"
)
_MORE = re.compile(
    r"\b(?:add(?:ing)?|plus|bringing|agreg\w+) (\d|an?|another|una?)\b"
    rf"(?= ?(?:$|[.,!?]|{HEADS}|{GROUPS}|more|extra|to|please))"
    rf"|(?:^| )\+ ?(\d)\b|\b(\d|an?|una?) (?:{HEADS} )?(?:more|extra|additional|mas)\b"
    rf"(?= ?(?:$|[.,!?]|{HEADS}|{GROUPS}|join|com|is|are|to|in|just|with|show|will|please))"
    rf"|\b(another) (?:person|guest|friend)|\b(\d|a) {GROUPS} (?:is |are )?joining"
)
_ADDED_TO = re.compile(
    rf"\badd(?:ing)? ([1-9])(?: more)?(?: {HEADS})?"
    rf" to (?:our|my|the) (?:party|table) (?:of|for) {_N}"
)
_FEWER = re.compile(
    rf"\b(\d|una?) (?:{HEADS} )?(?:less|fewer|menos|short)\b"
    r"|\b(?:minus|(?<!put )(?<!us )(?<!me )down|lost|remove) (\d)\b"
    rf"|\b(\d) (?:{HEADS} |{GROUPS} |of us )?(?:dropped|cancell?ed|bailed|cant (?:come|make))"
)

FEWEST_MINUTES = 5
_WILL_BE = re.compile(rf"\b(?:be|give us|need|make (?:it|that)|more like|were|we are) {_ABOUT_N}")
_OF_PEOPLE = re.compile(
    rf"{HEADS}|{GROUPS}|{PEOPLE['companion'].pattern}"
    r"|\b(?:of us|total|in all|altogether|group|table|size|instead|not \d|join\w*)\b"
)


def read_size(words: str, *, asked: bool) -> int | None:
    """The party's size, if the message gives it. A bare number counts only when we asked."""
    if added := _ADDED_TO.search(words):
        total = int(added[1]) + int(added[2])
        return total if total <= MAX_PARTY_SIZE else None
    counted = list(counted_off(words))
    stated = [
        mention
        for mention in _stated(words, asked)
        if not any(group.start <= mention.start < group.end for group in counted)
    ]
    mentions = sorted(
        (
            mention
            for mention in counted + stated
            if 1 <= mention.size <= MAX_PARTY_SIZE
            and not _TAKEN_BACK.search(words[: mention.start])
        ),
        key=lambda mention: mention.start,
    )
    if not mentions:
        return None
    best = mentions[0]
    for later in mentions[1:]:
        corrects = _CORRECTION.search(words[best.end : later.end + 8]) and (
            later.strength > BARE or best.strength == BARE
        )
        if later.strength > best.strength or corrects:
            best = later
    return best.size


def read_difference(words: str) -> int | None:
    """How many more (or, below zero, fewer) are coming, when that is all the guest says."""
    for pattern, sign in ((_FEWER, -1), (_MORE, 1)):
        if found := pattern.search(words):
            count = next(group for group in found.groups() if group)
            return sign * (int(count) if count.isdigit() else 1)
    return read_comings_and_goings(words)


def could_be_minutes(words: str, size: int) -> bool:
    """ "We'll be 15" is how people say both."""
    return size >= FEWEST_MINUTES and bool(_WILL_BE.search(words)) and not _OF_PEOPLE.search(words)


def _stated(words: str, asked: bool) -> Iterator[Mention]:
    relative = [found.span() for pattern in (_MORE, _FEWER) for found in pattern.finditer(words)]
    for pattern, strength in [*_PATTERNS, *([(_A_NUMBER, BARE)] if asked else [])]:
        for found in pattern.finditer(words):
            start, end = found.span(found.lastindex or 0)
            if not asked and any(first <= start < last for first, last in relative):
                continue
            if not _ONLY_SOME.match(words, end):
                yield Mention(int(words[start:end]), strength, start, end)
    for pattern, size in ((PEOPLE["alone"], 1), (_BOTH, 2)):
        if said := pattern.search(words):
            yield Mention(size, LIKELY, said.end() - 1, said.end())
    if asked and re.fullmatch(r"(?:just )?(?:a couple|me and (?:her|him)|too?|both)\W*", words):
        yield Mention(2, LIKELY, 0, len(words))
    if asked and re.fullmatch(r"fore?\W*", words):  # As speech is transcribed.
        yield Mention(4, LIKELY, 0, len(words))
    if asked and re.fullmatch(r"(?:its |for )?(?:me|myself|alone|solo|yo)\W*", words):
        yield Mention(1, LIKELY, 0, len(words))
