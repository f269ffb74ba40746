"""Moved to `broker.notation`."""

from broker.notation import *  # noqa: F403
