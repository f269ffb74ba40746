import time

import pytest
from pydantic import ValidationError

from broker.notebook import Notebook
from broker.settings.printer import PrinterSettings
from kiosk.printer.journal import Entries, Journal
from kiosk.printer.ports import open_port
from kiosk.printer.service import probe
from kiosk.printer.spooler import Spooler
from provisioning.demo.printer.cables import NetworkCable, SerialCable
from provisioning.demo.printer.machine import ReceiptPrinter
from tests.kiosk.printer.test_spooler import ticket
from tests.support.devices import Hub
from tests.support.system import until


@pytest.mark.parametrize("connection", ["serial", "usb"])
def test_the_printer_s_state_is_read_from_a_device(tmp_path, connection):
    settings = PrinterSettings(connection=connection, device=str(tmp_path / "printer"))
    with SerialCable(ReceiptPrinter(), tmp_path / "printer") as cable:
        assert probe(settings).ok
        cable.printer.run_out_of_paper()
        assert probe(settings).detail == "Out of paper"

    unplugged = probe(settings)
    assert unplugged.detail == "Not connected"
    assert settings.device in unplugged.fix


def test_the_printer_s_state_is_read_over_the_network():
    with NetworkCable(ReceiptPrinter()) as cable:
        settings = PrinterSettings(connection="network", host="127.0.0.1", port=cable.port)
        assert probe(settings).ok
        cable.printer.cover_open = True
        assert probe(settings).detail == "The cover is open"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"connection": "Serial"}, "needs a device"),
        ({"connection": "network"}, "needs a host"),
        ({"host": "kitchen"}, 'needs connection = "network"'),
        ({"paper_mm": 112}, "58, 76 or 80"),
        ({"paper_mm": 76}, "impact printer"),
    ],
)
def test_settings_that_cannot_reach_a_printer_say_why(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        PrinterSettings(**settings)


def test_a_network_printer_is_left_free_for_the_till_after_a_ticket():
    with NetworkCable(ReceiptPrinter()) as cable:
        settings = PrinterSettings(connection="network", host="127.0.0.1", port=cable.port)
        hub, journal = Hub(), Journal(Notebook(Entries()))
        spooler = Spooler(settings, lambda: open_port(settings), journal, hub, time.monotonic)
        spooler.offer(ticket())

        until(lambda: spooler.step() or hub.commands)

        assert hub.heard("confirmed") == [("ticket.printed", True)]
        assert "Peanuts" in cable.printer.slips[0].text
        assert probe(settings).ok
