"""The few times that we offer a guest, and which of them they choose."""

import re
from collections.abc import Sequence
from datetime import datetime, time

from appliance.assistant.model import Question
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.wording.catalogue import clock_time

_BY_PLACE = {
    0: r"first|earliest|earlier|primer[ao]|m[aá]s tempran[ao]",
    1: r"second|middle|segund[ao]",
    -1: r"third|last|latest|later|tercer[ao]|[uú]ltim[ao]|m[aá]s tarde",
}
_ONLY = r"\W*(?:(?:ok|yes|s[ií]|we'?ll take|i'?ll take|the|la|el)\W+)*(?:{})"
_POLITELY = (
    r"(?:\W+(?:one|time|option|slot|then|please|pl[sz]|thanks|thank you|thx|works|for us"
    r"|(?:is|sounds|would be) (?:fine|good|great)|por ?fa(?:vor)?|gracias|est[aá] bien))*\W*"
)


def offer(turn: Turn, times: Sequence[datetime]) -> str:
    """Returns them in words."""
    turn.note(offered=tuple(turn.house.local(each).time() for each in times))
    *others, last = (clock_time(turn.house.site, each) for each in times)
    return turn.words("book_or", times=", ".join(others), last=last) if others else last


def chosen_time(turn: Turn) -> time | None:
    """Without naming it: "the first one", or a yes where there was only one."""
    offered = turn.thread.draft.offered
    if not offered or turn.answering not in (Question.TIME, Question.WHICH_TIME):
        return None
    for place, words in _BY_PLACE.items():
        if re.fullmatch(_ONLY.format(words) + _POLITELY, turn.own_words, re.IGNORECASE):
            return offered[min(place, len(offered) - 1)]
    agrees = Intent.ACCEPT in turn.meaning and not turn.meaning.window
    return offered[0] if agrees and len(offered) == 1 else None
