import sysconfig
from importlib.machinery import SourceFileLoader
from pathlib import Path

from provisioning.bytecode import WORDY, strip_docstrings


def test_a_library_loads_without_docstrings_until_it_is_replaced(tmp_path):
    source = tmp_path / "typing_extensions.py"

    def loaded():
        names = {}
        exec(SourceFileLoader("library", str(source)).get_code("library"), names)
        return names["seat"](), names["seat"].__doc__

    source.write_text('def seat():\n    "Finds a table."\n    return 1\n')
    strip_docstrings(tmp_path)
    assert loaded() == (1, None)

    source.write_text('def seat():\n    "Finds a table."\n    return 12\n')
    assert loaded() == (12, "Finds a table.")


def test_every_listed_part_of_a_library_exists():
    libraries = Path(sysconfig.get_path("purelib"))

    assert [pattern for pattern in WORDY if not any(libraries.glob(pattern))] == []
