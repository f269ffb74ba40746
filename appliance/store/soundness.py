"""Whether a database can be trusted. SQLite's own check does not look inside a row."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from pydantic import ValidationError

from appliance.guests.model import Guest
from appliance.house import House
from appliance.records import Record
from appliance.site.schema import Site
from appliance.store.backups import damage, read_only
from appliance.store.salvage import PASS_OVER_BAD_ENTRIES
from appliance.store.schema import guests, records
from appliance.store.store import read_record


def is_damaged(database: Path, site: Site) -> bool:
    if not database.exists():
        return False
    every_guest = f"SELECT 'guests', fields FROM {guests.name}"
    return not (
        damage(database) is None
        and tonight_loads(database, site)
        and _all_read(database, every_guest, {"guests": Guest})
    )


def tonight_loads(database: Path, site: Site) -> bool:
    types = {name: book.record_type for name, book in House(site).books.items()}
    return _all_read(database, f"SELECT book, fields FROM {records.name}", types)


def reads_as(record_type: type[Record], fields: str) -> bool:
    try:
        read_record(record_type, fields)
    except ValidationError:
        return False
    return True


def _all_read(database: Path, query: str, types: Mapping[str, type[Record]]) -> bool:
    try:
        with closing(read_only(database)) as connection:
            connection.execute(PASS_OVER_BAD_ENTRIES)
            rows = connection.execute(query)
            return all(book in types and reads_as(types[book], fields) for book, fields in rows)
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False
