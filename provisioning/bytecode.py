"""Takes the docstrings out of the libraries' bytecode: `python -m provisioning.bytecode`.

Each service would hold a copy of them. `python -OO` would also need the system's own modules
compiled afresh after each of its updates. A library that pip replaces merely gets them back.
"""

import compileall
import sysconfig
from importlib.util import cache_from_source
from pathlib import Path

from broker.files import replace_file

# The parts that services load. To compile every library would take a Pi minutes.
# Not NumPy, whose `numpy.ma` reads the others' docstrings and fails without them.
WORDY = (
    *("click/*.py", "flask/**/*.py", "icalendar/cal/*.py", "jinja2/*.py", "kivy/*.py"),
    *("paho/mqtt/*.py", "phonenumbers/*.py", "PIL/Image.py", "pydantic/*.py"),
    *("pydantic/_internal/*.py", "pydantic_core/*.py"),
    *("sqlalchemy/dialects/sqlite/*.py", "sqlalchemy/engine/*.py"),
    *("sqlalchemy/sql/*.py", "typing_extensions.py", "werkzeug/**/*.py"),
)
AS_WITH_OO = 2


def strip_docstrings(libraries: Path) -> None:
    for source in (str(path) for pattern in WORDY for path in libraries.glob(pattern)):
        compileall.compile_file(source, quiet=1, optimize=AS_WITH_OO)
        stripped = Path(cache_from_source(source, optimization=AS_WITH_OO))
        replace_file(Path(cache_from_source(source)), stripped.read_bytes(), mode=0o644)


if __name__ == "__main__":
    strip_docstrings(Path(sysconfig.get_path("purelib")))
