"""Whether a database's tables are the ones that its version should have."""

import re
import sqlite3
from functools import cache
from importlib.resources import files

from sqlalchemy.dialects import sqlite

from appliance.store import history_tables, schema

_VERSION = re.compile(r"\d{4}")


@cache
def latest_version() -> str:
    """Each migration's file is named for its revision, as in `v0002_history.py`."""
    scripts = files("appliance.store").joinpath("migrations", "versions").iterdir()
    return max(script.name[1:5] for script in scripts if script.name.startswith("v"))


def checked_version(connection: sqlite3.Connection) -> str:
    """Raises `sqlite3.DatabaseError`. SQLite itself takes a garbled column for another name."""
    versions = connection.execute("SELECT version_num FROM alembic_version").fetchall()
    if len(versions) != 1 or not _VERSION.fullmatch(version := str(versions[0][0])):
        raise sqlite3.DatabaseError("its version is garbled")
    if version == latest_version():
        for table, columns in _columns().items():
            found = connection.execute(
                "SELECT name, type, pk > 0 FROM pragma_table_info(?)", (table,)
            )
            if set(found) != columns:
                raise sqlite3.DatabaseError(f"the description of its table {table} is garbled")
    return version


@cache
def _columns() -> dict[str, set[tuple[str, str, bool]]]:
    dialect = sqlite.dialect()
    return {
        name: {(each.name, each.type.compile(dialect), each.primary_key) for each in table.c}
        for name, table in (schema.metadata.tables | history_tables.metadata.tables).items()
    }
