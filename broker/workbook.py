"""The cells of an .xlsx workbook, as the text that a CSV of it would hold."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

from openpyxl import load_workbook
from openpyxl.comments.comment_sheet import CommentSheet
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import coordinate_to_tuple
from openpyxl.xml.constants import COMMENTS_NS
from openpyxl.xml.functions import fromstring

from broker.spreadsheet import MAX_CELLS, MAX_COLUMNS, Record, UnreadableFileError

MAX_UNPACKED_BYTES = 20_000_000
MAX_STYLES_BYTES = 2_000_000
MAX_TAGS = 1_200_000
MAX_PARTS = 500
MAX_TABS = 100
LAST_ROW = 1_048_576

_ANY_MIDNIGHT = datetime(2000, 1, 1, tzinfo=UTC)
_STRUCK = "it is struck through: delete it, or give it a status"


def read_tabs(data: bytes) -> list[tuple[str, list[Record], dict[int, str]]]:
    """Each tab that is shown and holds something, and its comments. Nothing goes to the disk."""
    try:
        _check_bounds(data)
        with warnings.catch_warnings(action="ignore"):  # They quote cells, and would be logged.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            if len(book.worksheets) > MAX_TABS:
                raise UnreadableFileError(f"the workbook has more than {MAX_TABS} tabs")
            cells_left = iter(range(MAX_CELLS))
            shown = (tab for tab in book.worksheets if tab.sheet_state == "visible")
            tabs = [(tab.title, list(_records(tab, cells_left)), _comments(tab)) for tab in shown]
    except UnreadableFileError:
        raise
    except Exception:  # The library lets every kind of error out of a damaged file.
        raise UnreadableFileError(
            "this is a damaged workbook, or another kind of archive: save the sheet as CSV or .xlsx"
        ) from None
    return [(name, records, comments) for name, records, comments in tabs if records]


def _check_bounds(data: bytes) -> None:
    """No part unpacks past its stated size. The library may keep an object for each tag."""
    too_much = "the workbook is too large once unpacked ({}): save the sheet as CSV"
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MAX_PARTS:
            raise UnreadableFileError(too_much.format(f"over {MAX_PARTS} parts"))
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise UnreadableFileError(too_much.format(f"over {MAX_UNPACKED_BYTES // 10**6} MB"))
        if any(p.file_size > MAX_STYLES_BYTES for p in parts if p.filename == "xl/styles.xml"):
            raise UnreadableFileError(too_much.format("it has too many styles"))
        if sum(archive.read(part).count(b"<") for part in parts) > MAX_TAGS:
            raise UnreadableFileError(too_much.format("it has too many cells"))


def _records(tab: Any, cells_left: Iterator[int]) -> Iterator[Record]:
    tab.reset_dimensions()  # Some programs state a smaller table than they wrote.
    for number, row in enumerate(tab.iter_rows(max_row=LAST_ROW), start=1):
        if not row:
            continue
        if not all(next(cells_left, None) is not None for _ in row):
            raise UnreadableFileError(f"the file has more than {MAX_CELLS:,} cells")
        cells = ["" if cell.value is None else _text(cell) for cell in row]
        if any(cells[MAX_COLUMNS:]):
            raise UnreadableFileError(f"the file has more than {MAX_COLUMNS} columns")
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            struck = any(cell.font.strike for cell, text in zip(row, cells, strict=False) if text)
            yield number, cells, _STRUCK if struck else None


def _comments(tab: Any) -> dict[int, str]:
    """By row. The library leaves them out when it reads a row at a time."""
    archive = tab.parent._archive
    links = get_rels_path(tab._worksheet_path)  # type: ignore[no-untyped-call]
    if links not in archive.namelist():
        return {}
    by_row: dict[int, list[str]] = {}
    for link in get_dependents(archive, links):
        if link.Type == COMMENTS_NS:
            part: Any = CommentSheet.from_tree(fromstring(archive.read(link.target)))
            for cell, comment in part.comments:
                by_row.setdefault(coordinate_to_tuple(cell)[0], []).append(comment.text.strip())
            break
    return {row: " / ".join(texts) for row, texts in by_row.items()}


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, timedelta):
        value = (_ANY_MIDNIGHT + value).time()
    if isinstance(value, time):
        return _clock(datetime.combine(_ANY_MIDNIGHT, value), cell.number_format)
    if isinstance(value, datetime):
        # A time is kept as a fraction of a day, so 19:00 may come back as 18:59:59.999.
        day = (value + timedelta(seconds=30)).date().isoformat()
        has_time = value.time() != time() or "h" in cell.number_format.lower()
        return f"{day} {_clock(value, cell.number_format)}" if has_time else day
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def _clock(moment: datetime, number_format: str) -> str:
    """As the sheet shows it, since a 7:30 typed for the evening is kept as the morning's."""
    moment += timedelta(seconds=30)
    says_morning = "AM/PM" in number_format.upper() and moment.hour < 12
    if says_morning:
        return f"{moment:%I:%M} AM"
    return f"{moment:%H:%M}" if "hh" in number_format.lower() else f"{moment.hour}:{moment:%M}"
