import os
import stat

import pytest

from broker.files import replace_file


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_file_is_private_and_an_old_one_keeps_its_mode(tmp_path):
    path = tmp_path / "file"
    replace_file(path, "café")
    assert (path.read_bytes(), mode_of(path)) == ("café".encode(), 0o600)
    replace_file(path, b"two", mode=0o644)
    replace_file(path, b"three")
    assert (path.read_bytes(), mode_of(path)) == (b"three", 0o644)
    assert list(tmp_path.iterdir()) == [path]


def test_the_content_reaches_the_disk_before_the_name_and_the_name_before_it_returns(
    tmp_path, monkeypatch
):
    path, flushed = tmp_path / "file", []
    path.write_text("old")

    def note(descriptor):
        flushed.append((os.fstat(descriptor).st_ino, path.read_text()))

    monkeypatch.setattr(os, "fsync", note)
    replace_file(path, "new")
    assert flushed == [(path.stat().st_ino, "old"), (tmp_path.stat().st_ino, "new")]


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path = tmp_path / "file"
    path.write_text("old")

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        replace_file(path, "new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("file", "old")]
