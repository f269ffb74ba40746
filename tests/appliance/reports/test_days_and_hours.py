import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime

import pytest

from appliance.reports.night import summarise
from appliance.reports.selection import BadSelection, as_of, last_week
from appliance.store.history_tables import calls
from appliance.store.reading import reading
from appliance.store.restoring import restore
from appliance.store.store import Store
from tests.support.evening import site_text
from tests.support.recorded import ALL_TIME, FRIDAY, recorded, values

SITE = site_text("[reports]\ncovers_baseline = { dinner = 10 }\n")


@pytest.fixture
def night(tmp_path):
    with recorded(tmp_path, SITE) as night:
        yield night


def now(night, hours=None):
    return as_of(ALL_TIME, night.house.site, night.now, hours)


def test_a_service_under_way_is_not_held_against_the_baseline(night):
    night.sit("Ali", 6, "31")
    night.sit("Bo", 4, "21")
    night.sit("Cy", 2, "1")
    night.wait(days=1)
    night.sit("Di", 2, "2")

    during = night.report("covers", now(night))
    night.wait(hours=6)

    assert during.headline == (
        "14 covers at tables so far. "
        "Today's dinner is under way; finished services are 20% above the baseline."
    )
    assert values(during, "Average covers per service") == {"Dinner": (12, 10, 0, 1)}
    assert "30% below" in night.report("covers", now(night)).headline


@pytest.mark.parametrize("today", [date(2027, 1, 11), date(2027, 1, 17)])
def test_last_week_is_the_monday_to_sunday_that_has_ended(today):
    assert last_week(today) == (date(2027, 1, 4), date(2027, 1, 10))


def test_the_walk_aways_report_accounts_for_all_that_the_night_counts(night):
    night.join("Ali")
    night.do("reservation.put", reservation="r", name="Bo", size=2, starts=night.now)
    night.do("reservation.arrive", reservation="r", party="bo")
    night.wait(minutes=1)
    for party in ("ali", "bo"):
        night.do("party.leave", party=party)

    with reading(night.database) as history:
        assert ("Walked away", "2") in summarise(history, FRIDAY, night.house.site).totals()
    assert "(1 of 1). Not counted: 1 who left with a booking" in night.report("walk-aways").headline


def test_hours_are_the_restaurants_own_whatever_the_clocks_did(night):
    for size, moment in (
        (1, "2027-03-13T19:00:00-06:00"),
        (2, "2027-03-13T20:00:00-06:00"),
        (4, "2027-03-14T19:59:00-05:00"),
        (6, "2027-11-07T00:30:00-05:00"),
    ):
        night.wait(seconds=(datetime.fromisoformat(moment) - night.now).total_seconds())
        night.sit(f"P{size}", size, "31")
        night.do("call.turn", call=f"c{size}", caller="+13125550180")
        night.release("31")

    def covers(hours):
        return night.report("covers", now(night, hours)).headline

    assert covers("19") == covers("7pm-8pm") == "5 covers at tables."
    assert covers("20-1") == "8 covers at tables."
    assert night.report("calls", now(night, "19")).headline.startswith("2 calls")


@pytest.mark.parametrize("typed", ["25", "6-9pm", "evening", "18-", "13pm", "18:30"])
def test_hours_that_are_unclear_are_refused(night, typed):
    with pytest.raises(BadSelection, match="span of hours"):
        now(night, typed)


def test_no_shows_are_counted_by_weekday_and_by_night(night):
    for days, name, comes in (
        (0, "Ali", False),
        (0, "Bo", True),
        (1, "Cy", True),
        (6, "Di", False),
    ):
        night.wait(days=days)
        night.ready(night.join(name), "1")
        night.wait(minutes=1 if comes else 11)
        if comes:
            night.seat(name.lower(), "1")
            night.release("1")

    report = night.report("no-shows-by-day")

    assert values(report, "No-shows, by weekday") == {"Friday": (66.7, 2, 3), "Saturday": (0, 0, 1)}
    assert values(report, "No-shows, night by night") == {
        "2027-01-08": (50, 1, 2),
        "2027-01-09": (0, 0, 1),
        "2027-01-15": (100, 1, 1),
    }


def test_a_booking_is_a_no_show_only_if_its_guests_never_came(night):
    for number, name in enumerate(("came", "late", "cancelled", "queued", "absent")):
        booking = {"name": name, "size": 2 + number, "mobile": f"+1312555019{number}"}
        night.do("reservation.put", reservation=name, starts=night.now, **booking)
    night.do("reservation.put", reservation="x", name="x", size=2, starts="2027-01-09T19:00-06:00")
    night.do("reservation.arrive", reservation="came", party="a", tables=["1"])
    night.do("reservation.cancel", reservation="cancelled")
    night.seat(night.join("Queued", mobile="+13125550193", source="web"), "2")
    night.wait(minutes=40)
    night.do("reservation.arrive", reservation="late", party="b", tables=["21"])
    for _ in range(2):  # On the second night nobody uses the stand.
        night.wait(days=1)

    report = night.report("booked-no-shows")

    assert report.headline == "25% of bookings never came (1 of 4): 6 covers."
    assert (
        night.report("booked-no-shows", replace(ALL_TIME, sizes=range(2, 3))).headline[:2] == "0%"
    )


def test_a_database_from_before_bookings_were_kept_opens_and_mends_whole(tmp_path):
    with recorded(tmp_path, SITE) as night:
        night.do("call.turn", call="c", caller="+13125550180")
    with closing(sqlite3.connect(night.database)) as old, old:
        old.execute("DROP TABLE bookings")
        old.execute("ALTER TABLE calls DROP COLUMN answered_at")
        old.execute("UPDATE alembic_version SET version_num = '0002'")
    assert night.report("booked-no-shows").headline == "No finished night had a booking."

    restored = restore(night.database, None, tmp_path / "b", night.house.site, night.now, mend=True)

    with Store(night.database, durable=False):
        assert (restored.partly_read, len(night.rows(calls))) == ([], 1)
