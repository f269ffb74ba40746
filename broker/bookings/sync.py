"""From a file that has been read to the command that tells the hub.

A cancellation resells a table, so a booking's absence counts only where the file is known to be
whole: never in an empty file, and never while a bad row might be that very booking.
"""

from datetime import datetime, timedelta

from pydantic_core import to_json

from broker.bookings.booking import Diary, Reading
from broker.messages.imports import ReservationsImport
from broker.messages.reservations import FEED, MAX_BOOKINGS_IN_A_SYNC, Booking, ReservationsSync

MAX_BOOKINGS_BYTES = 370_000
UPLOAD_MARGIN = timedelta(hours=2)


def feed_sync(reading: Reading, diary: Diary) -> ReservationsSync:
    """A feed is the whole diary."""
    return _sync(FEED, reading, diary.begins, diary.ends)


def upload_sync(reading: Reading, diary: Diary) -> ReservationsSync:
    """For a program with nobody to confirm: it speaks for the hours that its bookings span."""
    starts = [booking.starts for booking in reading.bookings]
    if not starts:
        return _sync("upload", reading, diary.begins, diary.begins)
    return _sync("upload", reading, min(starts) - UPLOAD_MARGIN, max(starts) + UPLOAD_MARGIN)


def summary(reading: Reading, sync: ReservationsSync | ReservationsImport) -> str:
    """One line on what a file holds, with no guest details."""
    counts = {
        "marked cancelled": len(reading.cancelled),
        "past or too far ahead": reading.out_of_range + len(reading.bookings) - len(sync.bookings),
        "not a booking": len(reading.skipped),
        "not understood": len(reading.problems),
    }
    others = "".join(f", {count} {what}" for what, count in counts.items() if count)
    return f"{len(sync.bookings)} booking{'' if len(sync.bookings) == 1 else 's'}{others}."


def _sync(source: str, reading: Reading, since: datetime, until: datetime) -> ReservationsSync:
    bookings = sorted(reading.bookings, key=lambda booking: booking.starts)
    fitting = _how_many_fit(bookings, reading)
    if fitting < len(bookings):
        until = bookings[fitting].starts
    unread = [problem.booking for problem in reading.problems if problem.booking]
    is_whole = len(reading.problems) == len(unread) <= MAX_BOOKINGS_IN_A_SYNC
    is_empty = not (bookings or reading.cancelled or reading.out_of_range)
    return ReservationsSync(
        source=source,
        bookings=tuple(bookings[:fitting]),
        cancelled=tuple(reading.cancelled[-MAX_BOOKINGS_IN_A_SYNC:]),
        unread=tuple(unread) if is_whole else (),
        covers=(since, until) if is_whole and not is_empty else None,
        remarks={
            each.reservation: reading.remarks[each.reservation]
            for each in bookings[:fitting]
            if each.reservation in reading.remarks
        },
    )


def _how_many_fit(bookings: list[Booking], reading: Reading) -> int:
    """The soonest bookings go in one command; the rest follow as their days draw near."""
    size = 0
    for count, booking in enumerate(bookings):
        size += len(booking.encode())
        if (remarks := reading.remarks.get(booking.reservation)) is not None:
            size += len(to_json({booking.reservation: remarks}))
        if size > MAX_BOOKINGS_BYTES or count == MAX_BOOKINGS_IN_A_SYNC:
            return count
    return len(bookings)
