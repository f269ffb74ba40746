"""Which hub may serve, when two reach one broker.

Each hub retains a claim under its own name, which its last will withdraws. The broker puts the
claims in one order, so a hub that hears another's before its own came second. It then gives way
until it is restarted, even if the first goes quiet: the first may only be restarting, and the
second's database knows nothing of tonight.
"""

import hashlib
import logging
import socket
import threading
from pathlib import Path
from typing import Self

import paho.mqtt.client as mqtt
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import ValidationError

from broker import topics
from broker.client import KEEPALIVE_SECONDS, paho_for
from broker.login import Login
from broker.messages.base import Message

log = logging.getLogger(__name__)

GAVE_WAY = "Standing down: the hub on %s already serves. To swap, stop it and restart this one"

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Claimant(Message):
    machine: str
    gave_way: bool = False


def name_for(database: Path) -> str:
    """The same across a restart of the hub, and different on a Pi with a copy of the card."""
    boot = _BOOT_ID.read_text() if _BOOT_ID.exists() else socket.gethostname()
    return hashlib.sha256(f"{boot}{database.resolve()}".encode()).hexdigest()[:16]


class Claim:
    """It has a connection to itself, since a connection has only one last will."""

    def __init__(self, login: Login, name: str) -> None:
        self.held = threading.Event()
        self.gave_way_to = ""
        """The machine whose hub came first."""
        self._login = login
        self._topic = topics.claim(name)
        self._others: dict[str, Claimant] = {}
        self._stopping = False
        self._mqtt = paho_for(login)
        self._mqtt.will_set(self._topic, b"", retain=True)
        self._mqtt.on_connect = self._on_connect
        self._mqtt.on_disconnect = lambda *details: self.held.clear()
        self._mqtt.on_message = self._on_message

    def __enter__(self) -> Self:
        self._mqtt.connect_async(self._login.host, self._login.port, KEEPALIVE_SECONDS)
        self._mqtt.loop_start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping = True
        self._mqtt.publish(self._topic, b"", retain=True)
        self._mqtt.disconnect()
        self._mqtt.loop_stop()

    @property
    def other_machines(self) -> list[str]:
        return sorted({other.machine for other in tuple(self._others.values())})

    def _on_connect(
        self, client: mqtt.Client, userdata: object, flags: object, reason: ReasonCode, _: object
    ) -> None:
        if reason.is_failure:
            log.error("The broker refused the account %s: %s", self._login.account, reason)
            return
        self._others = {}
        client.subscribe(topics.claim("+"))
        self._publish()

    def _on_message(self, client: mqtt.Client, userdata: object, message: mqtt.MQTTMessage) -> None:
        if message.topic != self._topic:
            self._hear_another(message.topic, bytes(message.payload))
        elif not message.payload:
            self._publish()  # An old connection that died unnoticed has left its will.
        elif not (message.retain or self.held.is_set() or self.gave_way_to):
            if earlier := [other for other in self._others.values() if not other.gave_way]:
                self.gave_way_to = earlier[0].machine
                log.error(GAVE_WAY, self.gave_way_to)
                self._publish()
            else:
                self.held.set()

    def _hear_another(self, topic: str, payload: bytes) -> None:
        try:
            self._others[topic] = Claimant.model_validate_json(payload)
        except ValidationError:
            self._others.pop(topic, None)

    def _publish(self) -> None:
        if not self._stopping:
            machine = socket.gethostname() or "another machine"
            claimant = Claimant(machine=machine, gave_way=bool(self.gave_way_to))
            self._mqtt.publish(self._topic, claimant.encode(), retain=True)
