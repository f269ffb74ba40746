"""The hub's two ways out to the world, so that a simulation can supply both."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from broker.messages.base import Message

_TIMESYNCD_FLAG = Path("/run/systemd/timesync/synchronized")


class Publish(Protocol):
    def __call__(self, topic: str, message: Message | bytes, retain: bool = False) -> None: ...


class Clocks(Protocol):
    def now(self) -> datetime: ...

    def monotonic(self) -> float: ...

    def is_synchronised(self) -> bool: ...


class SystemClocks:
    _synchronised = False

    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()

    def is_synchronised(self) -> bool:
        """A machine without timesyncd is no Pi, and has a clock of its own."""
        # The flag lasts until the next boot.
        if not self._synchronised:
            self._synchronised = _TIMESYNCD_FLAG.exists() or not _TIMESYNCD_FLAG.parent.exists()
        return self._synchronised
