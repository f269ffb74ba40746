"""A reservation, and where it stands."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

from appliance.records import Book, Record
from broker.messages.booking import Channel
from broker.messages.vocabulary import Language

TYPED = "stand"
STANDBY = "standby"
IN_TROUBLE = "in trouble"


class Standing(StrEnum):
    BOOKED = "booked"
    RELEASED = "released"
    """Late, and no longer held. If they come, they get the next opening."""
    ARRIVED = "arrived"
    NO_SHOW = "no_show"
    CANCELLED = "cancelled"


EXPECTED = (Standing.BOOKED, Standing.RELEASED)


@dataclass(kw_only=True)
class Reservation(Record):
    """At thirty fields Python stops sharing their names, and each takes four times the memory."""

    name: str
    size: int
    starts: datetime
    tables: tuple[str, ...] = ()
    mobile: str | None = None
    notes: str = ""
    allergy: str = ""
    occasion: str = ""
    accessibility: str = ""
    standing: Standing = Standing.BOOKED
    party: str | None = None
    released_at: datetime | None = None
    hold_renewed_at: datetime | None = None

    source: str = TYPED
    """`TYPED`, `STANDBY`, or the feed or upload that last listed it."""
    as_read: str = ""
    """A digest of what its source last said. Staff's changes stand until that changes."""
    remarks_read: str = ""
    """Digests of the free text last searched for an allergy, then of words that staff cleared."""
    uploaded_at: datetime | None = None
    missing: bool = False
    """It left its feed along with too many others, and a person has been asked."""

    # For one that was made in the restaurant's own book.
    channel: Channel | None = None
    token: str = ""
    """The key to the guest's own page."""
    language: Language | None = None
    booked_at: datetime | None = None
    cancelled_at: datetime | None = None
    confirmed_at: datetime | None = None
    """When the guest answered their reminder."""
    told: tuple[str, datetime] | None = None
    """A digest of what the guest was last told of it, and when."""

    # For any, while that book is on.
    placed: tuple[str, ...] = ()
    """Where the day's plan has it for now. Only `tables` is a promise."""
    length: tuple[int, int] | None = None
    """The size and the learned minutes for which it was sold, since learning moves on."""
    trouble: str = ""
    """Why it does not fit."""

    @property
    def told_at(self) -> datetime | None:
        return self.told[1] if self.told else None

    @property
    def sits_at(self) -> tuple[str, ...]:
        return self.tables or self.placed

    @property
    def label(self) -> str:
        return f"{self.name} ({self.size})"


class _Entry(NamedTuple):
    starts: datetime
    turn: int
    id: str
    keys: tuple[str, ...]


class ReservationBook(Book[Reservation]):
    """Indexed, so that months of bookings cost tonight's commands nothing.

    The index catches up when it is read, and before a command ends, so that none pays for another.
    """

    def __init__(self) -> None:
        super().__init__(Reservation)
        self._by_time: list[_Entry] = []
        self._by_key: dict[str, list[_Entry]] = {}
        self._entries: dict[str, _Entry] = {}
        self._touched: dict[str, None] = {}

    def between(self, since: datetime | None, until: datetime) -> list[Reservation]:
        """Those that start from one moment to the other, both included. Oldest first."""
        return self._oldest_first(takewhile(lambda each: each.starts <= until, self._from(since)))

    def onwards(self, since: datetime) -> Iterator[Reservation]:
        """Soonest first. Change none of them until you have finished with it."""
        return (self._records[entry.id] for entry in self._from(since))

    def filed_under(self, key: str | None) -> list[Reservation]:
        """A mobile, a token, a party's id or `IN_TROUBLE`. Oldest first."""
        self._catch_up()
        return self._oldest_first(self._by_key.get(key or "", ()))

    def load(self, record: Reservation) -> Reservation:
        self._touched[super().load(record).id] = None
        self._catch_up()
        return record

    def discard(self, record_id: str) -> None:
        self._touched[record_id] = None
        super().discard(record_id)

    def about_to_change(self, record: Reservation) -> None:
        self._touched[record.id] = None
        super().about_to_change(record)

    def keep_changes(self) -> None:
        super().keep_changes()
        self._catch_up()

    def drop_changes(self) -> None:
        self._touched |= dict.fromkeys((*self._changed, *self._removed))
        super().drop_changes()

    def _from(self, since: datetime | None) -> Iterator[_Entry]:
        self._catch_up()
        first = bisect_left(self._by_time, since, key=itemgetter(0)) if since else 0
        return map(self._by_time.__getitem__, range(first, len(self._by_time)))

    def _oldest_first(self, entries: Iterable[_Entry]) -> list[Reservation]:
        return [self._records[entry.id] for entry in sorted(entries, key=itemgetter(1))]

    def _catch_up(self) -> None:
        for record_id in self._touched:
            if old := self._entries.pop(record_id, None):
                del self._by_time[bisect_left(self._by_time, old)]
                for key in old.keys:
                    self._by_key[key].remove(old)
                    if not self._by_key[key]:
                        del self._by_key[key]
            if each := self._records.get(record_id):
                keys = {each.mobile, each.token, each.party, each.trouble and IN_TROUBLE}
                turn = self._turns[record_id]
                entry = _Entry(each.starts, turn, record_id, tuple(filter(None, keys)))
                self._entries[record_id] = entry
                insort(self._by_time, entry)
                for key in entry.keys:
                    self._by_key.setdefault(key, []).append(entry)
        self._touched.clear()
