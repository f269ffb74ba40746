"""`hoststand admin`."""

import sys
from pathlib import Path

import click

from broker.admin import MAX_REQUEST_BYTES
from provisioning.install.admin import answer
from provisioning.install.machine import Machine, root_option


@click.command()
@root_option
def command(root: Path) -> None:
    """Answer one request from the staff web. systemd runs this; people need not."""
    machine = Machine(root, say=lambda change: click.echo(change, err=True))
    request = sys.stdin.buffer.readline(MAX_REQUEST_BYTES)
    click.echo(answer(machine, request).encode())
