"""Moved to `appliance.going_back`."""

from appliance.going_back import *  # noqa: F403
