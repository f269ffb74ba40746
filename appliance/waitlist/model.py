"""A party, from its first inquiry to the end of its meal."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from appliance.records import Book, Record
from broker.messages.vocabulary import (
    Arrival,
    Course,
    Delivery,
    Language,
    LeaveReason,
    Means,
    Seating,
    Source,
    Stage,
)

IN_LINE = (Stage.WAITING, Stage.TABLE_READY, Stage.NOTIFIED)
CALLED_UP = (Stage.TABLE_READY, Stage.NOTIFIED)
FINISHED = (Stage.COMPLETED, Stage.WALKED_AWAY, Stage.NO_SHOW)


@dataclass(kw_only=True)
class Party(Record):
    stage: Stage
    name: str
    size: int
    """0 for an inquiry that has not said yet."""
    mobile: str | None = None
    pager: int | None = None
    """The coaster that they hold, until it is handed back."""
    call_number: int | None = None
    """From 1 each day, for a lobby screen that shows no names."""
    language: Language = Language.ENGLISH
    source: Source = Source.DOOR
    placement: str | None = None
    token: str = ""
    place: int = 0
    """Orders the line. Only the order means anything."""
    day: date
    service: str | None = None
    revision: int = 0
    changed_by: str | None = None

    bar_ok: bool = False
    seating: Seating = Seating.ANY
    occasion: str = ""
    notes: str = ""
    description: str = ""
    high_chairs: int = 0
    accessibility: str = ""
    allergy: str = ""
    allergy_from_guest: str = ""
    """Their own words, until staff have edited the note with those in view."""
    remember_allergy: bool = False
    """They have asked tonight that it be kept for their next visit."""
    allergy_before: str = ""
    """What the guest book held as they came."""
    allergy_recalled: str = ""
    """The part of `allergy` that only the guest book has said, until they are asked about it."""
    allergy_confirmed_at: datetime | None = None
    notes_from_guest: str = ""
    """The part of `notes` that their own page shows them."""
    marketing: bool = False
    arrival: Arrival = Arrival.ALL_HERE
    preferences_offered: bool = False
    preferences_given: bool = False
    allergy_known_at: datetime | None = None

    booked_for: datetime | None = None
    joined_at: datetime
    rejoined_at: datetime | None = None
    first_quote_minutes: int | None = None
    quote_minutes: int | None = None
    quoted_at: datetime | None = None
    estimate_minutes: float | None = None
    """Our best guess at the wait when they joined."""
    ready_at: datetime | None = None
    notified_at: datetime | None = None
    seated_at: datetime | None = None
    paid_at: datetime | None = None
    ended_at: datetime | None = None

    tables: tuple[str, ...] = ()
    """Held for them, sat at, or, once finished, where they sat."""
    next_up: tuple[str, ...] = ()
    bar_seats: tuple[str, ...] = ()
    """Where they wait, in a house where the bar does not count as being seated."""
    server: str = ""
    """Who they sat down with. Ask `serving.server_of`."""
    allergy_acknowledged_at: datetime | None = None
    courses: tuple[tuple[Course, float], ...] = ()
    """The stages reported so far, each with the minutes since they sat down."""
    table_free_since: datetime | None = None
    seated_from: Stage | None = None
    released_by: str | None = None
    leave_reason: LeaveReason | None = None
    swept: bool = False
    """Nobody closed it, so its end says nothing about how long people dine or wait."""

    grace_minutes: int | None = None
    grace_ends: datetime | None = None
    grace_extended: bool = False
    times_notified: int = 0
    told_by: tuple[Means, ...] = ()
    knows_table_is_ready: bool = False
    """We are sure of it: called by voice, delivered, or they replied."""
    on_way: bool = False
    running_late: bool = False

    last_text: str | None = None
    delivery: Delivery | None = None
    text_problem: str = ""
    """Why the last text did not get through."""
    untextable: bool = False
    """And no other will: a landline, or a number that does not exist."""

    ticket: str = ""
    ticketed_allergy: str = ""
    ticketed_tables: tuple[str, ...] = ()

    @property
    def promised_at(self) -> datetime | None:
        """A quote of zero, or none, promises nothing and is never broken."""
        if not self.quote_minutes or self.quoted_at is None:
            return None
        return self.quoted_at + timedelta(minutes=self.quote_minutes)

    def is_past_quote(self, now: datetime, by_share: float = 0) -> bool:
        slack = timedelta(minutes=(self.quote_minutes or 0) * by_share)
        return self.promised_at is not None and now > self.promised_at + slack

    @property
    def allergy_given_tonight(self) -> str:
        recalled = self.allergy_recalled.split(" / ")
        return " / ".join(part for part in self.allergy.split(" / ") if part not in recalled)

    @property
    def course(self) -> Course | None:
        return self.courses[-1][0] if self.courses else None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.size})"


def has_lapsed(true_while: tuple[Stage, ...], party: Party | None) -> bool:
    """Whether news that held for a party in these stages has stopped being true."""
    return bool(true_while) and (party is None or party.stage not in true_while)


class PartyBook(Book[Party]):
    """It knows who is in line, so that a press late at night does not look through the gone."""

    def __init__(self) -> None:
        super().__init__(Party)
        self._perhaps_in_line: dict[str, None] = {}

    def in_line(self) -> list[Party]:
        """In no particular order."""
        found = filter(None, map(self._records.get, self._perhaps_in_line))
        return [party for party in found if party.stage in IN_LINE]

    def load(self, record: Party) -> Party:
        if record.stage in IN_LINE:
            self._perhaps_in_line[record.id] = None
        return super().load(record)

    def about_to_change(self, record: Party) -> None:
        self._perhaps_in_line[record.id] = None
        super().about_to_change(record)

    def keep_changes(self) -> None:
        for party_id in (*self._changed, *self._removed):
            party = self._records.get(party_id)
            if party is None or party.stage not in IN_LINE:
                self._perhaps_in_line.pop(party_id, None)
        super().keep_changes()
