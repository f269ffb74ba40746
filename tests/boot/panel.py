"""Runs in the guest. QEMU has no touch panel, so this asks the kernel for one.

It has the axes of the official display's driver, edt-ft5x06. Each line written to the named pipe
is one tap, as fractions of the glass from its top left corner.
"""

import os
import sys
from itertools import count
from pathlib import Path

from evdev import AbsInfo, UInput
from evdev import ecodes as codes

LARGEST = 4095
ACROSS, DOWN = (codes.ABS_X, codes.ABS_MT_POSITION_X), (codes.ABS_Y, codes.ABS_MT_POSITION_Y)


def main(pipe):
    ranges = dict.fromkeys(ACROSS + DOWN, LARGEST)
    ranges |= {codes.ABS_MT_SLOT: 4, codes.ABS_MT_TRACKING_ID: 65535}
    axes = [(axis, AbsInfo(0, 0, most, 0, 0, 0)) for axis, most in ranges.items()]
    events = {codes.EV_KEY: [codes.BTN_TOUCH], codes.EV_ABS: axes}
    panel = UInput(events, name="Touch panel", input_props=[codes.INPUT_PROP_DIRECT])
    os.mkfifo(pipe)
    for touch in count(1):
        place = pipe.read_text().split()
        panel.write(codes.EV_ABS, codes.ABS_MT_TRACKING_ID, touch)
        for pair, fraction in zip((ACROSS, DOWN), place, strict=True):
            for axis in pair:
                panel.write(codes.EV_ABS, axis, round(float(fraction) * LARGEST))
        panel.write(codes.EV_KEY, codes.BTN_TOUCH, 1)
        panel.syn()
        # Lift at once: a slow frame in between would make it a touch too long to count.
        panel.write(codes.EV_ABS, codes.ABS_MT_TRACKING_ID, -1)
        panel.write(codes.EV_KEY, codes.BTN_TOUCH, 0)
        panel.syn()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
