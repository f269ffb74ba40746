from datetime import timedelta

import pytest

from broker.messages.pages import PageJob
from broker.settings.transmitter import TransmitterSettings
from pager import lrs
from pager.paging import NotTaken, Pages
from provisioning.demo.printer.cables import SerialCable
from provisioning.demo.transmitter import EINPROGRESS, TransmitterStandIn
from tests.support.evening import FRIDAY_AT_SEVEN
from tests.support.t74 import T74


@pytest.fixture
def standin():
    with TransmitterStandIn() as standin:
        yield standin


@pytest.fixture
def cable(tmp_path):
    with SerialCable(T74(), tmp_path / "t74") as cable:
        yield cable


def by_network(standin):
    settings = TransmitterSettings(connection="network", host="127.0.0.1", port=standin.port)
    return lrs.transmitter_for(settings)


def by_serial(device, **more):
    return lrs.transmitter_for(TransmitterSettings(connection="serial", device=str(device), **more))


def test_a_network_page_goes_once_however_often_it_is_offered_and_never_late(standin):
    reports = []
    pages = Pages(by_network(standin), reports.append, lambda: FRIDAY_AT_SEVEN)

    pages.probe()
    for _ in range(2):
        pages.handle(PageJob(id="a", pager=12, offered_at=FRIDAY_AT_SEVEN))
    pages.handle(PageJob(id="b", pager=13, offered_at=FRIDAY_AT_SEVEN - timedelta(seconds=30)))

    assert [(page.pager, page.message) for page in standin.transmitted] == [(12, "Flash5Min")]
    assert [(report.type, report.job) for report in reports] == [("page.went", "a")]
    assert pages.check.ok


@pytest.mark.parametrize(
    ("trouble", "why"), [({"is_on": False}, "hung up"), ({"result": 7}, "failed (code 7)")]
)
def test_a_page_that_is_not_taken_is_reported_with_its_cause(standin, trouble, why):
    reports = []
    pages = Pages(by_network(standin), reports.append, lambda: FRIDAY_AT_SEVEN)
    vars(standin).update(trouble)

    pages.handle(PageJob(id="a", pager=12, offered_at=FRIDAY_AT_SEVEN))

    assert why in reports[0].problem and why in pages.check.detail


def test_a_page_that_is_only_acknowledged_has_not_gone(standin, cable, monkeypatch):
    monkeypatch.setattr(lrs, "ANSWER_SECONDS", 0.5)
    standin.result, cable.printer.transmits = EINPROGRESS, False

    for transmitter in (by_network(standin), by_serial(cable.device)):
        with pytest.raises(NotTaken, match="answer"):
            transmitter.page(12)


def test_serial_pages_are_worded_for_the_kind_of_pager(cable):
    by_serial(cable.device).probe()
    by_serial(cable.device).page(12)
    by_serial(cable.device, model="alphanumeric", system_id=1).page(23)

    alphanumeric = r"PAGE,23,1,Your table is ready!\fF30Vv5"
    assert cable.printer.commands == ["STAT", "CPG,12,0,3,02", alphanumeric]


def test_a_serial_transmitter_that_refuses_or_is_unplugged_says_so(cable, tmp_path):
    with pytest.raises(NotTaken, match="did not understand"):
        by_serial(cable.device, system_id=200).page(12)
    with pytest.raises(NotTaken, match="no transmitter is plugged in"):
        by_serial(tmp_path / "nothing").page(12)
