"""The MQTT connection that every service shares.

It owns the last will, and after a reconnect it restores subscriptions and whatever it had
retained, since the broker is trusted with nothing. Everything goes at QoS 0 on a clean session:
delivery is end to end, and a queue in the middle would only hand over stale jobs.

Listeners run on the network thread, so they must not block or call `ask`.
"""

import logging
import queue
import socket
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Self, TypeVar

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import ValidationError

from broker import topics
from broker.login import Login
from broker.logs import log_failure
from broker.messages.base import Answer, Command, Message
from broker.messages.traits import Kind
from broker.presence import Check, Presence
from broker.sender import RESEND_SECONDS, OnAnswer, Sender

KEEPALIVE_SECONDS = 10
ASK_SECONDS = 5.0
PACKET_HEADER_BYTES = 8

log = logging.getLogger(__name__)

M = TypeVar("M", bound=Message)
RawListener = Callable[[str, bytes, bool], object]
"""Takes the topic, the payload, and whether the broker had retained it."""

_matches = lru_cache(maxsize=1024)(mqtt.topic_matches_sub)


class HubAway(TimeoutError):
    """No answer came. The command is no longer resent, but it may have been applied."""


def paho_for(login: Login) -> mqtt.Client:
    # No client id of our own: with a guessable one, any account could knock the hub off.
    client = mqtt.Client(CallbackAPIVersion.VERSION2, protocol=mqtt.MQTTv311)
    client.username_pw_set(login.account, login.password)
    if login.ca_file is not None:
        client.tls_set(ca_certs=str(login.ca_file))
    client.reconnect_delay_set(min_delay=1, max_delay=2)
    return client


class Client:
    def __init__(self, login: Login) -> None:
        self.account = login.account
        self.problem = "Not connected yet"
        """Why there is no connection; empty while there is one."""
        self._login = login
        self._lock = threading.RLock()
        self._sender = Sender(self._publish_command, time.monotonic)
        self._listeners: list[tuple[str, RawListener]] = []
        self._hub_watchers: list[Callable[[bool], object]] = []
        self._retained: dict[str, bytes] = {}
        self._hub_online = threading.Event()
        self._stopping = threading.Event()
        self._mqtt = self._configure_paho()
        self.report(())
        self.subscribe(topics.answer(self.account), Answer, self._hear_answer)
        self.subscribe(topics.presence(Kind.HUB), Presence, self._hear_hub)
        self.subscribe(topics.presence(self.account), Presence, self._hear_of_ourselves)

    def __enter__(self) -> Self:
        """Start connecting, without waiting for the broker to be there."""
        self._stopping = threading.Event()
        self._mqtt.connect_async(self._login.host, self._login.port, KEEPALIVE_SECONDS)
        self._mqtt.loop_start()
        threading.Thread(target=self._keep_resending, name="resend", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self.publish(topics.presence(self.account), Presence(online=False), retain=True)
        self._mqtt.disconnect()
        self._mqtt.loop_stop()

    @property
    def hub_online(self) -> bool:
        return self._hub_online.is_set()

    def wait_for_hub(self, seconds: float) -> bool:
        return self._hub_online.wait(seconds)

    def watch_hub(self, watcher: Callable[[bool], object]) -> None:
        """Be told whenever the hub comes into reach or goes out of it."""
        self._hub_watchers.append(watcher)

    def subscribe(self, topic: str, model: type[M], listener: Callable[[M], object]) -> None:
        """Hear typed messages. One that does not parse is logged and dropped."""

        def parse(heard_on: str, payload: bytes, retained: bool) -> None:
            try:
                message = model.model_validate_json(payload)
            except ValidationError:
                log.warning("Dropped a message on %s that is no %s", topic, model.__name__)
            else:
                listener(message)

        self.subscribe_raw(topic, parse)

    def subscribe_raw(self, topic: str, listener: RawListener) -> None:
        self._listeners.append((topic, listener))
        self._mqtt.subscribe(topic)

    def publish(self, topic: str, message: Message | bytes, retain: bool = False) -> None:
        payload = message if isinstance(message, bytes) else message.encode()
        if len(payload) + len(topic) + PACKET_HEADER_BYTES > topics.MAX_PACKET_BYTES:
            # The broker would drop us, and again at each reconnect if it were retained.
            log.error("Not published: %d bytes is too large for %s", len(payload), topic)
            return
        with self._lock:
            if retain and payload:
                self._retained[topic] = payload
            elif retain:
                self._retained.pop(topic, None)
            self._last_published = self._mqtt.publish(topic, payload, retain=retain)

    def wait_until_sent(self, seconds: float) -> None:
        """Leave the interpreter to the network thread, which a busy caller would hold up."""
        if self._last_published.rc == mqtt.MQTT_ERR_SUCCESS:
            with suppress(RuntimeError):  # The connection has gone meanwhile.
                self._last_published.wait_for_publish(seconds)

    def report(self, checks: Iterable[Check]) -> None:
        """Say how this service is doing. Saying the same again costs nothing."""
        topic = topics.presence(self.account)
        payload = Presence(online=True, checks=tuple(checks)).encode()
        if self._retained.get(topic) != payload:
            self.publish(topic, payload, retain=True)

    def send(
        self, command: Command, on_answer: OnAnswer | None = None, *, patient: bool = True
    ) -> str:
        """Resend a command until the hub answers, and return its id at once."""
        with self._lock:
            return self._sender.send(command, on_answer, patient=patient)

    def withdraw(self, command_id: str) -> None:
        with self._lock:
            self._sender.withdraw(command_id)

    def ask(self, command: Command, seconds: float = ASK_SECONDS) -> Answer:
        """Send a command and wait for its answer."""
        answers: queue.SimpleQueue[Answer] = queue.SimpleQueue()
        command_id = self.send(command, answers.put, patient=False)
        try:
            return answers.get(timeout=seconds)
        except queue.Empty:
            self.withdraw(command_id)
            raise HubAway(self.problem or "The hub did not answer") from None

    def _configure_paho(self) -> mqtt.Client:
        client = paho_for(self._login)
        client.will_set(topics.presence(self.account), Presence(online=False).encode(), retain=True)
        client.on_socket_open = self._send_without_delay
        client.on_connect = self._on_connect
        client.on_connect_fail = self._on_lost
        client.on_disconnect = self._on_lost
        client.on_message = self._on_message
        return client

    @staticmethod
    def _send_without_delay(client: mqtt.Client, userdata: object, opened: Any) -> None:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _on_connect(
        self, client: mqtt.Client, userdata: object, flags: object, reason: ReasonCode, _: object
    ) -> None:
        if reason.is_failure:
            self.problem = f"The broker refused the account {self.account}: {reason}"
            log.error("%s", self.problem)
            return
        self.problem = ""
        with self._lock:
            for topic, _listener in self._listeners:
                client.subscribe(topic)
            for topic, payload in self._retained.items():
                client.publish(topic, payload, retain=True)

    def _on_lost(self, *details: object) -> None:
        if "refused the account" not in self.problem:
            self.problem = f"No broker answers at {self._login.host}:{self._login.port}"
        self._set_hub_online(False)

    def _on_message(self, client: mqtt.Client, userdata: object, message: mqtt.MQTTMessage) -> None:
        heard_on = message.topic
        for topic, listener in self._listeners:
            if _matches(topic, heard_on):
                try:
                    listener(heard_on, bytes(message.payload), bool(message.retain))
                except Exception as error:  # One bad message must not end the network thread.
                    log_failure(log, f"A listener on {topic} failed", error)

    def _hear_answer(self, answer: Answer) -> None:
        with self._lock:
            listeners = self._sender.hear(answer)
        for listener in listeners:
            listener(answer)

    def _hear_hub(self, presence: Presence) -> None:
        self._set_hub_online(presence.online)

    def _hear_of_ourselves(self, presence: Presence) -> None:
        """An old connection that died unnoticed leaves its will after we have reconnected."""
        topic = topics.presence(self.account)
        if not presence.online and not self._stopping.is_set():
            self.publish(topic, self._retained[topic], retain=True)

    def _set_hub_online(self, online: bool) -> None:
        if online == self.hub_online:
            return
        if online:
            self._hub_online.set()
            with self._lock:
                self._sender.tick(reconnected=True)
        else:
            self._hub_online.clear()
        for watcher in self._hub_watchers:
            watcher(online)

    def _publish_command(self, payload: bytes) -> None:
        self._mqtt.publish(topics.command(self.account), payload)

    def _keep_resending(self) -> None:
        stopping = self._stopping
        while not stopping.wait(RESEND_SECONDS / 2):
            with self._lock:
                self._sender.tick()
