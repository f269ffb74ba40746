"""A stand's first night, on a booted system. Each test carries on where the last one ended.

`make boot-test` runs this. Its name keeps it out of `make test`.
"""

import re
import socket
import ssl
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from provisioning.demo.printer.cables import NetworkCable
from provisioning.demo.printer.machine import ReceiptPrinter
from tests.boot import devices, usb_stick
from tests.boot.machine import Machine, eventually
from tests.boot.stand import CHECKOUT, Stand, fill, submit
from tests.support.t74 import T74

pytestmark = pytest.mark.timeout(3600)

# The machine has no internet, no speaker and, without SPARE, no stick.
CANNOT_PASS_HERE = ("Clock", "Twilio", "Text", "Internet", "Sound", "USB stick")


@pytest.fixture(scope="module")
def kitchen():
    with NetworkCable(ReceiptPrinter()) as cable:
        yield cable


@pytest.fixture(scope="module")
def stand(card, kitchen, tmp_path_factory):
    with Machine(card, tmp_path_factory.mktemp("stand"), kitchen.port) as machine:
        machine.switch_on()
        stand = Stand(machine)
        yield stand
        stand.keep_the_evidence()
        print(f"\nThe last screen and the journal are in {machine.folder}")


def slips(kitchen):
    with kitchen.lock:
        return [slip.text.lower() for slip in kitchen.printer.slips]


def type_a_name(screen):
    screen.tap("Add", then="Add to list")
    screen.type("Jo")


@pytest.fixture(scope="module")
def managers_browser(stand, chromium):
    with stand.phone(chromium) as page:
        yield page


@pytest.fixture
def phone(managers_browser, stand):
    """It is put away afterwards: an open page polls, which an emulated stand can ill afford."""
    yield managers_browser
    managers_browser.screenshot(path=stand.machine.folder / "phone.png")
    managers_browser.goto("about:blank")


def is_running(stand, service):
    return stand.services()[f"hoststand-{service}.service"]["ActiveState"] == "active"


def print_the_memory(stand):
    memory = stand.pss_mb()
    print("\nPSS in MB:", *(f"  {mb:4.0f}  {name}" for name, mb in memory.items()), sep="\n")
    print(f"  {sum(memory.values()):4.0f}  in all")


def health(phone):
    """The names of the checks that the health page shows as working, and as to fix."""
    phone.goto("/settings/health")
    rows = (phone.locator(f".row:has([aria-label='{mark}'])") for mark in ("Working", "To fix"))
    return [each.locator("strong").all_inner_texts() for each in rows]


def test_once_installed_it_shows_where_to_set_it_up(stand):
    stand.install()

    stand.wait_until_running()
    assert eventually(stand.screen.qr_code, "a QR code") == "https://10.0.2.15"


def test_a_manager_sets_it_up_from_a_phone(stand, phone):
    stand.claim(phone)

    phone.goto("/settings/floor")
    phone.get_by_role("button", name="Add a four").click()
    submit(phone, "Save")
    phone.goto("/settings/hours")
    service = phone.locator("details", has_text="Add a service")
    service.locator("summary").click()
    fill(service, name="dinner", opens="17:00", last_seating="22:00")
    service.get_by_label("Fri").check()
    submit(phone, "Add", within=service)
    phone.goto("/settings/printer")
    phone.locator("[name=connection]").select_option("serial")
    fill(phone, device="/dev/ttyUSB0")
    submit(phone, "Save")

    stand.screen.wait_for("Floor")


def test_the_health_page_misses_the_touch_panel(phone):
    working, to_fix = health(phone)

    assert "Touch" in to_fix
    assert "HTTPS" in working


def test_a_panel_that_is_plugged_in_late_answers_a_finger(stand):
    stand.screen.plug_in_the_panel()
    stand.screen.wait_until_the_panel_is_read()

    stand.screen.tap("Add", then="Add to list")


def test_a_host_adds_a_party_with_an_allergy(stand):
    screen = stand.screen
    screen.type("Diaz")
    screen.tap("4")
    screen.tap("Allergy", then="Sesame")
    screen.tap("Peanut")
    screen.tap("Done", then="Add to list")
    screen.send("Add to list", then="Floor")

    screen.wait_for("Diaz")


def test_seating_them_prints_the_ticket(stand, kitchen):
    assert not any("diaz" in slip for slip in slips(kitchen))

    stand.screen.tap("Seat")

    (ticket,) = eventually(lambda: [slip for slip in slips(kitchen) if "diaz" in slip], "a ticket")
    assert ticket.count("peanut") == 1


def test_the_phone_has_root_pair_a_button_and_keep_twilios_secret(stand, phone):
    token = "5ec2e7" * 5
    phone.goto("/settings/pairing")
    fill(phone, name="patio")
    submit(phone, "Pair")
    password = phone.locator("p.field", has_text="Password").locator("code").inner_text()
    phone.goto("/settings/texting")
    fill(phone, account_sid="AC" + "0" * 32, auth_token=token, number="312 555 0100")
    submit(phone, "Save")

    assert password in stand.machine.run("cat /etc/hoststand/credentials/button-patio.toml")
    assert token in stand.machine.run("cat /etc/hoststand/credentials/cloudlink.toml")
    stand.wait_until_running()
    assert is_running(stand, "cloudlink")
    journal = stand.machine.run("journalctl --no-pager")
    assert token not in journal and password not in journal


def test_after_a_power_cut_the_board_returns_with_that_party(stand):
    stand.screen.tap("Floor", then="Diaz")
    stand.machine.cut_the_power()
    stand.machine.switch_on()
    stand.screen.plug_in_the_panel()

    stand.wait_until_running()
    stand.screen.wait_until_the_panel_is_read()
    stand.screen.tap("Floor", then="Diaz")


def test_the_name_and_the_last_boots_logs_are_kept(stand):
    stand.machine.attempt("cloud-init status --wait")

    assert stand.machine.run("hostname").strip() == "hoststand"
    assert "hoststand" in stand.machine.run("grep ^127.0.1.1 /etc/hosts").split()
    assert "Started" in stand.machine.run("journalctl --boot -1 --unit hoststand-hub")


def test_the_reports_open_on_a_phone(stand, chromium):
    with stand.phone(chromium) as page:
        stand.sign_in(page)

        assert page.goto("/reports/").ok
        assert page.goto("/reports/all").ok
        assert "Reports" in page.title()
        page.goto("/list/seated")
        page.get_by_text("Diaz").first.wait_for()


def test_a_phone_with_the_stands_authority_trusts_it(stand):
    phone = ssl.create_default_context(cadata=stand.machine.run("cat /etc/hoststand/authority.pem"))
    line = socket.create_connection(("127.0.0.1", stand.machine.https_port))

    with phone.wrap_socket(line, server_hostname="hoststand.local") as connection:
        assert ("DNS", "hoststand.local") in connection.getpeercert()["subjectAltName"]


@pytest.fixture(scope="module")
def stick(tmp_path_factory):
    """`port` holds it in the machine that it is plugged into, and closing that pulls it out."""
    image = usb_stick.new_stick(tmp_path_factory.mktemp("stick") / "stick.raw")
    return SimpleNamespace(image=image, port=ExitStack(), code=None)


@pytest.mark.spare
def test_a_manager_confirms_a_usb_stick_and_its_code_is_printed(stand, stick, kitchen):
    stick.port.enter_context(stand.machine.usb_stick(stick.image))
    stand.screen.wait_for("Use this stick")
    assert not stick.image.read_bytes().strip(b"\0"), "nothing is written before it is confirmed"

    stick.code = usb_stick.confirm_the_stick(stand, lambda: slips(kitchen))

    assert len(stick.code) == 20
    assert b"Diaz" not in stick.image.read_bytes()


def test_doctor_finds_nothing_else_wrong(stand):
    checks = stand.doctor()

    failed = [name for name, passed in checks.items() if not passed]
    assert [name for name in failed if not name.startswith(CANNOT_PASS_HERE)] == []
    assert checks["Touch"] and checks["Service printer"]
    print_the_memory(stand)


def test_naming_a_button_starts_the_bridge_and_a_press_reaches_the_floor(stand, phone):
    assert not is_running(stand, "bridge")
    phone.goto("/settings/buttons")
    button = phone.locator("details", has_text="Add a wireless button")
    button.locator("summary").click()
    button.locator("[name=name]").fill("patio")
    button.locator("[name=table]").select_option(index=1)
    button.locator("label", has=phone.locator("[name=stage]")).click()
    submit(phone, "Add", within=button)
    phone.goto("about:blank")
    eventually(lambda: is_running(stand, "bridge"), "the bridge to start", 300)
    moved_on = phone.locator("svg .state, small.toned", has_text=re.compile("Ordered|Mains"))
    phone.goto("/floor")
    assert not moved_on.count()

    def pressed():
        """A press that comes before the bridge has subscribed is lost."""
        devices.press_a_zigbee_button(stand, "patio")
        phone.goto("/floor")
        return moved_on.count()

    eventually(pressed, "the meal to move on", 300)


@pytest.fixture(scope="module")
def patio_screen(stand):
    return devices.pair_a_screen(stand)


def test_setting_up_pagers_starts_their_service_and_a_page_goes_by_usb(stand, phone, patio_screen):
    assert not is_running(stand, "transmitter")
    with NetworkCable(T74()) as cable, stand.machine.usb_serial(cable.port):
        phone.goto("/settings/pagers")
        phone.locator("[name=connection]").select_option("serial")
        fill(phone, device="/dev/ttyUSB1")
        submit(phone, "Save")
        phone.goto("about:blank")
        heard = cable.printer.commands
        eventually(lambda: "STAT" in heard, "the service to look for its transmitter", 300)
        print_the_memory(stand)

        ready = {"type": "party.ready", "party": "Lee"}
        devices.send(patio_screen, stand, devices.join("Lee", pager=12), ready)

        eventually(lambda: "CPG,12,0,3,02" in heard, "the page", 300)
    handed_back = {"type": "party.pager", "party": "Lee"}
    devices.send(patio_screen, stand, handed_back, {"type": "party.remove", "party": "Lee"})


def test_a_panel_that_is_unplugged_and_put_back_still_answers(stand):
    stand.screen.unplug_the_panel()
    stand.screen.plug_in_the_panel()
    stand.screen.wait_until_the_panel_is_read()

    type_a_name(stand.screen)


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_touch_follows_the_picture_round(stand, rotation):
    stand.machine.run(
        f"sed -i '/^KIOSK_ROTATION=/s/=.*/={rotation}/' /etc/hoststand/appliance.env; "
        "systemctl restart hoststand-kiosk"
    )
    stand.screen.rotation = rotation

    type_a_name(stand.screen)


def test_under_x11_a_touch_arrives_once(stand):
    """With no window manager nothing makes a window fill the screen, so it is given that size."""
    kiosk = (
        "from pathlib import Path; from kiosk.service import serve; "
        "from provisioning.credentials import load; "
        "login = load(Path('/etc/hoststand/credentials/kiosk.toml')).login; "
        "serve(login, fullscreen=True, size=(800, 480))"
    )
    stand.machine.run(
        "systemctl stop hoststand-kiosk; systemd-run Xorg :0 vt7 -noreset; "
        "until test -S /tmp/.X11-unix/X0; do sleep 1; done; "
        "systemd-run -p Type=notify -E DISPLAY=:0 -E SDL_VIDEODRIVER=x11 "
        f'/opt/hoststand/bin/python3 -c "{kiosk}"'
    )
    stand.screen.rotation = 0

    type_a_name(stand.screen)


def test_the_group_servers_unit_serves_and_keeps_its_database(stand):
    """On SQLite, and on the stand's machine only because that is booted already."""
    stand.machine.run(
        "echo HOSTSTAND_GROUP_ADDRESS=https://group.example.com > /etc/hoststand-group.env; "
        f"cp {CHECKOUT}/systemd/hoststand-group@.service /run/systemd/system/; "
        "systemctl daemon-reload; systemctl start hoststand-group@8800"
    )
    fetch = (
        "import urllib.request as web; print(web.urlopen('http://127.0.0.1:8800/health').read())"
    )

    assert stand.machine.run(f'python3 -c "{fetch}"').strip() == "b'ok'"
    stand.machine.run("systemctl stop hoststand-group@8800")
    assert "group.db" in stand.machine.run("ls /var/lib/hoststand-group/").split()


@pytest.mark.spare
def test_the_stick_keeps_up_by_itself_until_the_pi_dies(stand, stick, patio_screen):
    devices.send(patio_screen, stand, devices.join("Okafor"))

    usb_stick.wait_for_a_copy(stand)

    stick.port.close()
    stand.machine.cut_the_power()


@pytest.mark.spare
def test_a_spare_takes_over_for_the_old_stands_screens_and_phones(
    card, stick, phone, patio_screen, tmp_path_factory
):
    with Machine(card, tmp_path_factory.mktemp("spare")) as machine:
        machine.switch_on()
        spare = Stand(machine)
        try:
            spare.install()
            spare.screen.plug_in_the_panel()
            spare.screen.wait_until_the_panel_is_read()
            with machine.usb_stick(stick.image):
                usb_stick.take_over(spare, stick.code)

                spare.wait_until_running()
                spare.screen.wait_for("Okafor")
                devices.send(patio_screen, spare, devices.join("Sato"))
                spare.screen.wait_for("Sato")
                phone.goto(f"https://127.0.0.1:{machine.https_port}/list/seated")
                phone.get_by_text("Diaz").first.wait_for()
        finally:
            spare.keep_the_evidence()


@pytest.mark.spare
def test_the_old_pi_comes_back_and_does_not_serve(stand, stick):
    stand.machine.switch_on()
    stand.screen.rotation = 270
    stand.screen.wait_for("Has a spare taken over?")

    with stand.machine.usb_stick(stick.image):
        stand.screen.wait_for("A spare has taken over")

    services = stand.services()
    for name in ("hub", "broker"):
        assert services[f"hoststand-{name}.service"]["ActiveState"] == "inactive"
