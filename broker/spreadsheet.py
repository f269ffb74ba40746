"""Tables as people and spreadsheets save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from broker.columns import (
    LEFT_OUT,
    Column,
    Survey,
    Vocabulary,
    choose,
    guess_columns,
    layout_id,
    plain,
)
from broker.columns import Columns as Columns
from broker.settings.layouts import Layout

MAX_FILE_BYTES = 5_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 200
MAX_CELLS = 1_000_000
MAX_LINES = 200_000
MAX_LINE_CHARS = 100_000
MAX_ROWS_ABOVE_HEADER = 30
MAX_LINES_IN_A_ROW = 40
SEPARATORS = ",;\t|"
CELL_COMMENTS = "Comments on cells"
XLSX_SIGNATURE = b"PK\x03\x04"

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_WORKBOOK_SIGNATURES = (XLSX_SIGNATURE, b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
_FORMULA_STARTS = ("=", "+", "-", "@")
_UNSPLIT = "a quotation mark is never closed, or a cell is far too long"

Record = tuple[int, list[str], str | None]
"""A row's number, its cells, and why they cannot be trusted if they cannot."""
LayoutFor = Callable[[str], Layout]
"""Gives what a manager has chosen for the layout with this id."""


class UnreadableFileError(ValueError):
    """The file cannot be used at all. The message names the cause, for whoever saved it."""


class UnclearColumnsError(UnreadableFileError):
    """It could be read if somebody said what its columns mean."""

    def __init__(self, cause: str, survey: Survey) -> None:
        super().__init__(cause)
        self.survey = survey


@dataclass(frozen=True)
class Row:
    """One row under the header, numbered as a spreadsheet shows it.

    `cells` has every meaning that was asked for: its likeliest cell that is filled, or else "".
    A row with a `fault` could not be split into its columns, so none of its cells can be trusted.
    """

    number: int
    cells: Mapping[str, str]
    fault: str | None = None
    filled: Sequence[tuple[Column, str]] = ()
    """Every cell that holds something, whatever its column means."""
    tab: str = ""

    @property
    def place(self) -> str:
        return f"row {self.number}" + (f' of "{self.tab}"' if self.tab else "")


@dataclass
class Sheet:
    survey: Survey
    vocabulary: Vocabulary
    records: list[tuple[str, Record]] = field(default_factory=list)
    """Each with the name of its tab, where there are several."""

    def __iter__(self) -> Iterator[Row]:
        columns = self.survey.columns
        for tab, (number, cells, fault) in self.records:
            filled = [pair for pair in zip(columns, cells, strict=False) if pair[1]]
            found = dict.fromkeys(self.vocabulary.headings, "")
            for column, cell in () if fault else sorted(filled, key=lambda pair: pair[0].rank):
                if column.meaning != LEFT_OUT:
                    found[column.meaning] = found[column.meaning] or cell
            yield Row(number, found, fault, filled, tab)


def read_text(data: bytes) -> str:
    """The text of a saved file."""
    import charset_normalizer

    _check_size(data)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise UnreadableFileError(
            "this is an older or locked workbook, or an archive: save the sheet as CSV or .xlsx"
        )
    # The library's own ranking takes UTF-8 with a few Chinese words for Windows-1252.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    text = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if text is None:
        raise UnreadableFileError("this is not a text file: save it as CSV UTF-8")
    return str(text)


def read_rows(text: str, columns: Columns, required: Sequence[Collection[str]]) -> list[Row]:
    """The rows under the header. Each entry of `required` lists columns of which one will do."""
    return list(read_sheet(text, Vocabulary(columns, required), lambda _: Layout()))


def read_sheet(saved: bytes | str, vocabulary: Vocabulary, layout_for: LayoutFor) -> Sheet:
    """CSV, or an .xlsx workbook. Of a workbook's tabs, all with the best header are read."""
    if isinstance(saved, bytes) and saved.startswith(XLSX_SIGNATURE):
        # The library is large, and most sites never need it.
        from broker.workbook import read_tabs

        _check_size(saved)
        tabs = [
            replace(_Tab.of(name, iter(records), vocabulary), comments=comments)
            for name, records, comments in read_tabs(saved)
        ]
    else:
        tabs = [_csv_tab(saved if isinstance(saved, str) else read_text(saved), vocabulary)]
    if not tabs:
        raise UnreadableFileError("the file is empty")
    best = min(tabs, key=lambda tab: tab.misfit)
    if len(best.headings) > MAX_COLUMNS:
        raise UnreadableFileError(f"the file has more than {MAX_COLUMNS} columns")
    columns = guess_columns(best.headings, vocabulary)
    keys = tuple(column.key for column in columns)
    own_id = layout_id("sheet", (*keys, *map(min, vocabulary.required)))
    sheet = Sheet(Survey("spreadsheet", own_id, layout_for(own_id), columns), vocabulary)
    sheet.survey.shape = keys
    alike = [tab for tab in tabs if [*map(plain, tab.headings)] == [*map(plain, best.headings)]]
    if any(row > tab.header_row for tab in alike for row in tab.comments):
        columns.append(guess_columns([*best.headings, CELL_COMMENTS], vocabulary)[-1])
    for column in columns:
        choose(column, sheet.survey.layout, vocabulary)
    sheet.survey.notices += [
        f'The tab "{tab.name}" has other headings, and is left out. To import it, save it alone.'
        for tab in tabs
        if tab not in alike
    ]
    _fill(sheet, alike)
    if cause := _why_unclear(best, sheet.survey, vocabulary):
        raise UnclearColumnsError(cause, sheet.survey)
    return sheet


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file in which no text can run as a formula. The byte-order mark is for Excel."""
    out = io.StringIO()
    csv.writer(out).writerows([safe_cell(cell) for cell in row] for row in (header, *rows))
    return out.getvalue().encode("utf-8-sig")


def safe_cell(value: object) -> object:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def _check_size(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFileError(f"the file is larger than {MAX_FILE_BYTES // 1_000_000} MB")


@dataclass(eq=False)
class _Tab:
    name: str
    header_row: int
    """0 if no heading was recognised."""
    headings: list[str]
    misfit: tuple[int, ...]
    below: Iterator[Record]
    comments: Mapping[int, str] = field(default_factory=dict)
    """Those on a workbook's cells, by row. They are read as one more column."""

    @classmethod
    def of(cls, name: str, records: Iterator[Record], vocabulary: Vocabulary) -> "_Tab":
        def misfit(record: Record) -> tuple[int, ...]:
            cells = record[1][: MAX_COLUMNS + 1]
            listed = {found[0] for found in map(vocabulary.listed, cells) if found}
            meanings = {vocabulary.guess(cell)[0] for cell in cells} if listed else set()
            return len(vocabulary.lacking(meanings)), -len(listed), -sum(map(bool, cells))

        top = list(islice(records, MAX_ROWS_ABOVE_HEADER + 1)) or [(1, [], None)]
        # A title may hold one heading's word, but it is never as wide as the table under it.
        half = max(sum(map(bool, cells)) for _, cells, _ in top) / 2
        wide = [record for record in top if sum(map(bool, record[1])) >= half]
        header = min(top, key=lambda record: misfit(record)[:2])
        if misfit(header)[0] and (header not in wide or not misfit(header)[1]):
            header = wide[0]
        (number, headings, _), score = header, misfit(header)
        below = top[top.index(header) + 1 :]
        if not score[1]:
            number = 0
            if any(re.match(r"\W*\d", cell) for cell in headings):
                # That is a guest's row, so the columns go by their numbers.
                below, headings = [header, *below], [""] * max(len(each[1]) for each in top)
        return cls(name, number, headings, score, chain(below, records))


def _csv_tab(text: str, vocabulary: Vocabulary) -> _Tab:
    # A spreadsheet may save a million empty rows under the last real one.
    text = text.rstrip(SEPARATORS + " \r\n")
    if not text:
        raise UnreadableFileError("the file is empty")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise UnreadableFileError(f"the file has more than {MAX_LINES:,} lines")
    lines = list(io.StringIO(text, newline=None))
    separators = SEPARATORS
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        separators, lines = declared[1], lines[1:]
    ways = (_Tab.of("", _records(lines, each), vocabulary) for each in separators)
    return min(ways, key=lambda tab: tab.misfit)


def _fill(sheet: Sheet, tabs: list[_Tab]) -> None:
    columns, cell_count = sheet.survey.columns, 0
    for tab in tabs:
        for number, cells, fault in tab.below:
            if not fault and (not any(cells) or cells == tab.headings[: max(len(cells), 2)]):
                continue
            width = len(tab.headings)
            if any(cells[width:]):
                fault = "it has more cells than the header has columns"
            elif comment := tab.comments.get(number):
                cells = [*cells, *[""] * (width - len(cells)), comment]
            for column, cell in () if fault else zip(columns, cells, strict=False):
                column.notice(cell)
            name = tab.name if len(tabs) > 1 else ""
            sheet.records.append((name, (number, cells[: len(columns)], fault)))
            cell_count += len(cells)
            if len(sheet.records) > MAX_ROWS:
                raise UnreadableFileError(f"the file has more than {MAX_ROWS:,} rows")
            if cell_count > MAX_CELLS:
                raise UnreadableFileError(f"the file has more than {MAX_CELLS:,} cells")


def _why_unclear(tab: _Tab, survey: Survey, vocabulary: Vocabulary) -> str | None:
    known = vocabulary.headings
    lacking = vocabulary.lacking(column.meaning for column in survey.columns)
    if lacking and not tab.header_row:
        wanted = ", ".join(f'"{known[next(iter(either))][0]}"' for either in lacking)
        return f"no header row was found: it needs the columns {wanted}"
    if lacking:
        names = " or ".join(f'"{name}"' for name in known[next(iter(lacking[0]))][:3])
        return f"the header in row {tab.header_row} has no column {names}"
    used = {column.key for column in survey.columns if column.meaning != LEFT_OUT}
    for column in survey.left_out:
        first = plain(column.heading)
        if first in used and survey.layout.columns.keys().isdisjoint((first, column.key)):
            return f'the header in row {tab.header_row} has two columns "{column.heading}"'
    return None


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    """A record whose quotes never close is one line long: it must not swallow the rest."""
    start = number = 0
    while start < len(lines):
        number += 1
        cells, used = _record(lines[start : start + MAX_LINES_IN_A_ROW], separator)
        if cells is None or any(cells):
            yield number, cells or [], _UNSPLIT if cells is None else None
        start += used


def _record(lines: list[str], separator: str) -> tuple[list[str] | None, int]:
    if len(lines[0]) > MAX_LINE_CHARS:
        return None, 1
    # Within one line a stray quote harms no other row, so only longer records are held to the
    # letter of the format.
    strict = lines[0].count('"') % 2 == 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        return [cell.strip() for cell in next(reader)], reader.line_num
    except csv.Error:
        return None, 1
