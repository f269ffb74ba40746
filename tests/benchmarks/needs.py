"""What a benchmark must have for its figures to be the appliance's."""

import sys

from broker.mosquitto import find_mosquitto


def need_mosquitto():
    """The demo's broker is slower, which raises the floor and flatters every ratio to it."""
    if find_mosquitto() is None:
        sys.exit("This benchmark needs Mosquitto (apt install mosquitto).")
