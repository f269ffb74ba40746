"""Against a real Mosquitto with the product's configuration, and a real hub."""

import os
import threading
from contextlib import ExitStack

import paho.mqtt.client as mqtt
import pytest

from appliance.hub.service import serve
from broker import topics
from broker.boards import HandheldBoard, StaffBoard
from broker.messages.parsing import parse_command
from tests.support.evening import site_text
from tests.support.system import until

JOIN = {"type": "party.join", "party": "o", "name": "Ortega", "size": 2, "mobile": "3125550142"}


class Restaurant:
    def __init__(self, broker, stack):
        self.broker, self._stack, self.boards = broker, stack, []
        self.kiosk = self.connect("kiosk")
        self.kiosk.subscribe(topics.STAFF_BOARD, StaffBoard, self.boards.append)

    def connect(self, account):
        client = self._stack.enter_context(self.broker.client(account))
        assert client.wait_for_hub(60)
        return client

    def ask(self, client, **fields):
        return client.ask(parse_command(fields), seconds=60)


@pytest.fixture
def restaurant(mosquitto_broker, tmp_path):
    (tmp_path / "site.toml").write_text(site_text())
    stop = threading.Event()
    files = (tmp_path / "site.toml", tmp_path / "hoststand.db")
    hub = threading.Thread(
        target=serve, args=(mosquitto_broker.login("hub"), *files), kwargs={"stop": stop}
    )
    hub.start()
    try:
        with ExitStack() as stack:
            restaurant = Restaurant(mosquitto_broker, stack)
            assert restaurant.ask(restaurant.kiosk, **JOIN).ok
            yield restaurant
    finally:
        stop.set()
        hub.join()


def test_an_anonymous_client_gets_nothing(restaurant):
    verdicts = []
    stranger = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
    stranger.on_connect = lambda client, data, flags, reason, more: verdicts.append(str(reason))
    stranger.connect("127.0.0.1", restaurant.broker.port)

    until(lambda: (stranger.loop(0.1), verdicts)[1])

    assert verdicts == ["Not authorized"]


def test_a_second_generation_shelly_reaches_the_bridge(restaurant):
    heard = []
    bridge = restaurant.connect("bridge")
    for topic in topics.BUTTONS:
        bridge.subscribe_raw(topic, lambda topic, payload, retained: heard.append(topic))

    with restaurant.broker.client("button") as shelly:
        until(lambda: shelly.publish("shellyplusi4-c4/events/rpc", b"{}") or heard)

    assert heard[0] == "shellyplusi4-c4/events/rpc"


def test_a_handheld_cannot_read_a_number(restaurant):
    heard = []
    handheld = restaurant.connect("handheld-ana")
    handheld.subscribe_raw("#", lambda topic, payload, retained: heard.append((topic, payload)))
    until(lambda: topics.HANDHELD_BOARD in dict(heard))

    restaurant.ask(restaurant.kiosk, type="party.seat", party="o", tables=["1"])
    until(lambda: b"seated" in dict(heard)[topics.HANDHELD_BOARD])
    restaurant.ask(handheld, type="table.release", table="2")

    assert not [topic for topic, payload in heard if b"5550142" in payload or b"Ortega" in payload]


@pytest.mark.parametrize(
    ("account", "command"),
    [
        ("handheld-ana", {"type": "party.seat", "party": "o", "tables": ["1"]}),
        ("handheld-ana", {"type": "table.release", "table": "2", "by": "The manager"}),
        ("cloudlink", {"type": "table.release", "table": "2"}),
        ("cloudlink", {"type": "party.ready", "party": "o"}),
        ("cloudlink", {**JOIN, "party": "x", "mobile": None, "source": "web", "tables": ["1"]}),
        ("cloudlink", {"type": "guest.ask", "mobile": "3125550142"}),
        ("kiosk", {"type": "site.ask"}),
    ],
)
def test_an_account_can_do_only_its_own_job_on_its_own_topic(restaurant, account, command):
    restaurant.ask(restaurant.kiosk, type="party.join", party="a", name="A", size=2, tables=["2"])
    client = restaurant.connect(account)
    forged = parse_command({**command, "id": "forged"})

    client.publish(topics.command("web"), forged)
    client.publish(topics.STAFF_BOARD, b"{}", retain=True)
    answer = restaurant.ask(client, **command)

    assert "may not" in answer.reason or "Only staff" in answer.reason
    restaurant.ask(restaurant.kiosk, type="shift.set", pace_minutes=5)
    board = restaurant.boards[-1]
    assert [(party.id, party.stage) for party in (*board.queue, *board.seated)] == [
        ("o", "waiting"),
        ("a", "seated"),
    ]


def test_junk_and_oversized_messages_on_any_topic_stop_nothing(restaurant):
    boards = []
    handheld = restaurant.connect("handheld-ana")
    handheld.subscribe(topics.HANDHELD_BOARD, HandheldBoard, boards.append)
    vandal = restaurant.connect("hub")
    junk = [
        *(b"\xff\xfe", b"null", b"[" * 100_000, os.urandom(1000), b"x" * 900_000),
        *(b'{"type": 7, "id": {}}', b'{"type": "party.join", "id": "\\ud800"}', b'{"online": 7}'),
        b'{"type": "table.release", "id": "x", "table": "1", "turn": 1' + b"0" * 5000 + b"}",
    ]
    every_topic = [
        *(name for name in vars(topics).values() if str(name).startswith(f"{topics.ROOT}/")),
        *(kind(who) for kind in (topics.command, topics.answer) for who in ("kiosk", "no one")),
        *(topics.presence(who) for who in ("printer", "hub", "x" * 5000)),
    ]

    for topic in every_topic:
        for payload in junk:
            vandal.publish(topic, payload)
    # Our own client would not send this, so it goes by the connection beneath.
    vandal._mqtt.publish(topics.command("kiosk"), b"x" * 2_000_000)
    until(lambda: not vandal.hub_online, "the broker to drop the sender of an oversized packet")

    assert restaurant.ask(restaurant.kiosk, type="party.seat", party="o", tables=["1"]).ok
    assert restaurant.ask(handheld, type="table.release", table="1").ok
    until(lambda: boards[-1].tables[0].turn == 1)
