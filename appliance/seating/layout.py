"""Moved to `appliance.floor.layout`."""

from appliance.floor.layout import *  # noqa: F403
