"""Opening the SQLite file, at the latest schema."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect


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
        connection.execute("PRAGMA secure_delete = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    with engine.begin() as connection:
        if _version(connection) != _latest_version():
            _upgrade(connection)
    return engine


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _latest_version() -> str:
    """Each migration's file is named for its revision, as in `v0002_history.py`."""
    scripts = files("appliance.store").joinpath("migrations", "versions").iterdir()
    return max(script.name[1:5] for script in scripts if script.name.startswith("v"))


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
