"""The options by which a command finds a restaurant's site file and database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from appliance.site.schema import Site

INSTALLED_SITE = Path("/var/lib/hoststand/hub/site.toml")
INSTALLED_DATABASE = Path("/var/lib/hoststand/hub/hoststand.db")

Callback = TypeVar("Callback", bound=Callable[..., Any])

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


class Unusable(click.ClickException):
    exit_code = 2


def site_and_database(callback: Callback) -> Callback:
    site = click.option("--site", type=_FILE, default=INSTALLED_SITE, show_default=True)
    database = click.option(
        "--database", "--db", type=_FILE, default=INSTALLED_DATABASE, show_default=True
    )
    return site(database(callback))


def backups_folder(callback: Callback) -> Callback:
    return click.option(
        "--folder",
        type=click.Path(file_okay=False, readable=False, path_type=Path),
        help="Where backups are kept. [default: backups, beside the database]",
    )(callback)


def site_at(path: Path) -> "Site":
    from appliance.site.reading import BadSite, parse_site, read_site_text
    from appliance.site.warnings import warnings_in

    try:
        text = read_site_text(path)
        site = parse_site(text, str(path))
    except BadSite as problem:
        raise Unusable(str(problem)) from None
    for warning in warnings_in(site, text):
        click.echo(f"Warning: {path}: {warning}", err=True)
    return site


@contextmanager
def history_at(database: Path) -> Iterator["Connection"]:
    from sqlalchemy.exc import DBAPIError

    from appliance.store.backups import cause_of
    from appliance.store.reading import reading

    try:
        database.stat()
        with reading(database) as history:
            yield history
    except DBAPIError as error:
        cause = cause_of(error.orig or error)
        raise Unusable(f"{database} cannot be read as a hoststand database: {cause}") from None
    except (FileNotFoundError, PermissionError) as error:
        raise Unusable(f"{database}: {error.strerror}") from None
