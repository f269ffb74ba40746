"""What the first release (database 0002) left on its card must open whole.

Its own services wrote the files in `first/`, part of the way through an invented Friday, with a
press on table 21 that the hub had not yet answered. Only the secrets and the printer's device were
replaced afterwards. `board.json` and `ticket-job.json` are what it published. Never write them
again with later code: a new format gets a folder of its own.
"""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from pydantic_core import to_jsonable_python

from appliance.house import House
from appliance.site.reading import read_site
from appliance.store.opening import open_for_a_hub
from appliance.store.soundness import is_damaged
from broker.messages.tickets import TicketJob
from broker.notebook import Notebook
from cloudlink.credentials import Credentials
from cloudlink.texts.journal import Journal as TextJournal
from kiosk.printer.journal import Entries, Journal, Progress
from pager.presses import Memory
from provisioning import credentials
from provisioning.cli import main
from tests.support.recorded import RecordedEvening

RELEASED = Path(__file__).with_name("first")
BOARD = json.loads((RELEASED / "board.json").read_text("utf-8"))
A_MINUTE_LATER = datetime.fromisoformat(BOARD["at"]) + timedelta(minutes=1)


@pytest.fixture
def card(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "card")


@contextmanager
def carried_on(hub):
    database, site = hub / "hoststand.db", hub / "site.toml"
    with open_for_a_hub(database, read_site(site), A_MINUTE_LATER) as (_, ledger):
        yield RecordedEvening(database, ledger, site.read_text("utf-8"), A_MINUTE_LATER)


def rows(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


def assert_holds(today, then, place=""):
    """Today's value may have gained fields, and has lost or changed none."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert name in today, f"{place}.{name}"
            assert_holds(today[name], value, f"{place}.{name}")
    elif isinstance(then, list):
        for index, pair in enumerate(zip(today, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert today == then, place


def test_every_stored_field_of_every_record_is_read(card):
    database, site = card / "hub/hoststand.db", read_site(card / "hub/site.toml")
    stored = rows(database, "SELECT book, id, fields FROM records")
    stored += rows(database, "SELECT 'guests', mobile, fields FROM guests")
    assert rows(database, "SELECT * FROM alembic_version") == [("0002",)]
    assert not is_damaged(database, site)

    with open_for_a_hub(database, site, A_MINUTE_LATER) as (_, ledger):
        ledger.load(house := House(site))
        for book, key, fields in stored:
            assert_holds(to_jsonable_python(vars(house.books[book][key])), json.loads(fields), book)
        assert "+13125550199" in house.opt_outs
    assert {"parties", "undoable", "threads", "requests", "reservations"} < {r[0] for r in stored}


def test_the_night_carries_on_from_the_same_board(card):
    facts = ("name", "size", "stage", "mobile", "tables", "allergy", "notes", "grace_ends")
    with carried_on(card / "hub") as evening:
        board = evening.board().model_dump(mode="json")
        for part in ("queue", "seated", "finished"):
            then = [{key: row[key] for key in facts if key in row} for row in BOARD[part]]
            assert_holds(board[part], then, part)
        assert evening.alerts("restored") == []

        evening.seat("ortega", "11")
        evening.release("12")
        assert evening.house.guests["+13125550102"].visits == 1
        assert len(evening.reports()) >= 9
        assert rows(evening.database, "SELECT count(*) FROM visits") == [(6,)]


def test_its_stored_undos_still_work(card):
    with carried_on(card / "hub") as evening:
        assert [each.label for each in evening.board().undo] == [u["label"] for u in BOARD["undo"]]
        for entry in BOARD["undo"][:6]:
            evening.do("undo", action=entry["action"])

        board = evening.board()
        assert [(party.name, party.stage) for party in board.queue] == [
            ("Ortega", "waiting"),
            ("Núñez", "waiting"),
            ("Baker", "waiting"),
        ]
        assert ([party.name for party in board.seated], board.pace_minutes) == (["Chen"], 0)
        assert not board.reservations


def test_its_backup_sets_up_a_new_pi(card, tmp_path):
    (backup,) = (card / "hub/backups").iterdir()
    new = tmp_path / "new"
    where = ["--site", str(new / "site.toml"), "--database", str(new / "hoststand.db")]

    result = CliRunner().invoke(main, ["restore", str(backup), "--yes", *where])

    assert result.exit_code == 0, result.output
    assert (new / "site.toml").read_text() == (card / "hub/site.toml").read_text()
    with carried_on(new) as evening:
        assert (evening.stage("ortega"), evening.party("chen").allergy) == ("waiting", "sesame")
        assert "+13125550199" in evening.house.opt_outs


@pytest.mark.parametrize("name", ["hub/site.toml", "demo-site.toml"])
def test_its_site_files_keep_their_meaning(name):
    written = tomllib.loads((RELEASED / name).read_text("utf-8"))
    site = read_site(RELEASED / name).model_dump(mode="json", by_alias=True)

    for heading in ("restaurant", "table", "staff", "handheld"):
        assert_holds(site[heading], written[heading], heading)
    assert [each["name"] for each in site["service"]] == [s["name"] for s in written["service"]]


def test_its_credentials_are_read_and_survive_being_issued_again(card):
    folder = card / "credentials"

    passwords = credentials.issue(folder, ["cloudlink", "handheld-ana"], host="stand", port=1883)

    assert set(passwords.values()) == {"not-a-real-password"}
    twilio = Credentials.model_validate(credentials.load(folder / "cloudlink.toml").others).twilio
    assert (twilio.number, twilio.auth_token.get_secret_value()) == (
        "+13125550100",
        "not-a-real-token",
    )


def test_the_printer_knows_the_ticket_that_it_printed(card):
    job = TicketJob.model_validate_json((card / "ticket-job.json").read_bytes())

    journal = Journal(Notebook(Entries(), card / "printer/tickets.json"))

    assert journal.progress(job) is Progress.CONFIRMED


def test_cloudlink_knows_every_text_that_it_sent_and_every_reply_that_it_passed_on(card):
    path = card / "cloudlink/journal.sqlite3"
    jobs = rows(path, "SELECT id, state, sid FROM job")
    ((reply,),) = rows(path, "SELECT sid FROM reply")

    with closing(TextJournal(path, A_MINUTE_LATER)) as journal:
        assert [(job, journal.entry(job).state, journal.entry(job).sid) for job, *_ in jobs] == jobs
        assert journal.has_passed_on(reply)
    assert len(jobs) >= 3


def test_the_buttons_remember_their_tables_and_the_unanswered_press_still_frees_its_table(card):
    for device in ("bridge", "handheld-ana"):
        path = card / device / "presses.json"
        memory = Notebook(Memory(), path).page
        assert_holds(memory.model_dump(mode="json"), json.loads(path.read_text()), device)

    (press,) = memory.unanswered
    with carried_on(card / "hub") as evening:
        evening.release(press.table, turn=press.turn)
        assert evening.stage("diaz") == "completed"
