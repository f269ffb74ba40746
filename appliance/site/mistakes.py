"""Why a value was refused, in words for someone who has never seen a schema."""

from pydantic_core import ErrorDetails

_WORDS = {
    "missing": "this is needed",
    "too_short": "this is needed",
    "string_too_short": "this is needed",
    "too_long": "there can be at most {max_length}",
    "string_too_long": "this can be at most {max_length} characters",
    "greater_than": "this must be more than {gt:g}",
    "greater_than_equal": "this must be at least {ge:g}",
    "less_than": "this must be less than {lt:g}",
    "less_than_equal": "this must be at most {le:g}",
    "enum": "this must be {expected}",
    "literal_error": "this must be {expected}",
    "string_type": "this must be text, in quotation marks",
}
_WORDS_BY_KIND = {
    "int": "this must be a whole number",
    "float": "this must be a number",
    "finite": "this must be a number",
    "bool": "this must be true or false",
    "date": "this must be a date, written like 2027-12-25",
    "time": "this must be a time, written like 17:30",
}
_PATTERNS_BY_KEY = {
    "name": "use up to 32 letters, digits, - and _, with no spaces",
    "feed": "this must start with https:// or webcal://, and have no spaces",
    "device": "this must be a path, such as /dev/ttyUSB0",
    "host": "give only its address, such as 192.168.1.50",
    "also_text_countries": "each must be a two-letter country code, such as US",
    "colour": "this must be # and six digits or letters, such as #24493d",
}


def in_plain_words(mistake: ErrorDetails) -> str:
    kind = mistake["type"]
    if kind == "string_pattern_mismatch":
        key = next((part for part in reversed(mistake["loc"]) if isinstance(part, str)), "")
        return _PATTERNS_BY_KEY.get(key, "this is not written in the way that is needed")
    if words := _WORDS.get(kind) or _WORDS_BY_KIND.get(kind.partition("_")[0]):
        return words.format_map(mistake.get("ctx", {}))
    return mistake["msg"].removeprefix("Value error, ").replace("Input should", "this should")
