import errno
import itertools
import random

import pytest

from provisioning.spare.volume import BLOCK_BYTES, BLOCKS_AT, StickError, Volume, key_from, opened

SALT = bytes(range(16))
KEY = bytes(32)


@pytest.fixture
def write(stick, tmp_path):
    with opened(stick, writing=True) as volume:
        volume.format(SALT)

    def write(content):
        (tmp_path / "source").write_bytes(content)
        with opened(stick, writing=True) as volume:
            volume.write_copy(KEY, {"file": tmp_path / "source"}, 1, "")

    return write


@pytest.fixture
def read(stick, tmp_path):
    def read(key=KEY):
        with opened(stick) as volume:
            return volume.read_copy(key, tmp_path)["file"].read_bytes()

    return read


def content(seed, size=200_000):
    return random.Random(seed).randbytes(size)


def spoil(stick, place):
    with stick.open("r+b") as file:
        file.seek(place)
        file.write(b"spoilt")


def test_a_pull_half_way_through_any_write_leaves_the_last_copy(write, read, monkeypatch):
    whole_write = Volume._write
    write(content("first"))
    write(last := content("second"))
    for pulled_at in itertools.count():
        writes = itertools.count()

        def torn(volume, place, written, writes=writes, pulled_at=pulled_at):
            if next(writes) == pulled_at:
                whole_write(volume, place, written[: len(written) // 2])
                raise OSError(errno.EIO, "pulled")
            whole_write(volume, place, written)

        with monkeypatch.context() as patch:
            patch.setattr(Volume, "_write", torn)
            try:
                write(content(-pulled_at))
                break
            except OSError:
                assert read() == last
        write(last := content(pulled_at + 1))
        assert read() == last

    assert pulled_at == 6, "two indexes and four blocks"


def test_only_the_blocks_that_changed_are_written(write, read, monkeypatch):
    before = content(1, 2_000_000)
    write(before)
    write(before)
    written, whole_write = [], Volume._write
    monkeypatch.setattr(Volume, "_write", lambda *a: (written.append(len(a[2])), whole_write(*a)))

    write(after := before[:900_000] + b"news" + before[900_004:])

    assert written.count(BLOCK_BYTES) == 1
    assert read() == after


def test_a_decayed_block_falls_back_to_the_other_half_and_is_then_mended(stick, write, read):
    write(content(1))
    write(content(2))
    write(content(3))
    spoil(stick, BLOCKS_AT + 100)
    assert read() == content(2)

    write(content(4))
    write(content(3))

    assert read() == content(3)


def test_a_wrong_code_and_a_ruined_stick_are_told_apart(stick, write, read):
    write(content(1))
    with pytest.raises(StickError, match="not the recovery code"):
        read(key_from("1234", SALT))

    spoil(stick, BLOCKS_AT + 100)

    with pytest.raises(StickError, match="code is right, but the stick is damaged"):
        read()


def test_what_a_copy_no_longer_reaches_is_overwritten(stick, write):
    for size in (200_000, 200_000, 10, 10):
        write(content(1, size))

    image = stick.read_bytes()
    for half in (0, len(image) // 2):
        assert not any(image[half + BLOCKS_AT + BLOCK_BYTES :][: 3 * BLOCK_BYTES])


def test_a_copy_that_does_not_fit_is_refused_and_the_last_is_kept(write, read):
    write(b"small")

    with pytest.raises(StickError, match="too small"):
        write(bytes(32 * 1024 * 1024))

    assert read() == b"small"
