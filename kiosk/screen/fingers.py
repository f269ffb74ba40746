"""Fingers on the touch panel, taken from SDL and handed to Kivy.

Kivy drops SDL's finger events except on phones, and counts on SDL to make mouse events of them.
On a bare panel (KMSDRM) SDL makes none. Kivy's own panel readers are no cure: they look for a
panel only once, and under a desktop they repeat each touch. So SDL, which follows panels as they
come and go, is the one source, and `prepare_kivy` tells it never to copy a finger to the mouse.
"""

import ctypes
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from kivy.core.window import _window_sdl2
from kivy.core.window.window_sdl2 import SDL2MotionEvent
from kivy.input.provider import MotionEventProvider

LONGEST_TOUCH_SECONDS = 10.0
"""Anything on the screen for longer is a menu or a spill, and must not hold back an alarm."""

# These and `FingerEvent` are from SDL 2's SDL_events.h and SDL_touch.h.
FINGER_DOWN, FINGER_UP, FINGER_MOTION = 0x700, 0x701, 0x702
DIRECT_DEVICE = 0
TRACKPADS = (1, 2)


class FingerEvent(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_uint32),
        ("timestamp", ctypes.c_uint32),
        ("device", ctypes.c_int64),
        ("finger", ctypes.c_int64),
        ("x", ctypes.c_float),
        ("y", ctypes.c_float),
    )


_Watcher = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(FingerEvent))

# Kivy's wheel has its own copy of SDL, which is reached through the module that links to it.
sdl = ctypes.CDLL(_window_sdl2.__file__)
sdl.SDL_GetTouchDevice.restype = ctypes.c_int64
sdl.SDL_GetTouchDeviceType.argtypes = (ctypes.c_int64,)


def panel_is_there() -> bool:
    """Whether SDL has a touch panel open, which takes the right to read it as well as a cable."""
    devices = map(sdl.SDL_GetTouchDevice, range(sdl.SDL_GetNumTouchDevices()))
    return DIRECT_DEVICE in map(sdl.SDL_GetTouchDeviceType, devices)


class Fingers(MotionEventProvider):
    """Follows one finger at a time, so that a hand on Ready cannot also press Seat."""

    def __init__(self) -> None:
        super().__init__("fingers", "")
        self._watcher = _Watcher(self._watch)
        self._events: deque[FingerEvent] = deque()
        self._touch: Any = None
        self._landed_at = 0.0

    def start(self) -> None:
        sdl.SDL_AddEventWatch(self._watcher, None)

    def stop(self) -> None:
        sdl.SDL_DelEventWatch(self._watcher, None)

    def update(self, dispatch_fn: Callable[[str, Any], None]) -> None:
        while self._events:
            event = self._events.popleft()
            finger, place = (event.device, event.finger), (event.x, 1 - event.y, 1)
            followed = self._touch is not None and self._touch.id == finger
            if event.type == FINGER_DOWN:
                # A panel that is unplugged under a finger never says that it has lifted.
                if self._touch is not None and (followed or self._has_outstayed()):
                    self._touch.ud["abandoned"] = True
                    self._lift(dispatch_fn)
                if self._touch is None:
                    self._touch = SDL2MotionEvent(self.device, finger, place)
                    self._landed_at = time.monotonic()
                    dispatch_fn("begin", self._touch)
            elif followed and event.type == FINGER_MOTION:
                self._touch.move(place)
                dispatch_fn("update", self._touch)
            elif followed:
                self._lift(dispatch_fn)

    def _has_outstayed(self) -> bool:
        return time.monotonic() - self._landed_at > LONGEST_TOUCH_SECONDS

    def _lift(self, dispatch_fn: Callable[[str, Any], None]) -> None:
        self._touch.update_time_end()
        dispatch_fn("end", self._touch)
        self._touch = None

    def _watch(self, unused: object, pointer: Any) -> int:
        event = pointer.contents
        is_finger = event.type in (FINGER_DOWN, FINGER_UP, FINGER_MOTION)
        if is_finger and sdl.SDL_GetTouchDeviceType(event.device) not in TRACKPADS:
            self._events.append(FingerEvent.from_buffer_copy(event))
        return 0
