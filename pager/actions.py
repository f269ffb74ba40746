"""What the actions of ready-made buttons mean, in each maker's words.

Some makers report every step of one press: the finger going down, the hold, the finger lifting.
Only one step may count, and never the first, which could still become a hold.
"""

import re
from dataclasses import dataclass

from pager.gestures import Gesture

# A hurried double tap means what a single one does. Only holding undoes.
_PRESSES = (
    *("single", "double", "triple", "quadruple", "on", "off", "toggle", "press"),
    *("short_release", "double_press", "press_release"),
    *("s", "ss", "sss", "single_push", "double_push", "triple_push"),
)
_HOLDS = ("long", "hold", "brightness_move_up", "long_press", "l", "long_push")
_OTHER_STEPS = (
    *("initial_press", "release", "long_release", "hold_release", "brightness_stop"),
    *("btn_down", "btn_up", "clear"),
)
_GESTURES = {
    **dict.fromkeys(_PRESSES, Gesture.PRESS),
    **dict.fromkeys(_HOLDS, Gesture.HOLD),
    **dict.fromkeys(_OTHER_STEPS),
}

_SIDES = {"left": 1, "right": 2, "both": 3, "center": 3}
_NAMED_KEYS = {"on": 1, "up": 2, "down": 3, "off": 4, **_SIDES}
_HUE = re.compile(r"(?P<key>on|up|down|off|left|right)_(?P<step>(?:press|hold)(?:_release)?)")
_KEYED = (
    re.compile(r"(?:button_|dots_)?(?P<key>\d{1,2})_(?P<step>.+)"),  # IKEA, Tuya
    re.compile(r"(?P<step>.+)_button_(?P<key>\d{1,2})"),  # Sonoff
    re.compile(rf"(?P<step>.+)_(?P<key>{'|'.join(_SIDES)})"),  # Aqara
)


@dataclass(frozen=True)
class Meaning:
    """`key` counts the buttons on a device from 1. With no gesture, it is a step of a press."""

    gesture: Gesture | None
    key: int = 1


def meaning_of(action: str) -> Meaning | None:
    """None if the action is not understood."""
    action = action.lower()
    if action in _GESTURES:
        return Meaning(_GESTURES[action])
    if hue := _HUE.fullmatch(action):
        # On a Hue switch, "press" is only the finger going down.
        gesture = None if hue["step"] == "press" else _GESTURES[hue["step"]]
        return Meaning(gesture, _NAMED_KEYS[hue["key"]])
    for pattern in _KEYED:
        if (found := pattern.fullmatch(action)) and found["step"] in _GESTURES:
            key = _NAMED_KEYS.get(found["key"]) or int(found["key"])
            return Meaning(_GESTURES[found["step"]], key)
    return None
