"""Reads the MQTT messages of ready-made wireless buttons.

| Kind          | Topic                       | Payload                                      |
|---------------|-----------------------------|----------------------------------------------|
| Zigbee2MQTT   | zigbee2mqtt/NAME            | {"action": "single", "battery": 87}          |
| Shelly        | shellies/NAME/input_event/0 | {"event": "S", "event_cnt": 2}               |
| Shelly, later | NAME/events/rpc             | {"params": {"events": [{"event": ...}]}}     |
| Tasmota       | stat/NAME/RESULT            | {"Button1": {"Action": "SINGLE"}}            |
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from pager.actions import meaning_of
from pager.gestures import Gesture

MAX_PAYLOAD_BYTES = 4096

_TASMOTA_KEY = re.compile(r"Button(\d{1,2})")
_SHELLY_INPUT = re.compile(r"input:(\d{1,3})")


@dataclass(frozen=True)
class Report:
    """What one message said about one device. `key` counts the buttons on it from 1."""

    kind: str
    device: str
    gesture: Gesture | None = None
    key: int = 1
    count: int | None = None
    battery_percent: int | None = None
    online: bool | None = None
    action: str = ""
    """The maker's own word for what a finger did, if the message was about that."""
    understood: bool = True


def read_all(topic: str, payload: bytes) -> list[Report]:
    """The reports in this message. A later Shelly gathers several events into one."""
    if len(payload) > MAX_PAYLOAD_BYTES:
        return []
    for pattern, reader in _READERS:
        if found := re.fullmatch(pattern, topic):
            try:
                return list(reader(payload, *found.groups()))
            except ValidationError:
                return []
    return []


def read(topic: str, payload: bytes) -> Report | None:
    """The first report in this message, or None if it holds none."""
    return next(iter(read_all(topic, payload)), None)


def _acted(kind: str, device: str, action: str, key: int | None = None) -> Report:
    """Without a `key`, the action itself says which button it was."""
    meaning = meaning_of(action)
    if meaning is None:
        return Report(kind, device, key=key or 1, action=action, understood=not action)
    return Report(kind, device, meaning.gesture, key or meaning.key, action=action)


class _ZigbeeState(BaseModel):
    action: str | None = None
    battery: float | None = Field(default=None, allow_inf_nan=False)


class _ShellyEvent(BaseModel):
    event: str
    event_cnt: int


class _ShellyRpcEvent(BaseModel):
    component: str
    event: str


class _ShellyRpcParams(BaseModel):
    events: list[_ShellyRpcEvent] = []


class _ShellyRpc(BaseModel):
    params: _ShellyRpcParams


class _TasmotaButton(BaseModel):
    action: str = Field(alias="Action")


_TASMOTA_RESULT = TypeAdapter(dict[str, _TasmotaButton])
_PERCENT = TypeAdapter(int)


def _zigbee_state(payload: bytes, device: str) -> Iterator[Report]:
    state = _ZigbeeState.model_validate_json(payload)
    battery = None if state.battery is None else round(state.battery)
    yield replace(_acted("zigbee2mqtt", device, state.action or ""), battery_percent=battery)


def _zigbee_availability(payload: bytes, device: str) -> Iterator[Report]:
    yield Report("zigbee2mqtt", device, online=b"online" in payload)


def _shelly_event(payload: bytes, device: str, channel: str) -> Iterator[Report]:
    event = _ShellyEvent.model_validate_json(payload)
    yield replace(_acted("shelly", device, event.event, int(channel) + 1), count=event.event_cnt)


def _shelly_battery(payload: bytes, device: str) -> Iterator[Report]:
    yield Report("shelly", device, battery_percent=_PERCENT.validate_json(payload))


def _shelly_rpc(payload: bytes, device: str) -> Iterator[Report]:
    for event in _ShellyRpc.model_validate_json(payload).params.events:
        if channel := _SHELLY_INPUT.fullmatch(event.component):
            yield _acted("shelly", device, event.event, int(channel[1]) + 1)
        elif event.event.endswith("_push"):
            # A Bluetooth button that this Shelly passes on is a device of its own.
            yield _acted("shelly", f"{device}/{event.component}", event.event)


def _shelly_will(payload: bytes, device: str) -> Iterator[Report]:
    yield Report("shelly", device, online=payload == b"true")


def _tasmota_result(payload: bytes, device: str) -> Iterator[Report]:
    for name, button in _TASMOTA_RESULT.validate_json(payload).items():
        if key := _TASMOTA_KEY.fullmatch(name):
            yield _acted("tasmota", device, button.action, int(key[1]))


def _tasmota_will(payload: bytes, device: str) -> Iterator[Report]:
    yield Report("tasmota", device, online=payload == b"Online")


# A first-generation Shelly's "online" topic is left out: its button sleeps between presses.
_READERS: list[tuple[str, Callable[..., Iterator[Report]]]] = [
    (r"zigbee2mqtt/(.+)/availability", _zigbee_availability),
    (r"zigbee2mqtt/(.+)", _zigbee_state),
    (r"shellies/([^/]+)/input_event/(\d)", _shelly_event),
    (r"shellies/([^/]+)/sensor/battery", _shelly_battery),
    (r"(?:shellies/)?([^/]+)/events/rpc", _shelly_rpc),
    (r"([^/]+)/online", _shelly_will),
    (r"stat/([^/]+)/RESULT", _tasmota_result),
    (r"tele/([^/]+)/LWT", _tasmota_will),
]
