"""An Epson TM-U220B: pins, a black and red ribbon, 76 mm paper, and fewer commands.

It skips the first two bytes of a command that it lacks, and takes the rest for text.
"""

from collections.abc import Callable
from dataclasses import replace

from provisioning.demo.printer.machine import ReceiptPrinter, Row

COLUMNS = 33
DOTS_ACROSS = 200
ROWS_PER_SECOND = 4.7
_COLUMN_IMAGE = b"\x1b*\x00"
_COLUMN_IMAGE_HEADER_BYTES = 5


class ImpactPrinter(ReceiptPrinter):
    """Given a clock, it takes as long over each row as the real one."""

    _commands = {  # noqa: RUF012
        name: length
        for name, length in (ReceiptPrinter._commands | {b"\x1br": 3}).items()
        if name not in {b"\x1d!", b"\x1dB"}
    }

    def __init__(
        self, clock: Callable[[], float] | None = None, *, status_back: bool = False
    ) -> None:
        super().__init__(status_back=status_back)
        self._clock = clock
        self._busy_until = 0.0

    @property
    def _can_work(self) -> bool:
        return super()._can_work and (self._clock is None or self._clock() >= self._busy_until)

    def _next_length(self) -> int:
        if self._buffer.startswith(_COLUMN_IMAGE[:2]):
            return _COLUMN_IMAGE_HEADER_BYTES + int.from_bytes(self._buffer[3:5], "little")
        return 2 if self._buffer.startswith(b"\x1dv") else super()._next_length()

    def _obey(self, command: bytes) -> None:
        is_type = len(command) == 1 and command >= b" "
        if is_type and (len(self._row.text) + 1) * self._row.size > COLUMNS:
            super()._obey(b"\n")
        if command.startswith(_COLUMN_IMAGE):
            self._take_columns(command[_COLUMN_IMAGE_HEADER_BYTES:][:DOTS_ACROSS])
        else:
            super()._obey(command)

    def _take_columns(self, columns: bytes) -> None:
        """Each byte is eight dots, top first. They are printed by the next line feed."""
        columns += bytes(-len(columns) % 8)
        bitmap = bytes(
            sum((columns[left + dot] >> pin & 1) << (7 - dot) for dot in range(8))
            for pin in reversed(range(8))
            for left in range(0, len(columns), 8)
        )
        self._row = replace(self._row, bitmap=bitmap, dots_across=len(columns))

    def _feed(self, row: Row) -> None:
        super()._feed(row)
        self._row = replace(self._row, bitmap=b"", dots_across=0)
        if self._clock is not None:
            self._busy_until = self._clock() + row.size / ROWS_PER_SECOND
