"""A service's half of `broker.demand`: it runs while it has work, and then says that it is idle."""

import logging
import threading
from collections.abc import Callable

from broker.demand import IDLE_EXIT_STATUS, Demand
from broker.watchdog import Watchdog

LOOK_EVERY_SECONDS = 1.0

log = logging.getLogger(__name__)


def run_while_needed(
    demand: Demand, service: str, run: Callable[[], None], stop: threading.Event
) -> None:
    """`run` must return once `stop` is set. It is not called at all if there is no work."""
    needed, idle = demand.needed(service), demand.idle(service)

    def stop_when_the_work_ends() -> None:
        while not stop.wait(LOOK_EVERY_SECONDS):
            if not needed.exists():
                idle.touch()
                stop.set()

    if needed.exists():
        idle.unlink(missing_ok=True)
        threading.Thread(target=stop_when_the_work_ends, name="demand", daemon=True).start()
        run()
    else:
        idle.touch()
        # To systemd, a service that exits before it was ever ready has failed.
        Watchdog().ready()
    if idle.exists():
        log.info("Nothing to do. This starts again by itself when there is")
        raise SystemExit(IDLE_EXIT_STATUS)
