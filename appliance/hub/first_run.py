"""The one-time code that shows that whoever sets a new stand up can see its screen.

It is kept in memory and given only as an answer, so it is in no file, log or retained message.
"""

import hmac
import re
import secrets
from collections import deque
from collections.abc import Callable

from appliance.site.schema import Site
from broker.messages.base import Answer
from broker.messages.opening import CODE_DIGITS, WelcomeAsk, WelcomeCode, WelcomeTry

MISSES_ALLOWED = 5
MISSES_COUNT_FOR_SECONDS = 120


class FirstRun:
    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic = monotonic
        self._code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}d}"
        self._misses: deque[float] = deque(maxlen=MISSES_ALLOWED)

    def answer(self, site: Site, query: WelcomeAsk | WelcomeTry, query_id: str) -> Answer:
        if not site.is_new:
            return Answer(id=query_id, ok=False, reason="This stand has been set up already.")
        if isinstance(query, WelcomeAsk):
            return Answer(id=query_id, ok=True, data=WelcomeCode(code=self._code).model_dump())
        problem = self._problem_with(query.code)
        return Answer(id=query_id, ok=not problem, reason=problem)

    def _problem_with(self, typed: str) -> str:
        now, misses = self._monotonic(), self._misses
        if len(misses) == MISSES_ALLOWED and now - misses[0] < MISSES_COUNT_FOR_SECONDS:
            return f"Too many wrong codes. Try again in {MISSES_COUNT_FOR_SECONDS // 60} minutes."
        if hmac.compare_digest(re.sub(r"[^0-9]", "", typed), self._code):
            return ""
        misses.append(now)
        return "That is not the code on the stand’s screen."
