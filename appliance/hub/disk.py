"""The disk under the database: room on it for tonight's service, and recent backups."""

import contextlib
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from appliance.store.backups import folder_for, list_backups
from appliance.store.opening import ReadOnly
from appliance.store.store import Damaged, Store
from appliance.writer import CannotSave
from broker.presence import Check
from broker.stick import StickFolder

MEGABYTE = 1024 * 1024
RESERVE_MEGABYTES = 32
LOW_MEGABYTES = 200
BACKUP_IS_OLD = timedelta(days=2)


def space_check(folder: Path) -> Check:
    free = shutil.disk_usage(folder).free // MEGABYTE
    if free >= LOW_MEGABYTES:
        return Check(name="Disk", ok=True)
    fix = "Delete old backups or other files, or move to a larger card."
    return Check(name="Disk", ok=False, detail=f"{free} MB free", fix=fix)


def backup_check(database: Path) -> Check:
    """Installing takes the first backup, so only a trial run has none."""
    backups = list_backups(folder_for(database))
    if not backups:
        return Check(name="Backups", ok=True, detail="None has been taken")
    age = datetime.now(UTC) - backups[0].taken_at
    if age < BACKUP_IS_OLD:
        return Check(name="Backups", ok=True)
    fix = "Run `sudo hoststand backup`, which says what is in the way."
    return Check(name="Backups", ok=False, detail=f"The last is {age.days} days old", fix=fix)


def guest_book_checks(store: Store | None) -> list[Check]:
    if store is None or not store.met_a_damaged_guest:
        return []
    fix = "After service, stop hoststand and run `sudo hoststand restore`."
    return [Check(name="Guest book", ok=False, detail="A guest's record is damaged", fix=fix)]


def advice_on(problem: CannotSave) -> str:
    """For the banner, when the hub cannot start on its database."""
    if isinstance(problem, Damaged):
        return "Damaged database: parties may be missing. Use paper. Run: sudo hoststand restore"
    if isinstance(problem, ReadOnly):
        return "The card is read-only. Copy this list to paper, then restart, or replace the card."
    return f"Cannot save: {problem}. Use paper, and run: sudo hoststand doctor"


def stick_check(folder: StickFolder) -> Check:
    detail, fix = folder.status().trouble or ("", "")
    return Check(name="USB stick", ok=not detail, detail=detail, fix=fix)


class Disk:
    """Holds a reserve file, and gives it up when the disk fills, to see the night through."""

    def __init__(self, database: Path, stick: StickFolder | None = None) -> None:
        self._database = database
        self._stick = stick
        self._reserve = database.with_name("reserve")

    def checks(self) -> list[Check]:
        if not self._database.parent.is_dir():
            return []
        space = space_check(self._database.parent)
        if space.ok and not self._reserve.exists():
            with contextlib.suppress(OSError), self._reserve.open("wb") as reserve:
                reserve.writelines(bytes(MEGABYTE) for _ in range(RESERVE_MEGABYTES))
        off_the_card = [stick_check(self._stick)] if self._stick else []
        return [space, backup_check(self._database), *off_the_card]

    def identity(self) -> tuple[int, ...]:
        """Changes when the database is replaced."""
        try:
            found = self._database.stat()
        except OSError:
            return ()
        return found.st_ino, found.st_size, found.st_mtime_ns

    def give_up_the_reserve(self) -> None:
        with contextlib.suppress(OSError):
            self._reserve.unlink()
