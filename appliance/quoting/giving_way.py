"""Letting the hub drop a forecast half way, so that a press never waits for one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_someone_waits: ContextVar[Callable[[], bool]] = ContextVar("someone_waits", default=bool)


class GaveWay(Exception):
    pass


@contextmanager
def giving_way_when(someone_waits: Callable[[], bool]) -> Iterator[None]:
    """Inside this, a forecast may raise `GaveWay`. A rule's own forecast never does."""
    token = _someone_waits.set(someone_waits)
    try:
        yield
    finally:
        _someone_waits.reset(token)


def give_way_if_asked() -> None:
    if _someone_waits.get()():
        raise GaveWay
