"""A name and a size from a title as people type it: "Chen x6 @ 7, table B5, 312 555 0101"."""

import re

MAX_TITLE_CHARS = 300

_CUT = "\x00"
_COUNT = r"(?<![\w:.#$£€])(\d{1,3})(?![\d:]|\.\d)"
_HEADS = r"guests?|people|persons?|pers|pax|ppl|covers?|top|adults?|pp?"
SURE_SIZES = (
    rf"\b(?:party|table|group)\s+(?:of|for)\s+{_COUNT}(?!\s*[ap]m\b)(?:\s*(?:{_HEADS})\b)?",
    rf"(?<!up to )(?<!max )(?<!maximum ){_COUNT}[\s-]*(?:{_HEADS})\b",
)
_MARKED_SIZES = (
    *SURE_SIZES,
    rf"[(\[]\s*{_COUNT}\s*[)\]]",
    r"(?:\bx|×)\s*(\d{1,3})\b",
    rf"\bfor\s+{_COUNT}\b",
)
_BARE_NUMBER = rf"{_COUNT}(?:\s*[x×](?=\s)|\b)"
_FAMILY = r"\b(\d\d?)\s*adults?\W*(?:and\s+)?(\d\d?)\s*(?:kids?|child(?:ren)?)\b"
_RANGE_OR_SUM = r"(?<![\d:])\d\d?\)?\s*(?:\+|-|–|/|or|to)\s*\d\d?(?![\d:])|\d\s*\+|\+\s*\d"
_PHONE = re.compile(
    r"(?<![\w×])(?:\+\d{1,3}[ .-]?(?:\d[ .-])?)?(?:\(\d{2,5}\)[ .-]?)?"
    r"(?=(?:\d[ .-]?){7})(?:0\d(?:[ .-]\d\d){4}|(?:\d{3,}|0\d)(?:[ .-]\d{3,})*)(?![\d-])"
)
_TIME = (
    r"(?:(?:@|\bat\b|\bfor\b)\s*)?\b\d\d?(?:[:.h]\d\d\s*(?:[ap]\.?m\b\.?)?|\s*[ap]\.?m\b\.?|ish\b)"
    r"|(?:@|\bat\b)\s*\d{1,4}\b"
)
_TABLE = r"\b(?:tables?|tbl)\s*#?\s*([a-z]*\d\w*(?:\s*[+&/]\s*[a-z]*\d\w*)*)"
_PREAMBLE = r"^(?:new |dinner |lunch )?(?:reservation|booking)s?\b(?:\s+for\b)?"
_STATUS = (
    r"(?:\b(?:not|if|may|might|maybe|possibly|was)\s+(?:be\s+)?)?"
    r"\b(?:(?:un)?cancel\w*|cxl'?d?|no[ -]show|annul[ée]+|cancelad[ao]|storniert|postponed"
    r"|wait ?list(?:ed)?)\b(?:\s*\?|\s+(?:fee|policy|request\w*|pending))?"
)
_EDGES = " ,:;|*!-–—"


def read_title(title: str, restaurant: str = "") -> dict[str, str]:
    """A size that could be one of two numbers is given as both, which no reader accepts."""
    text = " ".join(title[:MAX_TITLE_CHARS].replace(_CUT, " ").split())
    details = {}

    def cut(pattern: str | re.Pattern[str]) -> list[re.Match[str]]:
        nonlocal text
        compiled = re.compile(pattern, re.IGNORECASE) if isinstance(pattern, str) else pattern
        found = list(compiled.finditer(text))
        text = compiled.sub(_CUT, text)
        return found

    if statuses := cut(_STATUS):
        word = statuses[0][0]
        details["status"] = f"{word[:-1].strip()} (unsure)" if word.endswith("?") else word
    if phones := cut(_PHONE):
        details["mobile"] = phones[0][0]
    cut(_TIME)
    if tables := cut(_TABLE):
        details["tables"] = tables[0][1]
    if restaurant:
        us = re.escape(restaurant)
        cut(rf"\b(?:between\s+)?{us}\s+(?:and|&|<>)\s|\s(?:and|&|<>|with|at)\s+{us}(?!\w)")
    if family := cut(_FAMILY):
        sizes = [str(int(family[0][1]) + int(family[0][2]))]
    elif unclear := re.search(_RANGE_OR_SUM, text):
        sizes = [unclear[0]]
    else:
        sizes = list(dict.fromkeys(found[1] for each in _MARKED_SIZES for found in cut(each)))
        sizes = sizes or [found[1] for found in cut(_BARE_NUMBER)]
        sizes += re.findall(r"(?i)\b\d\d?\s*(?:kids?|child(?:ren)?)\b", text)
    if sizes:
        details["size"] = " or ".join(sizes)
    text = re.sub(rf"[(\[][\s,{_CUT}]*[)\]]", _CUT, text)
    parts = (re.sub(_PREAMBLE, "", part.strip(_EDGES), flags=re.I) for part in text.split(_CUT))
    name, *rest = [each for part in parts if (each := _tidy(part))] or [""]
    details["name"] = re.sub(r"^(?:between|with|for)\s+", "", name)
    if rest:
        details["notes"] = " ".join(rest)
    return details


def _tidy(part: str) -> str:
    unpaired = part.count("(") != part.count(")")
    return part.strip(_EDGES + ("()" if unpaired else ""))
