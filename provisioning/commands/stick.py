"""`hoststand stick`."""

from pathlib import Path

import click

from provisioning.install.machine import Machine, needs_root, root_option
from provisioning.spare import copier
from provisioning.spare.sticks import status_folder
from provisioning.spare.succession import network_of


@click.command()
@click.argument(
    "job", type=click.Choice(["status", "serve-here", "copy", "boot"]), default="status"
)
@root_option
def command(job: str, root: Path) -> None:
    """Say how the USB stick is. It is set up, and moved to a spare, on the stand's screen.

    serve-here starts a stand that is waiting to be told that no spare is in use.
    systemd runs copy and boot.
    """
    machine = Machine(root)
    try:
        if job == "copy":
            copier.keep_up(machine, network_of(machine))
        elif job == "boot":
            copier.check_at_boot(machine)
        elif job == "serve-here":
            from provisioning.spare.confirming import serve_here

            serve_here(machine, pin=None)
        elif trouble := status_folder(machine).status().trouble:
            raise click.ClickException(". ".join(trouble))
        else:
            click.echo("The USB stick is up to date.")
    except PermissionError as error:
        raise needs_root(error) from None
