"""What people do with the USB stick, on a booted stand."""

import json
import re

from tests.boot.machine import PANEL, eventually
from tests.boot.reading import USUAL_SIZES_DP, places_of
from tests.boot.screen import PIPE
from tests.boot.stand import PIN


def new_stick(path):
    with path.open("wb") as file:
        file.truncate(256 * 1024 * 1024)
    return path


def dial(stand, digits):
    """The keys are found before any is tapped, since what is typed looks like them."""
    picture = stand.screen.picture()
    keys = {digit: places_of(digit, picture, USUAL_SIZES_DP)[-1] for digit in set(digits)}
    taps = (f"echo {x / PANEL[0]} {y / PANEL[1]} > {PIPE}" for x, y in map(keys.get, digits))
    stand.machine.run("; sleep 0.7; ".join(taps))


def confirm_the_stick(stand, slips):
    """Returns the recovery code, as the printer gave it."""
    stand.screen.tap("Use this stick", then="Erase and use")
    dial(stand, PIN)
    stand.screen.tap("Erase and use")
    (slip,) = eventually(lambda: [s for s in slips() if "recovery code" in s], "the code's slip")
    stand.screen.tap("I have it", then="Floor")
    return re.sub(r"\D", "", re.split(r"-{10,}", slip)[1])


def wait_for_a_copy(stand):
    """Nothing but the timer starts a round, and the second to end began after this was called."""
    for _ in range(2):
        last = _last_round(stand)
        eventually(lambda last=last: _last_round(stand) != last, "the next copy")
    assert "up to date" in stand.machine.run("hoststand stick")


def take_over(spare, code):
    spare.screen.wait_for("Take over")
    dial(spare, code)
    spare.screen.tap("Take over")
    eventually(lambda: spare.screen.shows("Floor"), "the spare to show the list")


def _last_round(stand):
    return json.loads(stand.machine.run("cat /run/hoststand-stick/status.json"))["at"]
