"""Opening the SQLite file, at the latest schema."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event

from appliance.store.prepared import driver_of
from appliance.store.shape import checked_version, latest_version


class NewerDatabase(Exception):
    """Its schema is one that this release does not know."""


def open_for_writing(path: Path, *, durable: bool = True) -> Engine:
    """A durable commit has reached the disk by the time it returns."""
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        # The driver would leave migrations outside any transaction.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        # In pages. The hub makes its own checkpoints long before, unless it never rests.
        connection.execute("PRAGMA wal_autocheckpoint = 4000")
        connection.execute("PRAGMA secure_delete = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        driver_of(connection).execute("BEGIN")

    try:
        with engine.begin() as connection:
            driver = driver_of(connection)
            is_new = not driver.execute("SELECT 1 FROM sqlite_master").fetchall()
            if is_new or checked_version(driver) != latest_version():
                _upgrade(connection)
                checked_version(driver)
    except BaseException:
        engine.dispose()
        raise
    return engine


def _upgrade(connection: Connection) -> None:
    # Imported only now, because Alembic would cost the hub 10 MB for as long as it runs.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    config.set_main_option("script_location", "appliance.store:migrations")
    config.attributes["connection"] = connection
    try:
        command.upgrade(config, "head")
    except CommandError:
        raise NewerDatabase from None
