"""The trade's words, shared by commands, events and boards."""

import re
from enum import StrEnum
from operator import attrgetter
from typing import TYPE_CHECKING, Self


class Word(StrEnum):
    """Read in any letter case, with spaces, hyphens or underscores between its parts."""

    if not TYPE_CHECKING:  # pydantic asks each word for this, and `Enum`'s own answer is slow.
        value = property(attrgetter("_value_"))

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        letters = _letters(str(value))
        return next((word for word in cls if _letters(word) == letters), None)


def _letters(word: str) -> str:
    return re.sub(r"[\s_-]", "", word).lower()


class Stage(Word):
    INQUIRY = "inquiry"
    WAITING = "waiting"
    TABLE_READY = "table_ready"
    NOTIFIED = "notified"
    SEATED = "seated"
    COMPLETED = "completed"
    WALKED_AWAY = "walked_away"
    NO_SHOW = "no_show"


class Source(Word):
    DOOR = "door"
    WEB = "web"
    QR = "qr"
    PHONE = "phone"
    PHONED = "phoned"
    """A host took the call, where `PHONE` is the assistant."""
    WALK_PAST = "walk-past"
    TEXT = "text"
    TABLET = "tablet"
    RESERVATION = "reservation"

    @property
    def remote(self) -> bool:
        """The guest joined by themselves, with no host in front of them."""
        return self in (Source.WEB, Source.QR, Source.PHONE, Source.TEXT, Source.TABLET)


class Seating(Word):
    ANY = "any"
    BOOTH = "booth"
    BAR = "bar"
    HIGH_TOP = "high-top"
    OUTSIDE = "outside"
    QUIET = "quiet"


class LeaveReason(Word):
    WAIT_TOO_LONG = "wait_too_long"
    WENT_ELSEWHERE = "went_elsewhere"
    CHANGED_PLANS = "changed_plans"
    NONE_GIVEN = "none_given"


class Arrival(Word):
    NOT_HERE = "not_here"
    SOME_HERE = "some_here"
    ALL_HERE = "all_here"


class TableKind(Word):
    TABLE = "table"
    BOOTH = "booth"
    HIGH_TOP = "high-top"
    BAR = "bar"
    OUTSIDE = "outside"


class TableShape(Word):
    SQUARE = "square"
    ROUND = "round"
    LONG = "long"


class Course(Word):
    """How far through its meal a table is, in order."""

    ORDERED = "ordered"
    MAINS = "mains"
    DESSERT = "dessert"
    CHECK = "check"


class TableState(Word):
    FREE = "free"
    HELD = "held"
    SEATED = "seated"
    PAID = "paid"
    CLEARING = "clearing"
    BLOCKED = "blocked"


class Badge(Word):
    """Most urgent first, so a narrow screen can show the first few."""

    ALLERGY = "allergy"
    ACCESSIBLE = "accessible"
    CANNOT_TEXT = "cannot_text"
    TEXTS_PAUSED = "texts_paused"
    REPEAT_NO_SHOW = "repeat_no_show"
    VIP = "vip"
    REGULAR = "regular"
    CELEBRATING = "celebrating"
    LARGE = "large"
    OUTSIDE_ONLY = "outside_only"
    BAR_OK = "bar_ok"
    NOTIFIED_ONCE = "notified_once"
    NOTIFIED_TWICE = "notified_twice"
    FIRST_VISIT = "first_visit"
    FLEXIBLE = "flexible"


class Step(Word):
    """Something to do next to a party or a table. `broker.steps` has its words."""

    READY = "ready"
    SEAT = "seat"
    PICK = "pick"
    PICK_ANOTHER = "pick_another"
    QUOTE = "quote"
    TELL = "tell"
    CALLED = "called"
    MORE_TIME = "more_time"
    RESEND = "resend"
    UNREADY = "unready"
    UNREADY_FIRST = "unready_first"
    NEXT_UP = "next_up"
    NOT_NEXT_UP = "not_next_up"
    REORDER = "reorder"
    PREFERENCES = "preferences"
    LEAVE = "leave"
    RESTORE = "restore"
    RELEASE = "release"
    MOVE = "move"
    JOIN = "join"
    UNSEAT = "unseat"
    REPRINT = "reprint"
    ORDERED = "ordered"
    MAINS = "mains"
    DESSERT = "dessert"
    CHECK = "check"
    PAID = "paid"
    CLEARING = "clearing"
    REOPEN = "reopen"
    BLOCK = "block"
    UNBLOCK = "unblock"
    WALK_IN = "walk_in"
    ARRIVE = "arrive"
    STOP_HOLDING = "stop_holding"
    REMOVE = "remove"
    CANCEL = "cancel"
    NO_SHOW = "no_show"
    ENTERED = "entered"
    WITHDRAW = "withdraw"
    SAID_YES = "said_yes"
    SAID_NO = "said_no"
    PIN = "pin"


class Delivery(Word):
    QUEUED = "queued"
    SENT = "sent"
    DELIVERED = "delivered"
    FAILED = "failed"
    EXPIRED = "expired"


class Means(Word):
    """How a guest can be told. A lobby screen is not one, since nobody knows who has looked."""

    TEXT = "text"
    PAGER = "pager"
    VOICE = "voice"


class Audience(Word):
    HOST = "host"
    MANAGER = "manager"
    SERVER = "server"
    KITCHEN = "kitchen"


class Language(Word):
    ENGLISH = "en"
    SPANISH = "es"


class Role(Word):
    SERVER = "server"
    HOST = "host"
    MANAGER = "manager"

    def is_at_least(self, role: "Role") -> bool:
        ranks = list(Role)
        return ranks.index(self) >= ranks.index(role)
