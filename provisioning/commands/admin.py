"""`hoststand admin`."""

import pwd
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

import click

from broker.admin import MAX_REQUEST_BYTES
from provisioning.install.admin import answer
from provisioning.install.machine import Machine, root_option


@click.command()
@root_option
def command(root: Path) -> None:
    """Answer one request from the staff web or the screen. systemd runs this; people need not."""
    machine = Machine(root, say=lambda change: click.echo(change, err=True))
    request = sys.stdin.buffer.readline(MAX_REQUEST_BYTES)
    click.echo(answer(machine, request, from_the_screen=_caller() == "hoststand-kiosk").encode())


def _caller() -> str | None:
    """The user at the other end of the socket that systemd has made our input."""
    with suppress(OSError), socket.fromfd(0, socket.AF_UNIX, socket.SOCK_STREAM) as line:
        peer = line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
        return pwd.getpwuid(struct.unpack("3i", peer)[1]).pw_name
    return None
