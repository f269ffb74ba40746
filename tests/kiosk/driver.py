"""The real kiosk in a process of its own, read and tapped from a test.

    with RunningKiosk(broker.login("kiosk")) as kiosk:
        kiosk.add_party("Ortega", 2, mobile="3125550101")
        kiosk.tap("Ready", beside="Ortega")
        kiosk.wait_for("to arrive")

Taps go in as the window's own pointer events, so they pass through Kivy's input and hit testing.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.system import until

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 30


class RunningKiosk:
    def __init__(
        self,
        login,
        size=(800, 480),
        now=None,
        diagonal_inches=7.0,
        environment=None,
        needs_touch=False,
    ):
        """With `now`, the kiosk's clock stands still at that instant."""
        self.taps = 0
        self._environment = {"SDL_VIDEODRIVER": "offscreen", "SDL_AUDIODRIVER": "dummy"}
        self._environment |= environment or {}
        self._settings = {
            "login": login.model_dump(mode="json"),
            "size": size,
            "now": now and now.isoformat(),
            "diagonal_inches": diagonal_inches,
            "needs_touch": needs_touch,
        }

    def __enter__(self):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.kiosk.puppet"],
            cwd=ROOT,
            env=os.environ | self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._request(self._settings)
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.communicate()

    def _request(self, request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        assert reply, "the kiosk has stopped"
        return json.loads(reply)

    def do(self, what, *arguments):
        return self._request([what, arguments])

    def targets(self):
        """All that can be tapped: `label`, `detail`, `beside`, `centre`, `size` and `settled`."""
        return self.do("targets")

    def labels(self):
        """Every piece of text on the screen."""
        return self.do("labels")

    def shows(self, text):
        return text in " ".join(self.labels())

    def wait_for(self, text, seconds=PATIENCE_SECONDS):
        self._until(lambda: self.shows(text), repr(text), seconds)

    def wait_until_gone(self, text, seconds=PATIENCE_SECONDS):
        self._until(lambda: not self.shows(text), f"{text!r} to go", seconds)

    def find(self, label, beside=None, seconds=PATIENCE_SECONDS):
        """A button, row or table by its label. `beside` is any text in the same row."""

        def match():
            self.do("settle")
            for target in self.targets():
                if target["label"] == label and (beside or "") in target["beside"]:
                    return target if target["settled"] else None
            return None

        return self._until(match, f"{label!r} beside {beside!r}", seconds)

    def tap(self, label, beside=None):
        def land():
            target = self.find(label, beside)
            return self.do("tap_if_still", target)

        until(land)
        self.taps += 1

    def type(self, text):
        """Press the on-screen keys. These are not counted in `taps`."""
        for character in text:
            label = "space" if character == " " else character
            keys = {t["label"]: t for t in self.targets() if not t["detail"]}
            if label not in keys:
                self.do("tap_if_still", keys["Shift" if character.isalpha() else "123"])
                keys = {t["label"]: t for t in self.targets() if not t["detail"]}
            self.do("tap_if_still", keys[label])

    def add_party(self, name, size, mobile=""):
        self.tap("Add")
        self.tap(str(size))
        self.type(name + mobile)
        self.tap("Add to list")
        self.wait_until_gone("Add to list")

    def drag(self, start, end):
        self.do("drag", start, end)

    def screenshot(self, path):
        self.do("screenshot", str(path))

    def _until(self, condition, what, seconds):
        try:
            return until(condition, what, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}; the screen shows {self.labels()}") from None
