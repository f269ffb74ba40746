"""Commands on their way to the hub.

A host is standing at the screen, so nothing is kept for later: a "ready" that went through ten
minutes after the tap would do harm. A command is answered within seconds, or given up aloud.
"""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from broker.messages.base import Answer, Command
from broker.sender import OnAnswer

ANSWER_SECONDS = 6.0

OnOutcome = Callable[[Answer | None], object]
"""Takes the hub's answer, or None when none came."""


class Wire(Protocol):
    def send(
        self, command: Command, on_answer: OnAnswer | None = None, *, patient: bool = True
    ) -> str: ...

    def withdraw(self, command_id: str) -> None: ...


@dataclass(frozen=True)
class _Errand:
    command: Command
    give_up_at: float
    on_outcome: OnOutcome


class Errands:
    def __init__(self, wire: Wire, on_answer: OnAnswer, monotonic: Callable[[], float]) -> None:
        self._wire = wire
        self._on_answer = on_answer
        self._monotonic = monotonic
        self._out: dict[str, _Errand] = {}
        self._in_doubt: tuple[Command, str] | None = None

    def __contains__(self, command: Command) -> bool:
        return any(errand.command == command for errand in self._out.values())

    def start(self, command: Command, by: str | None, on_outcome: OnOutcome) -> None:
        command_id = uuid.uuid4().hex
        if self._in_doubt and self._in_doubt[0] == command:
            # The first try may have been applied. Under its id, a second cannot be applied too.
            command_id, self._in_doubt = self._in_doubt[1], None
        self._out[command_id] = _Errand(command, self._monotonic() + ANSWER_SECONDS, on_outcome)
        signed = command.model_copy(update={"id": command_id, "by": by, "sure": bool(command.sure)})
        self._wire.send(signed, self._on_answer, patient=False)

    def settle(self, answer: Answer) -> None:
        if errand := self._out.pop(answer.id, None):
            errand.on_outcome(answer)

    def give_up_on_the_late(self) -> None:
        for command_id, errand in list(self._out.items()):
            if self._monotonic() >= errand.give_up_at:
                del self._out[command_id]
                self._wire.withdraw(command_id)
                self._in_doubt = (errand.command, command_id)
                errand.on_outcome(None)
