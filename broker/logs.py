"""Logging that holds no guest details."""

import logging
import os
import sys
import threading
import traceback
from typing import Any

# These name numbers, tokens or message bodies as they work.
_TALKATIVE_LIBRARIES = ("twilio", "urllib3", "werkzeug", "waitress.queue", "alembic", "amqtt")


class _WithoutTheErrorsWords(logging.Formatter):
    """For libraries that log an exception themselves, as Flask and waitress do."""

    def formatException(self, ei: Any) -> str:
        return _described(ei[1]) if ei[1] else ""


def start_logging(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutTheErrorsWords(f"{service}: %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    sys.excepthook = lambda kind, error, trace: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)
    for library in _TALKATIVE_LIBRARIES:
        logging.getLogger(library).setLevel(logging.ERROR)


def log_failure(log: logging.Logger, what: str, error: BaseException) -> None:
    """Log where it went wrong, without the error's own words: they may quote a guest."""
    log.error("%s: %s", what, _described(error))


def _log_crash(error: BaseException | None) -> None:
    if error is not None and not isinstance(error, SystemExit):
        log_failure(logging.getLogger(), "Crashed", error)


def _described(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, ImportError):
        name += f" ({error})"
    elif isinstance(error, OSError) and error.errno:
        name += f" ({os.strerror(error.errno)})"
    return name + "\n" + "".join(traceback.format_tb(error.__traceback__))
