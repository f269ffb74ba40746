"""Seeing to it that a spare and the Pi that it replaced do not both serve.

A Pi learns that it has been replaced from its stick, or from the spare, which says so to the whole
network twice a minute. One that starts without its stick cannot know, and asks before it serves.
"""

import hmac
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, replace

import click

from broker.stick import Aside
from provisioning.install.machine import SECRETS, Machine
from provisioning.install.options import Options
from provisioning.spare.sticks import Confirmed, status_folder

PORT = 18830
SERVING = ("hoststand-broker.service", "hoststand-hub.service")
_NAMING = ("avahi-daemon.socket", "avahi-daemon.service")
_ASK_AVAHI = ("org.freedesktop.Avahi", "/", "org.freedesktop.Avahi.Server", "GetHostName")
_TERM_BYTES = 4
_ANNOUNCEMENT_BYTES = _TERM_BYTES + 32


@dataclass(frozen=True)
class Network:
    everyone: tuple[str, int]
    here: tuple[str, int]

    def announce(self, machine: Machine, term: int) -> None:
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as line:
            line.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            line.sendto(_announcement(machine, term), self.everyone)

    def hears_of_a_later(self, machine: Machine, term: int, seconds: float) -> bool:
        until = time.monotonic() + seconds
        with suppress(TimeoutError), socket.socket(type=socket.SOCK_DGRAM) as line:
            line.bind(self.here)
            while (left := until - time.monotonic()) > 0:
                line.settimeout(left)
                heard = line.recv(_ANNOUNCEMENT_BYTES)
                theirs = int.from_bytes(heard[:_TERM_BYTES])
                if theirs > term and hmac.compare_digest(heard, _announcement(machine, theirs)):
                    return True
        return False


def network_of(machine: Machine) -> Network | None:
    return Network(("255.255.255.255", PORT), ("", PORT)) if machine.is_this_one else None


def stand_aside(machine: Machine, why: Aside) -> None:
    """With no broker either, a handheld that is still attached to this Pi looks for the other."""
    status_folder(machine).set_aside(why)
    machine.run("systemctl", "--no-block", "stop", *SERVING)
    if why is Aside.REPLACED:
        # The name is the spare's now.
        with suppress(click.ClickException):
            machine.run("systemctl", "--no-block", "stop", *_NAMING)


def give_way(machine: Machine, confirmed: Confirmed) -> None:
    stand_aside(machine, Aside.REPLACED)
    replace(confirmed, replaced=True).save(machine)


def serve_again(machine: Machine) -> None:
    status_folder(machine).set_aside(None)
    machine.run("systemctl", "--no-block", "start", *SERVING, *_NAMING)


def reclaim_the_name(machine: Machine) -> None:
    """Avahi calls itself NAME-2 if the old Pi had the name first, and never asks again."""
    if machine.is_this_one:
        said = subprocess.run(["busctl", "call", *_ASK_AVAHI], capture_output=True, text=True)
        if f'"{Options.of(machine).name}-' in said.stdout:
            machine.run("systemctl", "--no-block", "restart", "avahi-daemon.service")


def _announcement(machine: Machine, term: int) -> bytes:
    """Only the Pis of one restaurant have its authority's key. To replay this tells no lie."""
    key, said = machine.at(SECRETS / "authority.key").read_bytes(), term.to_bytes(_TERM_BYTES)
    return said + hmac.digest(key, b"hoststand term " + said, "sha256")
