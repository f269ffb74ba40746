"""The hours of the day that a report is narrowed to, by the restaurant's own clock."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sqlalchemy import ColumnElement, case, literal

HOURS_IN_A_DAY = 24

_HOUR = 3600
_DAY = HOURS_IN_A_DAY * _HOUR
_FINEST_CHANGE = 15 * 60


@dataclass(frozen=True)
class ClockHours:
    since: int
    until: int
    """Not included. If it is not after `since`, it is on the next day."""
    zone: tzinfo

    def __str__(self) -> str:
        return f"{self.since}-{self.until}"

    def include(self, seconds: ColumnElement[int], first: date, last: date) -> ColumnElement[bool]:
        """For a column of instants on those nights. SQLite knows no zones, so it is told."""
        local = seconds + self._offset_of(seconds, first, last)
        length = (self.until - self.since) % HOURS_IN_A_DAY or HOURS_IN_A_DAY
        return (local - self.since * _HOUR) % _DAY < length * _HOUR

    def _offset_of(
        self, seconds: ColumnElement[int], first: date, last: date
    ) -> ColumnElement[int]:
        start, end = (int(datetime.combine(day, time(), UTC).timestamp()) for day in (first, last))
        offset, changes = self._offset_at(start - _DAY), []
        for day in range(start - _DAY, end + 3 * _DAY, _DAY):
            if self._offset_at(day + _DAY) != offset:
                steps = range(day, day + _DAY + 1, _FINEST_CHANGE)
                change = next(step for step in steps if self._offset_at(step) != offset)
                changes.append((seconds < change, offset))
                offset = self._offset_at(change)
        return case(*changes, else_=offset) if changes else literal(offset)

    def _offset_at(self, seconds: int) -> int:
        offset = datetime.fromtimestamp(seconds, self.zone).utcoffset() or timedelta()
        return int(offset.total_seconds())
