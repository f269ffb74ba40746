"""Keeping a calendar's repeat rules from costing more than they are worth.

dateutil looks for a rule's next date until the year 9999, so a rule that never comes round costs
seconds. Each rule is first tried in the 9990s, on years with the same weekdays and leap days as
ours, where that search soon ends.
"""

import time
from datetime import date, datetime
from itertools import islice
from typing import Any

from dateutil.rrule import rrule, rruleset, rrulestr
from icalendar import Component

from broker.spreadsheet import UnreadableFileError

MAX_SERIES_AGE_YEARS = 30
MAX_YEARS_BETWEEN_REPEATS = 8
MAX_WORK_SECONDS = 10

_REPEATS = {"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}
_LATEST_YEAR = 2090


class WorkLimit:
    """Processor time, so that a busy machine refuses no more than an idle one."""

    def __init__(self) -> None:
        self._ends = time.thread_time() + MAX_WORK_SECONDS

    def check(self) -> None:
        if time.thread_time() > self._ends:
            raise UnreadableFileError(
                f"the calendar's entries take more than {MAX_WORK_SECONDS} s to work out"
            )


def rules_of(part: Component) -> list[Any]:
    rules = part.get("RRULE", [])
    return rules if isinstance(rules, list) else [rules]


def check_rule(rule: Any, start: date, horizon: date) -> None:
    """ValueError unless the rule's dates can be followed past the horizon at little cost."""
    if _is_more_than_daily(rule):
        raise ValueError("it must repeat daily, weekly, monthly or yearly")
    if min(rule.get("INTERVAL", [1])) < 1:
        raise ValueError("its RRULE has an interval below 1")
    if horizon.year - start.year > MAX_SERIES_AGE_YEARS:
        raise ValueError(f"its repeats began more than {MAX_SERIES_AGE_YEARS} years ago")
    if start.year > _LATEST_YEAR:
        raise ValueError(f"the year {start.year} cannot be right")
    if rule.keys() <= {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST"}:
        return
    horizon = max(horizon, start)
    shift = _years_to_the_end(horizon.year)
    first, last = (datetime(day.year + shift, day.month, day.day) for day in (start, horizon))  # noqa: DTZ001
    try:
        comes_round = _endless(rule, first).after(last)
    except (ValueError, LookupError, TypeError):
        comes_round = None
    if comes_round is None:
        raise ValueError("its RRULE names a day that never comes")


def check_zones(calendar: Component, limit: WorkLimit) -> None:
    """A zone's clocks change by repeat rules too, and each must come once a year."""
    zones = (part for part in calendar.subcomponents if part.name == "VTIMEZONE")
    rules = [rule for zone in zones for part in zone.subcomponents for rule in rules_of(part)]
    for rule in rules:
        limit.check()
        try:
            is_yearly = rule.get("FREQ") == ["YEARLY"] and not _is_more_than_daily(rule)
            changes = list(islice(_endless(rule, datetime(9970, 1, 1)), 31)) if is_yearly else []  # noqa: DTZ001
        except (ValueError, LookupError, TypeError, AttributeError):
            changes = []
        if not 1 <= len(changes) <= 30:
            raise UnreadableFileError("the calendar has a time zone whose rules cannot be right")


def _is_more_than_daily(rule: Any) -> bool:
    often = any(len(rule.get(part, [])) > 1 for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    return often or not _REPEATS.issuperset(rule.get("FREQ", [None]))


def _endless(rule: Any, first: datetime) -> rrule | rruleset:
    parts = {name: value for name, value in rule.items() if name not in ("COUNT", "UNTIL")}
    if len(parts.get("BYSETPOS", ())) > 10 or parts.get("INTERVAL", [1])[0] < 1:
        raise ValueError("no calendar writes this")
    written = ";".join(f"{name}={','.join(map(str, values))}" for name, values in parts.items())
    return rrulestr(written, dtstart=first)


def _years_to_the_end(year: int) -> int:
    latest = (date.max.year - MAX_YEARS_BETWEEN_REPEATS - year) // 4 * 4
    weekday = date(year, 3, 1).weekday()
    return next(n for n in range(latest, 0, -4) if date(year + n, 3, 1).weekday() == weekday)
