"""The small hours belong to the evening before."""

import pytest

from tests.support.evening import Refusal

TONIGHT = {"request": "r", "name": "Kim", "size": 2, "mobile": "+13125550190", "date": "2027-01-08"}


def test_a_window_that_ends_after_midnight_is_still_open_that_evening(evening):
    evening.do("standby.request", earliest="18:00", latest="00:30", **TONIGHT)
    assert "r" in evening.house.requests


@pytest.mark.parametrize(("latest", "hours_after_seven"), [("18:30", 0), ("00:30", 6)])
def test_a_window_that_has_ended_is_refused(evening, latest, hours_after_seven):
    evening.wait(hours=hours_after_seven)
    with pytest.raises(Refusal, match="That time has passed"):
        evening.do("standby.request", earliest="18:00", latest=latest, **TONIGHT)
