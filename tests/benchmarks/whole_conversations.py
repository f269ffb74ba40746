"""How whole conversations end for the guest. tests/support/conversations.py gives the format.

python -m tests.benchmarks.whole_conversations [FILE] [--details]

It prints only totals, so that a sealed file stays unread. --details shows each wrong ending.
"""

import argparse
import json
from pathlib import Path

from tests.support.conversations import play

DEVELOPMENT = Path(__file__).with_name("conversations") / "development.jsonl"


def share(verdicts):
    right = sum(not verdict.faults for verdict in verdicts)
    return f"{right}/{len(verdicts)} ({right / len(verdicts):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DEVELOPMENT)
    parser.add_argument("--details", action="store_true")
    options = parser.parse_args()
    scripts = [json.loads(line) for line in options.file.read_text("utf-8").splitlines() if line]
    played = [(script, play(script)) for script in scripts]
    for script, verdict in played:
        if options.details and verdict.faults:
            print(script["id"], script["via"], script["start"], "; ".join(verdict.faults))
            print(*verdict.transcript, sep="\n")
    verdicts = [verdict for _, verdict in played]
    print(f"ended rightly: {share(verdicts)}")
    for field in ("via", "lang"):
        for value in sorted({script[field] for script in scripts}):
            print(f"  {value}: {share([v for script, v in played if script[field] == value])}")
    print(f"lost a place without meaning to: {sum(v.lost_a_place for v in verdicts)}")
    print(f"lost an allergy: {sum(v.lost_an_allergy for v in verdicts)}")


if __name__ == "__main__":
    main()
