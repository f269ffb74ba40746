"""What a round of the USB stick's copier costs, over a database with a long history.

python -m tests.benchmarks.stick [PARTIES]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.reports import build
from tests.support.pis import Pi, new_stick

ROUNDS = 6
PARTIES_A_ROUND = 3
ONE_ROUND = """
import re, sys
from provisioning.cli import main
main(["stick", "copy", "--root", sys.argv[1]], standalone_mode=False)
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
"""


def one_round(pi, stick):
    """CPU seconds, peak MB, and MB of the stick that changed."""
    before, spent = stick.read_bytes(), sum(os.times()[2:4])
    peak_kb = int(subprocess.check_output([sys.executable, "-c", ONE_ROUND, pi.machine.root]))
    spent, after, step = sum(os.times()[2:4]) - spent, stick.read_bytes(), 4096
    changed = sum(
        before[at : at + step] != after[at : at + step] for at in range(0, len(after), step)
    )
    return spent, peak_kb * 1024 / 1e6, changed * step / 1e6


def main(parties):
    with tempfile.TemporaryDirectory() as folder:
        pi, stick = Pi(Path(folder, "pi")), new_stick(Path(folder, "stick"))
        build(pi.machine.database, parties)
        size = pi.machine.database.stat().st_size
        os.truncate(stick, max(stick.stat().st_size, 4 * size))
        with pi.serving() as restaurant:
            pi.confirm(stick)
            pi.round()
            busy = []
            for round_number in range(ROUNDS):
                for each in range(PARTIES_A_ROUND):
                    mobile = f"+131255501{round_number}{each}"
                    restaurant.join(f"Guest {round_number} {each}", mobile=mobile)
                restaurant.wait(seconds=30)
                busy.append(one_round(pi, stick))
            pi.round()
            quiet = [one_round(pi, stick) for _ in range(3)]
    print(f"A database of {size / 1e6:.0f} MB. The median round:")
    for name, rounds in (("busy", busy), ("quiet", quiet)):
        seconds, peak, written = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"  {name}: {seconds:.2f} CPU seconds, {peak:.0f} MB at most, {written:.1f} MB written"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30_000)
