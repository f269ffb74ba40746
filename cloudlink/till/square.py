"""Square's payment and order webhooks.

Neither names a table, and nor does the order. The nearest thing is the order's ticket name, which
takes a second request to read and is a table only where the restaurant names its tickets so.
"""

from urllib.parse import quote

from pydantic import Field, SecretStr

from broker.messages.base import Instant
from broker.outside import bounded_session
from cloudlink.till.checks import ClosedCheck, TillMessage, base64_digest, require_match

HEADER = "x-square-hmacsha256-signature"
MAX_ANSWER_BYTES = 2_000_000
TIMEOUT_SECONDS = 4.0


class _Change(TillMessage):
    """A payment has a `status`, and an order a `state`."""

    order_id: str | None = Field(default=None, max_length=192)
    location_id: str | None = None
    status: str | None = None
    state: str | None = None


class _Object(TillMessage):
    payment: _Change | None = None
    order_updated: _Change | None = None


class _Data(TillMessage):
    object: _Object = _Object()


class _Event(TillMessage):
    data: _Data = _Data()


class _Money(TillMessage):
    amount: int = 0


class _Order(TillMessage):
    state: str
    ticket_name: str | None = None
    created_at: Instant
    updated_at: Instant
    closed_at: Instant | None = None
    net_amount_due_money: _Money | None = None


class _Retrieved(TillMessage):
    order: _Order


def order_to_fetch(
    body: bytes, signature: str, key: SecretStr, url: str, location: str | None
) -> str | None:
    """The id of an order that may now be paid. `url` is the one that Square was given."""
    require_match(HEADER, signature, base64_digest(key, url.encode() + body))
    changed = _Event.model_validate_json(body).data.object
    change = changed.payment or changed.order_updated
    if change is None or location not in (None, change.location_id):
        return None
    return change.order_id if (change.status or change.state) in ("APPROVED", "COMPLETED") else None


def fetch(order_id: str, base_url: str, access_token: SecretStr) -> ClosedCheck | None:
    """None while some of the bill is still owed, or if the ticket has no name."""
    with bounded_session(TIMEOUT_SECONDS, MAX_ANSWER_BYTES) as session:
        response = session.get(
            f"{base_url}/v2/orders/{quote(order_id, safe='')}",
            headers={"Authorization": f"Bearer {access_token.get_secret_value()}"},
            timeout=TIMEOUT_SECONDS,
        )
    response.raise_for_status()
    order = _Retrieved.model_validate_json(response.content).order
    nothing_due = order.net_amount_due_money is not None and order.net_amount_due_money.amount == 0
    paid = order.state == "COMPLETED" or (order.state == "OPEN" and nothing_due)
    if not paid or not order.ticket_name:
        return None
    closed_at = order.closed_at or order.updated_at
    return ClosedCheck(order_id, order.ticket_name, closed_at, order.created_at)
