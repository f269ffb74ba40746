"""`hoststand pair`."""

import os
from pathlib import Path

import click

from broker.accounts import Kind
from broker.files import PRIVATE, replace_file
from provisioning import credentials
from provisioning.install.machine import Machine, needs_root, root_option
from provisioning.install.pairing import PAIRED_KINDS, PLAIN_KINDS, account_for, pair
from provisioning.places import site_at

kind_option = click.option(
    "--as",
    "kind",
    type=click.Choice([str(kind) for kind in PAIRED_KINDS]),
    default=str(Kind.HANDHELD),
    show_default=True,
    help="A kiosk is a second screen, and a button is ready-made, or Zigbee2MQTT.",
)


@click.command()
@click.argument("name")
@kind_option
@root_option
def command(name: str, kind: str, root: Path) -> None:
    """Give a device its own account on the stand."""
    machine, account = Machine(root), account_for(kind, name)
    try:
        issued = pair(machine, account)
    except PermissionError as error:
        raise needs_root(error) from None
    if kind in PLAIN_KINDS:
        login = credentials.load(issued).login
        click.echo(f"MQTT server: {login.host}:{login.port}\nUser: {account}")
        click.echo(f"Password: {login.password}")
        click.echo("Have the router reserve that address for the stand, so that it never changes.")
        return
    copy = Path(issued.name)
    replace_file(copy, issued.read_bytes(), mode=PRIVATE)
    # Whoever typed sudo must be able to copy it to the other Pi.
    os.chown(copy, int(os.environ.get("SUDO_UID", -1)), -1)
    click.echo(f"Copy {copy} to the other Pi, and delete it here. Then run there:")
    click.echo(f'  sudo make install OPTIONS="--join {copy}"')
    if kind == Kind.HANDHELD and all(
        each.account != account for each in site_at(machine.site).handhelds
    ):
        click.echo(f"Give {name} its tables and pins in the staff web, under Settings.")
