"""A booking's details from a calendar entry. Each label in its description counts as a column."""

import html
import re
from collections.abc import Iterator

from broker.bookings.booking import MAX_NAME_CHARS
from broker.bookings.details import Details, gather, joined, only_asks
from broker.bookings.headings import BOOKINGS, DETAIL_HEADINGS, EVENT_MEANINGS
from broker.bookings.titles import SURE_SIZES, read_title
from broker.columns import LEFT_OUT, Column, Survey, choose, plain
from broker.spreadsheet import MAX_COLUMNS

MAX_DESCRIPTION_CHARS = 20_000
LOOSE_TEXT = "Description"

_BREAK = re.compile(r"<(?:br|hr|/?(?:p|div|li|ul|ol|tr|dt|dd|h\d))\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.IGNORECASE)
_BULLET = re.compile(r"^[-*•·]\s+")
_LABELLED = re.compile(r"([^\W\d][^:?]{0,119}?)\s*(\?\s*:|\?(?=\s|$)|:(?!//|(?<=\d:)\d\d))\s*(.*)")
_DASHED = re.compile(r"([^\W\d][\w ]{1,24}?)\s+[-–=]\s+(.+)")
_KNOWN_LABELS = sorted(
    [
        *(h for known in DETAIL_HEADINGS.values() for h in known),
        "email",
        "e-mail",
        "name",
        "status",
    ],
    key=len,
    reverse=True,
)
_NEXT_LABEL = re.compile(rf"(?<=[\s,;|])(?:{'|'.join(_KNOWN_LABELS)})\??:", re.IGNORECASE)
_GOES_ON = re.compile(r"[&+]|(?:and|also|or|plus)\b", re.IGNORECASE)
_RUNS_ON = re.compile(r"(?:[,&+/]|\band|\bor)$")


def read_entry(title: str, description: str) -> dict[str, str]:
    """The details of an entry such as "Chen (6), table B5". Labelled lines win over the title."""
    return EntryReader(Survey()).read(title, description).fields


class EntryReader:
    """Reads one calendar's entries, and notes in its survey the labels that they use."""

    def __init__(self, survey: Survey, restaurant: str = "") -> None:
        self._survey, self._restaurant = survey, restaurant
        self._columns: dict[str, Column] = {}

    def read(self, title: str, description: str, others: dict[str, str] | None = None) -> Details:
        """`others` holds the entry's other properties, such as its location."""
        if len(description) > MAX_DESCRIPTION_CHARS:
            raise ValueError(f"its description is over {MAX_DESCRIPTION_CHARS:,} characters")
        answers = list(_answers(_lines(description)))
        loose = " ".join(value for label, value in answers if not label)
        cells = [(self._column(label), value) for label, value in answers if label]
        cells += [(self._column(LOOSE_TEXT), loose)]
        cells += [(self._column(name, LEFT_OUT), text) for name, text in (others or {}).items()]
        cells = [(column, value) for column, value in cells if value]
        for column, value in cells:
            column.notice(value)
        said, titled = gather(cells), read_title(title, self._restaurant)
        fields = titled | {name: value for name, value in said.fields.items() if value}
        if not re.search(r"\d", fields.get("size", "")) and "size" in titled:
            fields["size"] = titled["size"]
        if "status" in titled:
            fields["status"] = titled["status"]
        fields["notes"] = joined((titled.get("notes", ""), said.fields.get("notes", "")))
        sizes = [size for each in SURE_SIZES for size in re.findall(each, loose, re.IGNORECASE)]
        if sizes and "size" not in fields:
            fields["size"] = joined(sizes, " or ")
        is_kept = titled["name"] in fields["name"][:MAX_NAME_CHARS]
        in_title = (titled.get("notes", ""), "" if is_kept else titled["name"])
        return Details(fields, (*filter(None, in_title), *said.remarks))

    def _column(self, label: str, otherwise: str = "notes") -> Column:
        key = plain(label)
        if column := self._columns.get(key):
            return column
        meaning, rank = BOOKINGS.guess(label)
        if meaning == LEFT_OUT or meaning not in EVENT_MEANINGS:
            meaning, rank = otherwise, -1
        column = Column(key, label, meaning, meaning, rank)
        choose(column, self._survey.layout, BOOKINGS)
        if len(self._columns) < MAX_COLUMNS:
            self._columns[key] = column
            self._survey.columns.append(column)
        return column


def _lines(description: str) -> Iterator[str]:
    text = re.sub(r"(?i)</t[dh]>", " ", re.sub(r"(?i)<li\b[^<>]*>", "\n- ", description))
    text = _BREAK.sub("\n", re.sub(r"(?i)</li>|<[uo]l\b[^<>]*>", "", text))
    for spaced in html.unescape(_TAG.sub("", text)).splitlines():
        line, start = " ".join(spaced.split()), 0
        # "Email: a@example.com Phone: 555 0101" is two lines, but "Nut allergy: severe" is one.
        for found in _NEXT_LABEL.finditer(line):
            before = line[start : found.start()]
            if re.search(r":\s*\S|[.,;|]\s*$", before):
                yield before.rstrip(" ,;|")
                start = found.start()
        yield line[start:]


def _label_of(line: str) -> tuple[str, str] | None:
    line = _BULLET.sub("", line)
    if found := _LABELLED.fullmatch(line):
        is_a_guests_question = found[2] == "?" and BOOKINGS.guess(found[1])[0] == LEFT_OUT
        return None if is_a_guests_question else (found[1], found[3])
    dashed = _DASHED.fullmatch(line)
    label, value = (dashed[1], dashed[2]) if dashed else (line, "")
    is_known = BOOKINGS.listed(label) or (only_asks(label) and "allerg" in label.casefold())
    return (label, value) if is_known else None


def _answers(text: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Each label with its answer, which may be on the lines below. Loose text has no label."""
    lines = list(text)[::-1]
    while lines:
        line = lines.pop()
        found = _label_of(line)
        if found is None:
            if line:
                yield "", line
            continue
        label, first = found
        parts = [first] if first else []
        is_long = BOOKINGS.guess(label)[0] in ("allergy", "notes")
        while not parts and lines and not lines[-1]:
            lines.pop()
        while lines and lines[-1] and not _label_of(lines[-1]):
            runs_on = (
                not parts or not first or _RUNS_ON.search(parts[-1]) or _BULLET.match(lines[-1])
            )
            if parts and not (is_long and (runs_on or _GOES_ON.match(lines[-1]))):
                break
            parts.append(_BULLET.sub("", lines.pop()))
        if parts:
            yield label, ", ".join(part.rstrip(",") for part in parts)
        elif not (only_asks(label) or BOOKINGS.listed(label) or re.search(r"\?\s*:", line)):
            yield "", line
