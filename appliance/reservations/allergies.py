"""An allergy that is known days ahead has to reach the party that finally sits down."""

import re

MAX_CHARACTERS = 4000


def together(known: str, more: str) -> str:
    """Only a person takes an allergy away, so new words go after the old."""
    more = " ".join(more.split())
    if more in known or len(known) >= MAX_CHARACTERS:
        return known
    return more if known in more else f"{known} / {more}"


def keeping_the_unseen(known: str, seen: str, written: str) -> str:
    """An edit replaces only the words that its author was shown."""
    shown = seen.split(" / ")
    unseen = [
        words
        for words in known.split(" / ")
        if words not in shown and not re.search(rf"(?<!\w){re.escape(words)}(?!\w)", written)
    ]
    return " / ".join(filter(None, (*unseen, written)))
