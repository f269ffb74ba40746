"""Reading what can still be read of a database, which may be damaged."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sqlalchemy import Column, MetaData, Table

from appliance.store.guest_book import OPT_OUT_KEY
from appliance.store.history_tables import moments
from appliance.store.schema import erasures, keys, opt_outs

# Steps lengthen in a long run of misses, which then spans a whole lost branch of the tree.
MOST_ROWS_ON_A_PAGE = 200
MOST_MISSES_IN_A_ROW = 6000

PASS_OVER_BAD_ENTRIES = "PRAGMA writable_schema = ON"
"""Without it, one bad byte in the schema hides every table."""

Rows = list[tuple[Any, ...]]


def as_they_are_in(source: sqlite3.Connection, tables: Iterable[Table]) -> Iterator[Table]:
    """A database from before a migration lacks some tables and columns, and has lost nothing."""
    for table in tables:
        described = _all(source, f"PRAGMA table_info({table.name})")
        # Every database has had `visits`, so one without it has lost its schema.
        lost = described is None or not _all(source, "PRAGMA table_info(visits)")
        if lost or len(described or ()) == len(table.c):
            yield table
        elif described:
            yield Table(table.name, MetaData(), *(Column(row[1]) for row in described))


def copy_whole(source: sqlite3.Connection, target: sqlite3.Connection, table: Table) -> bool:
    """Put a table in place of the target's, unless any of it is unreadable."""
    try:
        with target:
            target.execute(f"DELETE FROM {table.name}")
            target.executemany(_insert(table), source.execute(_select(table)))
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
            raise
        return False
    return True


def copy_readable(source: sqlite3.Connection, target: sqlite3.Connection, table: Table) -> None:
    """Lay the rows that can be read over the target's."""
    with target:
        for rows in _readable(source, table):
            # A damaged page can read as rows with nothing in them.
            with suppress(sqlite3.IntegrityError):
                target.executemany(_insert(table), rows)


def keys_are_readable(source: sqlite3.Connection) -> bool:
    return bool(_all(source, _select(keys)))


def copy_wishes(source: sqlite3.Connection, target: sqlite3.Connection) -> bool:
    """Add the opt-outs and erasures to the target's. False if some opt-outs may be lost."""
    listed = _all(source, _select(opt_outs))
    # The index is a second copy of the hashes, on other pages.
    indexed = _all(source, f"SELECT number_hash, 0 FROM {opt_outs.name} ORDER BY number_hash")
    found = listed or [row for rows in _readable(source, opt_outs) for row in rows]
    their_keys = [row for rows in _readable(source, keys) for row in rows]
    erased = [row for rows in _readable(source, erasures) for row in rows]
    with target:
        target.executemany(_insert(opt_outs, "IGNORE"), found + (indexed or []))
        ours = {secret for (secret,) in target.execute(f"SELECT secret FROM {keys.name}")}
        for name, secret in their_keys:
            if str(name).startswith(OPT_OUT_KEY) and secret not in ours:
                target.execute(_insert(keys), (f"{OPT_OUT_KEY}-{len(ours):04}", secret))
                ours.add(secret)
        target.executemany(_insert(erasures), [(None, *row[1:]) for row in erased])
    return listed is not None or indexed is not None


def _readable(source: sqlite3.Connection, table: Table) -> Iterator[Rows]:
    """Key by key, since a scan ends at the first bad page."""
    if _all(source, f"{_select(table)} LIMIT 0") is None:
        return
    key = "visit" if table is moments else "rowid"
    next_key = f"SELECT {key} FROM {table.name} NOT INDEXED WHERE {key} >= ? ORDER BY {key} LIMIT 1"
    number = misses = 0
    while misses < MOST_MISSES_IN_A_ROW and (found := _all(source, next_key, number)) != []:
        number = max(number, found[0][0]) if found else number
        rows = found and _all(source, f"{_select(table)} WHERE {key} = ?", number)
        yield rows or []
        misses = 0 if rows else misses + 1
        number += 1 + misses // MOST_ROWS_ON_A_PAGE


def _all(source: sqlite3.Connection, query: str, *values: int) -> Rows | None:
    try:
        return source.execute(query, values).fetchall()
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return None


def _select(table: Table) -> str:
    return f"SELECT {_columns(table)} FROM {table.name}"


def _insert(table: Table, on_conflict: str = "REPLACE") -> str:
    places = ", ".join("?" for _ in table.c)
    return f"INSERT OR {on_conflict} INTO {table.name} ({_columns(table)}) VALUES ({places})"


def _columns(table: Table) -> str:
    return ", ".join(f"[{column.name}]" for column in table.c)
