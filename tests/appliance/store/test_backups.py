import fcntl
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from appliance.site.reading import parse_site
from appliance.store.backups import BackupError, damage, list_backups, rotate, take_backup
from appliance.store.history_tables import visits
from appliance.store.restoring import restore
from appliance.store.soundness import is_damaged
from appliance.writer import CannotSave
from tests.support.evening import FRIDAY_AT_SEVEN, site_text
from tests.support.recorded import FRIDAY, files_holding, recorded

SITE = site_text(restaurant='public_url = "https://j.example"')
MOBILE = "+13125550177"
LATER = FRIDAY_AT_SEVEN + timedelta(minutes=4)


def back_up(evening):
    return take_backup(evening.database, evening.database.parent / "backups", evening.now)


def go_back(folder, backup, now=LATER, mend=False):
    database = folder / "hoststand.db"
    return restore(database, backup, folder / "backups", parse_site(SITE), now, mend=mend)


def wreck(database, name, which=0):
    """Overwrite one page of a table or index, as a worn-out card would."""
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT pageno, pgsize FROM dbstat WHERE name = ? AND pagetype = 'leaf'"
        page, size = connection.execute(query, (name,)).fetchall()[which]
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def test_a_restore_brings_back_the_board_as_it_was(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        evening.join("Ortega")
        evening.sit("Chen", 4, "11")
        backup = back_up(evening)
        evening.join("Diaz")

    go_back(tmp_path, backup)

    with recorded(tmp_path, SITE, LATER) as evening:
        board = evening.board()
        assert [party.name for party in (*board.queue, *board.seated)] == ["Ortega", "Chen"]
        assert "Fri 8 Jan 7:00 pm" in evening.alerts("restored")[0].message


def test_a_restore_sends_no_old_text_or_ticket_but_says_which_allergy_to_check(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        told = evening.join("Told", quote_minutes=10)
        evening.ready(told, "2")
        evening.replay.printer_works = False
        evening.link_down()
        evening.join("Ortega", quote_minutes=20)
        evening.sit("Chen", 4, "11", allergy="sesame")
        backup = back_up(evening)

    go_back(tmp_path, backup)

    with recorded(tmp_path, SITE, LATER) as evening:
        evening.link_up()
        evening.wait(hours=1)
        assert evening.happened("text.sent") == evening.happened("ticket.settled") == []
        assert evening.stage(told) == "notified"
        assert "Chen" in evening.alerts("ticket_unknown")[0].message


@pytest.mark.parametrize(("hour", "sent"), [(9, ["rating"]), (12, [])])
def test_a_rating_link_goes_after_a_restore_only_if_it_cannot_have_gone(tmp_path, hour, sent):
    with recorded(tmp_path, SITE) as evening:
        evening.sit("Ortega", 2, "1", mobile=MOBILE, marketing=True)
        evening.release("1")
        backup = back_up(evening)
    saturday = FRIDAY_AT_SEVEN.replace(day=9, hour=hour)

    go_back(tmp_path, backup, saturday)

    with recorded(tmp_path, SITE, saturday) as evening:
        evening.wait(hours=6)
        assert evening.kinds_sent(MOBILE) == sent


def test_a_slot_that_may_have_been_won_since_is_not_offered_again(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        window = {"date": FRIDAY + timedelta(days=1), "earliest": "18:00", "latest": "21:00"}
        for number in (1, 2):
            guest = {"name": "Kim", "size": 2, "mobile": f"+1312555019{number}"}
            evening.do("standby.request", request=number, **guest, **window)
        evening.do("standby.open", slot="s", starts=evening.now + timedelta(days=1), seats=2)
        backup = back_up(evening)

    go_back(tmp_path, backup)

    with recorded(tmp_path, SITE, LATER) as evening:
        evening.wait(hours=20)
        assert evening.happened("text.sent") == []


def opt_out_after_a_backup(folder):
    with recorded(folder, SITE) as evening:
        backup = back_up(evening)
        evening.do("guest.withdraw", mobile=MOBILE, consent="texts")
    return backup


def is_opted_out(folder):
    with recorded(folder, SITE, LATER) as evening:
        return MOBILE in evening.house.opt_outs


@pytest.mark.parametrize("lost", [None, "opt_outs", "sqlite_autoindex_opt_outs_1", "keys"])
def test_a_restore_keeps_an_opt_out_that_it_can_still_read(tmp_path, lost):
    backup = opt_out_after_a_backup(tmp_path)
    if lost:
        wreck(tmp_path / "hoststand.db", lost)

    restored = go_back(tmp_path, backup)

    assert restored.every_opt_out_kept
    assert is_opted_out(tmp_path)


def test_a_restore_says_when_opt_outs_may_be_lost(tmp_path):
    backup = opt_out_after_a_backup(tmp_path)
    (tmp_path / "hoststand.db").write_bytes(b"\xff" * 8192)

    assert not go_back(tmp_path, backup, mend=True).every_opt_out_kept


def test_with_no_backup_opt_outs_are_lost_with_their_key_and_the_restore_says_so(tmp_path):
    opt_out_after_a_backup(tmp_path)
    wreck(tmp_path / "hoststand.db", "keys")

    assert not go_back(tmp_path, None, mend=True).every_opt_out_kept


def test_an_opt_out_taken_on_a_replacement_pi_survives_the_old_ones_backup(tmp_path):
    (old := tmp_path / "old").mkdir()
    with recorded(old, SITE) as evening:
        evening.do("guest.withdraw", mobile="+13125550142", consent="texts")
        backup = back_up(evening)
    opt_out_after_a_backup(tmp_path)

    go_back(tmp_path, backup)

    with recorded(tmp_path, SITE, LATER) as evening:
        assert [each in evening.house.opt_outs for each in (MOBILE, "+13125550142")] == [True] * 2


def test_a_guest_erased_since_the_backup_is_erased_again(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        evening.sit("Quillfeather", 2, "1", mobile=MOBILE, party="p1")
        backup = back_up(evening)
        evening.release("1")
        evening.do("guest.erase", mobile=MOBILE)

    restored = go_back(tmp_path, backup)

    assert restored.erased_again == 1
    assert {name for name, _ in files_holding(tmp_path, "Quillfeather", MOBILE)} == {backup.name}
    with recorded(tmp_path, SITE, LATER) as evening:
        evening.sit("Chen", 2, "1")


def test_mending_keeps_tonight_and_every_row_that_can_be_read(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        for number in range(120):
            evening.sit(f"P{number}", 2, "1")
            evening.release("1")
            if number == 70:
                backup = back_up(evening)
        evening.link_down()
        evening.join("Ortega", mobile=MOBILE)
        before = evening.rows(visits)
    wreck(evening.database, "visits", which=1)
    assert is_damaged(evening.database, evening.house.site)

    restored = go_back(tmp_path, backup, mend=True)

    assert (restored.went_back_to, restored.partly_read) == (None, ["visits"])
    with recorded(tmp_path, SITE) as evening:
        assert damage(evening.database) is None
        rows = evening.rows(visits)
        assert (rows[:71], rows[-20:]) == (before[:71], before[-20:])
        evening.link_up()
        assert evening.kinds_sent(MOBILE) == ["confirmation"]


def test_with_no_backup_a_damaged_list_is_lost_but_the_guest_book_is_not(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        evening.join("Ortega", mobile=MOBILE)
    wreck(evening.database, "records")
    with pytest.raises(CannotSave, match="hoststand restore"), recorded(tmp_path, SITE):
        pass

    go_back(tmp_path, None, mend=True)

    with recorded(tmp_path, SITE, LATER) as evening:
        assert evening.board().queue == ()
        assert evening.do("guest.ask", mobile=MOBILE)["name"] == "Ortega"


@pytest.mark.parametrize("garbled", [b'"name"!"Ortega"', b'"name":"\xff\xffteg\xff"'])
def test_a_guests_garbled_row_is_noticed_and_mended_away(tmp_path, garbled):
    with recorded(tmp_path, SITE) as evening:
        evening.do("guest.import", guests=[{"mobile": MOBILE, "name": "Ortega"}])
    database = evening.database
    database.write_bytes(database.read_bytes().replace(b'"name":"Ortega"', garbled))
    assert is_damaged(database, evening.house.site)

    go_back(tmp_path, None, mend=True)

    assert not is_damaged(database, evening.house.site)


def test_a_damaged_database_never_becomes_a_backup(tmp_path):
    with recorded(tmp_path, SITE) as evening:
        evening.join("Ortega")
        good = back_up(evening)
        evening.wait(days=1)
    wreck(evening.database, "guests")

    with pytest.raises(BackupError, match="damaged"):
        back_up(evening)

    assert list(good.parent.iterdir()) == [good]


def test_a_failed_restore_changes_nothing(tmp_path):
    backup = opt_out_after_a_backup(tmp_path)
    before = (tmp_path / "hoststand.db").read_bytes()

    with (tmp_path / "hoststand.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(BackupError, match="hoststand is running"):
            go_back(tmp_path, backup)
    wreck(backup, "records")
    with pytest.raises(BackupError, match="cannot be restored"):
        go_back(tmp_path, backup)

    assert (tmp_path / "hoststand.db").read_bytes() == before
    assert not list(tmp_path.glob("restoring*"))


def nightly(folder, first, nights):
    for night in range(nights):
        now = first + timedelta(days=night)
        (folder / f"hoststand-{now:%Y%m%d-%H%M%S}Z.db").touch()
        rotate(folder, now)
    return now


def test_a_week_of_daily_backups_is_kept_then_mondays_for_five_weeks(tmp_path):
    (tmp_path / "hoststand-mine.db").touch()
    (tmp_path / "replaced-20270105-120000Z").mkdir()

    nightly(tmp_path, datetime(2027, 1, 1, 11, 30, tzinfo=UTC), 71)

    assert [f"{each.taken_at:%m-%d}" for each in list_backups(tmp_path)] == [
        *("03-12", "03-11", "03-10", "03-09", "03-08", "03-07", "03-06"),
        *("03-01", "02-22", "02-15", "02-08"),
    ]
    assert len(list(tmp_path.iterdir())) == 12


def test_a_clock_in_the_wrong_year_does_not_throw_the_last_good_backup_away(tmp_path):
    last_good = nightly(tmp_path, datetime(2027, 1, 1, 11, 30, tzinfo=UTC), 3)

    nightly(tmp_path, datetime(2040, 1, 1, tzinfo=UTC), 1)

    assert last_good in [each.taken_at for each in list_backups(tmp_path)]
