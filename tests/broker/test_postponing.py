import sys

import pytest

from broker.postponing import postponed


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    (tmp_path / "kitchen").mkdir()
    (tmp_path / "kitchen" / "__init__.py").touch()
    (tmp_path / "kitchen" / "oven.py").write_text("DEGREES = 220\nFUEL = 'gas'\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in ("kitchen", "kitchen.oven"):
        sys.modules.pop(name, None)


def test_a_module_is_loaded_only_when_it_is_used():
    with postponed("kitchen.oven", FUEL="wood"):
        import kitchen.oven
        from kitchen.oven import FUEL

    assert FUEL == "wood" and "kitchen.oven" not in sys.modules
    assert (kitchen.oven.FUEL, kitchen.oven.DEGREES) == ("gas", 220)


def test_one_that_is_used_within_the_block_stays_loaded():
    with postponed("kitchen.oven"):
        from kitchen.oven import DEGREES

    assert DEGREES == vars(sys.modules["kitchen.oven"])["DEGREES"] == 220


def test_one_that_is_loaded_already_is_left_alone():
    from kitchen import oven

    with postponed("kitchen.oven", FUEL="wood"):
        from kitchen.oven import FUEL

    assert FUEL == "gas" and sys.modules["kitchen.oven"] is sys.modules["kitchen"].oven is oven
