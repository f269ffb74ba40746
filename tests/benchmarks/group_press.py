"""`press_to_board` at a stand whose group's server is working, down, slow or refusing.

python -m tests.benchmarks.group_press [PRESSES]

The staff web is a real process, and its sender calls every second: thirty times the usual rate.
"""

import multiprocessing
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from appliance.hub.service import serve as serve_hub
from appliance.uplink.calling import join
from appliance.uplink.membership import FILE_NAME
from broker.server import free_port, wait_until_listening
from tests.benchmarks import press_to_board
from tests.benchmarks.needs import need_mosquitto
from tests.support.evening import site_text
from tests.support.group import GroupServer
from tests.support.system import RunningBroker

SITE = site_text('[group]\nsisters = ["Marigold"]\n', room=press_to_board.ROOM, quote="")
_WEB = """
import sys, pathlib, appliance.web.service as web, broker.login
folder = pathlib.Path(sys.argv[1])
if (folder / "group.json").exists():
    import appliance.uplink.sender as sender
    sender.HEARTBEAT_SECONDS = 1
login = broker.login.Login.model_validate_json(sys.stdin.read())
web.serve(login, folder / "hoststand.db", folder, "127.0.0.1", int(sys.argv[2]))
"""


def measure(what, membership):
    with tempfile.TemporaryDirectory() as name, RunningBroker(Path(name)) as broker:
        site, database = Path(name, "site.toml"), Path(name, "hoststand.db")
        site.write_text(SITE)
        if membership:
            Path(name, FILE_NAME).write_bytes(membership.encode())
        command = [sys.executable, "-c", _WEB, name, str(port := free_port())]
        with psutil.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as web:
            web.stdin.write(broker.login("web").model_dump_json().encode())
            web.stdin.close()

            def presses(kiosk, handheld):
                (hub,) = map(
                    psutil.Process, (each.pid for each in multiprocessing.active_children())
                )
                before = sum(hub.cpu_times()[:2])
                press_to_board.measure_the_hub(kiosk, handheld)
                used, size = sum(hub.cpu_times()[:2]) - before, web.memory_full_info().uss
                print(f"the hub's processor time {used:.1f} s, the staff web {size / 1e6:.0f} MB")

            try:
                wait_until_listening(port, 90)
                print(f"\n{what}")
                press_to_board.against(broker, presses, serve_hub, site, database)
            finally:
                web.kill()


def main():
    press_to_board.PRESSES = int(sys.argv[1]) if sys.argv[1:] else 100
    with (
        tempfile.TemporaryDirectory() as name,
        GroupServer(f"{name}/group.db") as server,
        socket.create_server(("127.0.0.1", 0)) as never_answers,
        socket.socket() as not_listening,
    ):
        not_listening.bind(("127.0.0.1", 0))
        joined = join(server.add_site("Juniper")[1])

        def at(where):
            return joined.model_copy(
                update={"address": f"http://127.0.0.1:{where.getsockname()[1]}"}
            )

        measure("not joined", None)
        measure("working", joined)
        measure("down", at(not_listening))
        measure("slow", at(never_answers))
        measure("refusing", joined.model_copy(update={"token": "revoked"}))


if __name__ == "__main__":
    need_mosquitto()
    main()
