"""The CPU time of the hub's largest jobs: `python -m tests.benchmarks.worst_commands`."""

import time
from datetime import timedelta

from appliance.seating.survey import current_advice
from tests.support.evening import Evening, site_text, table


def timed(what, work):
    started = time.process_time()
    work()
    print(f"{what}: {1000 * (time.process_time() - started):.0f} ms")


def sync(evening, prefix, count, apart, days_ahead=1, covers=None):
    first = evening.now + timedelta(days=days_ahead)
    bookings = [
        {
            "reservation": f"{prefix}{n}",
            "name": f"Guest {prefix}{n}",
            "size": 2,
            "starts": first + apart * (n % 60) * 96 + apart * (n // 60 % 8),
        }
        for n in range(count)
    ]
    evening.do("reservations.sync", source="feed", bookings=bookings, covers=covers)


def syncing(what, apart):
    evening = Evening()
    sync(evening, "a", 1500, apart)
    sync(evening, "b", 1500, apart)
    year = (evening.now, evening.now + timedelta(days=365))
    timed(f"2,000 bookings onto 3,000, {what}", lambda: sync(evening, "c", 2000, apart, 1, year))
    evening.do("reservation.cancel_missing", source="feed")
    timed("  then 900 in place of those", lambda: sync(evening, "d", 900, apart, 1, year))


def advising(parties):
    room = "".join(
        table(n, (2, 4, 4, 6)[n % 4], "ABCDEF"[n // 50], f'joins = ["{n + 1}"]' * (n % 10 < 9))
        for n in range(300)
    )
    evening = Evening(site_text(room=room))
    for n in range(parties):
        evening.join(f"Guest{n}", 1 + n % 8, mobile=None)
    current_advice(evening.house)
    timed(f"Advice for {parties} parties, 300 tables free", lambda: current_advice(evening.house))


if __name__ == "__main__":
    syncing("over 60 days", timedelta(minutes=15))
    syncing("all at one time", timedelta())
    advising(40)
    advising(150)
