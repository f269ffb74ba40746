"""The hub's ledger: one SQLite transaction for each command."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from appliance.guests.model import Guest, OptOut
from appliance.house import House
from appliance.records import Archive, R, Record
from appliance.store import prepared, retention
from appliance.store.answers import find_answer, note_answer
from appliance.store.database import NewerDatabase, open_for_writing
from appliance.store.guest_book import GuestBook, Only
from appliance.store.history import write_history
from appliance.store.schema import keys, records
from appliance.store.script import write_script
from appliance.store.scrubbing import empty_the_log
from appliance.writer import CannotSave
from broker.messages.base import Answer, Command, Event
from broker.messages.guests import GuestErased
from broker.messages.shift import DayClosed, StaffRenamed

COMMITS_PER_CHECKPOINT = 60
DAMAGED = "the database is damaged. Stop hoststand, and run `hoststand restore`"

# SQLite's complaints about damage quote what it read, so only these are passed on in its words.
_NOT_DAMAGE = ("FULL", "IOERR", "READONLY", "CANTOPEN", "PERM", "BUSY", "LOCKED", "CONSTRAINT")
_FAILURES = (DBAPIError, sqlite3.Error, UnicodeDecodeError, ValidationError)
_ADAPTERS: dict[type[Record], TypeAdapter[Any]] = {}
_DELETE_RECORD = delete(records).where(
    records.c.book == bindparam("book"), records.c.id == bindparam("id")
)
_SAVE_RECORD = insert(records).on_conflict_do_update(
    index_elements=["book", "id"], set_={"fields": insert(records).excluded.fields}
)


class Damaged(CannotSave):
    def __init__(self) -> None:
        super().__init__(DAMAGED)


class Store:
    def __init__(self, path: Path, *, durable: bool = True) -> None:
        self.met_a_damaged_guest = False
        self._commits_in_the_log = 0
        try:
            self._engine = open_for_writing(path, durable=durable)
            self._connection = self._engine.connect()
        except _FAILURES as error:
            raise _cannot_save(error) from None
        except NewerDatabase:
            raise CannotSave("the database was written by a newer hoststand") from None
        with self._transaction() as connection:
            self._guest_book = GuestBook(connection)
            link_key = select(keys.c.secret).where(keys.c.name == "links")
            self.link_key: bytes = connection.scalar(link_key) or b""
        if not self.link_key or not self._guest_book.hashes(""):
            self.__exit__()
            raise Damaged
        # The power may have gone between an erasure and the emptying of the log.
        self._log_holds_the_erased = not empty_the_log(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._connection.close()
        self._engine.dispose()

    def load(self, house: House) -> None:
        with self._transaction() as connection:
            for row in connection.execute(select(records).order_by(records.c.serial)):
                try:
                    book = house.books[row.book]
                    book.load(read_record(book.record_type, row.fields))
                except (KeyError, ValidationError):
                    raise Damaged from None
        house.guests.recall, house.guests.search = self._recall_guest, self._search_guests
        house.opt_outs.recall = self._recall_opt_out

    def answer_for(self, command_id: str) -> Answer | None:
        try:
            return find_answer(self._connection, command_id)
        except _FAILURES as error:
            raise _cannot_save(error) from None

    def commit(
        self, house: House, command: Command, events: Sequence[Event], answer: Answer
    ) -> None:
        with self._transaction() as connection:
            self._save_tonight(connection, house)
            for event in events:
                if isinstance(event, StaffRenamed):
                    self._guest_book.rename_servers(event.names)
            self._guest_book.save_guests(*house.guests.changes())
            self._guest_book.save_opt_outs(*house.opt_outs.changes())
            if answer.ok:
                write_history(connection, house, command, events)
                write_script(connection, house, command, events)
            forgot = self._forget(connection, house, events)
            if command.id is not None:
                note_answer(connection, command.id, answer, house.now)
        self._commits_in_the_log += 1
        if forgot:
            house.guests.forget_recalled()
        if forgot or self._log_holds_the_erased:
            self._log_holds_the_erased = not empty_the_log(self._connection)

    def checkpoint_if_due(self) -> None:
        """For a quiet moment. Otherwise SQLite does it inside some commit, and a press waits."""
        if self._commits_in_the_log >= COMMITS_PER_CHECKPOINT:
            self._commits_in_the_log = 0
            with suppress(sqlite3.Error):  # The log still holds it all.
                prepared.driver_of(self._connection).execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _save_tonight(self, connection: Connection, house: House) -> None:
        gone, saved = [], []
        for name, book in house.books.items():
            if book.touched and not isinstance(book, Archive):
                removed, changed = book.changes()
                gone += [{"book": name, "id": record_id} for record_id in removed]
                saved += [{"book": name, "id": each.id, "fields": _json(each)} for each in changed]
        prepared.execute(connection, _DELETE_RECORD, gone)
        prepared.execute(connection, _SAVE_RECORD, saved)

    def _forget(self, connection: Connection, house: House, events: Sequence[Event]) -> bool:
        causes = [event for event in events if isinstance(event, GuestErased | DayClosed)]
        for cause in causes:
            if isinstance(cause, GuestErased):
                retention.after_an_erasure(connection, self._guest_book, cause.mobile, house.now)
            else:
                retention.at_the_end_of_the_day(connection, self._guest_book, house)
        return bool(causes)

    def _recall_guest(self, mobile: str) -> Guest | None:
        """One whose record is damaged is taken for a stranger, so that they can still dine."""
        try:
            with self._transaction():
                return self._guest_book.guest(mobile)
        except Damaged:
            self.met_a_damaged_guest = True
            return None

    def _search_guests(self, typed: str, limit: int) -> list[Guest]:
        try:
            with self._transaction():
                return self._guest_book.search(typed, Only.EVERYONE, limit)
        except Damaged:
            self.met_a_damaged_guest = True
            return []

    def _recall_opt_out(self, mobile: str) -> OptOut | None:
        with self._transaction():
            return self._guest_book.opt_out(mobile)

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            with nullcontext() if self._connection.in_transaction() else self._connection.begin():
                yield self._connection
        except _FAILURES as error:
            raise _cannot_save(error) from None


def read_record(record_type: type[R], fields: str) -> R:
    record: R = _adapter(record_type).validate_json(fields)
    return record


def _cannot_save(error: Exception) -> CannotSave:
    cause = getattr(error, "orig", error)
    code = getattr(cause, "sqlite_errorname", "").removeprefix("SQLITE_")
    return CannotSave(str(cause)) if code.startswith(_NOT_DAMAGE) else Damaged()


def _adapter(record_type: type[Record]) -> TypeAdapter[Any]:
    if record_type not in _ADAPTERS:
        _ADAPTERS[record_type] = TypeAdapter(record_type)
    return _ADAPTERS[record_type]


def _json(record: Record) -> str:
    return _adapter(type(record)).dump_json(record).decode()
