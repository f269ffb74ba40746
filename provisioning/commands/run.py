"""`hoststand run`."""

import socket
from contextlib import closing
from pathlib import Path

import click

from broker.accounts import Kind
from broker.logs import start_logging
from broker.mosquitto import find_mosquitto
from broker.server import wait_until_listening
from provisioning import credentials
from provisioning.commands.serve import CannotStart
from provisioning.places import Unusable, site_at
from provisioning.stack import BEHIND_THE_BOARD, LOOPBACK, Stack, has_display
from provisioning.supervisor import ServiceFailed, Supervisor, stop_signal

_PORT = click.IntRange(1, 65535)


@click.command()
@click.option("--site", type=click.Path(path_type=Path), required=True, help="The site file.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default="hoststand-data",
    show_default=True,
    help="Where the database and the credentials are kept.",
)
@click.option(
    "--listen",
    default=LOOPBACK,
    show_default=True,
    help="0.0.0.0 lets phones and handhelds on the network in.",
)
@click.option("--web-port", type=_PORT, default=8080, show_default=True)
@click.option("--broker-port", type=_PORT, default=1883, show_default=True)
@click.option("--kiosk/--no-kiosk", default=None, help="[default: when there is a display]")
@click.option("--handheld", help="Also run this [[handheld]], on this machine's own pins.")
def command(
    site: Path,
    data: Path,
    listen: str,
    web_port: int,
    broker_port: int,
    kiosk: bool | None,
    handheld: str | None,
) -> None:
    """Run a restaurant from this terminal, without installing anything. Ctrl-C stops it."""
    start_logging("hoststand")
    stack = Stack(site.resolve(), data.resolve(), broker_port, web_port, listen)
    handhelds = _handhelds_of(site)
    services: list[str] = [*BEHIND_THE_BOARD]
    if has_display() if kiosk is None else kiosk:
        services.append(Kind.KIOSK)
    if handheld is not None:
        if handheld.lower() not in handhelds:
            raise CannotStart(f"{site} has no [[handheld]] with the name {handheld!r}")
        services.append(handhelds[handheld.lower()])
    _check_ports(stack)
    with stop_signal() as stop, closing(Supervisor()) as supervisor:
        try:
            supervisor.start(stack.broker(handhelds.values()))
            wait_until_listening(broker_port, host=stack.host)
            for account in services:
                supervisor.start(stack.service(account))
            _say_where_things_are(stack)
            supervisor.tend_until(stop)
        except (OSError, credentials.CredentialsError, ServiceFailed) as error:
            raise CannotStart(str(error)) from None


def _handhelds_of(site: Path) -> dict[str, str]:
    """Each one's account by its name. Reading the file here reports a mistake once, and early."""
    try:
        return {one.name.lower(): one.account for one in site_at(site).handhelds}
    except Unusable as error:
        raise CannotStart(error.message) from None


def _check_ports(stack: Stack) -> None:
    if stack.listen != LOOPBACK and find_mosquitto() is None:
        raise CannotStart("--listen needs Mosquitto. Install it with: sudo apt install mosquitto")
    for option, port in (("--broker-port", stack.broker_port), ("--web-port", stack.web_port)):
        try:
            socket.create_server((stack.listen, port)).close()
        except OSError as error:
            raise CannotStart(
                f"Cannot listen on {stack.listen}:{port}: {error.strerror}. "
                f"Stop whatever is using it, or give another {option}."
            ) from None


def _say_where_things_are(stack: Stack) -> None:
    click.echo(f"Staff web: {stack.web_url}\nData: {stack.folder}")
    cloudlink = stack.secrets_of(Kind.CLOUDLINK)
    if "twilio" not in credentials.load(cloudlink).others:
        click.echo(f"No texts will go until {cloudlink} has a [twilio] table.")
    if find_mosquitto() is None:
        click.echo("Mosquitto is not installed, so amqtt stands in. It is for trying things out.")
