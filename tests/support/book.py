"""A restaurant with its own book on, for tests."""

import itertools
from datetime import datetime

from appliance.shift.running import SiteLoaded
from appliance.site.reading import parse_site
from tests.support.evening import Evening, site_text, table

TUESDAY_MORNING = datetime.fromisoformat("2027-01-05T10:00:00-06:00")
FRIDAY = "2027-01-08"
PUBLIC = 'public_url = "https://book.example.com"'
CLOSED_ON_FRIDAY = f"[[special_date]]\ndate = {FRIDAY}\nclosed = true"
TWO_AND_FOUR = table("1", 2) + table("11", 4)


def book_site(settings="", *, more="", **parts):
    own = "\n[booking]\nenabled = true\nturn_minutes = { 2 = 90, 4 = 105, 6 = 135 }\n"
    return site_text(own + settings + "\n" + more, **{"restaurant": PUBLIC, **parts})


def at(time, day=FRIDAY):
    return datetime.fromisoformat(f"{day}T{time}:00-06:00")


class Book(Evening):
    def __init__(self, settings="", *, start=TUESDAY_MORNING, ledger=None, **parts):
        super().__init__(book_site(settings, **parts), start=start, ledger=ledger)
        self._ids = (f"r{number}" for number in itertools.count(1))

    def make(self, size, time, day=FRIDAY, **fields):
        fields = {"reservation": next(self._ids), "name": "Chen", **fields}
        self.do("booking.make", size=size, starts=at(time, day), **fields)
        return self.house.reservations[fields["reservation"]]

    def hold(self, size, time, mobile, day=FRIDAY, **fields):
        """As the web does. Returns why not, if not."""
        fields = {"name": "Ortega", "size": size, "starts": at(time, day), **fields}
        return self.do("booking.hold", mobile=mobile, **fields)["why_not"]

    def token(self, mobile):
        return self.texts(mobile)[-1].body.split("/b/")[1].split()[0]

    def times(self, size, day=FRIDAY, **fields):
        self.do("booking.ask", size=size, date=day, **fields)
        return [f"{self.house.local(t):%H:%M}" for t in self.happened("booking.times")[-1].times]

    def plan(self, day=FRIDAY):
        before = len(self.events)
        self.do("booking.plan", date=day)
        return {e.reservation: e for e in self.events[before:] if e.type == "booking.planned"}

    def tables(self, booking, day=FRIDAY):
        return self.plan(day)[booking.id].tables

    def question(self, type, **fields):
        """What a screen would ask first, if anything."""
        self.replay.play({"at": self.now, "type": type, "sure": False, **fields})
        answer = self.replay.last_answer
        assert answer.ok or answer.question, answer.reason
        return answer.reason

    def change_the_site(self, settings="", **parts):
        self.house.site = parse_site(book_site(settings, **parts))
        self.events += self.replay.run(SiteLoaded(), self.now)
        self.wait(seconds=5)

    def wait_until(self, moment):
        self.wait(seconds=(moment - self.now).total_seconds())


_A_DOZEN = (2, 2, 4, 4, 2, 4, 4, 6, 2, 2, 4, 4)
_JOINS_THE_NEXT = (0, 2, 5)
SIZES = {1: 3, 2: 44, 3: 13, 4: 22, 5: 6, 6: 6, 7: 3, 8: 3}


def room_of_many(count):
    """In each dozen: five twos, six fours and a six, with three pairs that join."""

    def joins(n):
        return f'joins = ["{n + 1}"]' if n % 12 in _JOINS_THE_NEXT and n + 1 < count else ""

    return "".join(table(n, _A_DOZEN[n % 12], "ABCDE"[n // 12], joins(n)) for n in range(count))


def requests_for_a_night(chance, count):
    """Sizes and times, most of them for about a quarter past seven."""
    for size in chance.choices(list(SIZES), list(SIZES.values()), k=count):
        slot = min(20, max(0, round(chance.gauss(9, 5.5))))
        yield size, f"{17 + slot // 4}:{slot % 4 * 15:02}"
