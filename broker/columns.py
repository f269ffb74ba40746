"""What each column of a file means: guessed from its heading, unless a manager has said."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from broker.notation import folded
from broker.settings.layouts import Layout, StatusMeaning

LEFT_OUT = "ignore"
MAX_HEADING_CHARS = 120
MAX_SAMPLE_CHARS = 60
USUAL_LABEL_ENTRIES = 3

Columns = Mapping[str, Sequence[str]]
"""Each column's name in the code, with the headings it goes by, likeliest first."""

# Excel writes TRUE and FALSE in the language that it runs in.
YES = {"yes", "y", "x", "1", "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
YES |= {"sant", "ja", "oui", "sí", "si", "sì", "sim", "✓", "✔"}
NO = {"no", "n", "0", "false", "falsch", "faux", "falso", "onwaar", "falskt", "nein", "non", "nee"}
NO |= {"não", "nope"}
_NOTHING = re.compile(r"[-–—.?]*|n/?a|nan|null|nil|none|#[a-z/0]+[!?]?|\\n", re.IGNORECASE)


@dataclass(frozen=True)
class Vocabulary:
    """The meanings that one kind of file can hold."""

    headings: Columns
    required: Sequence[Collection[str]] = ()
    """Each entry lists meanings of which one will do."""
    patterns: Mapping[str, str] = field(default_factory=dict)
    """Searched for, in order, in a heading that is not listed."""
    several: Collection[str] = ()
    """Meanings that every column which fits is given. Any other goes to the likeliest alone."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Each meaning as a manager reads it."""

    @cached_property
    def _ranked(self) -> dict[str, tuple[str, int]]:
        return {
            plain(heading).replace(" ", ""): (meaning, rank)
            for meaning, headings in reversed(list(self.headings.items()))
            for rank, heading in enumerate(headings)
        }

    def listed(self, heading: str) -> tuple[str, int] | None:
        return self._ranked.get(plain(heading).replace(" ", ""))

    def guess(self, heading: str) -> tuple[str, int]:
        """The meaning, and a rank that is lower for a likelier heading."""
        words = plain(heading)
        fitting = (meaning for meaning, sign in self.patterns.items() if re.search(sign, words))
        return self.listed(heading) or (next(fitting, LEFT_OUT), len(self._ranked))

    def lacking(self, meanings: Iterable[str]) -> list[Collection[str]]:
        given = set(meanings)
        return [either for either in self.required if given.isdisjoint(either)]


@dataclass
class Column:
    key: str
    """What a layout calls it."""
    heading: str
    guessed: str
    meaning: str
    rank: int = 0
    sample: str = ""
    filled: int = 0

    def notice(self, cell: str) -> None:
        if cell:
            self.filled += 1
            if is_nothing(self.sample):
                self.sample = " ".join(cell[: 4 * MAX_SAMPLE_CHARS].split())[:MAX_SAMPLE_CHARS]


@dataclass
class Status:
    word: str
    meaning: StatusMeaning | None
    """None until a manager has said."""
    rows: int = 0


@dataclass
class Survey:
    """How a file was read, for a manager to check. Its samples name guests: never log them."""

    kind: str = "spreadsheet"
    layout_id: str = ""
    layout: Layout = field(default_factory=Layout)
    columns: list[Column] = field(default_factory=list)
    statuses: dict[str, Status] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    shape: tuple[str, ...] = ()
    """The keys of the columns that every file from its source can be expected to have."""
    entries: int = 0
    """How many of a calendar's events were read for labels."""

    @property
    def left_out(self) -> list[Column]:
        return [each for each in self.columns if each.meaning == LEFT_OUT and each.filled]


def plain(words: str) -> str:
    """Lower case, without accents or punctuation."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", words[:MAX_HEADING_CHARS])
    bare = folded(spaced.replace("#", " number "))
    return " ".join(re.findall(r"[^\W_]+", bare))


def is_nothing(cell: str) -> bool:
    """Empty, or one of the ways in which people and programs write that."""
    return bool(_NOTHING.fullmatch(cell))


def says_no(cell: str) -> bool:
    word = cell.casefold().rstrip(".!")
    return word in NO or is_nothing(word)


def says_yes(cell: str) -> bool:
    return cell.casefold().rstrip(".!") in YES


def layout_id(kind: str, parts: Iterable[str]) -> str:
    return f"{kind}-" + hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:10]


def guess_columns(headings: Sequence[str], vocabulary: Vocabulary) -> list[Column]:
    seen: Counter[str] = Counter()
    columns = []
    for place, given in enumerate(headings, start=1):
        heading = " ".join(given.split())[:MAX_HEADING_CHARS] or f"Column {place}"
        name = plain(heading) or f"column {place}"
        seen[name] += 1
        meaning, rank = vocabulary.guess(heading)
        key = name if seen[name] == 1 else f"{name} ({seen[name]})"
        columns.append(Column(key, heading, meaning, meaning, rank))
    taken = set()
    for column in sorted(columns, key=lambda each: each.rank):
        if column.meaning in taken and column.meaning not in vocabulary.several:
            column.guessed = column.meaning = LEFT_OUT
        taken.add(column.meaning)
    return columns


def choose(column: Column, layout: Layout, vocabulary: Vocabulary) -> None:
    chosen = layout.columns.get(column.key)
    if chosen and (chosen == LEFT_OUT or chosen in vocabulary.headings):
        column.meaning = chosen
        if chosen != column.guessed:
            column.rank = -1
