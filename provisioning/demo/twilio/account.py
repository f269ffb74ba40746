"""One Twilio account with one number, and the carriers and phones beyond it. No sockets here."""

import math
import re
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

import phonenumbers

SAMPLE_SMS_URL = "https://demo.twilio.com/welcome/sms/reply/"
SAMPLE_VOICE_URL = "https://demo.twilio.com/welcome/voice/"
SAMPLE_REPLY = "Thanks for the message. Configure your number's SMS URL to change this message."

STOP_WORDS = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
START_WORDS = {"START", "UNSTOP"}
HELP_WORDS = {"HELP", "INFO"}
TOLL_FREE = re.compile(r"\+18(00|33|44|55|66|77|88)")

MAX_BODY_CHARACTERS = 1600
MAX_VALIDITY_SECONDS = 36_000
QUEUE_EXPIRED = 30036
UNREGISTERED = 30034

GSM_SINGLE = set(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
GSM_DOUBLE = set("^{}\\[~]|€\f")


class ApiError(Exception):
    """A request that Twilio turns down."""

    def __init__(self, status: int, code: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


@dataclass
class Message:
    """A text in either direction. `direction` and `status` take Twilio's own values."""

    sid: str
    direction: str
    sender: str
    to: str
    body: str
    status: str
    created_at: datetime
    sent_at: datetime | None = None
    error_code: int | None = None
    validity_seconds: int = MAX_VALIDITY_SECONDS
    status_callback: str = ""

    @property
    def segments(self) -> int:
        """Counted here and not by the product's code, so that each checks the other."""
        if set(self.body) <= GSM_SINGLE | GSM_DOUBLE:
            length = len(self.body) + sum(letter in GSM_DOUBLE for letter in self.body)
            return 1 if length <= 160 else math.ceil(length / 153)
        length = len(self.body.encode("utf-16-le", "surrogatepass")) // 2
        return 1 if length <= 70 else math.ceil(length / 67)


def new_sid(prefix: str) -> str:
    return prefix + uuid.uuid4().hex


class Account:
    """Its public attributes are the switches that make things go wrong."""

    def __init__(self, number: str, clock: Callable[[], datetime]) -> None:
        self.sid = new_sid("AC")
        self.auth_token = uuid.uuid4().hex
        self.number = number
        self.number_sid = new_sid("PN")
        self.clock = clock
        self.sms_url = SAMPLE_SMS_URL
        self.voice_url = SAMPLE_VOICE_URL
        self.registered = True
        self.trial = False
        self.suspended = False
        self.refuses_with: int | None = None
        self.country_codes = {phonenumbers.parse(number).country_code}
        self.segments_per_second = math.inf
        self.queue_stalled = False
        self.undeliverable: dict[str, int] = {}
        self.no_receipts: set[str] = set()
        self.opted_out: set[str] = set()

        self.messages: dict[str, Message] = {}
        self.phones: dict[str, list[Message]] = {}
        self.callbacks_due: deque[tuple[Message, str]] = deque()
        self._queue: deque[Message] = deque()
        self._line_free_at = clock()

    def send(self, sender: str, to: str, body: str, validity: int, callback: str) -> Message:
        """Accept a text from the restaurant into the queue, or refuse it."""
        if self.trial:
            raise ApiError(400, 572006, "Invalid template name")
        if self.refuses_with is not None:
            raise ApiError(400, self.refuses_with, "The message was refused")
        if sender != self.number:
            raise ApiError(400, 21606, f"The From number {sender} is not on this account")
        self._check_recipient(to)
        if not body:
            raise ApiError(400, 21602, "Message body is required")
        if len(body) > MAX_BODY_CHARACTERS:
            raise ApiError(400, 21617, "The message body exceeds the 1600 character limit")
        if not 1 <= validity <= MAX_VALIDITY_SECONDS:
            raise ApiError(400, 21626, "Invalid validity period")
        message = Message(new_sid("SM"), "outbound-api", sender, to, body, "queued", self.clock())
        message.validity_seconds = validity
        message.status_callback = callback
        self.messages[message.sid] = message
        self._queue.append(message)
        return message

    def receive(self, sender: str, body: str) -> Message:
        """A guest's text arrives. Twilio acts on carrier keywords, and still passes them on."""
        now = self.clock()
        message = Message(new_sid("SM"), "inbound", sender, self.number, body, "received", now, now)
        self.messages[message.sid] = message
        self.phones.setdefault(sender, []).append(message)

        word = body.strip().upper()
        starts = word in START_WORDS or (word == "YES" and not TOLL_FREE.match(self.number))
        if word in STOP_WORDS:
            self.opted_out.add(sender)
            self.reply(sender, "You have been unsubscribed. Reply START to resubscribe.")
        elif starts and sender in self.opted_out:
            self.opted_out.remove(sender)
            self.reply(sender, "You have been resubscribed. Reply STOP to unsubscribe.")
        elif word in HELP_WORDS:
            self.reply(sender, "Reply STOP to unsubscribe. Msg&Data rates may apply.")
        elif self.sms_url == SAMPLE_SMS_URL:
            self.reply(sender, SAMPLE_REPLY)
        return message

    def reply(self, to: str, body: str) -> None:
        """A text that Twilio sends on its own account."""
        now = self.clock()
        message = Message(
            new_sid("SM"), "outbound-reply", self.number, to, body, "delivered", now, now
        )
        self.messages[message.sid] = message
        self.phones.setdefault(to, []).append(message)

    def work_queue(self) -> None:
        """Hand queued texts to the carrier, as far as the number's rate allows by now."""
        now = self.clock()
        if self.queue_stalled:
            self._line_free_at = now
        while self._queue:
            message = self._queue[0]
            leaves_at = max(self._line_free_at, message.created_at)
            lapses_at = message.created_at + timedelta(seconds=message.validity_seconds)
            if lapses_at < min(leaves_at, now):
                self._settle(message, "failed", QUEUE_EXPIRED)
            elif leaves_at <= now and not self.queue_stalled:
                seconds = message.segments / self.segments_per_second
                self._line_free_at = leaves_at + timedelta(seconds=seconds)
                self._hand_to_carrier(message, leaves_at)
            else:
                return
            self._queue.popleft()

    def _hand_to_carrier(self, message: Message, at: datetime) -> None:
        message.sent_at = at
        code = self.undeliverable.get(message.to) if self.registered else UNREGISTERED
        if code is not None:
            self._settle(message, "undelivered", code)
        else:
            self.phones.setdefault(message.to, []).append(message)
            if message.to not in self.no_receipts:
                self._settle(message, "delivered")
            else:
                message.status = "sent"
        # Twilio promises no order for callbacks, so "sent" always comes last here.
        self.callbacks_due.append((message, "sent"))

    def _settle(self, message: Message, status: str, code: int | None = None) -> None:
        message.status = status
        message.error_code = code
        self.callbacks_due.append((message, status))

    def _check_recipient(self, to: str) -> None:
        invalid = ApiError(400, 21211, f"The 'To' number {to} is not a valid phone number")
        try:
            parsed = phonenumbers.parse(to)
        except phonenumbers.NumberParseException:
            raise invalid from None
        if not phonenumbers.is_possible_number(parsed):
            raise invalid
        if parsed.country_code not in self.country_codes:
            raise ApiError(400, 21408, f"Permission to text the region of {to} is not enabled")
        if to in self.opted_out:
            raise ApiError(400, 21610, "Attempt to send to unsubscribed recipient")
