"""Memory over seven simulated evenings, with every service a real process. Takes some minutes."""

import os
import re
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

from appliance.store.store import Store
from provisioning.demo.simulator import Evening
from provisioning.install.system import SHIPPED_UNITS
from tests.benchmarks.needs import need_mosquitto
from tests.e2e.bad_saturday import SATURDAY, SERVICES, Floor, open_larkspur

DAYS = 7
MEGABYTE = 1_000_000
SHORTEST_LEAP = timedelta(minutes=2)
COLUMNS = ("broker", *SERVICES)
"""The last, a handheld, is a Pi of its own."""


def sign_in_as_manager(url):
    phone = requests.Session()
    form = phone.get(f"{url}/sign-in", params={"name": "Morgan"}).text
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
    phone.post(f"{url}/sign-in", data=hidden | {"pin": "2222"}).raise_for_status()
    return phone


def look_at(restaurant, path, phone):
    page = phone.get(restaurant.stack.web_url + path)
    assert page.ok and "sign-in" not in page.url, page.url


def play(floor, evening):
    """Each party with a mobile asks how long, and the manager keeps looking at the board."""
    restaurant, phone = floor.restaurant, None
    for command in evening:
        at = datetime.fromisoformat(command.pop("at"))
        if at - restaurant.now() > SHORTEST_LEAP:
            restaurant.wait(floor.witness.all_quiet)
            restaurant.leap(seconds=(at - restaurant.now()).total_seconds())
        floor.begin(command)()
        if mobile := command.get("mobile"):
            restaurant.twilio.text(mobile, "Hi, how much longer will it be?")
            phone = phone or sign_in_as_manager(restaurant.stack.web_url)
            look_at(restaurant, "/", phone)
    look_at(restaurant, "/reports/all", phone)


def as_the_units_have_it():
    settings = (SHIPPED_UNITS / "hoststand-.service.d" / "memory.conf").read_text()
    return dict(re.findall(r"(?<=[ =])(\w+)=(\S+)", settings))


def main():
    os.environ.update(as_the_units_have_it())
    with TemporaryDirectory() as folder:
        room, restaurant = open_larkspur(Path(folder), SATURDAY, last_seating="22:00")
        with restaurant:
            # As on any boot but the first, there is nothing to migrate.
            restaurant.stack.database.parent.mkdir(parents=True, exist_ok=True)
            with Store(restaurant.stack.database):
                pass
            floor = Floor(restaurant.open(*SERVICES))
            started = restaurant.supervisor.pids()
            print("MB after each evening, as PSS: a shared library is counted once in all.")
            print("day", *(f"{name[:9]:>9}" for name in (*COLUMNS, "the stand", "all RSS")))
            for day in range(DAYS):
                play(floor, Evening(room, SATURDAY + timedelta(days=day), seed=1))
                assert restaurant.supervisor.pids() == started, "a service was restarted"
                used = [psutil.Process(started[name]).memory_full_info() for name in COLUMNS]
                sizes = [each.pss for each in used]
                sizes += [sum(sizes[:-1]), sum(each.rss for each in used)]
                print(f"{day + 1:3}", *(f"{size / MEGABYTE:9.1f}" for size in sizes), flush=True)
            print(dict(floor.witness.counts), len(restaurant.twilio.sent()), "texts")


if __name__ == "__main__":
    need_mosquitto()
    main()
