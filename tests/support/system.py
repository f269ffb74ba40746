"""What tests need from the machine: a real broker, and waiting on a condition."""

import os
import secrets
import subprocess
import time

import pytest

from broker.accounts import Kind
from broker.client import Client
from broker.login import Login
from broker.mosquitto import Listener
from broker.server import amqtt_command, broker_command, free_port, wait_until_listening

ACCOUNTS = (*(kind.value for kind in Kind), "kiosk-patio", "handheld-ana", "handheld-ben")


def require(present, what):
    """Skip with the reason on a developer's machine. In CI nothing may skip."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present


def until(condition, what="", seconds=30, pause=0.01):
    """Wait for a condition, and return its value."""
    give_up_at = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up_at, f"gave up waiting for {what or condition}"
        time.sleep(pause)
    return value


class RunningBroker:
    """A broker on a free loopback port, with the product's own configuration."""

    def __init__(self, folder, accounts=ACCOUNTS, amqtt=False):
        self.port = free_port()
        self.passwords = {account: secrets.token_hex(8) for account in accounts}
        if amqtt:
            self._command = amqtt_command(folder, self.passwords, self.port)
        else:
            self._command = broker_command(folder, self.passwords, [Listener(self.port)])

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self._command)
        wait_until_listening(self.port)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def login(self, account):
        return Login(account=account, password=self.passwords[account], port=self.port)

    def client(self, account):
        return Client(self.login(account))
