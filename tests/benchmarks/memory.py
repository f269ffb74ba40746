"""The memory of a stand that uses everything: `python -m tests.benchmarks.memory [--files]`.

It is the demo's restaurant in mid-evening, with its weeks of history and its own book. It also has
a ready-made button, a calendar feed, a group, and guests whose names need other fonts. Each service
is a real process with its unit's environment, and the kiosk draws 1280×720 in software.
"""

import os
import re
import sys
from array import array
from collections import Counter
from datetime import UTC, datetime, timedelta
from mmap import PAGESIZE
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
import tomlkit

from appliance.uplink.calling import join
from appliance.uplink.membership import FILE_NAME
from appliance.web.screens.keys import cookie_name
from provisioning.demo import restaurant as larkspur
from provisioning.demo.guests import Guests
from provisioning.demo.rig import Rig
from provisioning.stack import BEHIND_THE_BOARD
from tests.benchmarks.needs import need_mosquitto
from tests.benchmarks.week import MEGABYTE, as_the_units_have_it, look_at, sign_in_as_manager
from tests.e2e.harness import Restaurant
from tests.support.group import GroupServer

SERVICES = ("kiosk", *map(str, BEHIND_THE_BOARD))
NAMES = ("Ortega", "王芳", "محمد", "Nguyễn", "สมชาย", "Okafor")
STAFF_PAGES = (
    *("/", "/list", "/floor", "/add", "/messages", "/reservations", "/standby", "/book", "/sheet"),
    *("/guests/", "/settings/", "/settings/health", "/reports/", "/reports/all"),
)
SOFTWARE_RENDERER = re.compile(r"LLVM|libz3|_dri\.so|gallium")
OWN = "its own"
IN_MEMORY, OF_A_FILE = 1 << 63, 1 << 61


class WholeStand(Restaurant):
    """On the real clock, since the one that leaps would add to each service."""

    def __init__(self, folder):
        self._ahead = 0
        site = tomlkit.parse(larkspur.site_text(self.now()))
        site["button"] = [{"name": "patio", "table": "31"}]
        site["reservations"] = {"feed": str(calendar_in(folder))}
        del site["handheld"]
        Rig.__init__(self, folder, tomlkit.dumps(site))


def calendar_in(folder):
    first = datetime.now(UTC).replace(minute=0, second=0) + timedelta(days=5)
    entries = (
        f"BEGIN:VEVENT\nUID:{number}\nSUMMARY:Guest {number}, party of 4\n"
        f"DTSTART:{first + timedelta(days=number // 10):%Y%m%dT%H%M%SZ}\nEND:VEVENT\n"
        for number in range(70)
    )
    file = folder / "bookings.ics"
    file.write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(entries)}END:VCALENDAR\n")
    return file


def use_everything(stand, group):
    phone, twilio = sign_in_as_manager(stand.stack.web_url), stand.twilio
    for number, name in enumerate(NAMES):
        party, mobile = f"guest-{number}", f"+1312555014{number}"
        stand.do(
            "party.join", party=party, name=name, size=2, mobile=mobile, allergy=f"{name}: nuts"
        )
        stand.wait(lambda mobile=mobile: twilio.received(mobile), "the first text")
        twilio.text(mobile, "Hi, how much longer will it be?")
        stand.wait(lambda mobile=mobile: twilio.received(mobile)[1:], "the assistant's answer")
        slips = len(stand.paper())
        stand.ask("table.release", table="11")
        stand.do("party.seat", party=party, tables=["11"])
        stand.wait(lambda slips=slips: stand.paper()[slips:], "the allergy ticket")
        for path in STAFF_PAGES:
            look_at(stand, path, phone)
    twilio.text("+13125550150", "Table for 4 please, this is Maria Lopez")
    stand.wait(lambda: twilio.received("+13125550150"), "an answer to a stranger")
    for path in ("join", "standby", "chat", "book"):
        requests.get(f"{stand.guest_url}/{path}").raise_for_status()
    for kind, secret in stand.screen_secrets.items():
        screen = requests.get(f"{stand.stack.web_url}/{kind}", cookies={cookie_name(kind): secret})
        screen.raise_for_status()
    stand.wait(lambda: stand.check("cloudlink", "Reservations feed", ok=True), "the feed")
    stand.wait(lambda: sum(sent[0] == "PUT" for sent in group.requests) > 10, "the group's copy")


def pages_of(pid):
    """Each page that it has in memory, as a file and a place in it, or as its own."""
    with Path(f"/proc/{pid}/pagemap").open("rb", buffering=0) as pagemap:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, _, offset, _, _, *file = line.split(maxsplit=5)
            start, end = (int(address, 16) // PAGESIZE for address in span.split("-"))
            entries = array("Q", os.pread(pagemap.fileno(), 8 * (end - start), 8 * start))
            for page, entry in enumerate(entries):
                if entry & IN_MEMORY and entry & OF_A_FILE and file:
                    yield Path(file[0]).name, int(offset, 16) // PAGESIZE + page
                elif entry & IN_MEMORY:
                    yield OWN, (pid, start + page)


def pss_by_file(pids):
    """The kernel's figure would give a share of each library to whatever else runs here."""
    held = {name: set(pages_of(pid)) for name, pid in pids.items()}
    sharers = Counter(page for pages in held.values() for page in pages)
    sizes = {name: Counter() for name in held}
    for name, pages in held.items():
        for page in pages:
            sizes[name][page[0]] += PAGESIZE / sharers[page] / MEGABYTE
    return sizes


def report(sizes):
    print(f"{'MB':12}{'PSS':>7}{OWN:>9}")
    for name, files in {**sizes, "the stand": sum(sizes.values(), Counter())}.items():
        print(f"{name:12}{files.total():7.1f}{files[OWN]:9.1f}")
        if "--files" in sys.argv:
            large = (f"{file} {mb:.1f}" for file, mb in files.most_common() if mb > 0.5)
            print("   ", ", ".join(large))
    drawing = sum(mb for file, mb in sizes["kiosk"].items() if SOFTWARE_RENDERER.search(file))
    print(f"Of the kiosk's, {drawing:.1f} is the software renderer's code.")


def main():
    os.environ.update(as_the_units_have_it(), SDL_VIDEODRIVER="offscreen", SDL_AUDIODRIVER="dummy")
    with (
        TemporaryDirectory() as folder,
        GroupServer(f"{folder}/group.db") as group,
        WholeStand(Path(folder)) as stand,
    ):
        group.now = stand.now()
        Path(folder, "web").mkdir()
        Path(folder, "web", FILE_NAME).write_bytes(join(group.add_site("Larkspur")[1]).encode())
        Guests(stand).set_the_scene()
        use_everything(stand.open(*SERVICES), group)
        report(pss_by_file(stand.supervisor.pids()))


if __name__ == "__main__":
    need_mosquitto()
    main()
