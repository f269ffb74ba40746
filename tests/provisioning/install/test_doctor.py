import socket
import threading
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from appliance.hub import disk
from appliance.hub.service import serve
from appliance.store.backups import folder_for, take_backup
from appliance.store.store import Store
from broker.presence import Check
from provisioning import credentials
from provisioning.cli import main
from provisioning.demo.twilio import TwilioStandIn
from provisioning.install.machine import CREDENTIALS, UNITS, Machine
from tests.support.evening import site_text
from tests.support.system import until

HANDHELD = '[[handheld]]\nname = "ana"\nbuttons = { 1 = 17 }\n'


@pytest.fixture
def pi(tmp_path):
    machine = Machine(tmp_path / "pi")
    machine.site.parent.mkdir(parents=True)
    machine.site.write_text(site_text(HANDHELD))
    with Store(machine.database):
        pass
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        port = nobody_listens.getsockname()[1]
        credentials.issue(
            machine.at(CREDENTIALS), ["console", "cloudlink"], host="127.0.0.1", port=port
        )
        yield machine


def doctor(machine, wait=0.1):
    return CliRunner().invoke(main, ["doctor", "--root", str(machine.root), "--wait", str(wait)])


def failures(result):
    """Each failure's line, with the fix under it."""
    lines = result.output.splitlines()
    return {
        line[6:]: lines[i + 1].strip() for i, line in enumerate(lines) if line.startswith("FAIL")
    }


def test_with_everything_down_each_failure_comes_with_its_fix(pi, monkeypatch):
    take_backup(pi.database, folder_for(pi.database), datetime.now(UTC) - timedelta(days=9))
    pi.database.write_bytes(b"ruined" * 1000)
    pi.site.write_text("[restaurant]\nnmae = 1")
    monkeypatch.setattr(disk, "LOW_MEGABYTES", 10**12)

    result = doctor(pi)

    fixes = {line.partition(":")[0]: fix for line, fix in failures(result).items()}
    assert fixes.keys() >= {"Site file", "Database", "Disk", "Backups", "Broker", "Twilio account"}
    assert "hoststand restore" in fixes["Database"]
    assert "restart hoststand-broker" in fixes["Broker"]
    assert result.exit_code == 1


def test_it_notices_a_new_numbers_sample_reply_and_a_wrong_token(pi):
    with TwilioStandIn() as twilio:
        account = {name: getattr(twilio, name) for name in ("account_sid", "number", "base_url")}
        cloudlink = credentials.file_of(pi.at(CREDENTIALS), "cloudlink")

        credentials.put(cloudlink, "twilio", {**account, "auth_token": twilio.auth_token})
        assert any("sample reply" in line for line in failures(doctor(pi)))

        credentials.put(cloudlink, "twilio", {**account, "auth_token": "wrong"})
        assert any("auth token" in fix for fix in failures(doctor(pi)).values())


def test_it_shows_what_the_board_shows_of_the_printer_and_the_handhelds(pi, mosquitto_broker):
    login = mosquitto_broker.login("console").model_dump(exclude_none=True)
    credentials.put(credentials.file_of(pi.at(CREDENTIALS), "console"), "broker", login)
    pi.link(UNITS / "hoststand.target.wants/hoststand-kiosk.service", UNITS / "kiosk")
    stop = threading.Event()
    arguments = (mosquitto_broker.login("hub"), pi.site, pi.database)
    hub = threading.Thread(target=serve, args=arguments, kwargs={"stop": stop})
    hub.start()
    try:
        with mosquitto_broker.client("printer") as printer:
            printer.report([Check(name="Printer", ok=False, detail="No paper", fix="Load a roll.")])

            found = until(lambda: "Printer: No paper" in (f := failures(doctor(pi, 30))) and f)
    finally:
        stop.set()
        hub.join()

    assert found["Printer: No paper"] == "Load a roll."
    assert "Service kiosk: It has not started" in found
    assert "Device handheld-ana: It is away" in found
    assert not any(line.startswith(("Broker", "Hub", "Database")) for line in found)
