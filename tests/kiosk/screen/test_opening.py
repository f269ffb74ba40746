"""Opening day on the real Kivy screen."""

import shutil
import subprocess
from datetime import timedelta

from broker.messages.opening import TrialView
from tests.kiosk.boards import NOW, alarm, board, party
from tests.kiosk.tour import show
from tests.support.system import require, until


def trying(part, until=NOW + timedelta(minutes=1), **facts):
    trial = TrialView(part=part, started_at=until - timedelta(minutes=1), until=until)
    return board(party("Abara"), trials=(trial,), **facts)


def endings(hub):
    return [(each.part, each.passed) for each in hub.commands if each.type == "trial.end"]


def test_a_new_stand_shows_its_code_and_its_address_as_a_qr_code(kiosk, hub, tmp_path):
    kiosk.do("set_web_url", "https://192.168.1.40")
    show(kiosk, hub, board(is_new=True))
    kiosk.wait_for("2048 1632")
    kiosk.screenshot(tmp_path / "welcome.png")

    scanner = require(shutil.which("zbarimg"), "zbarimg (apt install zbar-tools)")
    command = [scanner, "--quiet", "--raw", "--nodbus", tmp_path / "welcome.png"]
    assert subprocess.check_output(command, text=True).split() == ["https://192.168.1.40"]
    show(kiosk, hub, board(party("Abara")))
    kiosk.wait_for("Abara")


def test_the_corners_count_only_in_turn(kiosk, hub):
    hub.commands.clear()
    show(kiosk, hub, trying("touch"))
    corners = [(10, 10), (790, 10), (10, 470), (790, 470)]
    for mirrored in corners[:0:-1]:
        kiosk.do("tap_at", *mirrored)
    kiosk.find("1")

    for corner in corners:
        kiosk.do("tap_at", *corner)

    assert until(lambda: endings(hub)) == [("touch", True)]


def test_the_test_alarm_sounds_and_gives_way_to_a_real_one(kiosk, hub, speaker):
    hub.commands.clear()
    show(kiosk, hub, trying("alarm"))
    until(lambda: speaker.exists() and any(speaker.read_bytes()), "a sound")
    kiosk.tap("I can hear it")
    assert until(lambda: endings(hub)) == [("alarm", True)]

    show(kiosk, hub, trying("alarm", alerts=(alarm(),)))

    kiosk.wait_for("PEANUTS")


def test_a_test_whose_time_is_up_leaves_the_list_alone(kiosk, hub):
    show(kiosk, hub, trying("touch"))
    kiosk.wait_for("Touch each corner")

    show(kiosk, hub, trying("touch", until=NOW))

    kiosk.wait_for("Abara")
