"""Touches as SDL reports them on a bare panel. `make boot-test` has the panel itself."""

import pytest

from broker import topics
from broker.presence import Presence
from tests.kiosk.boards import board, party
from tests.kiosk.driver import RunningKiosk
from tests.kiosk.screen.test_touch import everything_sent
from tests.kiosk.tour import show
from tests.support.system import until

WIDTH, HEIGHT = 800, 480


@pytest.fixture(scope="module")
def kiosk(broker, hub):
    with RunningKiosk(broker.login("kiosk"), (WIDTH, HEIGHT), needs_touch=True) as running:
        yield running


@pytest.fixture
def ready(kiosk, hub):
    """Where each party's Ready button is on the glass."""
    names = ("Abara", "Chen")
    show(kiosk, hub, board(*map(party, names)))
    kiosk.do("go_home")
    hub.commands.clear()
    centres = {name: kiosk.find("Ready", beside=name)["centre"] for name in names}
    return {name: (x / WIDTH, y / HEIGHT) for name, (x, y) in centres.items()}


def test_a_finger_that_comes_with_no_mouse_event_taps_once(kiosk, hub, ready):
    kiosk.do("finger", "down", 1, *ready["Chen"])
    kiosk.do("finger", "up", 1, *ready["Chen"])

    assert everything_sent(kiosk, hub) == [("party.ready", "Chen")]


def test_a_finger_that_slides_off_taps_nothing(kiosk, hub, ready):
    kiosk.do("finger", "down", 1, *ready["Chen"])
    kiosk.do("finger", "move", 1, 0.3, 0.8)
    kiosk.do("finger", "up", 1, 0.3, 0.8)

    assert everything_sent(kiosk, hub) == []


def test_the_rest_of_the_hand_taps_nothing(kiosk, hub, ready):
    kiosk.do("finger", "down", 1, *ready["Chen"])
    kiosk.do("finger", "down", 2, *ready["Abara"])
    kiosk.do("finger", "up", 2, *ready["Abara"])
    kiosk.do("finger", "up", 1, *ready["Chen"])

    assert everything_sent(kiosk, hub) == [("party.ready", "Chen")]


def test_a_touch_that_never_lifts_gives_way(kiosk, hub, ready):
    kiosk.do("finger", "down", 1, *ready["Abara"])
    kiosk.do("let_time_pass", 11)
    kiosk.do("finger", "down", 2, *ready["Chen"])
    kiosk.do("finger", "up", 2, *ready["Chen"])

    assert everything_sent(kiosk, hub) == [("party.ready", "Chen")]


def test_sdl_repeats_no_finger_as_a_click_and_waits_for_the_display(kiosk):
    assert kiosk.do("sdl_settings") == {"copies_fingers_to_the_mouse": 0, "vsync": "1"}


def test_a_full_screen_with_no_touch_panel_says_so(kiosk, broker):
    heard = []
    listener = broker.client("hub")
    listener.subscribe(topics.presence("kiosk"), Presence, heard.append)
    with listener:
        (check,) = until(lambda: heard and heard[-1].checks)

    assert (check.name, check.ok) == ("Touch", False)
