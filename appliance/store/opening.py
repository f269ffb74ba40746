"""Opening the database for a hub, which must never take a damaged one for the truth."""

import fcntl
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from appliance import going_back
from appliance.house import House
from appliance.rulebook import Rulebook
from appliance.rules import RULEBOOK
from appliance.site.schema import Site
from appliance.store.backups import damage, folder_for, is_blank, list_backups
from appliance.store.salvage import PASS_OVER_BAD_ENTRIES
from appliance.store.schema import records
from appliance.store.store import Damaged, Store, read_record
from appliance.store.tally import Tallied, commits_noted
from appliance.writer import CannotSave, Ledger, Memory, Writer

log = logging.getLogger(__name__)


class InUse(CannotSave):
    pass


class ReadOnly(CannotSave):
    pass


@contextmanager
def open_for_a_hub(database: Path, site: Site, now: datetime) -> Iterator[tuple[Store, Ledger]]:
    """The store, and the ledger to write to it through. Raises `CannotSave`."""
    with ExitStack() as files:
        try:
            database.parent.mkdir(parents=True, exist_ok=True)
            if not all(os.access(p, os.W_OK) for p in (database.parent, database) if p.exists()):
                raise ReadOnly("the disk is read-only")
            lock = files.enter_context(database.with_suffix(".lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            noted = commits_noted(database)
            if is_blank(database) and (noted or list_backups(folder_for(database))):
                raise Damaged
            store = files.enter_context(Store(database))
            ledger = files.enter_context(Tallied(store, database))
        except BlockingIOError:
            raise InUse("another hub is already using this database") from None
        except OSError as error:
            raise CannotSave(error.strerror) from None
        _own_up_to_lost_commits(database, ledger, noted, site, now)
        yield store, ledger


def _own_up_to_lost_commits(
    database: Path, ledger: Ledger, noted: int, site: Site, now: datetime
) -> None:
    house = House(site)
    writer = Writer(house, ledger, Rulebook(RULEBOOK, going_back.rules))
    if (lost := noted - house.clock.commits) > 0:
        log.error("The database has lost its last %d commits", lost)
        # Some of the lost pages may have been copied into the main file already.
        if damage(database):
            raise Damaged
        last_kept = house.clock.seen_at or now
        writer.apply(going_back.WentBack(to=last_kept, by_damage=True), max(now, last_kept))


class LastList(Memory):
    """Whatever can be read of tonight, for a hub that can only show it. Nothing is written."""

    def __init__(self, database: Path) -> None:
        super().__init__()
        self._database = database

    def load(self, house: House) -> None:
        for name, fields in self._rows():
            with suppress(KeyError, UnicodeDecodeError, ValidationError):
                book = house.books[name.decode()]
                book.load(read_record(book.record_type, fields.decode()))

    def _rows(self) -> list[tuple[bytes, bytes]]:
        rows: list[tuple[bytes, bytes]] = []
        query = f"SELECT book || '', fields || '' FROM {records.name} ORDER BY serial"
        # On a read-only disk SQLite cannot make the log's index, unless told that nothing changes.
        for how in () if is_blank(self._database) else ("mode=ro", "immutable=1"):
            address = f"{self._database.resolve().as_uri()}?{how}"
            with (
                suppress(sqlite3.Error, UnicodeDecodeError),
                closing(sqlite3.connect(address, uri=True)) as connection,
            ):
                connection.text_factory = bytes
                connection.execute(PASS_OVER_BAD_ENTRIES)
                rows.extend(row for row in connection.execute(query) if all(row))
            if rows:
                break
        return rows
