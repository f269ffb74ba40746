"""Starting a broker of our own: Mosquitto where it is installed, and otherwise amqtt."""

import getpass
import json
import socket
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from broker.files import PRIVATE, replace_file
from broker.mosquitto import Listener, acl_text, config_text, find_mosquitto, password_text


def broker_command(
    folder: Path, passwords: Mapping[str, str], listeners: Sequence[Listener]
) -> list[str]:
    """Write the broker's files into `folder`, and return the command line that runs it."""
    mosquitto = find_mosquitto()
    if mosquitto is None:
        return amqtt_command(folder, passwords, listeners[0].port)
    folder = folder.resolve()
    password_file = _write_private(folder / "passwords", password_text(passwords))
    acl_file = _write_private(folder / "acl", acl_text(passwords))
    # Started by root, Mosquitto would become a user who cannot read these files.
    config = f"user {getpass.getuser()}\n" + config_text(listeners, password_file, acl_file)
    return [mosquitto, "-c", str(_write_private(folder / "mosquitto.conf", config))]


def amqtt_command(folder: Path, passwords: Mapping[str, str], port: int) -> list[str]:
    """amqtt is for trying the product out, so it listens on loopback only."""
    password_file = _write_private(folder / "passwords.json", json.dumps(dict(passwords)))
    return [sys.executable, "-m", "broker.fallback", str(port), str(password_file)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until_listening(port: int, seconds: float = 30, host: str = "127.0.0.1") -> None:
    give_up_at = time.monotonic() + seconds
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            return
        except OSError:
            if time.monotonic() > give_up_at:
                raise TimeoutError(f"Nothing listens on port {port} after {seconds:g} s") from None
            time.sleep(0.02)


def _write_private(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text, mode=PRIVATE)
    return path
