"""Mosquitto's configuration, password file and topic rights, made from the accounts."""

import base64
import hashlib
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from broker import topics
from broker.accounts import readable, writable

MAX_PACKET_BYTES = topics.MAX_PACKET_BYTES
MAX_CONNECTIONS = 200
# Mosquitto's own default. The passwords are long and random, so stretching adds nothing.
_HASH_ITERATIONS = 101


@dataclass(frozen=True)
class Listener:
    port: int
    host: str = "127.0.0.1"
    certificate: Path | None = None
    key: Path | None = None


def find_mosquitto() -> str | None:
    # Debian keeps it in /usr/sbin, which is not on a user's PATH.
    return shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin:/usr/local/sbin")


def config_text(listeners: Sequence[Listener], password_file: Path, acl_file: Path) -> str:
    lines = [
        "allow_anonymous false",
        f"password_file {password_file}",
        f"acl_file {acl_file}",
        "# The hub republishes what matters, and guests' details stay off this disk.",
        "persistence false",
        f"max_packet_size {MAX_PACKET_BYTES}",
        "max_queued_bytes 4194304",
        "set_tcp_nodelay true",
        "connection_messages false",
        "log_dest stderr",
        "log_type error",
        "log_type warning",
    ]
    for listener in listeners:
        lines += ["", f"listener {listener.port} {listener.host}"]
        lines += [f"max_connections {MAX_CONNECTIONS}"]
        if listener.certificate is not None:
            lines += [f"certfile {listener.certificate}", f"keyfile {listener.key}"]
    return "\n".join(lines) + "\n"


def acl_text(accounts: Iterable[str]) -> str:
    lines: list[str] = []
    for account in sorted(accounts):
        lines += [f"user {account}"]
        lines += [f"topic read {topic}" for topic in readable(account)]
        lines += [f"topic write {topic}" for topic in writable(account)]
        lines += [""]
    return "\n".join(lines)


def password_text(passwords: Mapping[str, str]) -> str:
    return "".join(f"{account}:{_hashed(passwords[account])}\n" for account in sorted(passwords))


def _hashed(password: str) -> str:
    # Each password is random and used once, so it can salt itself, and the file comes out the same.
    salt = hashlib.sha256(password.encode()).digest()[:12]
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _HASH_ITERATIONS)
    encoded = (base64.b64encode(part).decode() for part in (salt, digest))
    return "$".join(("", "7", str(_HASH_ITERATIONS), *encoded))
