"""Replacing a file so that a power cut leaves the old one or the whole new one."""

import os
import stat
from pathlib import Path

PRIVATE = 0o600


def replace_file(path: Path, content: str | bytes, *, mode: int | None = None) -> None:
    """Text is written as UTF-8. With no `mode` a file keeps its own, and a new one is private.

    Under sudo the file also keeps its owner, so that the service that uses it still can.
    """
    path = path.resolve()
    old = path.stat() if path.exists() else None
    if mode is None:
        mode = stat.S_IMODE(old.st_mode) if old else PRIVATE
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            made = os.fstat(descriptor)
            if old and os.geteuid() == 0 and (old.st_uid, old.st_gid) != (made.st_uid, made.st_gid):
                os.fchown(descriptor, old.st_uid, old.st_gid)
            if stat.S_IMODE(made.st_mode) != mode:
                os.fchmod(descriptor, mode)
        put_in_place(draft, path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def put_in_place(finished: Path, final: Path) -> Path:
    """For a file too large to hold in memory, which was built beside its place."""
    _flush(finished)
    finished.replace(final)
    _flush(final.parent)
    return final


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
