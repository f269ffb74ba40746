"""Thirty phones on the staff web's heaviest page, while the board changes every second."""

import statistics
import tempfile
import threading
import time
from pathlib import Path

import psutil

from broker.messages.parties import PartyJoin
from tests.benchmarks.needs import need_mosquitto
from tests.support.evening import site_text, table
from tests.support.staff_web import PINS, STAFF
from tests.support.system import RunningBroker
from tests.support.web_process import OpenPhone, staff_web_running

PHONES, TABLES, WAITING = 30, 60, 40
POLL_SECONDS = 1
BUSY_SECONDS, QUIET_SECONDS = 15, 8


def fill(kiosk):
    for number in range(TABLES + WAITING):
        tables = (str(number),) if number < TABLES else ()
        join = PartyJoin(party=str(number), name=f"Guest {number}", size=2, tables=tables)
        assert kiosk.ask(join, seconds=30).ok


def repeat(work, begins_in, until, timings):
    time.sleep(begins_in)
    while time.monotonic() < until:
        began = time.perf_counter()
        work()
        timings.append((time.perf_counter() - began) * 1000)
        time.sleep(POLL_SECONDS)


def watch(phones, web, seconds, action=None):
    polls, actions = [], []
    until, used = time.monotonic() + seconds, sum(web.cpu_times()[:2])
    jobs = [(phone.poll, n / len(phones), until, polls) for n, phone in enumerate(phones)]
    jobs += [(action, 0, until, actions)] if action else []
    threads = [threading.Thread(target=repeat, args=job) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for name, timings in (("poll", polls), ("action", actions)):
        if timings:
            median, worst = statistics.median(timings), max(timings)
            print(f"  {name}: median {median:.1f} ms, worst {worst:.0f} ms, of {len(timings)}")
    print(f"  CPU: {(sum(web.cpu_times()[:2]) - used) / seconds:.0%} of one core")


def main():
    room = "".join(table(number, 4, "ABCDE"[number % 5]) for number in range(TABLES))
    with (
        tempfile.TemporaryDirectory() as folder,
        RunningBroker(Path(folder)) as broker,
        staff_web_running(broker, Path(folder), site_text(STAFF, room=room)) as (address, process),
        broker.client("kiosk") as kiosk,
    ):
        fill(kiosk)
        web = psutil.Process(process.pid)
        host, *phones = (OpenPhone(address, "Robin", PINS["Robin"]) for _ in range(PHONES + 1))

        def write_a_note():
            host.post("/do", type="party.note", party=TABLES, notes=time.monotonic())

        print(f"{PHONES} phones, {TABLES} tables, {WAITING} waiting. A change every second:")
        watch(phones, web, BUSY_SECONDS, write_a_note)
        print("Nothing happening:")
        watch(phones, web, QUIET_SECONDS)
        print(f"One redraw on the wire: {int(host.poll().headers['Content-Length']) / 1000:.0f} kB")
        print(f"Memory: {web.memory_info().rss / 2**20:.0f} MB resident")


if __name__ == "__main__":
    need_mosquitto()
    main()
