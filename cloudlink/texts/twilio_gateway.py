"""The only module that calls Twilio's API."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from itertools import takewhile
from typing import Any

import requests
from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client
from urllib3.exceptions import MaxRetryError

from broker.twilio_errors import ACCOUNT_TROUBLE, SUSPENDED, TRIAL, Trouble
from cloudlink.credentials import TwilioCredentials
from cloudlink.texts.gateway import (
    BadCredentials,
    Incoming,
    Outgoing,
    Rejected,
    Throttled,
    Unavailable,
    Uncertain,
)

TIMEOUT_SECONDS = 8.0
PAGE_SIZE = 50
MAX_VALIDITY_SECONDS = 36_000
MIN_VALIDITY_SECONDS = 6

_NOT_TWILIO = "The answer was not Twilio's: is the wifi asking for a sign-in?"
# The client logs each request's address, which holds a guest's number.
_SILENT = logging.Logger("twilio", logging.CRITICAL)


@dataclass(frozen=True)
class Number:
    """How the restaurant's number is set up at Twilio."""

    sid: str
    can_text: bool
    sms_url: str
    voice_url: str


class TwilioGateway:
    def __init__(
        self, credentials: TwilioCredentials, timeout_seconds: float = TIMEOUT_SECONDS
    ) -> None:
        self._number = credentials.number
        self._reads = _client(credentials, timeout_seconds, keep_alive=True)
        # A send opens its own connection. In an outage it then fails while connecting, which
        # proves that nothing went; on a kept connection it would fail with no way to tell.
        self._sends = _client(credentials, timeout_seconds, keep_alive=False)

    def send(self, to: str, body: str, valid_seconds: int, callback_url: str | None) -> str:
        with _plain_errors():
            message = self._sends.messages.create(
                to=to,
                from_=self._number,
                body=body,
                validity_period=min(max(valid_seconds, MIN_VALIDITY_SECONDS), MAX_VALIDITY_SECONDS),
                status_callback=callback_url,
            )
            return str(message.sid)

    def sent_to(self, to: str) -> list[Outgoing]:
        # No date filter: a text still in Twilio's queue has no date sent, and would be missed.
        with _plain_errors():
            messages = self._reads.messages.list(to=to, from_=self._number, limit=PAGE_SIZE)
            return [_outgoing(message) for message in messages]

    def fetch(self, sid: str) -> Outgoing:
        with _plain_errors():
            return _outgoing(self._reads.messages(sid).fetch())

    def received_since(self, since: datetime) -> list[Incoming]:
        # The filter may round down to a whole GMT day. The list is sorted newest first, so
        # stopping at the first older text saves paging through the whole evening on each poll.
        with _plain_errors():
            messages = self._reads.messages.stream(
                to=self._number, date_sent_after=since, page_size=PAGE_SIZE
            )
            texts = (
                Incoming(each.sid, each.from_, each.body or "", each.date_sent or each.date_created)
                for each in messages
                if each.direction == "inbound"
            )
            return list(takewhile(lambda text: text.sent_at >= since, texts))[::-1]

    def number(self) -> Number | None:
        """None if the number is not on this account."""
        with _plain_errors():
            for each in self._reads.incoming_phone_numbers.list(phone_number=self._number, limit=1):
                can_text = bool(each.capabilities.get("sms"))
                return Number(each.sid, can_text, each.sms_url or "", each.voice_url or "")
        return None

    def account_trouble(self) -> Trouble | None:
        """What would stop every text, found before a guest's is refused."""
        with _plain_errors():
            account = self._reads.api.account.fetch()
        if account.status in ("suspended", "closed"):
            return SUSPENDED
        return TRIAL if account.type == "Trial" else None

    def point_number(self, number: Number) -> None:
        with _plain_errors():
            self._reads.incoming_phone_numbers(number.sid).update(
                sms_url=number.sms_url,
                sms_method="POST",
                voice_url=number.voice_url,
                voice_method="POST",
            )


def _client(credentials: TwilioCredentials, timeout_seconds: float, keep_alive: bool) -> Client:
    http = TwilioHttpClient(
        pool_connections=keep_alive,
        request_hooks={"response": _raise_for_status},
        timeout=timeout_seconds,
        logger=_SILENT,
    )
    token = credentials.auth_token.get_secret_value()
    client = Client(credentials.account_sid, token, http_client=http)
    client.api.base_url = credentials.base_url
    return client


def _raise_for_status(response: requests.Response, **_: object) -> None:
    """Judge the answer before the client does: for lists, its own errors leave out the code."""
    status = response.status_code
    if status == HTTPStatus.UNAUTHORIZED and _code(response) not in ACCOUNT_TROUBLE:
        raise BadCredentials("Twilio refuses the account SID or auth token (error 20003)")
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise Throttled("Twilio asks for fewer requests (error 20429)")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise Uncertain(f"Twilio answered with HTTP {status}")
    if status >= HTTPStatus.BAD_REQUEST:
        raise Rejected(_code(response))


def _code(response: requests.Response) -> int:
    return int(response.json().get("code") or response.status_code)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except requests.JSONDecodeError:
        raise Uncertain(_NOT_TWILIO) from None
    except requests.RequestException as error:
        # urllib3 wraps a failure to connect this way; it passes on later ones as they are.
        cause = error.args[0] if error.args else None
        if isinstance(cause, MaxRetryError) and not isinstance(error, requests.exceptions.SSLError):
            raise Unavailable("Twilio cannot be reached") from None
        raise Uncertain("Twilio did not answer: the connection is slow or broke off") from None
    except (TwilioException, ValueError):
        raise Uncertain(_NOT_TWILIO) from None


def _outgoing(message: Any) -> Outgoing:
    return Outgoing(
        message.sid,
        message.to,
        message.body or "",
        message.status,
        message.error_code,
        message.date_created,
    )
