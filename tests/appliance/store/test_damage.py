"""A hub starts on a database that a worn card has damaged."""

import logging
import random
import shutil
from contextlib import contextmanager

import pytest

from appliance.house import House
from appliance.site.reading import parse_site
from appliance.store.backups import BackupError, list_backups, take_backup
from appliance.store.opening import LastList, open_for_a_hub
from appliance.store.restoring import restore
from appliance.store.soundness import is_damaged
from appliance.store.store import Damaged
from appliance.store.tally import tally_of
from tests.support.evening import FRIDAY_AT_SEVEN, Evening, site_text

SITE = parse_site(site_text())
MOBILE = "+13125550177"


@contextmanager
def started(database):
    with open_for_a_hub(database, SITE, FRIDAY_AT_SEVEN) as (store, ledger):
        evening = Evening(ledger=ledger)
        evening.store = store
        yield evening


def back_up(database):
    return take_backup(database, database.parent / "backups", FRIDAY_AT_SEVEN)


def mend(database):
    assert is_damaged(database, SITE)
    folder = database.parent / "backups"
    return restore(database, list_backups(folder)[0].path, folder, SITE, FRIDAY_AT_SEVEN, mend=True)


def names(evening):
    return [party.name for party in evening.board().queue]


def garble(database, old, new):
    content = database.read_bytes()
    assert old in content
    database.write_bytes(content.replace(old, new))


@pytest.fixture
def database(tmp_path):
    """Ortega is in the backup, and Chen came after it."""
    path = tmp_path / "hub" / "hoststand.db"
    with started(path) as evening:
        evening.join("Ortega", mobile=MOBILE)
        back_up(path)
        evening.join("Chen")
    return path


@pytest.mark.parametrize("length", [None, 0, 1, 99, 4096, 20_000])
def test_a_database_cut_short_is_no_new_restaurant_and_never_becomes_a_backup(database, length):
    if length is None:
        database.unlink()
    else:
        database.write_bytes(database.read_bytes()[:length])

    with pytest.raises(Damaged), started(database):
        pass
    with pytest.raises(BackupError):
        back_up(database)

    restore(
        database,
        list_backups(database.parent / "backups")[0].path,
        database.parent / "backups",
        SITE,
        FRIDAY_AT_SEVEN,
        mend=is_damaged(database, SITE),
    )
    with started(database) as evening:
        assert names(evening)[0] == "Ortega"
        assert not [alert for alert in evening.alerts() if "card has lost" in alert.message]


@pytest.mark.parametrize("evidence", ["backups", "hoststand.tally"])
def test_a_backup_or_the_tally_alone_shows_that_an_empty_file_is_not_new(database, evidence):
    for path in database.parent.iterdir():
        if path.name != evidence:
            path.rename(database.parent.parent / path.name)
    database.touch()

    with pytest.raises(Damaged), started(database):
        pass


def pull_the_plug_after_thirty_joins(folder):
    with started(folder / "live" / "hoststand.db") as evening:
        evening.link_down()
        for number in range(30):
            evening.join(f"Guest{number}")
        shutil.copytree(folder / "live", folder / "card")
    return folder / "card" / "hoststand.db"


def test_commits_lost_to_a_bad_bit_in_the_log_are_owned_up_to_once(tmp_path):
    database = pull_the_plug_after_thirty_joins(tmp_path)
    log = bytearray(database.with_name("hoststand.db-wal").read_bytes())
    log[len(log) // 4] ^= 1
    database.with_name("hoststand.db-wal").write_bytes(log)

    with started(database) as evening:
        (alert,) = evening.alerts("restored")
        assert 0 < len(names(evening)) < 30
        assert alert.urgent
        assert "lost what was done after Fri 8 Jan 7:00 pm" in alert.message
        evening.link_up()
        assert evening.happened("text.sent") == [], "they may have gone in the lost part"
        evening.do("alert.dismiss", alert=alert.id)
    with started(database) as evening:
        assert evening.alerts("restored") == []


@pytest.mark.parametrize("tally", [None, b"", b"\xff" * 12])
def test_a_power_cut_or_a_bad_tally_raises_no_false_alarm(tmp_path, tally):
    database = pull_the_plug_after_thirty_joins(tmp_path)
    if tally is not None:
        tally_of(database).write_bytes(tally)

    with started(database) as evening:
        assert (len(names(evening)), evening.alerts("restored")) == (30, [])


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        (b"CREATE TABLE visits", b"CREATE T\xffBLE visits", ["Ortega", "Chen"]),
        (b"plain_name TEXT", b"plain_nbme TEXT", ["Ortega", "Chen"]),
        (b"CREATE TABLE records", b"CREATE TABLE reco\xffds", ["Ortega"]),
        (b"version_num VARCHAR", b"vers\xffon_num VARCHAR", ["Ortega", "Chen"]),
    ],
)
def test_a_bad_byte_in_the_schema_is_noticed_and_mended(database, old, new, kept):
    garble(database, old, new)

    with pytest.raises(Damaged), started(database):
        pass
    with pytest.raises(BackupError):
        back_up(database)

    mend(database)
    with started(database) as evening:
        assert names(evening) == kept


def test_any_bad_byte_in_the_schema_is_harmless_or_can_be_mended(database):
    sound, tally = database.read_bytes(), tally_of(database).read_bytes()
    places = [sound.index(b"CREATE TABLE " + name) for name in (b"records", b"visits", b"keys")]
    chance = random.Random(13)
    for _ in range(12):
        spoilt = bytearray(sound)
        spoilt[chance.choice(places) + chance.randrange(-25, 120)] ^= 1 << chance.randrange(8)
        database.write_bytes(spoilt)
        tally_of(database).write_bytes(tally)
        try:
            with started(database) as evening:
                assert names(evening) == ["Ortega", "Chen"]
        except Damaged:
            mend(database)
        with started(database) as evening:
            evening.join("Diaz")
            assert names(evening)[0] == "Ortega"


@pytest.mark.parametrize("garbled", [b'"name":"Orteg\xff"', b'"name"!"Ortega"'])
def test_a_garbled_party_is_never_quoted_and_the_others_are_still_shown(database, garbled, caplog):
    caplog.set_level(logging.INFO)
    garble(database, b'"name":"Ortega"', garbled)

    with pytest.raises(Damaged) as at_the_start, started(database):
        pass
    with pytest.raises(BackupError) as at_the_backup:
        back_up(database)
    LastList(database).load(house := House(SITE))

    assert [party.name for party in house.parties] == ["Chen"]
    said = f"{at_the_start.value} {at_the_backup.value} {caplog.text}"
    assert "Orteg" not in said
    assert "5550177" not in said


@pytest.mark.parametrize("garbled", [b'"name":"Quil\xff"', b'"name"!"Quill"'])
def test_a_guest_whose_record_is_garbled_can_still_join_and_the_day_still_ends(database, garbled):
    with started(database) as evening:
        evening.do("guest.import", guests=[{"mobile": "+13125550142", "name": "Quill"}])
    garble(database, b'"name":"Quill"', garbled)

    with started(database) as evening:
        evening.wait(hours=12)
        assert evening.happened("day.closed")
        evening.join("Quill", mobile="+13125550142")
        assert evening.store.met_a_damaged_guest
