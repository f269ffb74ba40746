"""The only module that calls Twilio's API.

It uses the twilio library's client without its classes for each resource, which come all together
and take 7 MB. A test holds these requests equal to the ones that those classes make.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from itertools import islice, takewhile
from typing import Any

import requests
from twilio.base import deserialize, serialize
from twilio.base.client_base import ClientBase
from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from urllib3.exceptions import MaxRetryError

from broker.outside import bounded_session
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
"""Of silence, and for the whole of an answer."""
MAX_ANSWER_BYTES = 2_000_000
PAGE_SIZE = 50
MAX_PAGES = 200
MAX_VALIDITY_SECONDS = 36_000
MIN_VALIDITY_SECONDS = 6

_NOT_TWILIO = "The answer was not Twilio's: is the wifi asking for a sign-in?"
# The client logs each request's address, which holds a guest's number.
_SILENT = logging.Logger("twilio", logging.CRITICAL)

log = logging.getLogger(__name__)

Json = dict[str, Any]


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
        self._host = credentials.base_url.rstrip("/")
        self._account = f"/2010-04-01/Accounts/{credentials.account_sid}"
        self._reads = _client(credentials, timeout_seconds)
        # A send opens its own connection. In an outage it then fails while connecting, which
        # proves that nothing went; on a kept connection it would fail with no way to tell.
        self._sends = _client(credentials, timeout_seconds)

    def send(self, to: str, body: str, valid_seconds: int, callback_url: str | None) -> str:
        text = {
            "To": to,
            "From": self._number,
            "Body": body,
            "ValidityPeriod": min(max(valid_seconds, MIN_VALIDITY_SECONDS), MAX_VALIDITY_SECONDS),
            "StatusCallback": callback_url,
        }
        with _plain_errors(), self._sends.http_client.session:
            return str(self._post(self._sends, f"{self._account}/Messages.json", text)["sid"])

    def sent_to(self, to: str) -> list[Outgoing]:
        # No date filter: a text still in Twilio's queue has no date sent, and would be missed.
        with _plain_errors():
            messages = self._messages({"To": to, "From": self._number})
            return [_outgoing(message) for message in islice(messages, PAGE_SIZE)]

    def fetch(self, sid: str) -> Outgoing:
        with _plain_errors():
            return _outgoing(self._get(f"{self._account}/Messages/{sid}.json"))

    def received_since(self, since: datetime) -> list[Incoming]:
        # The filter may round down to a whole GMT day. The list is sorted newest first, so
        # stopping at the first older text saves paging through the whole evening on each poll.
        wanted = {"To": self._number, "DateSent>": serialize.iso8601_datetime(since)}
        with _plain_errors():
            messages = self._messages(wanted)
            texts = (_incoming(each) for each in messages if each["direction"] == "inbound")
            return list(takewhile(lambda text: text.sent_at >= since, texts))[::-1]

    def number(self) -> Number | None:
        """None if the number is not on this account."""
        wanted = {"PhoneNumber": self._number, "PageSize": 1}
        with _plain_errors():
            page = self._get(f"{self._account}/IncomingPhoneNumbers.json", wanted)
            for each in page["incoming_phone_numbers"]:
                can_text = bool(each["capabilities"].get("sms"))
                return Number(each["sid"], can_text, each["sms_url"] or "", each["voice_url"] or "")
        return None

    def account_trouble(self) -> Trouble | None:
        """What would stop every text, found before a guest's is refused."""
        with _plain_errors():
            account = self._get(f"{self._account}.json")
            if account["status"] in ("suspended", "closed"):
                return SUSPENDED
            return TRIAL if account["type"] == "Trial" else None

    def point_number(self, number: Number) -> None:
        urls = {"SmsUrl": number.sms_url, "VoiceUrl": number.voice_url}
        path = f"{self._account}/IncomingPhoneNumbers/{number.sid}.json"
        with _plain_errors():
            self._post(self._reads, path, urls | {"SmsMethod": "POST", "VoiceMethod": "POST"})

    def _messages(self, wanted: Json) -> Iterator[Json]:
        """Newest first, fetching each page only once it is reached."""
        page = self._get(f"{self._account}/Messages.json", wanted | {"PageSize": PAGE_SIZE})
        yield from page["messages"]
        for _ in range(MAX_PAGES - 1):
            if not page.get("next_page_uri"):
                return
            page = self._get(page["next_page_uri"])
            yield from page["messages"]
        log.warning("Only the newest %d texts were fetched", MAX_PAGES * PAGE_SIZE)

    def _get(self, path: str, query: Json | None = None) -> Json:
        return dict(json.loads(self._reads.request("GET", self._host + path, params=query).text))

    def _post(self, client: ClientBase, path: str, form: Json) -> Json:
        return dict(json.loads(client.request("POST", self._host + path, data=form).text))


def _client(credentials: TwilioCredentials, timeout_seconds: float) -> ClientBase:
    http = TwilioHttpClient(
        request_hooks={"response": _raise_for_status},
        timeout=timeout_seconds,
        logger=_SILENT,
    )
    http.session = bounded_session(timeout_seconds, MAX_ANSWER_BYTES)
    token = credentials.auth_token.get_secret_value()
    return ClientBase(credentials.account_sid, token, http_client=http)


def _raise_for_status(response: requests.Response, **_: object) -> None:
    """Each kind of refusal has its own consequence for a text."""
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
    except (TwilioException, ValueError, LookupError, TypeError):
        raise Uncertain(_NOT_TWILIO) from None


def _incoming(message: Json) -> Incoming:
    sent_at = deserialize.rfc2822_datetime(message["date_sent"] or message["date_created"])
    return Incoming(message["sid"], message["from"] or "", message["body"] or "", sent_at)


def _outgoing(message: Json) -> Outgoing:
    return Outgoing(
        message["sid"],
        message["to"],
        message["body"] or "",
        message["status"],
        deserialize.integer(message["error_code"]),
        deserialize.rfc2822_datetime(message["date_created"]),
    )
