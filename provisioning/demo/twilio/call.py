"""A phone call: Twilio's side of it, which fetches TwiML and acts it out."""

import re
from collections.abc import Callable
from typing import Literal
from urllib.parse import urljoin
from xml.etree import ElementTree

from provisioning.demo.twilio.account import new_sid

APPLICATION_ERROR = "We are sorry, an application error has occurred. Goodbye."
# ANONYMOUS and RESTRICTED, spelt on the keypad.
NO_CALLER_ID = ("+266696687", "+7378742833")

Post = Callable[[str, dict[str, str]], str | None]
CallState = Literal["listening", "ringing", "connected", "ended"]


class Call:
    """The caller's handset. Each action returns what they hear next.

    `state` says what the call waits for: `listening` for `say`, `press` or `stay_silent`;
    `ringing` (the number in `dialled`) for `pick_up` or `ring_out`.
    """

    def __init__(self, post: Post, url: str, caller: str, number: str) -> None:
        self.sid = new_sid("CA")
        self.heard: list[str] = []
        self.state: CallState = "ended"
        self.dialled: str | None = None
        self.caller_id_shown: str | None = None
        self._post = post
        self._url = url
        self._parties = {"CallSid": self.sid, "From": caller, "To": number}
        self._verbs: list[ElementTree.Element] = []
        self._waiting = ElementTree.Element("Hangup")
        self._fetch(url, {})

    def say(self, words: str, confidence: float = 0.9) -> str:
        return self._answer("listening", {"SpeechResult": words, "Confidence": str(confidence)})

    def press(self, keys: str) -> str:
        digits = keys.partition(self._waiting.get("finishOnKey", "#") or "\n")[0]
        limit = int(self._waiting.get("numDigits", len(keys)))
        return self._answer("listening", {"Digits": digits[:limit]})

    def stay_silent(self) -> str:
        if self._waiting.get("actionOnEmptyResult") == "true":
            return self._answer("listening", {})
        return self._perform()

    def pick_up(self) -> None:
        self._expect("ringing")
        self.state = "connected"

    def ring_out(self) -> str:
        return self._answer("ringing", {"DialCallStatus": "no-answer"})

    def hang_up(self) -> None:
        """Twilio still reports the end of a conversation with whoever was dialled."""
        if self.state == "connected":
            self._answer("connected", {"DialCallStatus": "completed"})
        self.state = "ended"

    def _expect(self, state: CallState) -> None:
        if self.state != state:
            raise ValueError(f"the call is {self.state}, not {state}")

    def _answer(self, state: CallState, fields: dict[str, str]) -> str:
        self._expect(state)
        return self._fetch(urljoin(self._url, self._waiting.get("action")), fields)

    def _fetch(self, url: str, fields: dict[str, str]) -> str:
        self._url = url
        twiml = self._post(url, {**self._parties, **fields})
        error = f"<Response><Say>{APPLICATION_ERROR}</Say></Response>"
        self._verbs = list(ElementTree.fromstring(twiml or error))
        return self._perform()

    def _perform(self) -> str:
        """Act out verbs until one needs the caller, or the document ends."""
        already_heard = len(self.heard)
        waits: dict[str, CallState] = {
            "Gather": "listening",
            "Dial": "ringing",
            "Hangup": "ended",
        }
        self.state = "ended"
        while self._verbs:
            verb = self._verbs.pop(0)
            self.heard += [say.text or "" for say in verb.iter("Say")]
            if verb.tag == "Redirect":
                self._fetch(urljoin(self._url, verb.text), {})
                break
            if verb.tag == "Dial":
                shown = verb.get("callerId", self._parties["From"])
                if shown in NO_CALLER_ID or not re.fullmatch(r"\+\d+", shown):  # Error 13214
                    self._fetch(
                        urljoin(self._url, verb.get("action")), {"DialCallStatus": "failed"}
                    )
                    break
                self.dialled, self.caller_id_shown = "".join(verb.itertext()), shown
            if verb.tag in waits:
                self.state, self._waiting = waits[verb.tag], verb
                break
        return " ".join(self.heard[already_heard:])
