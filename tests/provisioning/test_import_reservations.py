from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from provisioning.cli import main
from tests.support.evening import site_text

SOON = datetime.now(UTC).date() + timedelta(days=3)


@pytest.fixture
def check(tmp_path):
    def run(text, *flags):
        site, file = tmp_path / "site.toml", tmp_path / "export.csv"
        site.write_text(site_text())
        file.write_text(text)
        arguments = ["import-reservations", str(file), "--site", str(site), "--check"]
        return CliRunner().invoke(main, [*arguments, *flags])

    return run


def test_a_check_lists_the_bookings_and_names_each_bad_row(check):
    result = check(f"Name;Covers;Date;Time\nChen;6;{SOON};7:30 pm\nDiaz;;{SOON};20:00\n")
    assert result.exit_code == 1
    assert result.stdout == f"{SOON:%a} {SOON} 19:30  Chen (6)\n1 booking, 1 not understood.\n"
    assert result.stderr.endswith("export.csv: row 3: the party size is missing\n")


def test_a_file_that_cannot_be_used_exits_with_its_cause(check):
    result = check("Name,Date\nChen,2027-01-08\n")
    assert (
        result.exit_code == 2
        and 'export.csv: the header in row 1 has no column "size"' in result.stderr
    )


def test_a_check_says_how_each_column_and_status_was_read_and_takes_corrections(check):
    text = f"Name,Covers,Date,Time,State,Misc\nChen,6,{SOON},7:30 pm,Paid,nut allergy\n"
    asked = check(text).stderr
    assert 'Column "Misc": Left out, as in "nut allergy"' in asked
    assert 'Status "Paid": not known' in asked and "Unreadable: Chen" in asked

    told = check(text, "--status", "paid=live", "--column", "Misc=occasion")

    assert "Chen (6)  ALLERGY: nut allergy  nut allergy\n" in told.stdout and told.exit_code == 0
    assert 'no column "other"' in check(text, "--column", "Other=notes").stderr
