"""What the costliest files cost to read: each in a process of its own, for its peak memory.

python -m tests.benchmarks.imports
"""

import io
import resource
import subprocess
import sys
import time
from datetime import date
from zoneinfo import ZoneInfo

from broker.bookings.booking import Diary
from broker.bookings.files import read_bookings
from broker.spreadsheet import UnreadableFileError

HEADER = "Id,Name,Size,Date,Time,Phone,Notes\n"


def rows(count):
    return [
        (n, f"Guest {n}", 2, f"2027-01-{9 + n % 20:02}", "19:00", 3125550000 + n, "Window, please")
        for n in range(count)
    ]


def sheet(count):
    lines = (",".join(f'"{cell}"' for cell in row) for row in rows(count))
    return (HEADER + "\n".join(lines)).encode()


def workbook(count):
    from openpyxl import Workbook

    book, file = Workbook(write_only=True), io.BytesIO()
    tab = book.create_sheet()
    for row in (HEADER.strip().split(","), *rows(count)):
        tab.append(row)
    book.save(file)
    return file.getvalue()


def calendar(count, start="20270109", more=""):
    event = "BEGIN:VEVENT\nUID:{}\nSUMMARY:Ng (2)\nDTSTART:{}T190000\n{}END:VEVENT\n"
    events = "".join(event.format(n, start, more) for n in range(count))
    return f"BEGIN:VCALENDAR\n{events}END:VCALENDAR\n".encode()


NEVER = "RRULE:FREQ=DAILY;BYDAY=MO;BYSETPOS=2\n"
FILES = {
    "200 rows of CSV": lambda: sheet(200),
    "20,000 rows of CSV": lambda: sheet(20_000),
    "5 MB of blank rows at the end": lambda: sheet(1) + b"\n" * 4_990_000,
    "5 MB of blank rows in the middle": lambda: sheet(1) + b"\n" * 4_990_000 + b"x",
    "200 rows of .xlsx": lambda: workbook(200),
    "20,000 rows of .xlsx": lambda: workbook(20_000),
    "2,000 events": lambda: calendar(2000, more="DESCRIPTION:Phone: 312 555 0101\n"),
    "35,000 past events": lambda: calendar(35_000, "20240109"),
    "1 repeat that never comes": lambda: calendar(1, more=NEVER),
    "40 of them": lambda: calendar(40, more=NEVER),
    "30,000 of them": lambda: calendar(30_000, "19990109", NEVER),
}


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def read_one(data):
    before, started = peak_megabytes(), time.process_time()
    try:
        reading = read_bookings(data, Diary(ZoneInfo("America/Chicago"), date(2027, 1, 8)))
        outcome = f"{len(reading.bookings)} bookings, {len(reading.problems)} problems"
    except UnreadableFileError as error:
        outcome = f"refused: {error}"
    print(f"{time.process_time() - started:.2f} s, +{peak_megabytes() - before} MB, {outcome}")


if __name__ == "__main__":
    if sys.argv[1:] == ["make"]:
        sys.stdout.buffer.write(FILES[sys.stdin.read()]())
    elif sys.argv[1:] == ["read"]:
        read_one(sys.stdin.buffer.read())
    else:
        for name in FILES:
            again = [sys.executable, "-m", "tests.benchmarks.imports"]
            made = subprocess.check_output([*again, "make"], input=name.encode())
            print(f"{name}: ", end="", flush=True)
            subprocess.run([*again, "read"], input=made, check=True)
