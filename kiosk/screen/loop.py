"""The frame loop.

Kivy's own runs sixty times a second for ever. This one does so only while a finger is about;
otherwise it sleeps between looks at the touchscreen, and news from the hub wakes it at once.
"""

import gc
import logging
import time
from collections.abc import Callable
from typing import Any

from kivy.base import EventLoop, runTouchApp, stopTouchApp
from kivy.core.window import Window
from kivy.graphics.opengl import glFinish
from kivy.metrics import Metrics

from broker.logs import log_failure
from broker.watchdog import Watchdog
from kiosk.pages.alerts import for_the_stand
from kiosk.pages.frame import picture
from kiosk.pages.opening import trial_alarms
from kiosk.screen import theme
from kiosk.screen.fingers import LONGEST_TOUCH_SECONDS, Fingers, panel_is_there
from kiosk.screen.layouts import Screen
from kiosk.screen.sound import Speaker
from kiosk.stand.chimes import Chimes
from kiosk.stand.keyboard import BACKSPACE, ENTER
from kiosk.stand.stand import Stand

FRAME_SECONDS = 1 / 60
IDLE_POLL_SECONDS = 0.04
LIVELY_SECONDS = 2.0
OPENING_FRAMES = 3
"""The kernel's display shows nothing of the first, so a page that never changed stayed black."""

KEYS = {8: BACKSPACE, 13: ENTER, 271: ENTER}

log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self,
        stand: Stand,
        diagonal_inches: float,
        connection_problem: Callable[[], str],
        on_sound: Callable[[bool], object],
        on_panel: Callable[[bool], object] = lambda there: None,
    ) -> None:
        self.stand = stand
        self._diagonal_inches = diagonal_inches
        self.screen = self._screen_to_fit()
        self._connection_problem = connection_problem
        self._on_sound, self._on_panel = on_sound, on_panel
        self._chimes, self._speaker = Chimes(), Speaker()
        self._fingers: dict[Any, float] = {}
        self._lively_until = 0.0
        self._drawn_in_second = 0
        self._touched = self._failing = False
        Window.set_title("hoststand")
        Window.clearcolor = theme.BACKGROUND
        Window.bind(on_motion=self._feel, on_textinput=self._hear_text, on_key_down=self._hear_key)
        # Where nothing paces the frames, a software renderer queues up hundreds of megabytes.
        Window.bind(on_flip=lambda window: glFinish())
        EventLoop.add_input_provider(Fingers())
        runTouchApp(self.screen, embedded=True)
        # A full collection over all that Kivy has loaded would drop three frames.
        gc.freeze()

    def run(self) -> None:
        watchdog = Watchdog()
        for _ in range(OPENING_FRAMES):
            Window.canvas.ask_update()
            self.turn()
        watchdog.ready()
        while not EventLoop.quit:
            self._rest()
            self.turn()
            if not self._failing:
                watchdog.progress()
        stopTouchApp()

    def stop(self) -> None:
        EventLoop.quit = True

    def turn(self) -> None:
        """Take in touches and news, and draw whatever has changed."""
        try:
            Window.mainloop()
            EventLoop.dispatch_input()
            self._refresh()
            EventLoop.idle()
        except Exception as error:  # One page's fault must not cost the host the list.
            log_failure(log, "A page failed", error)
            self._failing = True
            self.stand.pages.clear()
            self.stand.complain("Something went wrong there. Check the list before you go on.")

    def _screen_to_fit(self) -> Screen:
        self._fitted_to = tuple(Window.size)
        Metrics.density = theme.density(Window.width, Window.height, self._diagonal_inches)
        self.stand.is_wide = Window.width / Metrics.density >= theme.PLAN_BESIDE_FROM_DP
        return Screen()

    def _refit(self) -> None:
        """A window manager may make the window full screen only after it has opened."""
        Window.remove_widget(self.screen)
        self.screen = self._screen_to_fit()
        Window.add_widget(self.screen)
        self._touched = True

    def _refresh(self) -> None:
        if tuple(Window.size) != self._fitted_to:
            self._refit()
        second = int(time.monotonic())
        news = self.stand.news.is_set() or second != self._drawn_in_second
        if news and not self._held():
            self._drawn_in_second = second
            self.stand.catch_up()
            self._on_panel(panel_is_there())
            alerts = for_the_stand(self.stand) + trial_alarms(self.stand)
            if chime := self._chimes.due(alerts, time.monotonic()):
                self._on_sound(self._speaker.play(chime))
        elif not self._touched:
            return
        self._touched = False
        self.screen.show(picture(self.stand, self._connection_problem()))
        self._failing = False

    def _held(self) -> bool:
        for touch, landed_at in list(self._fingers.items()):
            if time.monotonic() - landed_at > LONGEST_TOUCH_SECONDS:
                touch.ud["abandoned"] = True
                del self._fingers[touch]
        return bool(self._fingers)

    def _rest(self) -> None:
        if self._fingers:
            time.sleep(FRAME_SECONDS)
        else:
            lively = time.monotonic() < self._lively_until
            self.stand.news.wait(FRAME_SECONDS if lively else IDLE_POLL_SECONDS)

    def _feel(self, window: object, phase: str, touch: Any) -> None:
        if not touch.is_touch:
            return
        if phase == "begin":
            self._fingers[touch] = time.monotonic()
        elif phase == "end":
            self._fingers.pop(touch, None)
            self._note_input()

    def _hear_text(self, window: object, text: str) -> None:
        if self.screen.picture.alarm is None and self.stand.pages:
            self.stand.pages[-1].type(text)
            self._note_input()

    def _hear_key(self, window: object, key: int, *details: object) -> None:
        if key in KEYS:
            self._hear_text(window, KEYS[key])

    def _note_input(self) -> None:
        self._touched = True
        self._lively_until = time.monotonic() + LIVELY_SECONDS
        self.stand.touched()
