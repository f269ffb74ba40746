"""A machine's touchscreen as a host has it: pixels to look at, and glass to tap."""

import subprocess
import time
from pathlib import Path

from kiosk.stand.errands import ANSWER_SECONDS
from tests.boot.machine import PANEL, eventually
from tests.boot.reading import USUAL_SIZES_DP, places_of, without_caret

PIPE = "/run/panel/taps"
PATIENCE_SECONDS = 300
# The kiosk ignores a tap on a button that has only just appeared.
GLANCE_SECONDS = 0.6


class Screen:
    def __init__(self, machine):
        self.rotation = 0
        self._machine = machine

    def plug_in_the_panel(self):
        self._machine.run(
            "cat > /run/panel.py; modprobe uinput; "
            f"systemd-run -u panel -p RuntimeDirectory=panel python3 /run/panel.py {PIPE}; "
            f"until test -p {PIPE}; do sleep 0.5; done; udevadm settle",
            Path(__file__).with_name("panel.py").read_bytes(),
        )

    def wait_until_the_panel_is_read(self):
        """A tap that comes before the kiosk has opened the panel is lost."""
        panel = "/dev/input/$(ls /sys/devices/virtual/input/*/ | grep event)"
        held = f"ls -l /proc/$(systemctl show -P MainPID hoststand-kiosk)/fd | grep {panel}$"
        eventually(lambda: self._machine.attempt(held)[0] == 0, "the kiosk to open the panel")

    def unplug_the_panel(self):
        self._machine.run("systemctl stop panel; udevadm settle")

    def picture(self):
        """The way up that the host sees it."""
        return self._machine.screenshot().rotate(-self.rotation, expand=True)

    def shows(self, label, sizes_dp=USUAL_SIZES_DP):
        return places_of(label, self.picture(), sizes_dp)

    def wait_for(self, label, sizes_dp=USUAL_SIZES_DP):
        what = f"{label!r} on the screen"
        return eventually(lambda: self.shows(label, sizes_dp), what, PATIENCE_SECONDS)

    def qr_code(self):
        path = self._machine.folder / "screen.png"
        self.picture().save(path)
        scan = subprocess.run(["zbarimg", "--quiet", "--raw", path], capture_output=True, text=True)
        return scan.stdout.strip()

    def tap(self, label, then=None):
        """Tap the topmost such label, just once, and wait for what should follow."""
        x, y = self.wait_for(label)[0]
        time.sleep(GLANCE_SECONDS)
        width, height = PANEL[::-1] if self.rotation % 180 else PANEL
        x, y = x / width, y / height
        for _ in range(self.rotation // 90):
            x, y = y, 1 - x
        self._machine.run(f"echo {x} {y} > {PIPE}")
        if then:
            self.wait_for(then)

    def send(self, label, then):
        """Emulation can outlast the kiosk's wait for the hub. Tapping again is safe."""

        def sent():
            if self.shows(label):
                self.tap(label)
            time.sleep(ANSWER_SECONDS)
            return self.shows(then)

        eventually(sent, f"the hub to take {label!r}", PATIENCE_SECONDS)

    def type(self, word):
        """Into an empty field. A key that arrived twice would spell another word."""
        for letter in word:
            self.tap(letter)
        eventually(lambda: places_of(word, without_caret(self.picture())), word, PATIENCE_SECONDS)
