"""Reading a guest list that another system or a spreadsheet saved, as CSV or .xlsx."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from pydantic import ValidationError

from appliance.assistant.allergy_words import allergy_in_a_name, allergy_words
from appliance.guests.headings import COLUMNS as COLUMNS
from appliance.guests.headings import GUESTS
from appliance.guests.headings import REQUIRED as REQUIRED
from appliance.guests.merging import MAX_NOTE_CHARACTERS
from broker.bookings.booking import DateOrder, one_line
from broker.bookings.dates import DateReader
from broker.bookings.details import gather, joined
from broker.columns import Survey, is_nothing, plain, says_no, says_yes
from broker.messages.base import YEARS
from broker.messages.guests import GuestEntry
from broker.messages.parsing import explain
from broker.phone import e164
from broker.settings.layouts import Layout
from broker.spreadsheet import LayoutFor, Row, read_sheet

ALLERGY_LABEL = "Allergy: "

_OUT = re.compile(r"(?:sms )?(?:unsubscribed?|opt(?:ed)? ?out|stop(?:ped)?|do not \w+|revoked)")
_NOT_OUT = re.compile(
    r"(?:not |never |non ?)?(?:subscribed|opt(?:ed)? ?in)|not opted out|active|pending|unknown"
)
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d+)([.,]0{1,2})?")
_DEFUSED_FORMULA = re.compile(r"^'(?=\s*[=+\-@])")
_A_DATE = re.compile(r"\d+[/.-]\d+[/.-]\d+.*")


@dataclass
class GuestList:
    entries: list[GuestEntry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One for each row that was left out, with its number and the cause."""
    survey: Survey = field(default_factory=Survey, compare=False)


def read_guest_list(
    data: bytes,
    country: str,
    today: date,
    order: DateOrder | None = None,
    layout_for: LayoutFor = lambda _: Layout(),
) -> GuestList:
    """Raises `UnreadableFileError` if the file cannot be used at all."""
    sheet = read_sheet(data, GUESTS, layout_for)
    order = order or sheet.survey.layout.date_order
    dates = DateReader((row.cells["last_visit"] for row in sheet), today, order)
    found = GuestList(survey=sheet.survey)
    first_with: dict[str, tuple[str, int]] = {}
    for row in sheet:
        filled = [(column, _DEFUSED_FORMULA.sub("", cell)) for column, cell in row.filled]
        details = gather(filled)
        try:
            entry = _entry(replace(row, filled=filled), details.fields, country, dates, today)
            entry = _with_notes(entry, details.fields, details.remarks)
            place, at = first_with.setdefault(entry.mobile, (row.place, len(found.entries)))
            if place == row.place:
                found.entries.append(entry)
                continue
            if entry.opted_out:
                found.entries[at] = found.entries[at].model_copy(update={"opted_out": True})
            cause = f"{place} has the same number"
        except ValidationError as error:
            cause = explain(error)
        except ValueError as error:
            cause = str(error)
        name = one_line(details.fields["name"], 80)
        found.problems.append(f"R{row.place[1:]}: {cause.rstrip('.')}" + (name and f" ({name})"))
    return found


def _entry(
    row: Row, fields: dict[str, str], country: str, dates: DateReader, today: date
) -> GuestEntry:
    if row.fault:
        raise ValueError(row.fault)
    last_visit = dates.day(fields["last_visit"]) if "last_visit" in fields else None
    if last_visit and last_visit.year < YEARS[0]:
        last_visit = None  # How other systems write "never": 0001-01-01, or Excel's 1900.
    if last_visit and last_visit > today:
        raise ValueError(f"the last visit, {last_visit}, is in the future: give its year")
    stops = [_stops_texts(column.meaning, column.heading, cell) for column, cell in row.filled]
    return GuestEntry(
        mobile=_first_number(row, country),
        name=fields["name"],
        vip=_is_vip(row.cells["vip"]),
        preferred_server=fields.get("preferred_server"),
        visits=_count(fields.get("visits", ""), "visits"),
        no_shows=_count(fields.get("no_shows", ""), "no-shows"),
        last_visit=last_visit,
        opted_out=any(stops),
    )


def _with_notes(entry: GuestEntry, fields: dict[str, str], remarks: tuple[str, ...]) -> GuestEntry:
    """The guest book keeps an allergy in the notes, at their head."""
    notes = fields.get("notes", "")
    elsewhere = (allergy_words(each) for each in remarks if each not in notes)
    allergy = joined((fields.get("allergy", ""), allergy_in_a_name(entry.name), *elsewhere))
    notes = joined((allergy and ALLERGY_LABEL + allergy, notes))
    if len(notes) > MAX_NOTE_CHARACTERS:
        raise ValueError(f"the notes come to more than {MAX_NOTE_CHARACTERS} characters")
    return GuestEntry.model_validate({**vars(entry), "notes": notes or None})


def _first_number(row: Row, country: str) -> str:
    cells = sorted(row.filled, key=lambda pair: pair[0].rank)
    given = [cell for column, cell in cells if column.meaning == "mobile" and not is_nothing(cell)]
    if not given:
        raise ValueError("the mobile number is missing")
    for cell in given:
        with suppress(ValueError):
            return _mobile(cell, country)
    return _mobile(given[0], country)


def _mobile(cell: str, country: str) -> str:
    if _SCIENTIFIC.fullmatch(cell):
        raise ValueError(
            f"the spreadsheet shortened the number to {cell}: "
            "format that column as text, and save it again"
        )
    as_a_number = _WHOLE_NUMBER.fullmatch(cell)
    return e164(as_a_number[1] if as_a_number else cell, country)


def _stops_texts(meaning: str, heading: str, cell: str) -> bool:
    """Never having subscribed to marketing is no refusal of the text that a table is ready."""
    if meaning not in ("opted_out", "may_text", "subscription") or is_nothing(cell):
        return False
    if _OUT.fullmatch(plain(cell)):
        return True
    if says_yes(cell) or _A_DATE.fullmatch(cell):
        return meaning == "opted_out"
    if says_no(cell):
        return meaning == "may_text"
    if _NOT_OUT.fullmatch(plain(cell)):
        return False
    raise ValueError(f'{heading} must be yes or no, not "{cell[:20]}"')


def _is_vip(cell: str) -> bool | None:
    is_vip = says_yes(cell) or cell.casefold() == "vip"
    if not is_vip and not says_no(cell):
        raise ValueError(f'VIP must be yes or no, not "{cell[:20]}"')
    return is_vip if cell else None


def _count(cell: str, column: str) -> int:
    whole = _WHOLE_NUMBER.fullmatch(cell[:20] or "0")
    if whole is None:
        raise ValueError(f'{column} must be a whole number, not "{cell[:20]}"')
    return int(whole[1])
