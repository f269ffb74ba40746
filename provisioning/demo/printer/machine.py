"""A receipt printer's insides: ESC/POS bytes in, paper and status bytes out.

Like the real thing it answers `DLE EOT` at once, wherever that falls, and works through the
rest in order, holding it in its buffer while the paper is out or the cover is open.
With Automatic Status Back on, it also reports each change unasked, in four bytes.
It is also a port, so a simulation can hand it straight to the driver.
"""

import re
from collections import deque
from dataclasses import dataclass, field, replace

SLIPS_KEPT = 500
_REAL_TIME = re.compile(rb"\x10\x04([\x01-\x04])")
_RASTER = b"\x1dv0"
_RASTER_HEADER_BYTES = 8
_COMMAND_BYTES = {
    b"\x10\x04": 3,
    b"\x1b!": 3,
    b"\x1b2": 2,
    b"\x1b3": 3,
    b"\x1b@": 2,
    b"\x1bE": 3,
    b"\x1ba": 3,
    b"\x1bd": 3,
    b"\x1bt": 3,
    b"\x1c.": 2,
    b"\x1d!": 3,
    b"\x1dB": 3,
    b"\x1dV": 3,
    b"\x1da": 3,
    b"\x1dr": 3,
}


@dataclass(frozen=True)
class Row:
    """One printed row: text, or a bitmap `dots_across` wide in which a set bit is ink."""

    text: str = ""
    size: int = 1
    bold: bool = False
    reversed: bool = False
    centred: bool = False
    bitmap: bytes = b""
    dots_across: int = 0
    red: bool = False


@dataclass
class Slip:
    """A piece of paper. It is `torn` if the roll or the power ran out before the cut."""

    rows: list[Row] = field(default_factory=list)
    torn: bool = False

    @property
    def text(self) -> str:
        return "\n".join(row.text.strip() for row in self.rows if row.text.strip())


class ReceiptPrinter:
    """Set `cover_open`, `paper_low`, `jammed` or `answers` to make trouble."""

    _commands = _COMMAND_BYTES

    def __init__(self, *, status_back: bool = False) -> None:
        """`status_back` is the switch that turns Automatic Status Back on at every reset."""
        self._status_back = self._status_back_at_reset = status_back
        self._status_reported = b""
        self.slips: deque[Slip] = deque(maxlen=SLIPS_KEPT)
        self.not_understood: list[bytes] = []
        self.cover_open = False
        self.paper_low = False
        self.jammed = False
        self.answers = True
        self.powered = True
        self._rows_of_paper: int | None = None
        self._slip = Slip()
        self._row = Row()
        self._buffer = bytearray()
        self._last_bytes = b""
        self._replies = bytearray()

    @property
    def paper_out(self) -> bool:
        return self._rows_of_paper == 0

    def run_out_of_paper(self, after_rows: int = 0) -> None:
        self._rows_of_paper = after_rows

    def load_paper(self) -> None:
        self._rows_of_paper = None

    def switch_off(self) -> None:
        self.powered = False
        self._buffer.clear()
        self._replies.clear()
        self._row = Row()
        self._tear_off(torn=True)

    def switch_on(self) -> None:
        self.powered = True
        self._status_back, self._status_reported = self._status_back_at_reset, b""

    def write(self, data: bytes) -> int:
        if self.powered:
            recent = self._last_bytes + data
            self._last_bytes = recent[-2:]
            self._replies += bytes(self._status(n[0]) for n in _REAL_TIME.findall(recent))
            self._buffer += data
            self._work()
        return len(data)

    def read(self) -> bytes:
        self._work()
        replies, self._replies = bytes(self._replies), bytearray()
        return replies if self.answers else b""

    def close(self) -> None:
        """A printer does not notice its cable being let go."""

    @property
    def _stopped(self) -> bool:
        return self.paper_out or self.cover_open or self.jammed

    def _status(self, question: int) -> int:
        bits = {
            1: 0x08 * self._stopped,
            2: 0x04 * self.cover_open | 0x20 * self.paper_out | 0x40 * self.jammed,
            3: 0x08 * self.jammed,
            4: 0x0C * self.paper_low | 0x60 * self.paper_out,
        }
        return 0x12 | bits[question]

    @property
    def _can_work(self) -> bool:
        return not self._stopped

    def _report_change(self) -> None:
        first = 0x10 | 0x08 * self._stopped | 0x20 * self.cover_open
        paper = 0x03 * self.paper_low | 0x0C * self.paper_out
        status = bytes([first, 0x08 * self.jammed, paper, 0])
        if self.powered and self._status_back and status != self._status_reported:
            self._replies += status
        self._status_reported = status

    def _work(self) -> None:
        self._report_change()
        while self._buffer and self._can_work:
            length = self._next_length()
            if length > len(self._buffer):
                return
            command = bytes(self._buffer[:length])
            del self._buffer[:length]
            self._obey(command)
            self._report_change()

    def _next_length(self) -> int:
        if self._buffer[0] not in b"\x10\x1b\x1c\x1d":
            return 1
        if self._buffer.startswith(_RASTER[:2]):
            across = int.from_bytes(self._buffer[4:6], "little")
            down = int.from_bytes(self._buffer[6:8], "little")
            return _RASTER_HEADER_BYTES + across * down
        return self._commands.get(bytes(self._buffer[:2]), 2)

    def _obey(self, command: bytes) -> None:
        if command == b"\n":
            self._feed(self._row)
            self._row = replace(self._row, text="")
        elif len(command) == 1 and command >= b" ":
            self._row = replace(self._row, text=self._row.text + command.decode("cp437"))
        elif command.startswith(_RASTER):
            dots = 8 * int.from_bytes(command[4:6], "little")
            bitmap = command[_RASTER_HEADER_BYTES:]
            self._feed(Row(bitmap=bitmap, dots_across=dots, centred=self._row.centred))
        elif command.startswith(b"\x1dV"):
            self._tear_off(torn=False)
        elif command.startswith(b"\x1dr"):
            self._replies.append(0x03 * self.paper_low)
        elif command.startswith(b"\x1da"):
            self._status_back = bool(command[-1])
        elif command == b"\x1b@":
            self._row, self._status_back = Row(), self._status_back_at_reset
        elif command[:2] in self._commands:
            self._restyle(command[:2], command[-1])
        elif command != b"\x00":
            self.not_understood.append(command)

    def _restyle(self, name: bytes, value: int) -> None:
        styles = {
            b"\x1b!": replace(self._row, size=2 if value & 0x20 else 1, bold=bool(value & 0x08)),
            b"\x1br": replace(self._row, red=bool(value & 1)),
            b"\x1bE": replace(self._row, bold=bool(value)),
            b"\x1ba": replace(self._row, centred=value == 1),
            b"\x1d!": replace(self._row, size=(value >> 4) + 1),
            b"\x1dB": replace(self._row, reversed=bool(value)),
        }
        self._row = styles.get(name, self._row)

    def _feed(self, row: Row) -> None:
        self._slip.rows.append(row)
        if self._rows_of_paper is not None:
            self._rows_of_paper -= 1
        if self.paper_out:
            self._tear_off(torn=True)
            # What is still in the buffer comes out on the next roll, without its top.
            self._slip.torn = True

    def _tear_off(self, *, torn: bool) -> None:
        slip, self._slip = self._slip, Slip()
        slip.torn |= torn
        if slip.rows:
            self.slips.append(slip)
