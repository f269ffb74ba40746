"""A wheelchair or a child's age is a fact about the party, and no reason to alarm anybody."""

import re

from appliance.assistant.understanding.lexicon import lexicon

_RELATIVE = (
    "(?:kids?|child|children|sons?|daughters?|baby|toddler|twins|youngest|wife|husband|partner"
    "|friend|mom|mum|dad|mother|father|sister|brother|aunt|uncle|nan|gran|grand[a-z]+|hij[oa]s?"
    "|nin[oa]s?|bebe|niet[oa]s?|espos[oa]|mama|papa|madre|padre|abuel[a-z]+|herman[oa]|amig[oa])"
)
_AID = "(?:wheel ?chairs?(?: access)?|accessible (?:table|seating)|step[ -]?free access)"
_WORDS = lexicon("access", relative=_RELATIVE, aid=_AID)
_NEED_OR_STROLLER = re.compile(f"{_WORDS['need'].pattern}|{_WORDS['stroller'].pattern}")
_CLAUSE_BREAK = re.compile(r"([.,;!?]+(?: |$)| - | (?:but|so|pero) )")


def mentions_a_need(words: str) -> bool:
    return bool(_WORDS["need"].search(_WORDS["not_needed"].sub("", words)))


def mentions_a_stroller(words: str) -> bool:
    return bool(_WORDS["stroller"].search(words))


def is_about_access(words: str) -> bool:
    return bool(_NEED_OR_STROLLER.search(words) or _WORDS["has_a_need"].search(words))


def may_be_trouble(words: str) -> bool:
    """As in "he is stuck in his wheelchair"."""
    return bool(_WORDS["has_a_need"].search(without_plain_facts(words)))


def without_plain_facts(words: str) -> str:
    """The message less each clause that only states a need, or who is coming."""
    pieces = _CLAUSE_BREAK.split(words)
    clauses = zip(pieces[::2], (*pieces[1::2], ""), strict=True)
    return "".join(clause + end for clause, end in clauses if not _is_a_plain_fact(clause))


def _is_a_plain_fact(clause: str) -> bool:
    rest, needs = _NEED_OR_STROLLER.subn("", clause)
    if needs:
        return not re.search(r"\w", _WORDS["everyday"].sub("", rest))
    return bool(_WORDS["who_is_coming"].fullmatch(clause))
