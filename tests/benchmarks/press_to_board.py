"""From a handheld's press to the parsed staff board, through Mosquitto and a durable commit.

Sixty tables, all taken, and forty parties waiting, with the forecast and the advisor running.
The kiosk's board is timed, which takes in the hub's news of the press, and then the whole board.
The floor is the same trip through a process that only commits one row and publishes the board.
`--stripped` times a hub whose presses have no reactions, undo, history or export: what is left is
the most that tuning those could ever gain.
"""

import gc
import multiprocessing
import queue
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path

from appliance import writer
from appliance.hub.service import serve
from appliance.rules import RULEBOOK
from appliance.store import store
from broker import topics
from broker.boards import StaffBoard, StaffNews
from broker.client import Client
from broker.messages.parties import PartyJoin, PartySeat
from broker.messages.tables import TableRelease
from tests.benchmarks.needs import need_mosquitto
from tests.support.evening import site_text, table
from tests.support.system import RunningBroker

TABLES, WAITING, PRESSES = 60, 40, 300
HANDHELD = "handheld-ana"
ROOM = "".join(
    table(name, (2, 4, 4, 6)[name % 4], "ABCDE"[name // 12], f'joins = ["{name ^ 1}"]')
    for name in range(TABLES)
)


def bare_hub(login, database, board):
    db = sqlite3.connect(database, isolation_level=None, check_same_thread=False)
    db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (payload)")
    client = Client(login)

    def commit_and_publish(topic, payload, retained):
        db.execute("INSERT INTO t VALUES (?)", (payload,))
        client.publish(topics.STAFF_BOARD, board, retain=True)

    client.subscribe_raw(topics.command("+"), commit_and_publish)
    with client:
        time.sleep(600)


def stripped_hub(*arguments):
    react = RULEBOOK.react
    RULEBOOK.react = lambda house: None if house.device == HANDHELD else react(house)
    writer.keep_for_undo = store.write_history = store.write_script = lambda *unused: None
    serve(*arguments)


def report(what, seconds):
    cuts = statistics.quantiles([each * 1000 for each in seconds], n=100)
    print(f"{what}: median {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms")


def measure_the_hub(kiosk, handheld):
    pick, boards, seconds, whole_seconds = random.Random(1), queue.SimpleQueue(), [], []
    latest = None

    def hear_board(board):
        nonlocal latest
        latest = board
        boards.put(board)

    kiosk.subscribe(topics.STAFF_BOARD, StaffBoard, hear_board)
    kiosk.subscribe(topics.STAFF_NEWS, StaffNews, lambda news: hear_board(news.laid_over(latest)))

    def join(number, **more):
        mobile, size = f"+1312555{number + 100:04}", pick.choice((2, 2, 2, 3, 4, 4, 5))
        party = PartyJoin(party=f"p{number}", name=f"Guest {number}", size=size, mobile=mobile)
        assert kiosk.ask(party.model_copy(update=more), seconds=60).ok

    for number in range(TABLES + WAITING):
        join(number, tables=(str(number),) if number < TABLES else ())
    # This process stands in for a screen, and its own imports are no part of the trip.
    gc.freeze()
    for press in range(PRESSES):
        index = press % TABLES
        # At any moment after the last change, so some presses land while the forecast runs.
        time.sleep(pick.uniform(0, 0.1))
        # Freeing an older board is no part of this press.
        board = latest
        while not boards.empty():
            boards.get()
        started = time.perf_counter()
        handheld.send(TableRelease(table=str(index)))
        while (board := boards.get()).tables[index].state != "free":
            pass
        seconds.append(time.perf_counter() - started)
        with_news = board.version
        while (board := boards.get()).version == with_news:
            pass
        whole_seconds.append(time.perf_counter() - started)
        assert kiosk.ask(PartySeat(party=board.queue[0].id, tables=(str(index),))).ok
        join(TABLES + WAITING + press)
    report("press to the kiosk's board", seconds)
    report("press to the whole board", whole_seconds)
    return board.encode()


def measure_the_floor(kiosk, handheld):
    boards = queue.SimpleQueue()
    kiosk.subscribe_raw(topics.STAFF_BOARD, lambda topic, board, retained: boards.put(board))
    boards.get()
    for what, longest_pause in (("bare floor", 0), ("the floor after the same pauses", 0.1)):
        pick, seconds = random.Random(1), []
        for _ in range(PRESSES):
            if longest_pause:
                time.sleep(pick.uniform(0, longest_pause))
            started = time.perf_counter()
            handheld.publish(topics.command(handheld.account), TableRelease(table="1"))
            boards.get()
            seconds.append(time.perf_counter() - started)
        report(what, seconds)


def against(broker, measure, hub, *arguments):
    process = multiprocessing.get_context("spawn").Process(
        target=hub, args=(broker.login("hub"), *arguments)
    )
    process.start()
    try:
        with broker.client("kiosk") as kiosk, broker.client(HANDHELD) as handheld:
            assert kiosk.wait_for_hub(60) and handheld.wait_for_hub(60)
            return measure(kiosk, handheld)
    finally:
        process.kill()
        process.join()


def main():
    with tempfile.TemporaryDirectory() as name, RunningBroker(Path(name)) as broker:
        site = Path(name, "site.toml")
        site.write_text(site_text(room=ROOM, quote=""))
        hub = stripped_hub if "--stripped" in sys.argv else serve
        board = against(broker, measure_the_hub, hub, site, Path(name, "hoststand.db"))
        print(f"the board is {len(board) // 1000} kB")
        against(broker, measure_the_floor, bare_hub, Path(name, "bare.db"), board)


if __name__ == "__main__":
    need_mosquitto()
    main()
