from datetime import UTC, datetime

import pytest

from broker.messages.tickets import TicketJob
from broker.notebook import Notebook
from broker.settings.printer import PrinterSettings
from kiosk.fonts import font_for
from kiosk.printer.journal import Entries, Journal
from kiosk.printer.spooler import Spooler
from provisioning.demo.printer.impact import ImpactPrinter
from provisioning.demo.printer.machine import ReceiptPrinter
from tests.support.devices import Clock, Hub
from tests.support.system import require


def ticket(id="t1", large="Peanuts", table="12"):
    return TicketJob(
        id=id,
        kind="allergy",
        heading="ALLERGY",
        tables=(table,),
        large=large,
        lines=("Ortega, party of 2",),
        offered_at=datetime(2027, 1, 8, tzinfo=UTC),
    )


class Kitchen:
    """The real spooler and driver, with the stand-in printer at the end of the cable."""

    def __init__(self, journal_file):
        self.printer, self.hub, self.clock = ReceiptPrinter(), Hub(), Clock()
        self.journal_file = journal_file
        self.plugged_in = True
        self.bytes_before_stall = None
        self.restart()

    def restart(self, **settings):
        journal = Journal(Notebook(Entries(), self.journal_file))
        settings = PrinterSettings(**settings)
        self.spooler = Spooler(settings, lambda: self, journal, self.hub, self.clock)

    def write(self, data):
        if not self.plugged_in:
            raise OSError("no such device")
        if self.bytes_before_stall is not None:
            data = data[: self.bytes_before_stall]
            self.bytes_before_stall -= len(data)
        return self.printer.write(data)

    def read(self):
        return self.printer.read()

    def close(self):
        pass

    def wait(self, seconds):
        self.clock.run(self.spooler.step, seconds)

    def offer(self, job, seconds=3):
        self.spooler.offer(job)
        self.wait(seconds)

    @property
    def whole_slips(self):
        return [slip.text for slip in self.printer.slips if not slip.torn]

    @property
    def printed(self):
        return [c.ticket for c in self.hub.commands if c.type == "ticket.printed"]


@pytest.fixture
def kitchen(tmp_path):
    return Kitchen(tmp_path / "tickets.json")


def test_the_table_and_the_allergy_are_in_large_type(kitchen):
    kitchen.offer(ticket())

    sizes = {row.text.strip(): row.size for row in kitchen.printer.slips[0].rows}
    assert (sizes["TABLE 12"], sizes["Peanuts"], sizes["Ortega, party of 2"]) == (3, 2, 1)
    assert "REPRINT" not in sizes
    assert kitchen.hub.heard("ticket", "confirmed") == [("ticket.printed", "t1", True)]


def test_a_ticket_offered_again_is_reported_again_and_printed_once(kitchen):
    kitchen.offer(ticket())
    kitchen.restart()
    kitchen.offer(ticket())

    assert len(kitchen.whole_slips) == 1
    assert kitchen.printed == ["t1", "t1"]


def test_an_id_used_again_after_a_restore_still_prints(kitchen):
    kitchen.offer(ticket())
    kitchen.offer(ticket(large="Shellfish"))

    assert "Shellfish" in kitchen.whole_slips[1]


@pytest.mark.parametrize(
    ("trouble", "problem"),
    [
        (lambda k: k.printer.run_out_of_paper(), "Out of paper"),
        (lambda k: setattr(k.printer, "cover_open", True), "The cover is open"),
        (lambda k: setattr(k.printer, "jammed", True), "Jammed or overheated"),
        (lambda k: k.printer.switch_off(), "Not answering"),
        (lambda k: setattr(k, "plugged_in", False), "Not connected"),
    ],
)
def test_trouble_is_named_once_and_nothing_is_called_printed(kitchen, trouble, problem):
    trouble(kitchen)
    kitchen.offer(ticket())
    kitchen.offer(ticket())

    assert kitchen.hub.heard("problem") == [("ticket.failed", problem)]
    [check] = kitchen.spooler.checks()
    assert (check.ok, check.detail, bool(check.fix)) == (False, problem, True)


def test_an_empty_roll_is_noticed_before_anyone_needs_a_ticket(kitchen):
    kitchen.wait(1)
    kitchen.printer.run_out_of_paper()
    kitchen.wait(4)

    assert kitchen.spooler.checks()[0].detail == "Out of paper"


def test_a_roll_that_is_running_low_still_prints(kitchen):
    kitchen.printer.paper_low = True
    kitchen.offer(ticket(), seconds=1)

    assert kitchen.printed == ["t1"]
    assert kitchen.spooler.checks()[0].detail == "The paper is nearly out"


def test_a_ticket_that_waited_for_paper_is_no_reprint(kitchen):
    kitchen.printer.run_out_of_paper()
    kitchen.offer(ticket())
    kitchen.printer.load_paper()
    kitchen.offer(ticket())

    [slip] = kitchen.whole_slips
    assert "REPRINT" not in slip


@pytest.mark.parametrize("rows", range(1, 8))
def test_a_ticket_torn_by_the_end_of_the_roll_prints_again_whole(kitchen, rows):
    kitchen.printer.run_out_of_paper(after_rows=rows)
    kitchen.offer(ticket())
    assert kitchen.printed == []

    kitchen.printer.load_paper()
    kitchen.offer(ticket())

    [slip] = kitchen.whole_slips
    assert "REPRINT" in slip and "TABLE 12" in slip and "Peanuts" in slip
    assert kitchen.printed == ["t1"]


@pytest.mark.parametrize("bytes_a_read", [1, 256])
@pytest.mark.parametrize("rows", [1, 5])
def test_a_printer_s_automatic_status_is_no_confirmation(kitchen, rows, bytes_a_read):
    printer = kitchen.printer = ReceiptPrinter(status_back=True)
    said = bytearray()

    def read():
        said.extend(printer.read())
        return bytes(said.pop(0) for _ in said[:bytes_a_read])

    # This printer goes on reporting, whatever it is told.
    kitchen.write = lambda data: printer.write(data.replace(b"\x1da\x00", b"\x1da\xff"))
    kitchen.read = read
    printer.run_out_of_paper(after_rows=rows)
    kitchen.offer(ticket(), seconds=6)
    assert kitchen.hub.heard("problem") == [("ticket.failed", "Out of paper")]

    printer.load_paper()
    kitchen.offer(ticket(), seconds=6)
    assert kitchen.printed == ["t1"] and "Peanuts" in kitchen.whole_slips[0]


def test_a_ticket_turns_automatic_status_off(kitchen):
    kitchen.printer = ReceiptPrinter(status_back=True)
    kitchen.offer(ticket())
    kitchen.printer.cover_open = True

    assert kitchen.printer.read() == b""


def test_an_impact_printer_prints_the_allergy_in_red_with_the_commands_that_it_has(kitchen):
    kitchen.printer = ImpactPrinter(kitchen.clock)
    kitchen.restart(profile="TM-U220B", paper_mm=76)
    kitchen.offer(ticket(large="Peanuts and all shellfish"), seconds=6)

    assert kitchen.printer.not_understood == []
    assert [(row.text, row.size, row.red) for row in kitchen.printer.slips[0].rows if row.text] == [
        ("ALLERGY", 2, True),
        ("TABLE 12", 2, False),
        ("-" * 33, 1, False),
        ("Peanuts and all", 2, True),
        ("shellfish", 2, True),
        ("-" * 33, 1, False),
        ("Ortega, party of 2", 1, False),
    ]
    assert kitchen.printed == ["t1"]


def test_an_impact_printer_is_given_time_for_a_long_list(kitchen):
    kitchen.printer = ImpactPrinter(kitchen.clock)
    kitchen.restart(profile="TM-U220B")
    kitchen.offer(ticket().model_copy(update={"lines": ("Ortega",) * 90}), seconds=40)

    assert kitchen.hub.heard() == [("ticket.printed",)]


def test_the_late_confirmation_of_one_ticket_does_not_confirm_the_next(kitchen):
    kitchen.printer.run_out_of_paper(after_rows=2)
    kitchen.offer(ticket())
    kitchen.restart()
    # Enough to finish the first ticket, and not the second.
    kitchen.printer.run_out_of_paper(after_rows=8)
    kitchen.offer(ticket(id="t2", table="7"), seconds=15)

    assert kitchen.printed == []


def test_a_crash_in_the_middle_of_an_image_ends_in_a_marked_reprint(kitchen):
    require(font_for("对"), "Noto fonts (apt install fonts-noto-cjk)")
    job = ticket(large="对花生过敏 Łosoś " * 3)
    kitchen.bytes_before_stall = 400
    kitchen.offer(job, seconds=1)
    kitchen.bytes_before_stall = None
    kitchen.restart()
    for _ in range(10):
        kitchen.offer(job)

    [slip] = kitchen.whole_slips
    assert "REPRINT" in slip
    assert set(kitchen.printed) == {"t1"}


def test_a_printer_that_stops_taking_bytes_has_not_printed(kitchen):
    kitchen.bytes_before_stall = 60
    kitchen.offer(ticket(), seconds=12)

    assert kitchen.hub.heard("problem") == [("ticket.failed", "Offline")]


def test_a_ticket_that_the_hub_stopped_offering_is_not_printed_late(kitchen):
    kitchen.printer.cover_open = True
    kitchen.offer(ticket())
    kitchen.printer.cover_open = False
    kitchen.wait(10)

    assert kitchen.whole_slips == []


def test_a_printer_that_cannot_answer_is_sent_not_confirmed(kitchen):
    kitchen.printer.answers = False
    kitchen.restart(confirms=False)
    kitchen.offer(ticket())

    assert len(kitchen.whole_slips) == 1
    assert kitchen.hub.heard("confirmed") == [("ticket.printed", False)]


def test_with_no_room_for_the_journal_a_ticket_still_prints_once(tmp_path):
    kitchen = Kitchen(tmp_path / "missing" / "tickets.json")
    kitchen.offer(ticket())
    kitchen.offer(ticket())

    [slip] = kitchen.whole_slips
    assert "REPRINT" in slip
    assert [check.name for check in kitchen.spooler.checks() if not check.ok] == ["Ticket journal"]


def test_the_journal_holds_nothing_about_a_guest(kitchen):
    kitchen.offer(ticket())

    written = kitchen.journal_file.read_text()
    assert "confirmed" in written
    assert "Peanuts" not in written and "Ortega" not in written
