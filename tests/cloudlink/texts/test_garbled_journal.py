from contextlib import closing
from datetime import timedelta

import pytest

from cloudlink.texts.journal import Entry, Journal, State
from tests.support.evening import FRIDAY_AT_SEVEN


@pytest.mark.parametrize("garbled", [b"settlee", b"settle\xff"])
def test_a_journal_with_a_garbled_row_starts_again_and_vouches_for_nothing_older(tmp_path, garbled):
    path, later = tmp_path / "journal.sqlite3", FRIDAY_AT_SEVEN + timedelta(hours=1)
    with closing(Journal(path, FRIDAY_AT_SEVEN)) as journal:
        journal.save(Entry("job", State.SETTLED, FRIDAY_AT_SEVEN))
    path.write_bytes(path.read_bytes().replace(b"settled", garbled))

    with closing(Journal(path, later)) as journal:
        assert journal.writable()
        assert (journal.entry("job"), journal.reaches_back_to) == (None, later)
