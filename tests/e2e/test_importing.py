"""The command line against a running hub."""

import time_machine
from click.testing import CliRunner

from provisioning.cli import main


def test_the_command_line_names_what_goes_and_cancels_only_when_it_replaces(restaurant, tmp_path):
    def run(*names, flags=()):
        file = tmp_path / "export.csv"
        file.write_text("Name,Size,When\n" + "".join(f"{n},2,2027-01-09 19:00\n" for n in names))
        places = ["--site", str(next(tmp_path.rglob("site.toml"))), "--credentials", str(console)]
        with time_machine.travel(restaurant.now()):
            return CliRunner().invoke(main, ["import-reservations", str(file), *places, *flags])

    restaurant.open("hub")
    console = next(tmp_path.rglob("console.toml"))
    assert "Imported: 2 new" in run("Chen", "Diaz").stdout
    looked = run("Chen", flags=["--check"])
    assert "Kept: Sat 2027-01-09 19:00 Diaz (2)" in looked.stderr
    assert run("Chen", flags=["--replaces", "nothing"]).exit_code == 2

    replaced = run("Chen", flags=["--replaces", "all"])

    assert "Cancelled: Sat 2027-01-09 19:00 Diaz (2)" in replaced.stderr
    assert "Imported: 0 new, 0 changed, 1 cancelled." in replaced.stdout
