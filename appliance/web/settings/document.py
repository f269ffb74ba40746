"""Changing the site file's text as a careful person would, leaving every comment where it was.

tomlkit counts the comment above a heading as the end of the table before it. So those trailing
lines are lifted off while a table grows, and left behind when it is removed.
"""

import re
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from typing import Any

import tomlkit
from tomlkit.items import AoT, Table

Entry = MutableMapping[str, Any]

_REMOVED = "# this entry was removed"
_REMOVED_HEADING = re.compile(rf"^[ \t]*\[\[.*{_REMOVED}(\r?\n)*", re.MULTILINE)


class SiteDocument:
    def __init__(self, text: str) -> None:
        self.root: Entry = tomlkit.parse(text)
        self.renamed: dict[str, dict[str, str]] = {}
        """The fields of `Renames`, which the text cannot show."""

    def __str__(self) -> str:
        return _REMOVED_HEADING.sub("", tomlkit.dumps(self.root))

    def table(self, *path: str) -> Entry:
        """The `[a.b]` table, made if it is not there."""
        table = self.root
        for depth, key in enumerate(path, start=1):
            if key not in table:
                table[key] = tomlkit.table(is_super_table=depth < len(path))
            table = table[key]
        return table

    def entries(self, kind: str) -> list[Entry]:
        """The `[[kind]]` tables."""
        return [entry for entry in self.root.get(kind, ()) if entry]

    def add(self, kind: str, values: Mapping[str, object]) -> None:
        given = {key: value for key, value in values.items() if value is not None}
        if not self.root.get(kind):
            self.root.pop(kind, None)
            self.root[kind] = tomlkit.aot()
        siblings = self.root[kind]
        if not isinstance(siblings, AoT):
            siblings.append(given)
            return
        entry = tomlkit.table()
        entry.update(given)
        if siblings:
            entry.value.body.extend(_lift_trailing_lines(siblings[-1]))
            entry.trivia.indent = "\n"
        siblings.append(entry)

    def remove(self, kind: str, entry: Entry) -> None:
        if not isinstance(entry, Table):
            self.root[kind].remove(entry)
            return
        for key in list(entry):
            del entry[key]
        entry.trivia.comment = _REMOVED


def put(table: Entry, values: Mapping[str, object]) -> None:
    """Set what differs. None takes a key out, which puts it back to its default."""
    with _growing(table):
        for key, value in values.items():
            if value is None:
                table.pop(key, None)
            elif table.get(key) != value:
                table[key] = _on_one_line(value)


def _on_one_line(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    inline = tomlkit.inline_table()
    inline.update(value)
    return inline


@contextmanager
def _growing(table: Entry) -> Iterator[None]:
    trailing = _lift_trailing_lines(table) if isinstance(table, Table) else []
    yield
    if isinstance(table, Table):
        table.value.body.extend(trailing)


def _lift_trailing_lines(table: Table) -> list[Any]:
    body, trailing = table.value.body, list[Any]()
    while body and body[-1][0] is None:
        trailing.insert(0, body.pop())
    return trailing
