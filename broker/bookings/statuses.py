"""Whether a booking is on. A word that is not known here is asked about, never taken as live."""

import re

from broker.bookings.booking import shown
from broker.columns import Status, Survey, is_nothing, plain
from broker.settings.layouts import StatusMeaning

MAX_STATUSES = 40

_TAKEN_BACK = r"(?!.*\b(?:cancel|cxl|no ?show|reinstat|(?:mistake|error|then|but|not)\b))"
_BY_WHOM = (
    rf"(?: (?:by|via|online|web|late|early|guest|diner|customer|user|restaurant)\b{_TAKEN_BACK}.*)?"
)
_KNOWN: dict[StatusMeaning, str] = {
    "live": r"(?:re|un|not |guest )?confirmed" + _BY_WHOM + "|booked|reserved|accepted|approved"
    "|active|ok|new|scheduled|expected|upcoming|tentative|left message|no answer|(?:running )?late"
    "|(?:partially )?(?:arrived|seated)|checked in|confirmee?|confirmad[ao]|bestatigt",
    "cancelled": r"(?:(?:late|guest|diner|customer|user|restaurant) )?(?:cancell?ed|cancel|cxl'?d?"
    r"|cancell?ation|deleted|declined|rejected|no ?show)" + _BY_WHOM + "|annulee?|cancelad[ao]"
    "|storniert",
    "skip": r"(?:on )?wait ?list(?:ed)?|walk ?in|finished|completed?|done|departed",
}


def status_of(word: str, survey: Survey) -> StatusMeaning:
    """Counts it in the survey. ValueError if nobody has said what it means."""
    if is_nothing(word):
        return "live"
    key = plain(word) or word[:10]
    status = survey.statuses.get(key)
    if status is None:
        known = (meaning for meaning, words in _KNOWN.items() if re.fullmatch(words, key))
        status = Status(word[:40], survey.layout.statuses.get(key) or next(known, None))
        if len(survey.statuses) < MAX_STATUSES:
            survey.statuses[key] = status
    status.rows += 1
    if status.meaning is None:
        raise ValueError(f"the status {shown(word)} is not one that we know: say what it means")
    return status.meaning
