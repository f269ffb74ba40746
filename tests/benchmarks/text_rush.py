"""100 guests join by the public form while the host calls some up, at one segment a second.

Real processes, a real Mosquitto and the Twilio stand-in. The joins come in 25 seconds, which is
harder on the outbox than a minute.
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.needs import need_mosquitto
from tests.e2e.harness import Restaurant
from tests.support import rush

GUESTS = 100
RUSH_SECONDS = 25
CALL_UP_EVERY = 12


def main():
    with tempfile.TemporaryDirectory() as folder, Restaurant(Path(folder), rush.SITE) as restaurant:
        restaurant.open("hub", "cloudlink").twilio.account.segments_per_second = 1
        started = time.monotonic()

        def arrive(guest):
            time.sleep(max(started + guest * RUSH_SECONDS / GUESTS - time.monotonic(), 0))
            return rush.join(restaurant, guest)

        with ThreadPoolExecutor(4) as crowd:
            pages = [crowd.submit(arrive, guest) for guest in range(GUESTS)]
            guests = range(CALL_UP_EVERY, GUESTS, CALL_UP_EVERY)
            readies = [rush.call_up(restaurant, guest) for guest in guests]
        restaurant.wait(lambda: len(restaurant.board.queue) == GUESTS, "everyone to be on the list")

        forms = [page.result().elapsed.total_seconds() * 1000 for page in pages]
        waits = [ready.seconds for ready in readies]
        segments = [text.segments for text in restaurant.twilio.sent() if "/v/" in text.body]
    print(f"joined: {GUESTS} from one address")
    print(f"form answered: median {statistics.median(forms):.0f} ms, worst {max(forms):.0f} ms")
    print(f"other texts sent ahead of each ready text: {[r.others_first for r in readies]}")
    print(f"tap to phone: median {statistics.median(waits):.1f} s, worst {max(waits):.1f} s")
    print(f"segments in a confirmation: up to {max(segments)}")


if __name__ == "__main__":
    need_mosquitto()
    main()
