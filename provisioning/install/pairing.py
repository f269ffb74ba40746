"""Giving a device on the wifi its own account, and taking it away."""

from pathlib import Path

from broker.accounts import Kind, kind_of
from broker.network import lan_address
from provisioning import credentials
from provisioning.install.accounts import (
    ENCRYPTED_PORT,
    PLAIN_PORT,
    configure_the_broker,
    logins,
)
from provisioning.install.machine import AUTHORITY, CREDENTIALS, Machine
from provisioning.install.options import Options
from provisioning.places import Unusable

# These cannot be counted on for TLS, and neither is ever sent a guest's details.
PLAIN_KINDS = (Kind.BUTTON, Kind.TILL)
PAIRED_KINDS = (Kind.HANDHELD, Kind.KIOSK, *PLAIN_KINDS)


def account_for(kind: str, name: str) -> str:
    account = f"{kind}-{name.lower()}"
    try:
        kind_of(account)
    except ValueError:
        raise Unusable(f"{name!r} cannot be a name: use up to 32 letters, digits, - or _") from None
    return account


def pair(machine: Machine, account: str) -> Path:
    """Returns the account's credential file. Pairing again keeps the password."""
    authority = machine.read(AUTHORITY)
    if not authority:
        raise Unusable("This is not an installed stand. Run `hoststand install` first.")
    folder, plain = machine.at(CREDENTIALS), kind_of(account) in PLAIN_KINDS
    host, port = Options.of(machine).host, ENCRYPTED_PORT
    if plain:
        # Tasmota, for one, cannot look up a .local name.
        host, port = lan_address() or host, PLAIN_PORT
    password = credentials.issue(folder, [account], host=host, port=port)[account]
    path = credentials.file_of(folder, account)
    if not plain:
        login: dict[str, str | int] = {"account": account, "password": password}
        login |= {"host": host, "port": port, "ca_file": str(AUTHORITY)}
        credentials.put(path, "broker", login)
        credentials.put(path, "authority", {"certificate": authority})
    _tell_the_broker(machine)
    return path


def paired(machine: Machine) -> list[str]:
    return sorted({login.account for login in logins(machine).values() if "-" in login.account})


def unpair(machine: Machine, account: str) -> None:
    known = logins(machine)
    files = [path for path, login in known.items() if login.account == account]
    if not files:
        others = ", ".join(paired(machine)) or "nothing"
        raise Unusable(f"{account} is not paired. Paired now: {others}")
    for path in files:
        path.unlink()
    _tell_the_broker(machine)
    # Until it restarts, the hub remembers the device, and every screen would report it as away.
    machine.run("systemctl", "restart", "hoststand-hub.service")


def _tell_the_broker(machine: Machine) -> None:
    configure_the_broker(machine)
    # A restart also cuts off a device that has just lost its account.
    machine.run("systemctl", "restart", "hoststand-broker.service")
