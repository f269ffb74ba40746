"""Other devices on a booted stand's broker. Each knows only what its credentials file says."""

import json
import shlex

# It trusts the authority of the stand that paired it, and no other.
_SCREEN = """
import json, sys, tempfile, tomllib
from broker.client import Client
from broker.login import Login
from broker.messages.parsing import parse_command
paired = tomllib.loads(sys.stdin.read())
with tempfile.NamedTemporaryFile("w") as authority:
    print(paired["authority"]["certificate"], file=authority, flush=True)
    login = Login(**paired["broker"] | {"host": "localhost", "ca_file": authority.name})
    with Client(login) as client:
        assert client.wait_for_hub(300), client.problem
        for command in sys.argv[1:]:
            answer = client.ask(parse_command(json.loads(command)), 120)
            assert answer.ok, answer.reason
"""
_BUTTON = """
import sys, tomllib
from paho.mqtt.publish import single
login = tomllib.loads(sys.stdin.read())["broker"]
account = {"username": login["account"], "password": login["password"]}
single(*sys.argv[1:], hostname="localhost", port=login["port"], auth=account, qos=1)
"""


def pair_a_screen(stand):
    stand.machine.run("cd /root; hoststand pair patio --as kiosk")
    return stand.machine.run("cat /etc/hoststand/credentials/kiosk-patio.toml")


def send(pairing_file, stand, *commands):
    _run(stand, _SCREEN, pairing_file, *map(json.dumps, commands))


def join(name, **more):
    return {"type": "party.join", "party": name, "name": name, "size": 2, **more}


def press_a_zigbee_button(stand, name):
    pairing_file = stand.machine.run(f"cat /etc/hoststand/credentials/button-{name}.toml")
    _run(stand, _BUTTON, pairing_file, f"zigbee2mqtt/{name}", '{"action": "single"}')


def _run(stand, script, pairing_file, *arguments):
    command = ("/opt/hoststand/bin/python3", "-c", script, *arguments)
    stand.machine.run(shlex.join(command), pairing_file.encode())
