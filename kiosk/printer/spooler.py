"""Prints the ticket that the hub is offering, and tells the hub what became of it.

The hub repeats a ticket until it hears that it printed, so nothing queues here: an offer that
fails is dropped, and the next copy is the retry. A ticket that the hub has since replaced is
therefore never printed late.
"""

from collections.abc import Callable

from broker.messages.tickets import TicketFailed, TicketJob, TicketPrinted
from broker.presence import Check
from broker.sender import Sends
from broker.settings.printer import Connection, PrinterSettings
from kiosk.printer.driver import Driver, State, Steps
from kiosk.printer.journal import Journal, Progress, ticket_key
from kiosk.printer.layout import lay_out
from kiosk.printer.paper import encode
from kiosk.printer.ports import Port
from kiosk.printer.profiles import abilities

CHECK_EVERY_SECONDS = 3.0

_CANNOT_ANSWER = "If this model cannot answer, set confirms = false under [printer]."
FIXES = {
    State.PAPER_LOW: "Have a new roll ready.",
    State.PAPER_OUT: "Load a new roll. Waiting tickets then print by themselves.",
    State.COVER_OPEN: "Close the cover until it clicks.",
    State.JAMMED: "Clear the cutter, then switch the printer off and on.",
    State.OFFLINE: "Check the paper and the cover, then switch the printer off and on.",
    State.SILENT: f"Check its power, its cable and the baud rate. {_CANNOT_ANSWER}",
    State.UNPLUGGED: "Check its power and its cable. It should be at {address}.",
    State.UNCONFIRMED: f"Switch the printer off and on. {_CANNOT_ANSWER}",
}


class Spooler:
    """Call `step` often while it is `busy`, and now and then otherwise."""

    def __init__(
        self,
        settings: PrinterSettings,
        open_port: Callable[[], Port],
        journal: Journal,
        hub: Sends,
        clock: Callable[[], float],
    ) -> None:
        self.settings = settings
        self.state: State | None = None
        row_seconds = abilities(settings.profile, settings.paper_mm).row_seconds
        self._driver = Driver(open_port, clock, confirms=settings.confirms, row_seconds=row_seconds)
        self._journal = journal
        self._hub = hub
        self._clock = clock
        self._offered: TicketJob | None = None
        self._work: Steps[None] | None = None
        self._check_at = clock()
        self._last_failure: tuple[str, State] | None = None

    @property
    def busy(self) -> bool:
        return self._work is not None or self._offered is not None

    def offer(self, job: TicketJob) -> None:
        self._offered = job

    def step(self) -> None:
        if self._work is None:
            self._work = self._next_work()
        if self._work is None:
            return
        try:
            next(self._work)
        except StopIteration:
            self._work = None
            self._check_at = self._clock() + CHECK_EVERY_SECONDS
            # Port 9100 takes one caller at a time, and the till probably prints here too.
            if self.settings.connection is Connection.NETWORK:
                self._driver.hang_up()

    def close(self) -> None:
        self._driver.hang_up()

    def checks(self) -> list[Check]:
        checks = [] if self.state is None else [describe(self.state, self.settings)]
        if not self._journal.saved:
            detail = "It cannot be written, so every ticket is marked as a reprint"
            checks.append(
                Check(name="Ticket journal", ok=False, detail=detail, fix="Free some disk.")
            )
        return checks

    def _next_work(self) -> Steps[None] | None:
        job, self._offered = self._offered, None
        if job is not None:
            return self._handle(job)
        return self._check() if self._clock() >= self._check_at else None

    def _check(self) -> Steps[None]:
        self.state = yield from self._driver.prepare()

    def _handle(self, job: TicketJob) -> Steps[None]:
        if self._journal.progress(job) in {None, Progress.ATTEMPTED}:
            self.state = yield from self._print(job)
            if not self.state.can_print:
                self._report_failure(job, self.state)
                return
            self._journal.note(job, Progress.CONFIRMED if self.settings.confirms else Progress.SENT)
        confirmed = self._journal.progress(job) is Progress.CONFIRMED
        self._hub.send(
            TicketPrinted(id=f"printed-{ticket_key(job)}", ticket=job.id, confirmed=confirmed)
        )

    def _print(self, job: TicketJob) -> Steps[State]:
        before = yield from self._driver.prepare()
        if not before.can_print:
            return before
        tried_before = self._journal.progress(job) is not None
        # Noted before the first byte, so that after a crash the second copy says what it is.
        # When that note cannot be kept, this copy has to say so instead.
        self._journal.note(job, Progress.ATTEMPTED)
        reprint = tried_before or not self._journal.saved
        paper_mm, profile = self.settings.paper_mm, self.settings.profile
        lines = lay_out(job, paper_mm=paper_mm, reprint=reprint, profile=profile)
        after = yield from self._driver.print(encode(lines, paper_mm, profile))
        return before if after.can_print else after

    def _report_failure(self, job: TicketJob, state: State) -> None:
        if self._last_failure != (job.id, state):
            self._last_failure = (job.id, state)
            self._hub.send(TicketFailed(ticket=job.id, problem=state.value))


def describe(state: State, settings: PrinterSettings) -> Check:
    """The printer's line in the health list."""
    if state is State.READY and not settings.confirms:
        return Check(name="Printer", ok=True, detail="Connected. It cannot confirm tickets")
    fix = FIXES.get(state, "").format(address=settings.address[:200])
    return Check(name="Printer", ok=state is State.READY, detail=state.value, fix=fix)
