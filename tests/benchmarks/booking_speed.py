"""A day's times and tonight's commands, with a long book.

    python -m tests.benchmarks.booking_speed

Sixty tables. Three nights are each filled from 300 requests, and repeated for
ninety days. Times are processor time, through the real hub and its store.
"""

import gc
import statistics
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from random import Random

import psutil

from appliance.booking.selling import Sale, Wish
from appliance.quoting.giving_way import giving_way_when
from appliance.reservations.model import Reservation
from broker.messages.booking import BookingAsk, Channel
from broker.messages.shift import ClockTick
from tests.support.book import Book, at, book_site, requests_for_a_night, room_of_many
from tests.support.staff_web import Restaurant

TABLES, DAYS, REQUESTS = 60, 90, 300
ROUNDS = 5
"""No answer is cached. Asking again tells a slow question from a slow moment."""
ROOM = room_of_many(TABLES)


def full_night(seed):
    house = Book(room=ROOM).house
    for number, (size, when) in enumerate(requests_for_a_night(Random(seed), REQUESTS)):
        sale = Sale(house, at(when).date(), Wish(size))
        if sale.has_room(at(when), 20_000):
            booking = Reservation(id=str(number), name="Guest", size=size, starts=at(when))
            sale.close(house.reservations.add(booking))
        house.reservations.keep_changes()
    return list(house.reservations)


def fill(restaurant, nights, days):
    house = restaurant.hub.house
    for day in days:
        for each in nights[day % len(nights)]:
            key, mobile = f"{day}-{each.id}", f"+1312{2_000_000 + len(house.reservations)}"
            ours = {"channel": Channel.WEB, "token": f"token-{key}", "booked_at": house.now}
            starts = each.starts + timedelta(days=day)
            house.reservations.add(replace(each, id=key, mobile=mobile, starts=starts, **ours))
    restaurant.hub.writer.apply(ClockTick(), house.now)
    gc.freeze()


def milliseconds(work, *arguments, **more):
    began = time.process_time()
    work(*arguments, **more)
    return 1000 * (time.process_time() - began)


def report(what, times):
    print(f"{what}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


def tonight(restaurant, label):
    seat, press = [], []
    for _ in range(30):
        party = {"party": f"{label}-{len(seat)}", "name": "Lee"}
        seat.append(milliseconds(restaurant.do, "party.join", size=2, tables=["0"], **party))
        press.append(milliseconds(restaurant.do, "table.release", table="0"))
    booked = f"{len(restaurant.hub.house.reservations):,} bookings"
    report(f"Seating, {booked}", seat)
    report(f"A press, {booked}", press)


def ask_about_full_days(restaurant):
    ask, now, gaps, looked = restaurant.hub.writer.ask, restaurant.hub.house.now, [], []
    questions = [
        BookingAsk(size=size, date=at("19:00").date() + timedelta(days=day))
        for day in (7, 8, 9, 85, 86, 89)
        for size in (2, 3, 4, 6, 8)
    ]
    rounds = [[milliseconds(ask, each, now) for each in questions] for _ in range(ROUNDS)]
    for question in questions:
        looked[:] = [time.process_time()]
        with giving_way_when(lambda: looked.append(time.process_time())):
            ask(question, now)
        looked.append(time.process_time())
        gaps.append(1000 * max(after - before for before, after in pairwise(looked)))
    report("A full day's times", [each for times in rounds for each in times])
    usual = [statistics.median(times) for times in zip(*rounds, strict=True)]
    report(f"The same, at each question's median of {ROUNDS}", usual)
    report("The longest that one goes without looking for a press", gaps)


def main():
    nights = [full_night(seed) for seed in range(3)]
    site = book_site("days_ahead = 90", room=ROOM).replace('"tue", ', '"mon", "tue", ')
    with (
        tempfile.TemporaryDirectory() as folder,
        Restaurant(Path(folder), site, at("15:00")) as house,
    ):
        fill(house, nights, range(3))
        tonight(house, "short")
        before = psutil.Process().memory_info().rss
        fill(house, nights, range(3, DAYS))
        print(f"Memory: {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB more")
        tonight(house, "long")
        ask_about_full_days(house)


if __name__ == "__main__":
    main()
