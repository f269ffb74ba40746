"""Moved to `broker.bookings.fetch`, since the staff web checks a feed too."""

from broker.bookings.fetch import fetch as fetch
