"""The kiosk with 60 tables and 40 waiting: the cost of an update, idle CPU, and growth.

python -m tests.benchmarks.kiosk            update times and idle CPU
python -m tests.benchmarks.kiosk --growth   memory over 10,000 updates (a few minutes)
"""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from broker.boards import StaffBoard
from broker.messages.vocabulary import TableState
from kiosk.pages.floor import FloorPage
from kiosk.pages.queue import QueuePage
from kiosk.service import prepare_kivy
from kiosk.stand.stand import Stand
from tests.benchmarks.needs import need_mosquitto
from tests.kiosk.boards import NAMES, NOW, YesHub, saturday
from tests.support.system import RunningBroker

TIMED_UPDATES = 300
GROWTH_UPDATES = 10_000
IDLE_SECONDS = 8
BETWEEN_UPDATES = timedelta(seconds=5)

SERVE = """
import sys
from broker.login import Login
from kiosk.service import serve
serve(Login.model_validate_json(sys.stdin.read()), fullscreen=False, size=(800, 480))
"""


def updates():
    """Each time the first party goes, so every row moves; a new name joins; a table turns."""
    board, step = saturday(), 0
    while True:
        step += 1
        at = NOW + step * BETWEEN_UPDATES
        first, *others = board.queue
        newcomer = {"id": f"n{step}", "name": f"{NAMES[step % len(NAMES)]} {step}"}
        newcomer["joined_at"] = at - timedelta(minutes=step % 50)
        newcomer["grace_ends"] = first.grace_ends and at + timedelta(minutes=10)
        tables = list(board.tables)
        turning = tables[step * 7 % len(tables)]
        state = TableState.PAID if turning.state is TableState.SEATED else TableState.SEATED
        tables[step * 7 % len(tables)] = turning.model_copy(update={"state": state})
        queue = (*others, first.model_copy(update=newcomer))
        changes = {"version": step, "at": at, "queue": queue, "tables": tuple(tables)}
        board = board.model_copy(update=changes)
        yield board.encode()


class Bench:
    def __init__(self):
        prepare_kivy(fullscreen=False, size=(800, 480))
        from kivy.core.window import Window

        from kiosk.screen.loop import Loop

        self.stand = Stand(None, clock=lambda: NOW)
        self.stand.hear_hub(True)
        self.loop = Loop(self.stand, 7.0, str, bool)
        self.updates = updates()
        self._drawing_began = 0.0
        Window.bind(on_draw=self._note_drawing)

    def _note_drawing(self, window):
        self._drawing_began = time.perf_counter()

    def apply(self):
        """Milliseconds from the bytes to a frame that is ready to draw, and to one drawn."""
        payload = next(self.updates)
        began = time.perf_counter()
        self.stand.hear_board(StaffBoard.model_validate_json(payload))
        self.loop.turn()
        assert self._drawing_began > began, "the update changed nothing on the screen"
        return 1000 * (self._drawing_began - began), 1000 * (time.perf_counter() - began)


def time_updates():
    bench = Bench()
    for page in (QueuePage, FloorPage):
        bench.stand.switch_to(page)
        for _ in range(50):
            bench.apply()
        applied, drawn = zip(*(bench.apply() for _ in range(TIMED_UPDATES)), strict=True)
        for what, times in (("applied", applied), ("and drawn", drawn)):
            median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
            print(f"{page.__name__} {what}: median {median:.1f} ms, p99 {p99:.1f} ms")


def watch_growth():
    bench, process = Bench(), psutil.Process()
    for step in range(1, GROWTH_UPDATES + 1):
        if step % 100 == 1:
            bench.stand.switch_to((QueuePage, FloorPage)[step // 100 % 2])
        bench.apply()
        if step % 1000 == 0:
            gc.collect()
            megabytes = process.memory_info().rss / 1e6
            print(
                f"{step} updates: {megabytes:.1f} MB, {len(gc.get_objects())} objects", flush=True
            )


def live_board(counting_down):
    board, now = saturday(alerts=()), datetime.now(UTC)
    queue = tuple(
        party.model_copy(
            update={
                "joined_at": party.joined_at + (now - NOW),
                "grace_ends": party.grace_ends and now + timedelta(minutes=9),
            }
        )
        for party in board.queue
        if counting_down or not party.grace_ends
    )
    return board.model_copy(update={"at": now, "queue": queue})


def watch_idle():
    with tempfile.TemporaryDirectory() as folder, RunningBroker(Path(folder)) as broker:
        command = [sys.executable, "-c", SERVE]
        with (
            broker.client("hub") as client,
            subprocess.Popen(command, stdin=subprocess.PIPE) as kiosk,
        ):
            kiosk.stdin.write(broker.login("kiosk").model_dump_json().encode())
            kiosk.stdin.close()
            hub, process = YesHub(client), psutil.Process(kiosk.pid)
            for counting_down in (False, True):
                hub.publish(live_board(counting_down))
                while process.cpu_percent(interval=1) > 15:  # It is still starting or drawing.
                    pass
                percent = process.cpu_percent(interval=IDLE_SECONDS)
                megabytes = process.memory_info().rss / 1e6
                what = "with a countdown ticking" if counting_down else "with nothing ticking"
                print(f"Idle {what}: {percent:.1f}% of one core, {megabytes:.0f} MB")
            kiosk.terminate()


if __name__ == "__main__":
    need_mosquitto()
    os.environ.update(SDL_VIDEODRIVER="offscreen", SDL_AUDIODRIVER="dummy")
    if "--growth" in sys.argv:
        watch_growth()
    else:
        watch_idle()
        time_updates()
