import pytest

from broker import topics
from broker.client import Client
from broker.login import Login
from broker.messages.parsing import COMMANDS

BOUNDED_BY = {
    "integer": {"maximum", "le"},
    "number": {"maximum", "le"},
    "string": {"maxLength", "enum", "const", "format"},
    "array": {"maxItems"},
}


def unbounded(schema, name=""):
    if isinstance(schema, list):
        for each in schema:
            yield from unbounded(each, name)
    elif isinstance(schema, dict):
        bounds = BOUNDED_BY.get(str(schema.get("type")))
        if bounds and name != "type" and not bounds & schema.keys():
            yield name
        for key, each in schema.items():
            yield from unbounded(each, name if key in ("anyOf", "items") else key)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_number_text_and_list_in_a_command_has_a_limit(name):
    assert list(unbounded(COMMANDS[name].model_json_schema())) == []


def test_a_message_too_large_for_the_broker_is_logged_and_the_last_good_one_stays(caplog):
    client = Client(Login(host="127.0.0.1", port=1, account="hub", password="never connects"))
    client.publish(topics.STAFF_BOARD, b"small", retain=True)

    client.publish(topics.STAFF_BOARD, bytes(topics.MAX_PACKET_BYTES), retain=True)

    assert "too large for hoststand/board/staff" in caplog.text
    assert client._retained[topics.STAFF_BOARD] == b"small"
