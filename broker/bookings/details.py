"""Putting a booking's cells together, when several columns or labels feed one field."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from broker.bookings.booking import MAX_NAME_CHARS
from broker.columns import LEFT_OUT, Column, is_nothing, plain, says_no, says_yes

_ASKING = frozenset(
    """a about allergen allergens allergie allergies allergy alergias and any anyone are aware be
    details diet dietary do does food for guest guests have if in info information intolerance
    intolerances is know list needs note notes of or other our party please preferences requirement
    requirements restriction restrictions s should special tags tell that the there us we you your
    """.split()  # noqa: SIM905
)
_NO_ALLERGY = re.compile(
    r"(?:no|none)(?: known)?(?: (?:food |dietary )?(?:allerg\w+|restrictions?|requirements?))?"
    r"(?: thanks| thank you)?|nka|nkfa|nothing|not applicable"
)
_CALLED_OFF = re.compile(r"\b(?:cancell?ed|cxl'?d?)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"\S+@\S+|https?://\S+")


@dataclass
class Details:
    fields: dict[str, str]
    remarks: tuple[str, ...]
    """Its free text but the name, whole, from every column: any may hold an allergy."""


def gather(cells: Iterable[tuple[Column, str]]) -> Details:
    given: dict[str, list[str]] = defaultdict(list)
    remarks, name_parts, stray_statuses = [], [], []
    for column, cell in sorted(cells, key=lambda pair: pair[0].rank):
        meaning = column.meaning
        if meaning == "allergy":
            given[meaning].append(allergy_in(column.heading, cell))
            continue
        if meaning == "name" or not is_nothing(cell):
            given[meaning].append(note_in(column, cell) if meaning == "notes" else cell)
        stray_statuses += _stray_status(column, cell)
        if meaning.endswith("name"):
            name_parts.append(cell)
        else:
            remarks.append(remark_in(column, cell))
    fields = {meaning: values[0] for meaning, values in given.items() if meaning != LEFT_OUT}
    for meaning in fields.keys() & {"allergy", "notes", "occasion", "tables"}:
        fields[meaning] = joined(given[meaning])
    if numbers := [each for each in given["mobile"] if re.search(r"\d", each)]:
        fields["mobile"] = numbers[0]
    if stray_statuses and "status" not in fields:
        fields["status"] = stray_statuses[0]
    if size := _size(given["size"], given["part_size"]):
        fields["size"] = size
    fields["name"] = full_name(
        joined(given["name"], " "), *(fields.get(part, "") for part in ("first_name", "last_name"))
    )
    remarks += [part for part in name_parts if part not in fields["name"][:MAX_NAME_CHARS]]
    return Details(fields, tuple(dict.fromkeys(filter(None, remarks))))


def joined(values: Iterable[str], between: str = " / ") -> str:
    return between.join(dict.fromkeys(filter(None, values)))


def full_name(name: str, given: str, family: str) -> str:
    if not (given or family):
        return name
    if name and set(plain(given or family).split()) <= set(plain(name).split()):
        return name
    # Beside only one of those two, a column "Name" holds the other half.
    return f"{given or name} {family or name}".strip()


def only_asks(heading: str) -> bool:
    """Whether an allergy heading names no food of its own, as "Nut allergy" does."""
    return all(word in _ASKING or word.isdigit() for word in plain(heading).split())


def allergy_in(heading: str, cell: str) -> str:
    if says_no(cell) or _NO_ALLERGY.fullmatch(plain(cell)):
        return ""
    is_whole = only_asks(heading) or re.fullmatch(r"Column \d+", heading)
    return cell if is_whole and not says_yes(cell) else f"{heading.rstrip('?: ')}: {cell}"


def note_in(column: Column, cell: str) -> str:
    """A bare "yes" or "2" means nothing without its heading."""
    if column.guessed == "notes" and column.rank >= 0 and not says_yes(cell):
        return cell
    return f"{column.heading.rstrip(': ')}: {cell}"


def remark_in(column: Column, cell: str) -> str:
    """The words of a cell that may tell of an allergy, whatever its column is for."""
    if says_no(cell):
        return ""
    if column.guessed == "allergy":
        return allergy_in(column.heading, cell) and f"{column.heading}: {cell}"
    if column.meaning in (LEFT_OUT, "notes") and says_yes(cell):
        return f"{column.heading.rstrip('?: ')}: {cell}"
    if not re.search(r"[^\W\d]{3}|\b[DG]F\b", cell) or _ADDRESS.fullmatch(cell):
        return ""
    return note_in(column, cell) if column.meaning == "notes" else cell


def _stray_status(column: Column, cell: str) -> list[str]:
    """People write "cancelled" wherever there is room. With its place, it is asked about."""
    look = _CALLED_OFF.search if column.meaning.endswith("name") else _CALLED_OFF.match
    found = look(cell)
    return [f"{found[0]} in {column.heading}"] if found else []


def _size(wholes: list[str], parts: list[str]) -> str:
    counts = [each for each in wholes if re.search(r"\d", each) and "@" not in each] or wholes
    if counts:
        return joined(counts, " or ")
    numbers = [re.fullmatch(r"(\d{1,2})(?:[.,]00?)?", each) for each in parts]
    if numbers and all(numbers):
        return str(sum(int(found[1]) for found in numbers if found))
    return " + ".join(parts)
