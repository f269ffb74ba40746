"""How many commits the database should hold, noted in a file beside it.

SQLite takes a bad page in its write-ahead log for the end of the log, and drops every later commit
without a word. The tally is written after each commit and never flushed, so it costs no wait and
is never ahead of a sound database. After a power cut it can be half a minute behind.
"""

import os
import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from appliance.house import House
from appliance.writer import Ledger
from broker.messages.base import Answer, Command, Event

_COUNT_AND_CHECKSUM = struct.Struct("<QI")


def tally_of(database: Path) -> Path:
    return database.with_suffix(".tally")


def commits_noted(database: Path) -> int:
    """Zero when there is no tally, or it is itself damaged."""
    with suppress(OSError, struct.error):
        noted = tally_of(database).read_bytes()
        count: int = _COUNT_AND_CHECKSUM.unpack(noted)[0]
        if noted == _encoded(count):
            return count
    return 0


class Tallied:
    """A ledger that counts its commits, both inside them and in the tally."""

    def __init__(self, ledger: Ledger, database: Path) -> None:
        self._ledger = ledger
        self._file = os.open(tally_of(database), os.O_WRONLY | os.O_CREAT, 0o640)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        os.close(self._file)

    def load(self, house: House) -> None:
        self._ledger.load(house)

    def answer_for(self, command_id: str) -> Answer | None:
        return self._ledger.answer_for(command_id)

    def commit(
        self, house: House, command: Command, events: Sequence[Event], answer: Answer
    ) -> None:
        house.clock.commits += 1
        self._ledger.commit(house, command, events, answer)
        with suppress(OSError):  # The commit stands.
            os.pwrite(self._file, _encoded(house.clock.commits), 0)


def _encoded(count: int) -> bytes:
    return _COUNT_AND_CHECKSUM.pack(count, zlib.crc32(str(count).encode()))
