"""Telling the hub what buttons say, while a manager is naming them."""

from collections.abc import Callable

from pydantic import ValidationError

from broker.messages.opening import ButtonHeard, Press
from broker.sender import Sends
from pager.readymade import Report

QUIET_SECONDS = 2.0
MAX_REPORTS_AT_ONCE = 6
"""A dial can say dozens of things a second."""


class Teaching:
    def __init__(self, hub: Sends, clock: Callable[[], float]) -> None:
        self._hub = hub
        self._clock = clock
        self._told_at: dict[Press, float] = {}

    def tell(self, report: Report, table: str | None) -> None:
        untaught = report.gesture.value if report.gesture else "step"
        try:
            press = Press(
                device=report.device,
                key=report.key,
                action=report.action,
                meaning=untaught if report.understood else "unknown",
                table=table,
            )
        except ValidationError:  # No action, or a name that no [[button]] could have.
            return
        now = self._clock()
        self._told_at = {each: at for each, at in self._told_at.items() if now - at < QUIET_SECONDS}
        if press not in self._told_at and len(self._told_at) < MAX_REPORTS_AT_ONCE:
            self._told_at[press] = now
            self._hub.send(ButtonHeard(press=press))
