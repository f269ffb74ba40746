"""Messages whose meaning is fixed: carrier keywords, emoji, reactions and plain opt-outs."""

import re

from appliance.assistant.understanding.lexicon import lexicon
from appliance.assistant.understanding.meaning import Intent
from appliance.assistant.understanding.reactions import read_reaction

# The carrier acts on a message that is only one of these, whatever we make of it.
_OPT_OUT_WORDS = ("stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout")

KEYWORDS: dict[str, tuple[Intent, ...]] = {
    **dict.fromkeys([*_OPT_OUT_WORDS, "alto", "parar", "baja"], (Intent.STOP,)),
    **dict.fromkeys(["help", "info", "ayuda"], (Intent.HELP,)),
    **dict.fromkeys(["start", "unstop"], (Intent.START,)),
    **dict.fromkeys(["leave", "salir"], (Intent.LEAVE,)),
    **dict.fromkeys(["join", "standby", "unirme"], (Intent.JOIN,)),
    **dict.fromkeys(["news", "noticias"], (Intent.START,)),
    "cancel": (Intent.LEAVE, Intent.STOP),
    "yes": (Intent.ACCEPT,),
}

_FROM_A_CODE = re.compile(
    r"(?:JOIN|Join|join) (?!(?:the|for|us|me|my|your|wait\w*|list"
    r"|line|queue|now|please|pls|party|table|tonight|standby|with|as)\b)([a-z][a-z0-9-]{1,39})\b",
)
_EMOJI = (
    ("😡🤬😠🖕😤🙄🤮🤢🚑", "escalate"),
    ("👎❌🚫🙅", "decline"),
    ("👍👌✅✔☑💯🤙🆗", "okay"),
    ("⏰⏳⌛⏱", "how_long"),
    ("🏃🚶🚗🚕", "on_way"),
    ("🙏❤♥💕💖💙💜😊🙂😀😃😄😁😍🥰😘🎉🥳🙌👏☺🤗😋", "thanks"),
)

_TEXTS = (
    r"(?:text(?:s|ing)?|messag(?:es?|ing)|sms|notifications?|alerts|contact(?:ing)?|spam\w*"
    r"|communications?)"
)
_OPT_OUT = lexicon("opt_outs", texts=_TEXTS)["opt_out"]
_NOT_AN_OPT_OUT = re.compile(
    r"\b(?:dont|didnt (?:mean|want) to|not|never|why did you|accidentally|undo|no need to)"
    r" (?:want to )?(?:stop|quit|unsub|opt)|\bby (?:accident|mistake)\b|\bback (?:on|in|up)\b"
)


def keyword_in(text: str) -> str | None:
    """The keyword, if that is the whole message but for letter case and punctuation."""
    word = re.sub(r"[\s.!¡\"'“”-]", "", text).lower()
    return word if word in KEYWORDS else None


def placement_in(text: str) -> str | None:
    """A QR code fills in "JOIN door". Words that only go with "join" name no place."""
    found = _FROM_A_CODE.match(text.strip())
    return found[1].lower() if found else None


def quotation_in(text: str) -> str:
    return read_reaction(text).quotation


def without_quotation(text: str) -> str:
    return read_reaction(text).own_words


def emoji_label(text: str) -> str | None:
    return next((label for emoji, label in _EMOJI if any(e in text for e in emoji)), None)


def opts_out(words: str) -> bool:
    return bool(_OPT_OUT.search(words)) and not refuses_to_opt_out(words)


def refuses_to_opt_out(words: str) -> bool:
    return bool(_NOT_AN_OPT_OUT.search(words))
