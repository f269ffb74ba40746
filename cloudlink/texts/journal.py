"""What cloudlink must remember across a restart: job ids, Twilio's ids and times. No guests.

Reads come from memory. Every change is made there first and then saved, and `save` says whether
the disk took it: a full disk stops new sends, and forgets nothing about earlier ones.
"""

import itertools
import logging
import sqlite3
import threading
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path

MAX_JOBS = 20_000
"""Kept by count, not by age, so that a wrong clock forgets nothing."""
KEEP_REPLIES = timedelta(days=1)
JOBS_IN_DOUBT_AFTER_A_MOVE = 300

_MOVE = "moved to a spare"

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS job (id TEXT PRIMARY KEY, state TEXT, at TEXT, sid TEXT, code INTEGER);
CREATE TABLE IF NOT EXISTS reply (sid TEXT PRIMARY KEY, at TEXT);
CREATE TABLE IF NOT EXISTS mark (name TEXT PRIMARY KEY, at TEXT);
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

log = logging.getLogger(__name__)


class State(StrEnum):
    TRYING = "trying"
    """It may have gone."""
    UNSENT = "unsent"
    SENT = "sent"
    SETTLED = "settled"
    """It went, and the hub has heard all that will be known of its delivery."""
    REFUSED = "refused"
    DROPPED = "dropped"


@dataclass(frozen=True)
class Entry:
    job: str
    state: State
    at: datetime
    sid: str | None = None
    code: int | None = None


class Journal:
    def __init__(self, path: Path, now: datetime) -> None:
        self.begun_at = now
        """The journal knows nothing of jobs that were first offered before this."""
        self.read_through: datetime | None = None
        """The carrier's time on the newest reply that a poll has passed on."""
        self.problem = ""
        self._path = path
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None
        self._jobs: dict[str, Entry] = {}
        self._by_sid: dict[str, Entry] = {}
        self._in_transit: dict[str, Entry] = {}
        self._replies: dict[str, datetime] = {}
        self._mark("begun", now, "IGNORE")

    def close(self) -> None:
        with self._lock:
            if self._db is not None:
                self._db.close()
            self._db = None

    def writable(self) -> bool:
        """After a failure, this tries the disk again."""
        return not self.problem or self._mark("probe", self.begun_at)

    @property
    def reaches_back_to(self) -> datetime:
        """Every text of ours since then is in here, unless its answer was lost."""
        with self._lock:
            is_full = len(self._jobs) >= MAX_JOBS
            return next(iter(self._jobs.values())).at if is_full else self.begun_at

    def note_the_move(self, now: datetime) -> None:
        """This is a copy of another Pi's journal, and lacks whatever that one sent last."""
        self.save(Entry(f"{_MOVE} {len(self._jobs)} {now.isoformat()}", State.DROPPED, now))

    @property
    def has_just_moved(self) -> bool:
        with self._lock:
            latest = itertools.islice(reversed(self._jobs), JOBS_IN_DOUBT_AFTER_A_MOVE)
            return any(job.startswith(_MOVE) for job in latest)

    def entry(self, job: str) -> Entry | None:
        return self._jobs.get(job)

    def entry_for_sid(self, sid: str) -> Entry | None:
        return self._by_sid.get(sid)

    def in_transit(self) -> list[Entry]:
        with self._lock:
            return list(self._in_transit.values())

    def save(self, entry: Entry) -> bool:
        with self._lock:
            self._remember(entry)
            while len(self._jobs) > MAX_JOBS:
                oldest = self._jobs.pop(next(iter(self._jobs)))
                self._by_sid.pop(oldest.sid or "", None)
                self._in_transit.pop(oldest.job, None)
                self._write("DELETE FROM job WHERE id = ?", oldest.job)
            row = (entry.job, entry.state, entry.at.isoformat(), entry.sid, entry.code)
            return self._write("REPLACE INTO job VALUES (?, ?, ?, ?, ?)", *row)

    def has_passed_on(self, sid: str) -> bool:
        return sid in self._replies

    def note_passed_on(self, sid: str, sent_at: datetime) -> None:
        """If the disk refuses this, a restart repeats the reply and the hub ignores its id."""
        with self._lock:
            self._replies[sid] = sent_at
            self._write("REPLACE INTO reply VALUES (?, ?)", sid, sent_at.isoformat())

    def note_read_through(self, moment: datetime) -> None:
        with self._lock:
            if self.read_through is None or moment > self.read_through:
                self.read_through = moment
                cutoff = moment - KEEP_REPLIES
                self._replies = {sid: at for sid, at in self._replies.items() if at >= cutoff}
                self._mark("read_through", moment)
                self._write("DELETE FROM reply WHERE at < ?", cutoff.isoformat())

    def _remember(self, entry: Entry) -> None:
        self._jobs[entry.job] = entry
        if entry.sid:
            self._by_sid[entry.sid] = entry
        if entry.state is State.SENT:
            self._in_transit[entry.job] = entry
        else:
            self._in_transit.pop(entry.job, None)

    def _mark(self, name: str, at: datetime, on_conflict: str = "REPLACE") -> bool:
        return self._write(f"INSERT OR {on_conflict} INTO mark VALUES (?, ?)", name, at.isoformat())

    def _write(self, statement: str, *values: object) -> bool:
        with self._lock:
            try:
                (self._db or self._open_or_replace()).execute(statement, values)
            except (sqlite3.Error, OSError) as error:
                self.problem = f"Cloudlink cannot write to its disk ({error})"
                if getattr(error, "sqlite_errorcode", None) in _DAMAGE:
                    self._start_afresh()
                return False
            self.problem = ""
            return True

    def _open_or_replace(self) -> sqlite3.Connection:
        try:
            return self._open()
        except (ValueError, TypeError):  # SQLite does not look inside a row.
            self._start_afresh()
            return self._open()

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        db.text_factory = bytes.decode  # So that a bad byte is a ValueError, like a bad date.
        db.executescript(_SCHEMA)
        when = datetime.fromisoformat
        for job, state, at, sid, code in db.execute("SELECT * FROM job ORDER BY rowid"):
            if job not in self._jobs:
                self._remember(Entry(job, State(state), when(at), sid, code))
        self._replies |= {sid: when(at) for sid, at in db.execute("SELECT * FROM reply")}
        marks = {name: when(at) for name, at in db.execute("SELECT * FROM mark")}
        self.begun_at = marks.get("begun", self.begun_at)
        self.read_through = self.read_through or marks.get("read_through")
        self._db = db
        return db

    def _start_afresh(self) -> None:
        """Safe, because a job older than the new journal is looked up before it is sent."""
        log.error("The text journal is damaged; starting a new one")
        self.close()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
