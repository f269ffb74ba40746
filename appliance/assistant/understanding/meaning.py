"""What a guest's message can mean."""

from dataclasses import dataclass, replace
from datetime import date, time
from enum import StrEnum

from broker.messages.vocabulary import Language, LeaveReason


class Intent(StrEnum):
    JOIN = "join"
    HOW_LONG = "how_long"
    BAR = "bar"
    CHANGE = "change"
    LATE = "late"
    ON_WAY = "on_way"
    LEAVE = "leave"
    HOURS = "hours"
    ACCEPT = "accept"
    DECLINE = "decline"
    ESCALATE = "escalate"
    STOP = "stop"
    START = "start"
    HELP = "help"
    THANKS = "thanks"
    OTHER = "other"


YES_OR_NO = (Intent.ACCEPT, Intent.DECLINE)


class Asked(StrEnum):
    """The question we put last, which gives a bare "4" or "ok" its meaning."""

    SIZE = "size"
    NAME = "name"
    MOBILE = "mobile"
    DAY = "day"
    TIME = "time"
    ALLERGIES = "allergies"
    YES_OR_NO = "yes_or_no"
    BAR = "bar"
    LEAVE = "leave"
    """Whether to give up a place: "yes" answers it, and "ok" does not."""
    EARLIER_OFFER = "earlier_offer"
    """Still open, though we have written since: "yes" answers it, and "ok" does not."""


class Reply(StrEnum):
    YES = "yes"
    MILD_YES = "mild_yes"
    """Such as "ok", which may only mean that they have read it."""
    NO = "no"


class Topic(StrEnum):
    """What a message is about, where that is none of the intents."""

    THE_LINK = "the_link"
    STILL_LISTED = "still_listed"
    A_BOOKING_THEN = "a_booking_then"
    DOES_NOT_KNOW = "does_not_know"
    HESITATES = "hesitates"
    TAKEN_ILL = "taken_ill"
    WRONG_NAME = "wrong_name"
    ABOUT_A_TABLE = "about_a_table"
    MOVABLE_HOLIDAY = "movable_holiday"
    AUTOMATIC = "automatic"
    """A phone's own reply, such as "I'm driving"."""


@dataclass(frozen=True)
class Meaning:
    intents: tuple[Intent, ...]
    sure: bool = True
    """False when giving up their place is only the likeliest reading: ask before acting."""
    keyword: str | None = None
    """The message was this one word, which the carrier or our own texts give a meaning."""
    size: int | None = None
    size_difference: int | None = None
    name: str | None = None
    day: date | None = None
    window: tuple[time, time] | None = None
    bar_ok: bool | None = None
    leave_reason: LeaveReason = LeaveReason.NONE_GIVEN
    unwell: bool = False
    """An allergy or anything medical was mentioned."""
    allergy: bool = False
    access: bool = False
    """It tells of a wheelchair, a stroller or the like, and is not worded as a complaint."""
    no_allergies: bool = False
    language: Language | None = None
    placement: str | None = None
    """Which QR code filled the message in."""
    standby: bool = False
    flexible_days: int = 0
    qualified: bool = False
    """It has a "but", an "if" or an "instead", so a yes in it is not a plain yes."""
    delay_minutes: int | None = None
    arriving: bool = False
    """Whatever else it says, they are on their way to us."""
    wrong_number: bool = False
    greeting: bool = False
    bare_number: bool = False
    quotation: str = ""
    """The words of ours that a reaction quotes."""
    own_words: str = ""
    """The message without that quotation."""
    reply: Reply | None = None
    only_a_reply: bool = False
    """A yes or a no, and nothing more."""
    will_come: bool = False
    """It says that their plans stand, and nothing more."""
    name_insisted: bool = False
    """They tell us what the name is, so it replaces one that we have."""
    size_in_doubt: bool = False
    """The number could as well be minutes, as in "we'll be 15"."""
    says_late: bool = False
    """In so many words, and not only by the classifier's guess."""
    days: tuple[date, ...] = ()
    """Every day that it names: a weekend is two."""
    topics: frozenset[Topic] = frozenset()

    def __contains__(self, intent: Intent) -> bool:
        return intent in self.intents

    def without(self, *dealt_with: Intent) -> "Meaning":
        return replace(self, intents=tuple(each for each in self.intents if each not in dealt_with))
