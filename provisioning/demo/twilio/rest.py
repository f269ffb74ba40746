"""The part of Twilio's REST API that a waitlist uses, as requests in and JSON out."""

import base64
from collections.abc import Mapping
from datetime import datetime
from email.utils import format_datetime
from enum import Enum, auto
from typing import Any
from urllib.parse import urlencode

from provisioning.demo.twilio.account import MAX_VALIDITY_SECONDS, Account, ApiError, Message

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 1000

Json = dict[str, Any]


class Fault(Enum):
    """What can happen to one request to send a text."""

    TOO_MANY_REQUESTS = auto()
    SERVER_ERROR = auto()
    LOST_REQUEST = auto()
    """The connection drops before Twilio has the text."""
    LOST_ANSWER = auto()
    """The text goes, and the connection drops before the answer."""
    SILENCE = auto()
    """The text goes, and no answer ever comes."""


def answer(
    account: Account, method: str, path: str, fields: Mapping[str, str], authorization: str
) -> tuple[int, Json]:
    """The HTTP status and body for one request."""
    try:
        secret = base64.b64encode(f"{account.sid}:{account.auth_token}".encode()).decode()
        if authorization != f"Basic {secret}":
            raise ApiError(401, 20003, "Authenticate")
        if account.suspended:
            raise ApiError(403, 20403, "Forbidden")
        account.work_queue()
        return _route(account, method, path, fields)
    except ApiError as error:
        return refusal(error)


def refusal(error: ApiError) -> tuple[int, Json]:
    return error.status, {"code": error.code, "message": str(error), "status": error.status}


def _route(account: Account, method: str, path: str, fields: Mapping[str, str]) -> tuple[int, Json]:
    if (method, path) == ("GET", f"/2010-04-01/Accounts/{account.sid}.json"):
        kind = "Trial" if account.trial else "Full"
        return 200, {"sid": account.sid, "status": "active", "type": kind}
    resource = path.removeprefix(f"/2010-04-01/Accounts/{account.sid}/").removesuffix(".json")
    match method, resource.split("/"):
        case "POST", ["Messages"]:
            message = account.send(
                fields.get("From", ""),
                fields.get("To", ""),
                fields.get("Body", ""),
                int(fields.get("ValidityPeriod", MAX_VALIDITY_SECONDS)),
                fields.get("StatusCallback", ""),
            )
            return 201, _message(message)
        case "GET", ["Messages"]:
            return 200, _message_page(account, path, fields)
        case "GET", ["Messages", sid] if sid in account.messages:
            return 200, _message(account.messages[sid])
        case "GET", ["IncomingPhoneNumbers"]:
            owned = fields.get("PhoneNumber", account.number) == account.number
            numbers = [_number(account)] if owned else []
            return 200, {"incoming_phone_numbers": numbers, "next_page_uri": None}
        case "POST", ["IncomingPhoneNumbers", account.number_sid]:
            account.sms_url = fields.get("SmsUrl", account.sms_url)
            account.voice_url = fields.get("VoiceUrl", account.voice_url)
            return 200, _number(account)
    raise ApiError(404, 20404, f"The requested resource {path} was not found")


def _message_page(account: Account, path: str, fields: Mapping[str, str]) -> Json:
    """Newest first. The date filter counts whole GMT days and skips what is still queued."""
    first_day = fields.get("DateSent>", "")[:10]
    matching = [
        message
        for message in reversed(account.messages.values())
        if fields.get("To", message.to) == message.to
        and fields.get("From", message.sender) == message.sender
        and (message.sent_at.date().isoformat() if message.sent_at else "") >= first_day
    ]
    if token := fields.get("PageToken"):
        del matching[: [message.sid for message in matching].index(token.removeprefix("PA")) + 1]
    size = min(int(fields.get("PageSize", DEFAULT_PAGE_SIZE)), MAX_PAGE_SIZE)
    next_page = None
    if len(matching) > size:
        next_page = f"{path}?{urlencode({**fields, 'PageToken': 'PA' + matching[size - 1].sid})}"
    return {"messages": [_message(each) for each in matching[:size]], "next_page_uri": next_page}


def _message(message: Message) -> Json:
    return {
        "sid": message.sid,
        "direction": message.direction,
        "from": message.sender,
        "to": message.to,
        "body": message.body,
        "status": message.status,
        "error_code": message.error_code,
        "num_segments": str(message.segments),
        "date_created": _date(message.created_at),
        "date_sent": _date(message.sent_at),
    }


def _number(account: Account) -> Json:
    return {
        "sid": account.number_sid,
        "phone_number": account.number,
        "sms_url": account.sms_url,
        "voice_url": account.voice_url,
        "capabilities": {"sms": True, "voice": True},
    }


def _date(moment: datetime | None) -> str | None:
    return format_datetime(moment) if moment else None
