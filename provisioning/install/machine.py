"""The machine being set up: where things go on it, and the few ways in which we change it.

Each change says what it does and does nothing if it is already so, which is what makes
`install` safe to run twice and gives `--dry-run` its output.
"""

import fcntl
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import available_timezones

import click

from broker.files import PRIVATE, replace_file
from provisioning.places import INSTALLED_DATABASE, INSTALLED_SITE

SETTINGS = Path("/etc/hoststand")
CREDENTIALS = SETTINGS / "credentials"
SECRETS = SETTINGS / "secrets"
AUTHORITY = SETTINGS / "authority.pem"
UNITS = Path("/etc/systemd/system")

root_option = click.option(
    "--root",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="/",
    help="Work on the files under this folder, and run no system command.",
)


@dataclass(frozen=True)
class Machine:
    root: Path
    dry_run: bool = False
    say: Callable[[str], None] = click.echo

    @property
    def is_this_one(self) -> bool:
        return self.root == Path("/")

    @property
    def site(self) -> Path:
        return self.at(INSTALLED_SITE)

    @property
    def database(self) -> Path:
        return self.at(INSTALLED_DATABASE)

    @property
    def timezone(self) -> str | None:
        name = str(self.at("/etc/localtime").resolve()).partition("zoneinfo/")[2]
        return name if name in available_timezones() else None

    def at(self, path: Path | str) -> Path:
        return self.root / Path(path).relative_to("/")

    def read(self, path: Path | str) -> str:
        here = self.at(path)
        return here.read_text("utf-8") if here.exists() else ""

    def will(self, change: str) -> bool:
        """Announce a change, and say whether to make it."""
        self.say(f"would {change}" if self.dry_run else change)
        return not self.dry_run

    def write(self, path: Path | str, text: str, *, secret: bool = False) -> None:
        if self.read(path) == text or not self.will(f"write {path}"):
            return
        here = self.at(path)
        here.parent.mkdir(parents=True, exist_ok=True)
        replace_file(here, text, mode=PRIVATE if secret else 0o644)

    def link(self, path: Path | str, target: Path) -> None:
        here = self.at(path)
        linked = here.is_symlink() and here.readlink() == target
        if not linked and self.will(f"link {path} to {target}"):
            here.parent.mkdir(parents=True, exist_ok=True)
            here.unlink(missing_ok=True)
            here.symlink_to(target)

    def run(self, *command: str) -> None:
        if not self.is_this_one:
            self.say(f"left for the Pi itself: {shlex.join(command)}")
        elif self.will(f"run {shlex.join(command)}") and subprocess.run(command).returncode:
            raise click.ClickException(
                f"`{shlex.join(command)}` failed. Fix that, and run this again."
            )


def needs_root(error: PermissionError) -> click.ClickException:
    return click.ClickException(f"{error.filename}: {error.strerror}. Run this with sudo.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits until no other process has it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
