"""Quotes as a host meets them, through the real rules."""

import subprocess
import sys
from datetime import timedelta

import pytest

from appliance.quoting import forecasting
from appliance.quoting.learning.errors import Guess
from appliance.quoting.quotes import current_quote, fullness_of, outlook, quote_for_size, quote_from
from appliance.site.reading import BadSite, parse_site
from tests.support.evening import FORMULA, Evening, site_text, table

FORECAST = '\n[quote]\nmethod = "forecast"\n'


def room(tables, seats=4, quote=FORECAST, extra="", more=""):
    tops = "".join(table(n, seats) for n in range(tables))
    return Evening(site_text(more, room=tops + extra, quote=quote))


def fill(evening, tables, size=4, apart_minutes=0):
    for n in range(tables):
        evening.sit(f"Diner{n}", size, str(n))
        evening.wait(minutes=apart_minutes)
    return evening


def told(evening, name="Asker", size=4, **fields):
    [joined] = evening.happened("party.joined", party=evening.join(name, size, **fields))
    return joined


def estimate(evening, size=4):
    return quote_for_size(evening.house, size).estimate


def test_by_formula_third_in_line_for_nine_four_tops_is_35():
    evening = fill(room(9, quote=FORMULA), 9)

    assert [told(evening, name).quote_minutes for name in "ABC"] == [15, 25, 35]


@pytest.mark.parametrize(
    ("due_in", "named", "word", "minutes"),
    [
        (10, ["2"], "Held", 35),
        (10, [], "Kept", 35),
        (45, ["2"], "Kept", 35),
        (45, [], "Kept", 35),
        (120, [], "Free", 0),
    ],
)
def test_by_formula_a_table_kept_for_a_booking_is_not_free(due_in, named, word, minutes):
    evening = fill(room(3, quote=FORMULA), 2)
    starts = (evening.house.now + timedelta(minutes=due_in)).isoformat()
    evening.do("reservation.put", reservation="r", name="Chen", size=4, starts=starts, tables=named)

    board = evening.board()

    assert (board.tables[2].word, board.waits[1].minutes) == (word, minutes)
    assert told(evening).quote_minutes == minutes


def test_by_formula_a_booking_that_can_have_a_turning_table_leaves_the_free_one():
    evening = fill(room(3, quote=FORMULA), 2)
    evening.wait(minutes=70)
    starts = (evening.house.now + timedelta(minutes=45)).isoformat()
    evening.do("reservation.put", reservation="r", name="Chen", size=4, starts=starts)

    assert (evening.board().tables[2].word, told(evening).quote_minutes) == ("Free", 0)


def test_a_free_table_is_quoted_as_no_wait():
    joined = told(fill(room(9), 8))

    assert (joined.quote_minutes, joined.estimate_minutes) == (0, 0)


@pytest.mark.parametrize(("sat_for", "left"), [(0, 105), (30, 75)])
def test_on_the_first_night_a_lone_table_has_the_rest_of_its_configured_turn_to_go(sat_for, left):
    evening = fill(room(1), 1)
    evening.wait(minutes=sat_for)

    assert told(evening).estimate_minutes == pytest.approx(left, abs=5)


def test_a_room_that_has_sat_for_a_while_turns_sooner():
    evening = fill(room(4), 4)
    evening.wait(minutes=80)

    assert told(evening).estimate_minutes < 25


def test_a_closed_check_brings_the_estimate_down():
    evening = fill(room(4), 4)
    evening.wait(minutes=40)
    before = estimate(evening)

    evening.do("table.paid", table="2")

    assert estimate(evening) < 12 < 25 < before


def test_a_closed_section_is_not_counted_on():
    evening = fill(room(2, extra=table("patio", 4, "P")), 2)
    assert estimate(evening) == 0

    evening.do("section.set", section="P", closed=True)

    assert estimate(evening) > 60


def test_a_free_table_that_a_reservation_is_due_for_is_not_promised():
    evening = fill(room(3), 2)
    starts = (evening.now + timedelta(minutes=15)).isoformat()

    evening.do("reservation.put", reservation="r", name="Chen", size=4, starts=starts)
    assert estimate(evening) > 60

    evening.do("reservation.cancel", reservation="r")
    assert estimate(evening) == 0


def test_a_party_called_without_a_table_named_still_takes_one():
    evening = fill(room(3), 2)
    evening.ready(evening.join("Called", 4))

    assert estimate(evening) > 60


@pytest.mark.parametrize(("counts", "waits"), [("true", False), ("false", True)])
def test_the_bar_ends_a_wait_only_where_it_counts_as_seated(counts, waits):
    bar = table("bar", 2, more='kind = "bar"')
    evening = fill(room(2, extra=bar, more=f"[house]\nbar_counts_as_seated = {counts}\n"), 2)

    assert told(evening, "NoBar", 2).quote_minutes > 0
    assert (told(evening, "Bar", 2, bar_ok=True).quote_minutes > 0) is waits


def test_a_party_that_needs_the_accessible_table_waits_for_that_one():
    evening = room(2, extra=table("ramp", 4, more="accessible = true"))
    evening.sit("Diner", 4, "ramp")
    party = evening.join("Wheels", 4)

    evening.do("party.note", party=party, accessibility="Wheelchair")

    assert outlook(evening.house).parties[party].estimate > 80


def test_the_forecast_suggests_a_wait_for_joined_tables_where_the_formula_cannot():
    pair = table("a", 4, more='joins = ["b"]') + table("b", 4)

    assert quote_for_size(room(1, extra=pair).house, 8).minutes == 0
    assert quote_for_size(room(1, extra=pair, quote=FORMULA).house, 8) is None
    assert quote_for_size(room(1, extra=pair).house, 9) is None


@pytest.mark.parametrize(("taken", "quoted"), [(14, 20), (15, 30), (16, 40), (17, 50), (20, 50)])
def test_the_quote_leans_from_the_median_to_the_cautious_figure_as_seats_fill(taken, quoted):
    house = fill(room(20), taken).house

    quote = quote_from(house, Guess(median=19, cautious=49), fullness_of(house))

    assert (quote.minutes, quote.estimate) == (quoted, 19)


def test_a_full_room_is_padded_only_if_the_house_asks():
    plain = told(fill(room(4), 4))
    padded = told(fill(room(4, quote=FORECAST + "full_room_pad_minutes = 10\n"), 4))

    assert padded.quote_minutes == plain.quote_minutes + 10
    assert padded.estimate_minutes == plain.estimate_minutes


def test_the_managers_pace_is_added_before_rounding_up():
    house = room(1).house
    house.shift.pace_minutes = 4

    assert quote_from(house, Guess(21, 21), 0).minutes == 25
    assert quote_from(house, Guess(21.1, 21.1), 0).minutes == 30


def test_a_slope_that_runs_backwards_is_refused():
    with pytest.raises(BadSite, match="quiet_below_percent must be less"):
        parse_site(site_text(quote=FORECAST + "quiet_below_percent = 90\n"))


def test_the_board_the_status_page_and_the_door_agree_and_do_not_jitter():
    evening = fill(room(6), 6, apart_minutes=10)
    first, second = evening.join("First", 4), evening.join("Second", 4)
    board = outlook(evening.house)
    forecasting._play.cache_clear()

    assert outlook(evening.house) == board
    assert current_quote(evening.house, evening.party(second)) == board.parties[second]
    assert board.parties[first].estimate < board.parties[second].estimate
    assert told(evening).estimate_minutes == pytest.approx(board.sizes[4].estimate)


def test_beyond_the_forecasts_reach_the_formula_quotes(monkeypatch):
    monkeypatch.setattr(forecasting, "MOST_PARTIES_PLAYED", 2)
    evening = fill(room(9), 9)

    *_, fourth = [told(evening, name) for name in "ABCD"]

    assert fourth.estimate_minutes == pytest.approx(4 * 105 / 9)


def test_a_house_that_quotes_by_formula_never_loads_the_forecast():
    story = (
        "import sys; from tests.support.evening import Evening; night = Evening();"
        "night.seat(night.join('Ortega'), '1'); night.wait(hours=1); night.release('1');"
        "night.board(); sys.exit('appliance.quoting.forecast' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", story], check=False).returncode == 0
