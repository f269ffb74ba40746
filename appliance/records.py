"""Tonight's state is records in books, and a book knows what a command changed.

Rules assign to a record's fields as to any object's. On the first assignment its book keeps a
copy of the old fields, so that the hub can save just what changed, or put everything back when
a rule refuses or a commit fails. For that to be whole, a field never holds a list, dict or set:
use tuples and frozen dataclasses. A new field needs a default, so that stored records still load.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

MAX_RECALLED_RECORDS = 2000

Fields = dict[str, Any]


class _Booked:
    __slots__ = ("_book",)


@dataclass(kw_only=True)
class Record(_Booked):
    id: str

    if not TYPE_CHECKING:  # Seeing it, mypy would allow assignment to any name.

        def __setattr__(self, name: str, value: object) -> None:
            book = getattr(self, "_book", None)
            if book is not None and self.__dict__[name] != value:
                book.about_to_change(self)
            object.__setattr__(self, name, value)


R = TypeVar("R", bound=Record)


class Book(Generic[R]):
    """Records by id. Iterating gives the records, oldest first, and allows removing them."""

    def __init__(self, record_type: type[R]) -> None:
        self.record_type = record_type
        self._records: dict[str, R] = {}
        self._turns: dict[str, int] = {}
        self._next_turn = 0
        self._held_before: dict[str, tuple[R, int] | None] = {}
        """For each id that was added or removed, the record that it had, and its turn."""
        self._fields_before: list[tuple[R, dict[str, Any]]] = []
        self._changed: dict[str, R] = {}
        self._removed: set[str] = set()

    def __iter__(self) -> Iterator[R]:
        return iter(tuple(self._records.values()))

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, record_id: str | None) -> bool:
        return self.get(record_id) is not None

    def __getitem__(self, record_id: str) -> R:
        record = self.get(record_id)
        if record is None:
            raise KeyError(f"no such {self.record_type.__name__}")
        return record

    def get(self, record_id: str | None) -> R | None:
        return None if record_id is None else self._records.get(record_id)

    def oldest(self) -> R | None:
        return next(iter(self._records.values()), None)

    def add(self, record: R) -> R:
        """Add a record as the newest, in place of any with its id."""
        self.discard(record.id)
        self._held_before.setdefault(record.id, None)
        self.load(record)
        self._changed[record.id] = record
        return record

    def discard(self, record_id: str) -> None:
        record = self.get(record_id)
        if record is not None:
            self._held_before.setdefault(record_id, (record, self._turns[record_id]))
            del self._records[record_id], self._turns[record_id]
            self._changed.pop(record_id, None)
            self._removed.add(record_id)
            self._fields_before.append((record, dict(vars(record))))
            object.__setattr__(record, "_book", None)

    def load(self, record: R) -> R:
        """Take in a record that is already saved."""
        self._next_turn += 1
        self._records[record.id] = record
        self._turns.setdefault(record.id, self._next_turn)
        object.__setattr__(record, "_book", self)
        return record

    def about_to_change(self, record: R) -> None:
        if record.id not in self._changed:
            self._changed[record.id] = record
            self._fields_before.append((record, dict(vars(record))))

    def changes(self) -> tuple[set[str], list[R]]:
        """The ids to delete, and then the records to save."""
        return self._removed, list(self._changed.values())

    def differences(self) -> dict[str, tuple[Fields | None, Fields | None]]:
        """Each touched record's fields, as they were and as they are. None where it is absent."""
        earliest = {id(record): fields for record, fields in reversed(self._fields_before)}
        found: dict[str, tuple[Fields | None, Fields | None]] = {}
        for record_id in (*self._changed, *sorted(self._removed)):
            now = self._records.get(record_id)
            was, _ = self._held_before.get(record_id, (now, 0)) or (None, 0)
            before = earliest.get(id(was), vars(was)) if was else None
            if was or now:
                found[record_id] = (before, vars(now) if now else None)
        return found

    @property
    def touched(self) -> bool:
        return bool(self._changed or self._removed)

    def keep_changes(self) -> None:
        self._fields_before, self._changed, self._removed, self._held_before = [], {}, set(), {}

    def drop_changes(self) -> None:
        for record, fields in reversed(self._fields_before):
            vars(record).update(fields)
            object.__setattr__(record, "_book", self)
        for record_id, held in self._held_before.items():
            if held:
                self._records[record_id], self._turns[record_id] = held
            elif record_id in self._records:
                del self._records[record_id], self._turns[record_id]
        if any(self._held_before.values()):
            in_turn = sorted(self._records, key=self._turns.__getitem__)
            self._records = {record_id: self._records[record_id] for record_id in in_turn}
        self.keep_changes()


class Archive(Book[R]):
    """A book too large to hold. The store hands over `recall`, and records come as asked for.

    Iterating gives only those that are in hand.
    """

    def __init__(self, record_type: type[R]) -> None:
        super().__init__(record_type)
        self.recall: Callable[[str], R | None] | None = None
        self.search: Callable[[str, int], list[R]] | None = None
        """By what was typed, and at most so many. They are copies, to read."""
        self._unknown: set[str] = set()

    def get(self, record_id: str | None) -> R | None:
        record = super().get(record_id)
        if record is not None or record_id is None or self.recall is None:
            return record
        if record_id in self._unknown or record_id in self._removed:
            return None
        record = self.recall(record_id)
        if record is None:
            self._unknown.add(record_id)
            return None
        return self.load(record)

    def keep_changes(self) -> None:
        self._unknown -= self._changed.keys()
        super().keep_changes()
        if len(self) + len(self._unknown) > MAX_RECALLED_RECORDS:
            self.forget_recalled()

    def forget_recalled(self) -> None:
        """Call after changing the archive in the store directly."""
        if self.recall is not None:
            self._records.clear()
            self._turns.clear()
            self._unknown.clear()
