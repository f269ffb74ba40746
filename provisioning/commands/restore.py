"""`hoststand restore`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from broker.files import replace_file
from provisioning.places import Unusable, backups_folder, site_and_database, site_at

if TYPE_CHECKING:
    from appliance.site.schema import Site
    from appliance.store.restoring import Restored


@click.command()
@click.argument("backup", required=False, type=click.Path(True, dir_okay=False, path_type=Path))
@site_and_database
@backups_folder
@click.option("--with-site", is_flag=True, help="Also put back the site file as it was then.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(
    backup: Path | None, site: Path, database: Path, folder: Path | None, with_site: bool, yes: bool
) -> None:
    """Go back to BACKUP, or to the newest good one. Stop hoststand first.

    With no BACKUP named, a damaged database is mended: all that can still be read of it is kept,
    and the rest comes from the newest good backup.
    """
    from appliance.site.reading import BadSite, parse_site
    from appliance.store.backups import (
        BackupError,
        damage,
        folder_for,
        give_to_owner_of,
        last_good_beside,
    )
    from appliance.store.restoring import restore, site_text_in
    from appliance.store.soundness import is_damaged

    folder = folder or folder_for(database)
    if backup is not None and (problem := damage(backup)):
        raise Unusable(f"{backup} cannot be restored: {problem}")
    try:
        source = backup or _newest_good(folder)
        old_site = site_text_in(source) if source and (with_site or not site.exists()) else None
        if with_site and old_site is None:
            raise Unusable("That backup holds no site file")
        settings = parse_site(old_site, "The backup's site file") if old_site else site_at(site)
        mend = backup is None and is_damaged(database, settings)
        if source is None and not mend:
            raise Unusable(f"There is no good backup in {folder}")
        if not yes:
            click.confirm(_question(database, source, mend=mend), abort=True)
        restored = restore(database, source, folder, settings, datetime.now(UTC), mend=mend)
        if old_site:
            site.parent.mkdir(parents=True, exist_ok=True)
            replace_file(site, old_site, mode=0o640)
            give_to_owner_of(site.parent, site)
            # Beside a later copy, an earlier site file can look like one cut short.
            last_good_beside(database).unlink(missing_ok=True)
    except (BackupError, BadSite, OSError) as error:
        raise click.ClickException(str(error)) from None
    _tell(restored, settings)


def _newest_good(folder: Path) -> Path | None:
    from appliance.store.backups import damage, list_backups

    for each in list_backups(folder):
        if not (problem := damage(each.path)):
            return each.path
        click.echo(f"Passing over {each.path.name}: {problem}")
    return None


def _question(database: Path, backup: Path | None, *, mend: bool) -> str:
    if mend:
        rest = (
            f"take the rest from {backup.name}" if backup else "lose the rest (there is no backup)"
        )
        return f"{database} is damaged. Keep what can be read of it, and {rest}?"
    return f"Go back to {backup}? Everything since then is lost, but for opt-outs and erasures."


def _tell(restored: "Restored", site: "Site") -> None:
    if restored.went_back_to is None:
        click.echo("Mended. Tonight's list and floor are as they were.")
    else:
        when = restored.went_back_to.astimezone(site.restaurant.zone)
        click.echo(f"The list and the floor are as of {when:%a %Y-%m-%d %H:%M}.")
        click.echo("Texts and tickets that were waiting then will not be sent.")
    if restored.partly_read:
        click.echo(
            f"Some rows newer than the backup may be lost: {', '.join(restored.partly_read)}."
        )
    if not restored.every_opt_out_kept:
        click.echo(
            "Opt-outs since the backup could not all be read. Twilio still blocks those who sent "
            "STOP. Look in its message log for anyone who asked in other words."
        )
    if restored.erased_again:
        click.echo(f"Guests erased again, as they were since the backup: {restored.erased_again}.")
    if restored.put_aside:
        click.echo(f"The old database is in {restored.put_aside} for a week.")
    click.echo("Start hoststand again: sudo systemctl start hoststand.target")
