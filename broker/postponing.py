"""Keeping out of a service the large modules that its libraries import and never use."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

_one_at_a_time = threading.Lock()


@contextmanager
def postponed(name: str, **known: object) -> Iterator[None]:
    """Whatever imports `name` in this block gets a stand-in, which imports it on first use.

    `known` are the attributes that a library reads as it is imported, which do not count as use.
    """
    stand_in = ModuleType(name)

    def withdraw() -> None:
        with _one_at_a_time:
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]

    def from_the_real_one(attribute: str) -> object:
        if attribute in ("__path__", "__file__"):  # Importing and inspecting ask for these.
            raise AttributeError(attribute)
        withdraw()
        return getattr(import_module(name), attribute)

    vars(stand_in).update(known, __getattr__=from_the_real_one)
    package, _, child = name.rpartition(".")
    if sys.modules.setdefault(name, stand_in) is stand_in and package:
        setattr(import_module(package), child, stand_in)
    try:
        yield
    finally:
        withdraw()
        for attribute in known:
            delattr(stand_in, attribute)
