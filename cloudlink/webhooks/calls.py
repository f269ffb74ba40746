"""The phone. The hub decides what to say; this turns it into TwiML.

Nothing is remembered between requests: the turn and the language travel in the address that Twilio
calls next, so a call survives a restart and a repeated request is the same command.
"""

from contextlib import suppress
from urllib.parse import urlencode

from flask import Blueprint, Response, request
from twilio.twiml.voice_response import VoiceResponse

from broker.client import HubAway
from broker.messages.base import MAX_TEXT_CHARACTERS
from broker.messages.conversation import CallMessage, CallReply, CallTurn
from broker.messages.vocabulary import Language
from broker.phone import BadNumber, e164
from cloudlink import paths
from cloudlink.desk import desk

AFTER_TRANSFER = f"{paths.CALL}/transferred"
MESSAGE = f"{paths.CALL}/message"

MAX_TURNS = 30
MAX_DIGITS = 15
LISTEN_SECONDS = 4
MESSAGE_PAUSE_SECONDS = 3
RING_SECONDS = 20
"""Less than most mobiles ring for, so that we take the message and not the manager's voicemail."""

VOICES = {
    Language.ENGLISH: ("en-US", "Polly.Joanna"),
    Language.SPANISH: ("es-US", "Polly.Lupe"),
}
# Twilio spells out why there is no caller id on the keypad: ANONYMOUS, RESTRICTED and so on.
WITHHELD = ("+266696687", "+7378742833", "+2562533", "+8656696", "+86282452253")

webhooks = Blueprint("calls", __name__)


class Script:
    """One TwiML document, in one language."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._locale, self._voice = VOICES[language]
        self._twiml = VoiceResponse()

    def words(self, key: str) -> str:
        return desk().words(f"phone_{key}", self.language)

    def listen(self, prompt: str, turn: int) -> Response:
        return self._gather(
            prompt,
            self._url(paths.CALL, turn=turn),
            input="dtmf speech",
            num_digits=MAX_DIGITS,
            speech_timeout="auto",
        )

    def transfer(self, prompt: str, number: str | None) -> Response:
        # The restaurant's line may be forwarded here, so ringing it back would go round for ever.
        if not number or number in (request.form.get("ForwardedFrom"), request.form.get("To")):
            return self.take_message(self.words("no_answer"))
        self._say(self._twiml, prompt)
        # Twilio shows the manager the caller's id, and fails the call if that is not a number.
        caller_id = None if _caller() else request.form.get("To")
        self._twiml.dial(
            number, action=self._url(AFTER_TRANSFER), timeout=RING_SECONDS, caller_id=caller_id
        )
        return self._response()

    def take_message(self, prompt: str) -> Response:
        """The number is noted first: a caller who hangs up mid-sentence is still called back."""
        if not _leave_message("missed", ""):
            return self.hang_up(self.words("away"))
        return self._gather(
            f"{prompt} {self.words('speak_now')}",
            self._url(MESSAGE),
            input="speech",
            speech_timeout=MESSAGE_PAUSE_SECONDS,
        )

    def hang_up(self, farewell: str = "") -> Response:
        self._say(self._twiml, farewell)
        self._twiml.hangup()
        return self._response()

    def _gather(self, prompt: str, action: str, **how: object) -> Response:
        gather = self._twiml.gather(
            action=action,
            language=self._locale,
            timeout=LISTEN_SECONDS,
            action_on_empty_result=True,
            **how,
        )
        self._say(gather, prompt)
        return self._response()

    def _say(self, parent: VoiceResponse, words: str) -> None:
        if words:
            parent.say(words, language=self._locale, voice=self._voice)

    def _url(self, path: str, **state: int) -> str:
        return f"{desk().settings.link(path)}?{urlencode({'lang': self.language.value, **state})}"

    def _response(self) -> Response:
        return Response(str(self._twiml), mimetype="text/xml")


@webhooks.post(paths.CALL)
def call() -> Response:
    turn = request.args.get("turn", 0, type=int)
    reply = _reply(turn) if turn < MAX_TURNS else None
    if reply is None:
        script = _script()
        return script.transfer(script.words("connecting"), _manager_mobile())
    script = Script(reply.language)
    match reply.then:
        case "listen":
            return script.listen(reply.say, turn + 1)
        case "transfer":
            return script.transfer(reply.say, reply.transfer_to or _manager_mobile())
        case "take_message":
            return script.take_message(reply.say)
        case "hang_up":
            return script.hang_up(reply.say)


@webhooks.post(AFTER_TRANSFER)
def after_transfer() -> Response:
    script = _script()
    if request.form.get("DialCallStatus") in ("completed", "answered"):
        return script.hang_up()
    return script.take_message(script.words("no_answer"))


@webhooks.post(MESSAGE)
def message() -> Response:
    script = _script()
    if not _speech():
        return script.hang_up(script.words("goodbye"))
    taken = _leave_message("message", _speech())
    return script.hang_up(script.words("message_taken" if taken else "away"))


def _reply(turn: int) -> CallReply | None:
    """None if the hub cannot answer. The caller then gets a person, never an error."""
    sid = request.form["CallSid"]
    digits = request.form.get("Digits", "")[:MAX_DIGITS]
    said = CallTurn(id=f"{sid}-{turn}", call=sid, caller=_caller(), speech=_speech(), digits=digits)
    with suppress(HubAway):
        if (answer := desk().ask(said)).ok:
            return CallReply.model_validate(answer.data)
    return None


def _leave_message(step: str, speech: str) -> bool:
    sid = request.form["CallSid"]
    left = CallMessage(id=f"{sid}-{step}", call=sid, caller=_caller(), speech=speech)
    try:
        return desk().ask(left).ok
    except HubAway:
        return False


def _script() -> Script:
    return Script(request.args.get("lang", desk().settings.language, type=Language))


def _speech() -> str:
    return request.form.get("SpeechResult", "")[:MAX_TEXT_CHARACTERS]


def _caller() -> str:
    caller = request.form.get("From", "")
    return "" if caller in WITHHELD or not caller.startswith("+") else _dialable(caller) or ""


def _manager_mobile() -> str | None:
    return _dialable(desk().settings.manager_mobile or "")


def _dialable(number: str) -> str | None:
    try:
        return e164(number, desk().settings.country)
    except BadNumber:
        return None
