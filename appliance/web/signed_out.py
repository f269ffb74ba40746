"""Sessions that have been ended. A cookie is signed, so a copy of it would otherwise still work."""

import time
from datetime import timedelta
from pathlib import Path


class SignedOut:
    """An empty file for each, until its cookie has expired anyway."""

    def __init__(self, folder: Path, longest_session: timedelta) -> None:
        self._folder = folder
        self._kept_seconds = longest_session.total_seconds()

    def __contains__(self, session_id: str) -> bool:
        return (self._folder / session_id).exists()

    def add(self, session_id: str) -> None:
        self._folder.mkdir(exist_ok=True)
        for old in self._folder.iterdir():
            if time.time() - old.stat().st_mtime > self._kept_seconds:
                old.unlink(missing_ok=True)
        (self._folder / session_id).touch()
