"""The staff web in front of `hoststand admin`, on a stand installed under a folder."""

import logging
import re
import shutil
import socket
import subprocess
import sys
import threading
import tomllib
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from broker.admin import Describe, admin_at
from broker.server import free_port
from provisioning import credentials
from provisioning.cli import main
from provisioning.install import admin
from provisioning.install.machine import CREDENTIALS, Machine
from tests.support.staff_web import Restaurant
from tests.support.system import require

SID, TOKEN = "AC" + "1" * 32, "f00d" * 8
TWILIO = {"account_sid": SID, "auth_token": TOKEN, "number": "312 555 0100"}


@pytest.fixture
def said():
    return []


@pytest.fixture
def stand(tmp_path, said):
    require(shutil.which("openssl"), "OpenSSL")
    machine = Machine(tmp_path / "pi", say=said.append)
    assert CliRunner().invoke(main, ["install", "--root", str(machine.root)]).exit_code == 0
    return machine


@pytest.fixture
def restaurant(stand, tmp_path):
    def as_root(request):
        return admin.answer(stand, request.encode())

    with Restaurant(tmp_path, admin=as_root) as restaurant:
        yield restaurant


@pytest.fixture
def manager(restaurant):
    return restaurant.signed_in("Morgan")


def secrets_of(stand, account):
    return credentials.load(credentials.file_of(stand.at(CREDENTIALS), account))


def test_twilios_token_goes_to_cloudlink_and_nowhere_else(
    stand, restaurant, manager, said, caplog, tmp_path
):
    caplog.set_level(logging.DEBUG)

    assert manager.submit("/settings/texting", "Save", **TWILIO).status_code == 200

    assert secrets_of(stand, "cloudlink").others["twilio"] == TWILIO | {"number": "+13125550100"}
    assert "restart hoststand-cloudlink" in said[-1]
    page = manager.read("/settings/texting")
    assert "555-0100" in page
    assert not re.search(f"{SID}|{TOKEN}", f"{page}{said}{caplog.text}{restaurant.commands}")
    files = (path for path in tmp_path.rglob("*") if path.is_file() and not path.is_symlink())
    holders = [path for path in files if TOKEN.encode() in path.read_bytes()]
    assert [(path.name, path.stat().st_mode & 0o077) for path in holders] == [("cloudlink.toml", 0)]

    manager.submit("/settings/texting", "Remove")
    assert not secrets_of(stand, "cloudlink").others


@pytest.mark.parametrize(
    ("box", "typed", "cause"),
    [
        ("account_sid", TOKEN, "account SID"),
        ("number", TOKEN, "not a phone number"),
        ("auth_token", f"{TOKEN}\n[till]", "auth token"),
    ],
)
def test_a_secret_in_the_wrong_shape_is_refused_and_not_repeated(stand, manager, box, typed, cause):
    reason = manager.submit("/settings/texting", "Save", **(TWILIO | {box: typed})).json["reason"]

    assert cause in reason
    assert TOKEN not in reason
    assert not secrets_of(stand, "cloudlink").others


@pytest.mark.parametrize(("page", "button"), [("texting", "Save"), ("pairing", "Pair")])
def test_secrets_need_https_and_a_manager(restaurant, manager, said, page, button):
    form = manager.form(f"/settings/{page}", button)
    manager.client.environ_base["REMOTE_ADDR"] = "192.168.1.9"

    assert manager.client.get(f"/settings/{page}").location == f"https://localhost/settings/{page}"
    assert manager.send(form, name="ana", **TWILIO).status_code == 403
    assert restaurant.signed_in("Robin").client.get(f"/settings/{page}").status_code == 403
    assert not said


def test_a_password_is_shown_once_and_pairing_again_does_not_reveal_it(stand, manager):
    page = manager.submit("/settings/pairing", "Pair", kind="button", name="Bar").text

    password = secrets_of(stand, "button-bar").login.password
    assert password in page
    assert password not in manager.read("/settings/pairing")
    again = manager.submit("/settings/pairing", "Pair", kind="button", name="bar")
    assert "unpair it first" in again.json["reason"]
    manager.submit("/settings/pairing", "Unpair")
    assert "button-bar" not in stand.read("/etc/hoststand/secrets/passwords")


def test_a_handheld_gets_the_file_that_install_joins_with(stand, manager):
    page = manager.submit("/settings/pairing", "Pair", kind="handheld", name="ana").text

    file = tomllib.loads(unquote(re.search(r'octet-stream,([^"]+)', page)[1]))
    assert file["broker"]["password"] == secrets_of(stand, "handheld-ana").login.password
    assert file["authority"]["certificate"] == manager.read("/settings/pairing/authority.crt")


@pytest.mark.parametrize(("kind", "name"), [("hub", "x"), ("console", "x"), ("button", "../hub")])
def test_the_web_cannot_make_itself_a_greater_account(stand, manager, said, kind, name):
    assert manager.submit("/settings/pairing", "Pair", kind=kind, name=name).status_code == 409
    assert not said


def test_a_sideways_screen_is_turned_from_the_phone(stand, manager, said):
    manager.submit("/settings/opening", "Picture sideways? Turn it")

    assert "KIOSK_ROTATION=90" in stand.read("/etc/hoststand/appliance.env")
    assert "restart hoststand-kiosk" in said[-1]


def test_the_health_page_shows_every_line_of_doctor(stand, manager, monkeypatch):
    monkeypatch.setattr(admin, "HUB_WAIT_SECONDS", 0.1)
    config = stand.at("/etc/hoststand/stunnel.conf")
    config.write_text(config.read_text().replace("443", str(free_port())))
    credentials.issue(stand.at(CREDENTIALS), ["console"], host="127.0.0.1", port=free_port())

    doctor = CliRunner().invoke(main, ["doctor", "--root", str(stand.root), "--wait", "0.1"])
    page = manager.read("/settings/health")

    lines = re.findall(r"(?m)^(ok  |FAIL)  ([^:\n]+)", doctor.output)
    rows = re.findall(r'(?s)aria-label="(Working|To fix)".*?<strong>(.*?)<', page)
    assert {(mark == "FAIL", name) for mark, name in lines} == {
        (mark == "To fix", name) for mark, name in rows
    }
    assert {("To fix", "HTTPS"), ("Working", "Certificates")} <= set(rows)


def test_the_command_answers_on_the_socket_that_systemd_hands_it(stand, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ask = admin_at("admin.socket")
    assert "did not answer" in ask(Describe()).refusal

    def accept_one():
        with listening.accept()[0] as line:
            command = [sys.executable, "-m", "provisioning", "admin", "--root", stand.root]
            subprocess.run(command, stdin=line, stdout=line)

    with socket.socket(socket.AF_UNIX) as listening:
        listening.bind("admin.socket")
        listening.listen()
        threading.Thread(target=accept_one).start()

        assert "BEGIN CERTIFICATE" in ask(Describe()).authority
