"""HTTP requests that end. The timeout in requests counts only silence, so a drip outlasts it."""

import http.client
import io
import time
from collections.abc import Callable
from typing import Any

import requests
from requests.adapters import HTTPAdapter

MAX_REDIRECTS = 5


def bounded_session(seconds: float, most_bytes: int) -> requests.Session:
    """Each answer, headers and all, must come within these limits, or it breaks off."""

    class Answer(http.client.HTTPResponse):
        def begin(self) -> None:
            self.fp = io.BufferedReader(_Rationed(self.fp, seconds, most_bytes))
            super().begin()

    class Adapter(HTTPAdapter):
        def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
            pool: Any = super().get_connection_with_tls_context(*arguments, **options)
            pool.ConnectionCls = connection_class(type(pool).ConnectionCls)
            return pool

    def connection_class(usual: Callable[..., Any]) -> Callable[..., Any]:
        def connection(**options: Any) -> Any:
            made = usual(**options)
            made.response_class = Answer
            return made

        return connection

    session = requests.Session()
    session.max_redirects = MAX_REDIRECTS
    for scheme in ("http://", "https://"):
        session.mount(scheme, Adapter())
    return session


class _Rationed(io.RawIOBase):
    def __init__(self, source: io.BufferedReader, seconds: float, most_bytes: int) -> None:
        self._source = source
        self._give_up_at = time.monotonic() + seconds
        self._bytes_left = most_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if time.monotonic() > self._give_up_at or self._bytes_left < 0:
            raise TimeoutError("The answer is too slow or too long")
        count = self._source.readinto1(buffer)
        self._bytes_left -= count
        return count

    def close(self) -> None:
        self._source.close()
        super().close()
