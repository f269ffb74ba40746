"""`hoststand backup`."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from provisioning.places import backups_folder, site_and_database


@click.command()
@site_and_database
@backups_folder
@click.option("--list", "only_list", is_flag=True, help="Show the backups, and take none.")
def command(site: Path, database: Path, folder: Path | None, only_list: bool) -> None:
    """Back up the database and the site file, and drop old backups. Safe during service."""
    from appliance.store.backups import BackupError, folder_for, list_backups, rotate, take_backup

    folder = folder or folder_for(database)
    now = datetime.now(UTC)
    try:
        if only_list:
            for each in list_backups(folder):
                click.echo(f"{each.path}  {each.path.stat().st_size / 1e6:.1f} MB")
            return
        site_text = _site_text(site, database)
        click.echo(take_backup(database, folder, now, site_text))
        rotate(folder, now)
    except (BackupError, OSError, UnicodeDecodeError) as problem:
        raise click.ClickException(str(problem)) from None
    if site_text is None:
        click.echo(f"There is no site file at {site}, so this backup has none.", err=True)


def _site_text(site: Path, database: Path) -> str | None:
    """The one that a hub would start on, so that a damaged file does not reach the backups."""
    from appliance.hub.site_file import SiteFile
    from appliance.site.reading import BadSite
    from appliance.store.backups import last_good_beside

    if last_good_beside(database).is_file():
        with suppress(BadSite):
            return SiteFile(site, last_good_beside(database)).text
    return site.read_text("utf-8-sig") if site.is_file() else None
