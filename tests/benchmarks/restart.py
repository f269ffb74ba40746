"""How soon the board is back, in the demo's restaurant with its four weeks of history."""

import logging
import os
import signal
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from broker.client import HubAway
from broker.messages.shift import ShiftSet
from provisioning import supervisor
from provisioning.demo import restaurant
from provisioning.demo.guests import Guests
from provisioning.demo.rig import Rig
from provisioning.stack import BEHIND_THE_BOARD
from tests.benchmarks.needs import need_mosquitto
from tests.support.system import until

ROUNDS = 3
APPLIANCE = (*BEHIND_THE_BOARD, "kiosk")


def takes_a_command(rig):
    try:
        return rig.console.ask(ShiftSet(paused=False), seconds=0.2).ok
    except HubAway:
        return False


def seconds_to_recover(rig, names):
    """From `kill -9` until the hub saves a command and the kiosk's screen is connected to it."""
    began = time.monotonic()
    for name in names:
        os.kill(rig.supervisor.pids()[name], signal.SIGKILL)
    until(lambda: not rig.online() >= {"hub", "kiosk"}, "the loss to be noticed")
    rig.board = None

    def is_back():
        rig.supervisor.tend()
        return rig.online() >= {"hub", "kiosk"} and takes_a_command(rig)

    until(is_back, seconds=120)
    seconds = time.monotonic() - began
    until(lambda: rig.supervisor.tend() or rig.online() >= set(APPLIANCE), seconds=120)
    return seconds


def main():
    supervisor.SETTLED_SECONDS = 0  # Each kill stands for a first one, with no growing delay.
    logging.disable(logging.WARNING)
    os.environ.update(SDL_VIDEODRIVER="offscreen", SDL_AUDIODRIVER="dummy")
    killed = {"the hub": ["hub"], "the kiosk": ["kiosk"], "the broker": ["broker"]}
    killed["everything"] = ["broker", *APPLIANCE]
    site = restaurant.site_text(datetime.now(UTC))
    with TemporaryDirectory() as folder, Rig(Path(folder), site) as rig:
        Guests(rig).set_the_scene()
        rig.start(APPLIANCE)
        until(lambda: rig.online() >= set(APPLIANCE), seconds=120)
        for what, names in killed.items():
            times = [seconds_to_recover(rig, names) for _ in range(ROUNDS)]
            print(f"kill -9 {what:12} median {median(times):.1f} s, worst {max(times):.1f} s")


if __name__ == "__main__":
    need_mosquitto()
    main()
