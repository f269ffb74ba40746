"""The shift's stored records: its settings, the clock, deadlines, alerts and undos."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from appliance.records import Record
from broker.messages.vocabulary import Audience, Stage


class DeadlineKind(StrEnum):
    ALERT_FADES = "alert_fades"
    ASK_FOR_RATING = "ask_for_rating"
    BOOK_IN_TROUBLE = "book_in_trouble"
    BOOK_LEAVES_ROOM = "book_leaves_room"
    BOOK_NEWS = "book_news"
    BOOK_REMINDERS = "book_reminders"
    BOOK_SETTLES = "book_settles"
    DAY_ENDS = "day_ends"
    ERASE_LINES = "erase_lines"
    ERASE_VISIT = "erase_visit"
    ERASURE_SETTLES = "erasure_settles"
    FORGOTTEN = "forgotten"
    GRACE_ENDS = "grace_ends"
    HALF_QUOTE = "half_quote"
    HEADS_UP = "heads_up"
    HOLD_LAPSES = "hold_lapses"
    LONG_OVERDUE = "long_overdue"
    NUDGE = "nudge"
    OFFER_ENDS = "offer_ends"
    PAGE_IS_SLOW = "page_is_slow"
    PREFERENCES = "preferences"
    PROMISED = "promised"
    RATING_LAPSES = "rating_lapses"
    READY_TEXT_IS_SLOW = "ready_text_is_slow"
    REQUEST_EXPIRES = "request_expires"
    RESERVATIONS = "reservations"
    SLIP_EXPIRES = "slip_expires"
    SLOT_DECIDED = "slot_decided"
    SLOT_OUTCOME = "slot_outcome"
    SLOT_PASSES = "slot_passes"
    STANDBY_OFFERS = "standby_offers"
    TEXT_EXPIRES = "text_expires"
    TICKET_ALARM = "ticket_alarm"


@dataclass(kw_only=True)
class Shift(Record):
    pace_minutes: int = 0
    paused: bool = False
    host_name: str = ""
    staff: tuple[str, ...] = ()
    """As the site file last had them, to notice who has been taken out of it."""
    server_colours: tuple[str, ...] = ()
    """Whose each colour is, or last was."""
    closed_on: date | None = None
    """The last night that somebody closed."""
    link_up: bool = True
    link_problem: str = ""
    link_cause: str = "No internet"
    """Why the link is down, short enough to begin a line on the board."""
    texts_today: int = 0
    texts_to_strangers: int = 0
    """Both in segments, since the day last ended."""


@dataclass(kw_only=True)
class ShiftNote(Record):
    until: date
    """The last service day on which it shows."""
    words: str = ""
    by: str = ""


@dataclass(kw_only=True)
class Clock(Record):
    seen_at: datetime | None = None
    """The time of the last command."""
    counter: int = 0
    """Only ever rises. It numbers new records, and places in the line."""
    restarts: int = 0
    commits: int = 0
    """Compared at each start with the store's tally."""
    leapt_seconds: int = 0
    """The sum of the clock's leaps, forward and back."""
    leapt_when_checked: int = 0
    """That sum at the end of the last day on which the clock was known to be right."""


@dataclass(kw_only=True)
class Deadline(Record):
    kind: str
    subject: str
    due: datetime
    awaits_replies: bool = False
    """Not acted on until the replies sent before it have been fetched."""
    calendar: bool = False
    """A time of day, not a wait: it stays where it is when the clock jumps."""
    erases: bool = False
    """Not acted on until the clock is trusted."""
    missed: bool = False
    """It passed while the hub was not watching. Send nothing stale, and expire nobody."""
    unheard: bool = False
    """It passed while the link was down, and the host has been asked."""


@dataclass(kw_only=True)
class Alert(Record):
    at: datetime
    audience: Audience
    kind: str
    message: str
    party: str | None = None
    section: str | None = None
    server: str = ""
    alarm: bool = False
    urgent: bool = False
    actions: tuple[tuple[str, str], ...] = ()
    """Each a label and a command in JSON."""
    true_while: tuple[Stage, ...] = ()
    times_texted: int = 0
    """To the manager, counting the alerts that this one replaced."""


@dataclass(frozen=True)
class Change:
    """What an action did to one record: fields in JSON, or None where it did not exist."""

    book: str
    record: str
    before: str | None
    after: str | None


@dataclass(kw_only=True)
class Undoable(Record):
    at: datetime
    by: str | None
    label: str
    about: str
    command: str = ""
    """The type of the command that did it."""
    changes: tuple[Change, ...] = ()
    texts_queued: tuple[str, ...] = ()
    texts_stopped: tuple[str, ...] = ()
    inverse: str = ""
    """A command in JSON, to run in place of putting `changes` back."""
    overtaken: str = ""
    """Why its changes can no longer be put back."""
