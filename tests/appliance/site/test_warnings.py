import pytest
from click.testing import CliRunner

from appliance.site.reading import parse_site
from appliance.site.warnings import warnings_in
from provisioning.commands import replay
from tests.support.evening import RESTAURANT, ROOM, site_text


def hours(opens, last, name="dinner"):
    service = f'name = "{name}"\ndays = ["fri"]\nopens = "{opens}"\nlast_seating = "{last}"\n'
    return f"{RESTAURANT}\n[[service]]\n{service}{ROOM}"


def warnings(text):
    return warnings_in(parse_site(text), text)


@pytest.mark.parametrize(
    "span",
    [("5:00", "9:30"), ("5:30", "10:00"), ("17:00", "9:30"), ("5 pm", "10:00"), ("11:30", "2:30")],
)
def test_hours_that_lack_a_pm_load_with_a_warning(span):
    (warning,) = warnings(hours(*span))
    assert warning.startswith('[[service]] number 1 ("dinner"), last_seating: ')
    assert warning.endswith("Are am and pm right?")


@pytest.mark.parametrize(
    "span",
    [
        ("17:00", "22:00"),
        ("17:00", "1:00"),
        ("5:00 am", "9:30 am"),
        ("05:00", "09:30"),
        ("11:00", "02:00"),
        ("7:00", "10:30", "Breakfast"),
    ],
)
def test_hours_that_are_likely_or_spelt_out_are_believed(span):
    assert warnings(hours(*span)) == []


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (
            "[[special_date]]\ndate = 2027-12-25\nclosed = true\n"
            '[[special_date]]\ndate = 2027-12-25\nopens = "12:00"\nlast_seating = "15:00"\n',
            "is both closed and open",
        ),
        ('[[special_date]]\ndate = 2027-12-25\nclosed = true\nservice = "diner"\n', "to close"),
        (
            '[[button]]\nname = "b"\ntable = "1"\n[[button]]\nname = "b"\ntable = "2"\n',
            "both table 1 and 2",
        ),
        ("[reports]\ncovers_baseline = { Dinner = 90, lunch = 40 }\n", "“lunch”"),
        ('[till]\ntables = { T1 = "1", T9 = "9" }\n', "no table “9”"),
    ],
)
def test_what_contradicts_itself_loads_with_a_warning(more, words):
    (warning,) = warnings(site_text(more))
    assert words in warning


def test_the_command_line_warns_apart_from_its_output(tmp_path):
    (site := tmp_path / "site.toml").write_text(hours("5:00", "9:30"))
    (script := tmp_path / "night.jsonl").write_text("")

    result = CliRunner().invoke(replay.command, [str(site), str(script)])

    assert (result.exit_code, result.stdout) == (0, "")
    assert "seats from 5:00 am to 9:30 am" in result.stderr
