"""Polling the reservations feed. While it is down the hub keeps its last good copy."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from broker.bookings.feed_settings import FeedSettings
from broker.bookings.fetch import fetch
from broker.bookings.files import read_bookings
from broker.bookings.sync import feed_sync, summary
from broker.columns import USUAL_LABEL_ENTRIES, Survey
from broker.messages.base import Answer
from broker.messages.reservations import ReservationsSync
from broker.notation import count
from broker.presence import Check
from broker.sender import Sends
from broker.settings.cloudlink import CloudlinkSettings
from broker.settings.layouts import Layout
from broker.spreadsheet import UnreadableFileError

RETRY_SECONDS = 60
CARRY_ON_SECONDS = 30
RESEND_UNCHANGED_SECONDS = 3600
PROBLEMS_NAMED = 5

_CHECK = "Reservations feed"
_CHECK_AGAIN = "On the staff web, open Bookings and check the feed."


class ReservationFeed:
    def __init__(
        self,
        hub: Sends,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._hub = hub
        self._now = now
        self._monotonic = monotonic
        self._options = FeedSettings()
        self._layout = Layout()
        self._first_shape: tuple[str, ...] = ()
        self._poll_at = self._resend_at = 0.0
        self._last_sent: ReservationsSync | None = None
        self._awaiting_hub = False
        self._checks: list[Check] = []

    def step(self, settings: CloudlinkSettings) -> list[Check]:
        """Poll if it is time, and say how the feed is doing. It may block on the network."""
        keys = FeedSettings.model_fields.keys() & settings.reservations.keys()
        options = FeedSettings(**{key: settings.reservations[key] for key in keys})
        if not options.feed:
            return []
        is_changed = (options, settings.feed_layout) != (self._options, self._layout)
        if (is_changed or self._monotonic() >= self._poll_at) and not self._awaiting_hub:
            if options.feed != self._options.feed:
                self._first_shape = ()
            self._options, self._layout = options, settings.feed_layout
            self._poll(settings)
        return self._checks

    def _poll(self, settings: CloudlinkSettings) -> None:
        self._poll_at = self._monotonic() + RETRY_SECONDS
        diary = replace(
            self._options.diary(settings.timezone, self._now()),
            hours=settings.hours,
            day_ends=settings.day_ends,
            restaurant=settings.restaurant,
            otherwise=self._layout,
        )
        try:
            reading = read_bookings(fetch(self._options.feed), diary)
        except UnreadableFileError as error:
            self._report_failure(f"Not read, because {str(error)[:300]}")
            return
        self._poll_at = self._monotonic() + self._options.poll_minutes * 60
        sync = feed_sync(reading, diary)
        gone, new = self._changes_in_shape(reading.survey)
        is_doubted = gone and reading.survey.kind != "calendar"
        if is_doubted:
            # Without its id or its surname, every booking would seem to have left.
            sync = sync.model_copy(update={"covers": None})
        # Checks reach the log, so they name rows and headings, and quote no cell.
        places = ", ".join(p.place.partition(" (")[0] for p in reading.problems[:PROBLEMS_NAMED])
        unknown = sum(each.meaning is None for each in reading.survey.statuses.values())
        unseen = [] if self._layout.shape else [c.key for c in reading.survey.left_out]
        troubles = (
            places and f"See {places}.",
            unknown and f"{count(unknown, 'status', 'statuses')} not known.",
            gone and f"No longer has {_quoted(gone)}.",
            is_doubted and "Nothing is cancelled for being missing from it.",
            new and f"Now has {_quoted(new)}.",
        )
        said = (summary(reading, sync), *troubles, unseen and f"Left out: {_quoted(unseen)}.")
        detail, ok = " ".join(str(each) for each in said if each)[:500], not any(troubles)
        self._checks = [Check(name=_CHECK, ok=ok, detail=detail, fix="" if ok else _CHECK_AGAIN)]
        if sync != self._last_sent or self._monotonic() >= self._resend_at:
            self._last_sent, self._awaiting_hub = sync, True
            self._resend_at = self._monotonic() + RESEND_UNCHANGED_SECONDS
            self._hub.send(sync, self._hear)

    def _changes_in_shape(self, survey: Survey) -> tuple[list[str], list[str]]:
        """The headings gone and new since it was checked, or else since it was first read."""
        self._first_shape = self._first_shape or survey.shape
        was = self._layout.shape or self._first_shape
        present = {column.key for column in survey.columns}
        # A calendar with only an entry or two shows too little to have lost a label.
        is_telling = survey.kind != "calendar" or survey.entries >= USUAL_LABEL_ENTRIES
        gone = [key for key in was if key not in present and is_telling]
        seen = {*was, *self._layout.columns}
        return gone, [key for key in survey.shape if key not in seen]

    def _hear(self, answer: Answer) -> None:
        if not answer.ok:
            self._last_sent = None
            self._report_failure(f"The hub refused it: {answer.reason[:200]}")
        elif answer.data.get("unsearched"):
            self._last_sent, self._poll_at = None, self._monotonic() + CARRY_ON_SECONDS
        self._awaiting_hub = False

    def _report_failure(self, what: str) -> None:
        detail = f"{what}. The last good copy is in use."
        fix = _CHECK_AGAIN
        self._checks = [Check(name=_CHECK, ok=False, detail=detail, fix=fix)]


def _quoted(headings: list[str]) -> str:
    named = ", ".join(f'"{each[:30]}"' for each in headings[:PROBLEMS_NAMED])
    return named + (" and more" if len(headings) > PROBLEMS_NAMED else "")
