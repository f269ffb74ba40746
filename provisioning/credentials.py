"""Each service's own secrets, in a file that only its owner can read.

`ACCOUNT.toml` has a `[broker]` table to sign in with. Cloudlink's also has `[twilio]` and `[till]`.
"""

import secrets
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from broker.files import PRIVATE, replace_file
from broker.login import Login
from broker.messages.traits import kind_of

PASSWORD_BYTES = 24


class CredentialsError(Exception):
    """Names the file and the mistake, and never a secret."""


@dataclass(frozen=True)
class Credentials:
    login: Login = field(repr=False)
    others: dict[str, Any] = field(repr=False)
    """Every table but `[broker]`."""


def file_of(folder: Path, account: str) -> Path:
    kind_of(account)
    return folder / f"{account}.toml"


def load(path: Path) -> Credentials:
    tables = _read(path)
    try:
        login = Login.model_validate(tables.pop("broker", {}))
        kind_of(login.account)
    except ValidationError as error:
        raise mistake_in(path, error, table="broker") from None
    except ValueError as error:
        raise CredentialsError(f"{path}: broker.account: {error}") from None
    return Credentials(login, tables)


def mistake_in(path: Path, error: ValidationError, table: str = "") -> CredentialsError:
    first = error.errors()[0]
    place = ".".join(str(part) for part in (table, *first["loc"]) if part)
    return CredentialsError(f"{path}: {place}: {first['msg']}")


def issue(folder: Path, accounts: Iterable[str], *, host: str, port: int) -> dict[str, str]:
    """Point each account's file at this broker, and return the passwords.

    An account that already has a file keeps its password and its other secrets.
    """
    passwords = {}
    for account in accounts:
        path = file_of(folder, account)
        known = _read(path).get("broker", {}) if path.exists() else {}
        passwords[account] = known.get("password") or secrets.token_urlsafe(PASSWORD_BYTES)
        login = {"account": account, "password": passwords[account], "host": host, "port": port}
        put(path, "broker", known | login)
    return passwords


def put(path: Path, table: str, values: Mapping[str, str | int] | None) -> None:
    """Replace one table, or with None remove it, keeping the rest of the file as it was written."""
    import tomlkit  # Services only read these files, and need not carry a writer.

    document = tomlkit.parse(path.read_text("utf-8") if path.exists() else "")
    if values is None:
        document.pop(table, None)
    else:
        document[table] = values
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    replace_file(path, tomlkit.dumps(document), mode=PRIVATE)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise CredentialsError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise CredentialsError(f"{path}: {error}") from None
