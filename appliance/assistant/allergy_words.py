"""Whether free text from anywhere holds an allergy. It needs neither NumPy nor the classifier."""

import re

MAX_NOTE_CHARACTERS = 500
_SENTENCE_END = re.compile(r"(?<=[.!;|])\s+|\s*\n\s*")


def allergy_words(text: str) -> str:
    """The words to put on the allergy note, or "" for none, as for "no allergies".

    They are all of the text, since "even traces" may stand a sentence away from the food. Only
    one too long for a note is cut, to the sentences that matter.
    """
    return "" if _is_only_a_liking(text) else _telling_words(text)


def _telling_words(text: str) -> str:
    if not _holds_an_allergy(text):
        return ""
    words = " ".join(text.split())
    if len(words) > MAX_NOTE_CHARACTERS:
        telling = filter(_holds_an_allergy, _SENTENCE_END.split(text))
        words = " ".join(" ".join(telling).split()) or words
    return words


def new_allergy_words(before: str, after: str) -> list[str]:
    """Those that an edit of a box brings. What stood there already, a person may have cleared."""
    known = before.split(" / ")
    if _is_only_a_liking(after):
        return []
    return [
        words for part in after.split(" / ") if part not in known if (words := _telling_words(part))
    ]


def allergy_in_a_name(name: str) -> str:
    """ "Sam (nut allergy)" is how a hurried host writes it down. One word is only a name."""
    return "" if name.strip().isalpha() else allergy_words(name)


def _is_only_a_liking(text: str) -> bool:
    """For notes alone. After a guest's "he loves shellfish", the "but" may be in the next text."""
    if not text.strip():
        return False
    from appliance.assistant.understanding import safety
    from appliance.assistant.understanding.plain import plain

    return safety.is_only_a_liking(plain(text))


def _holds_an_allergy(text: str) -> bool:
    if not text.strip():
        return False
    # Imported late: compiling the word lists takes a moment, and most boxes are left empty.
    from appliance.assistant.understanding import safety
    from appliance.assistant.understanding.plain import plain

    return safety.mentions_allergy(plain(text))
