"""`hoststand install`."""

import re
from pathlib import Path

import click

from provisioning.credentials import CredentialsError
from provisioning.install.machine import Machine, needs_root, root_option
from provisioning.install.options import Options
from provisioning.places import Unusable, site_at


@click.command()
@root_option
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--name", help="Phones reach the stand as NAME.local.  [default: hoststand]")
@click.option("--rotation", type=click.Choice(["0", "90", "180", "270"]), help="Of the screen.")
@click.option("--inches", type=click.FloatRange(4, 40), help="The screen's diagonal.  [default: 7]")
@click.option("--https-only/--http-too", default=None, help="How phones may reach the staff web.")
@click.option(
    "--join",
    "pairing_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Make this Pi a handheld or second screen, with a file from `hoststand pair`.",
)
def command(
    root: Path,
    dry_run: bool,
    name: str | None,
    rotation: str | None,
    inches: float | None,
    https_only: bool | None,
    pairing_file: Path | None,
) -> None:
    """Make this Pi the appliance, or upgrade it. Choices are kept for the next run."""
    from appliance.store.backups import BackupError
    from provisioning.install import roles, system

    if name is not None and not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?", name):
        raise Unusable("--name takes up to 40 lower-case letters, digits and hyphens")
    machine = Machine(root, dry_run)
    try:
        system.check_where_the_program_is(machine)
        options = Options.of(
            machine,
            name=name,
            kiosk_rotation=rotation,
            kiosk_inches=f"{inches:g}" if inches else None,
            web_listen={None: None, True: "127.0.0.1", False: "0.0.0.0"}[https_only],
        )
        if pairing_file is not None:
            outcome = (
                f"This Pi is a {roles.install_a_paired_device(machine, options, pairing_file)}."
            )
        else:
            roles.install_the_stand(machine, options)
            scheme = "https" if options.web_listen == "127.0.0.1" else "http"
            is_new = not dry_run and site_at(machine.site).is_new
            outcome = (
                f"Staff web: {scheme}://{options.host}\n"
                "After a first install, reboot so that the speaker is used.\n"
            ) + (
                "Then scan the QR code on the stand's screen, and set it up from a phone."
                if is_new
                else "Check it all under Settings, Health, or with: sudo hoststand doctor"
            )
    except PermissionError as error:
        raise needs_root(error) from None
    except (BackupError, CredentialsError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo("Nothing was changed." if dry_run else outcome)
