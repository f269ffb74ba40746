"""The phrases that settle a reading."""

from appliance.assistant.understanding.lexicon import lexicon

PHRASES = lexicon("phrases")


def says(phrase: str, words: str) -> bool:
    return bool(PHRASES[phrase].search(words))
