"""Talks ESC/POS to a receipt printer, and believes only what the printer says.

`DLE EOT n` is answered at once, ahead of the printer's buffer: it gives the printer's state
and proves nothing about a ticket. `GS r 1` waits its turn in the buffer, so its answer after
the cut is the confirmation. Bit 4 of an answer tells the two kinds apart. A printer with
Automatic Status Back on also speaks unasked: a marked first byte, then three that look just like
a confirmation. Each ticket turns that off, but a restart or the till may turn it on again.

Each exchange is a generator that yields whenever it would have to wait, so the caller owns
the clock and nothing here sleeps.
"""

from collections.abc import Callable, Generator
from contextlib import suppress
from enum import Enum
from typing import TypeVar

from kiosk.printer.ports import Port

ASK_PRINTER = b"\x10\x04\x01"
ASK_WHY_OFFLINE = b"\x10\x04\x02"
ASK_PAPER = b"\x10\x04\x04"
ASK_IN_TURN = b"\x1dr\x01"

OFFLINE_BIT = 0x08
COVER_OPEN_BIT = 0x04
STOPPED_FOR_PAPER_BIT = 0x20
ERROR_BIT = 0x40
PAPER_LOW_BITS = 0x0C
PAPER_OUT_BITS = 0x60

AUTOMATIC_STATUS_BYTES = 4

ANSWER_SECONDS = 1.5
STALLED_SECONDS = 10.0
CONFIRM_SECONDS = 10.0
QUIET_SECONDS = 0.3
STATE_EVERY_SECONDS = 0.5
SLOWEST_BYTES_PER_SECOND = 900  # 9600 baud
# More than one image strip: NULs finish an image that was cut short, and are otherwise ignored.
FILLER = bytes(2304)

T = TypeVar("T")
Steps = Generator[None, None, T]


class State(Enum):
    """How the printer is, in the words that staff see."""

    READY = "Ready"
    PAPER_LOW = "The paper is nearly out"
    PAPER_OUT = "Out of paper"
    COVER_OPEN = "The cover is open"
    JAMMED = "Jammed or overheated"
    OFFLINE = "Offline"
    SILENT = "Not answering"
    UNPLUGGED = "Not connected"
    UNCONFIRMED = "It did not confirm the ticket"

    @property
    def can_print(self) -> bool:
        return self in {State.READY, State.PAPER_LOW}


class Driver:
    """One printer. With `confirms` off it is only written to, and never asked anything."""

    def __init__(
        self,
        open_port: Callable[[], Port],
        clock: Callable[[], float],
        *,
        confirms: bool = True,
        row_seconds: float = 0.0,
    ) -> None:
        self.confirms = confirms
        self._open_port = open_port
        self._clock = clock
        self._row_seconds = row_seconds
        self._automatic_bytes_due = 0
        self._port: Port | None = None
        self._state_answer: int | None = None
        self._answered_in_turn = False
        # Until proved otherwise, an earlier ticket may still be in the printer's buffer.
        self._buffer_empty = False
        self._needs_filler = False

    def check(self) -> Steps[State]:
        """Ask how the printer is."""
        return (yield from self._on_the_port(self._state()))

    def prepare(self) -> Steps[State]:
        """Check the printer, and see out anything that an interrupted ticket left in it."""
        return (yield from self._on_the_port(self._prepare()))

    def print(self, ticket: bytes) -> Steps[State]:
        """Print, after `prepare`. The result `can_print` only if the whole ticket came out."""
        return (yield from self._on_the_port(self._print(ticket)))

    def hang_up(self) -> None:
        """Close the port. It is opened again when next needed."""
        port, self._port = self._port, None
        self._automatic_bytes_due = 0
        if port is not None:
            with suppress(OSError):
                port.close()

    def _on_the_port(self, exchange: Steps[State]) -> Steps[State]:
        try:
            return (yield from exchange)
        except OSError:
            self.hang_up()
            self._buffer_empty = False
            return State.UNPLUGGED

    def _prepare(self) -> Steps[State]:
        state = yield from self._state()
        if not state.can_print or self._buffer_empty or not self.confirms:
            return state
        # An old ticket's confirmation must not be taken for the next one's. Ours follows it
        # directly in the buffer, so once the answers stop, both have come.
        question = (FILLER if self._needs_filler else b"") + ASK_IN_TURN
        outcome = yield from self._until_confirmed(question)
        self._needs_filler = outcome is State.UNCONFIRMED
        while self._answered_in_turn:
            self._answered_in_turn = False
            yield from self._wait(QUIET_SECONDS, until=lambda: self._answered_in_turn)
        self._buffer_empty = outcome.can_print
        return state if outcome.can_print else outcome

    def _print(self, ticket: bytes) -> Steps[State]:
        if not self.confirms:
            return State.READY if (yield from self._send(ticket)) else State.OFFLINE
        state = yield from self._until_confirmed(ticket + ASK_IN_TURN)
        self._buffer_empty = state.can_print
        return state

    def _until_confirmed(self, data: bytes) -> Steps[State]:
        self._listen()
        self._answered_in_turn = False
        if not (yield from self._send(data)):
            return State.OFFLINE
        give_up = self._clock() + CONFIRM_SECONDS + len(data) / SLOWEST_BYTES_PER_SECOND
        give_up += data.count(b"\n") * self._row_seconds
        while self._clock() < give_up:
            if (yield from self._wait(STATE_EVERY_SECONDS, until=lambda: self._answered_in_turn)):
                return State.READY
            state = yield from self._state()
            # Silence is no verdict here: on a slow line the question queues behind the ticket.
            # A stop is one, though the printer will resume: half a ticket is on the old roll.
            if not state.can_print and state is not State.SILENT:
                return state
        return State.UNCONFIRMED

    def _state(self) -> Steps[State]:
        if not self.confirms:
            self._connected()
            return State.READY
        printer = yield from self._ask(ASK_PRINTER)
        if printer is None:
            return State.SILENT
        # Small printers skip the questions that they have no sensor for.
        cause = ((yield from self._ask(ASK_WHY_OFFLINE)) or 0) if printer & OFFLINE_BIT else 0
        paper = (yield from self._ask(ASK_PAPER)) or 0
        if cause & COVER_OPEN_BIT:
            return State.COVER_OPEN
        if paper & PAPER_OUT_BITS or cause & STOPPED_FOR_PAPER_BIT:
            return State.PAPER_OUT
        if printer & OFFLINE_BIT:
            return State.JAMMED if cause & ERROR_BIT else State.OFFLINE
        return State.PAPER_LOW if paper & PAPER_LOW_BITS else State.READY

    def _ask(self, question: bytes) -> Steps[int | None]:
        self._listen()
        self._state_answer = None
        if (yield from self._send(question)):
            yield from self._wait(ANSWER_SECONDS, until=lambda: self._state_answer is not None)
        return self._state_answer

    def _send(self, data: bytes) -> Steps[bool]:
        give_up = self._clock() + STALLED_SECONDS
        while data:
            if taken := self._connected().write(data):
                data = data[taken:]
                give_up = self._clock() + STALLED_SECONDS
            elif self._clock() >= give_up:
                return False
            else:
                yield
        return True

    def _wait(self, seconds: float, until: Callable[[], bool]) -> Steps[bool]:
        give_up = self._clock() + seconds
        self._listen()
        while not until() and self._clock() < give_up:
            yield
            self._listen()
        return until()

    def _listen(self) -> None:
        for answer in self._connected().read():
            if answer & 0x93 == 0x12:
                self._state_answer = answer
            elif answer & 0x93 == 0x10:
                self._automatic_bytes_due = AUTOMATIC_STATUS_BYTES - 1
            elif answer & 0x90 == 0 and self._automatic_bytes_due:
                self._automatic_bytes_due -= 1
            elif answer & 0x90 == 0:
                self._answered_in_turn = True

    def _connected(self) -> Port:
        if self._port is None:
            self._port = self._open_port()
        return self._port
