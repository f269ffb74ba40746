"""A Pi with no clock battery and no internet can wake up in any year."""

from datetime import UTC, datetime, timedelta

import pytest

from appliance.store.backups import list_backups
from broker.messages.shift import ClockTick, HubRestart
from tests.appliance.store.test_backups import nightly
from tests.support.evening import FRIDAY_AT_SEVEN
from tests.support.recorded import recorded

OVER_A_YEAR = timedelta(days=371)
REGULAR, NEWCOMER = "+13125550171", "+13125550172"


def dine(evening, mobile):
    evening.sit(f"Guest{mobile[-1]}", 2, "1", mobile=mobile)
    evening.release("1")


def boot(evening, later, *, checked):
    evening.now += later
    evening.house.clock_checked = checked
    evening.replay.writer.apply(HubRestart(), evening.now)  # A script may not go back in time.


def skip(evening, **duration):
    """Time passes on a true clock, without the end of each day being played."""
    evening.now += timedelta(**duration)
    evening.replay.writer.apply(ClockTick(), evening.now)


def correct_the_clock(evening, by):
    evening.now += by
    evening.house.clock_checked = True
    evening.do("clock.jump", seconds=by.total_seconds())


@pytest.mark.parametrize("claims_to_be_checked", [False, True])
@pytest.mark.parametrize("nights", [0, 2])
@pytest.mark.parametrize("while_running", [True, False])
def test_a_guest_met_in_the_wrong_year_is_kept_for_twelve_true_months(
    tmp_path, while_running, nights, claims_to_be_checked
):
    with recorded(tmp_path) as evening:
        boot(evening, -OVER_A_YEAR, checked=claims_to_be_checked)
        dine(evening, NEWCOMER)
        evening.wait(days=nights)
        if while_running:
            correct_the_clock(evening, OVER_A_YEAR)
        else:
            boot(evening, OVER_A_YEAR, checked=True)

        evening.wait(days=1)
        assert evening.house.guests[NEWCOMER].last_visit == FRIDAY_AT_SEVEN
        skip(evening, days=358)
        evening.wait(days=2)
        assert NEWCOMER in evening.house.guests
        evening.wait(days=7)
        assert NEWCOMER not in evening.house.guests


def test_a_stand_whose_very_first_night_is_in_the_wrong_year_keeps_its_guests(tmp_path):
    with recorded(tmp_path, start=FRIDAY_AT_SEVEN - OVER_A_YEAR) as evening:
        dine(evening, NEWCOMER)
        correct_the_clock(evening, OVER_A_YEAR)
        evening.wait(days=1)
        assert NEWCOMER in evening.house.guests


def test_a_night_years_ahead_does_not_empty_the_guest_book(tmp_path):
    with recorded(tmp_path) as evening:
        dine(evening, REGULAR)
        evening.wait(days=1)
        boot(evening, 3 * OVER_A_YEAR, checked=False)
        evening.wait(days=1)
        correct_the_clock(evening, -3 * OVER_A_YEAR)
        evening.wait(days=1)
        assert evening.house.guests[REGULAR].last_seen == FRIDAY_AT_SEVEN


def test_a_restaurant_that_was_shut_for_a_year_forgets_its_guests_once_sure_of_the_date(tmp_path):
    with recorded(tmp_path) as evening:
        dine(evening, REGULAR)
        evening.wait(days=1)
        boot(evening, OVER_A_YEAR, checked=True)
        evening.wait(days=1)
        assert REGULAR not in evening.house.guests


def test_correcting_the_year_keeps_tonights_visits_and_messages_for_their_day(evening):
    dine(evening, NEWCOMER)
    evening.text(evening.join("Ortega", mobile=REGULAR), "one of us has a nut allergy")

    correct_the_clock(evening, OVER_A_YEAR)
    evening.wait(minutes=5)

    assert "guest2" in evening.house.parties
    assert any("nut" in line.body for line in evening.house.threads[REGULAR].lines)
    evening.wait(hours=25)
    assert "guest2" not in evening.house.parties


def test_a_backup_taken_in_a_past_year_pushes_out_no_good_one(tmp_path):
    nightly(tmp_path, datetime(2027, 1, 1, 11, 30, tzinfo=UTC), 40)
    good = set(list_backups(tmp_path))

    nightly(tmp_path, datetime(2025, 6, 1, 11, 30, tzinfo=UTC), 2)

    assert good < set(list_backups(tmp_path))
