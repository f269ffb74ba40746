import pytest

from provisioning.spare import volume
from tests.support.pis import Pi, new_stick


@pytest.fixture(autouse=True)
def cheap_keys(monkeypatch):
    monkeypatch.setattr(volume, "_ARGON_BYTES", 8192)


@pytest.fixture
def stick(tmp_path):
    return new_stick(tmp_path / "stick")


@pytest.fixture
def old(tmp_path):
    return Pi(tmp_path / "old")


@pytest.fixture
def spare(tmp_path):
    return Pi(tmp_path / "spare", "--rotation", "180")


@pytest.fixture
def restaurant(old):
    with old.serving() as restaurant:
        yield restaurant
