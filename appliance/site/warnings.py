"""What a site file may say, but is unlikely to mean. It loads, and the manager is asked."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, timedelta
from itertools import combinations
from typing import Any, NamedTuple

from appliance.site.reading import Place, name_the_place
from appliance.site.schema import Service, Site, SpecialDate
from broker import notation

LONGEST_LIKELY_SERVICE = timedelta(hours=13)

_NOON = time(12)
_MORNING_SERVICE = re.compile(r"breakfast|brunch|morning|desayuno", re.IGNORECASE)


class SiteWarning(NamedTuple):
    place: Place
    words: str
    """A whole sentence, which needs no place to be understood."""


def warnings_in(site: Site, text: str) -> list[str]:
    """For someone who has the file before them."""
    written = tomllib.loads(text)
    found = _unconfirmed(site, written)
    return [f"{name_the_place(written, place)}: {words}" for place, words in found]


def unconfirmed_warnings(site: Site, text: str) -> list[SiteWarning]:
    """Hours that the file writes as "9:30 am" or "09:30" are believed."""
    return _unconfirmed(site, tomllib.loads(text))


def _unconfirmed(site: Site, written: dict[Any, Any]) -> list[SiteWarning]:
    return [
        SiteWarning(place, words)
        for place, words in site_warnings(site)
        if place[-1] != "last_seating" or not _is_explicit(written[place[0]][place[1]])
    ]


def site_warnings(site: Site) -> Iterator[SiteWarning]:
    yield from _unlikely_hours(site)
    for (_, one), (index, other) in combinations(enumerate(site.special_dates), 2):
        overlap = one.service == other.service or None in (one.service, other.service)
        if one.date == other.date and overlap and one.closed != other.closed:
            words = f"{notation.date_name(one.date)} is both closed and open. It will be open."
            yield SiteWarning(("special_date", index, "date"), words)
    services = {each.name for each in site.services}
    for index, special in enumerate(site.special_dates):
        if special.closed and special.service not in (None, *services):
            words = f"There is no service called “{special.service}” to close."
            yield SiteWarning(("special_date", index, "service"), words)
    services |= {each.service for each in site.special_dates if each.service}
    for name in site.reports.covers_baseline:
        if name.casefold() not in map(str.casefold, services):
            words = f"There is no service called “{name}”, so its baseline is never used."
            yield SiteWarning(("reports", "covers_baseline"), words)
    tables: dict[object, str] = {}
    for index, button in enumerate(site.buttons):
        first = tables.setdefault((button.name, button.key, button.action), button.table)
        if first != button.table:
            words = f"Button “{button.name}” is set for both table {first} and {button.table}."
            yield SiteWarning(("button", index, "table"), words)
    for name in site.till.tables.values():
        if name not in site.table:
            words = f"There is no table “{name}” for the till’s checks to close."
            yield SiteWarning(("till", "tables"), words)


def _unlikely_hours(site: Site) -> Iterator[SiteWarning]:
    lists: Mapping[str, tuple[Service | SpecialDate, ...]] = {
        "service": site.services,
        "special_date": site.special_dates,
    }
    for heading, entries in lists.items():
        for index, entry in enumerate(entries):
            name = entry.name if isinstance(entry, Service) else entry.service or str(entry.date)
            opens, last = entry.opens, entry.last_seating
            if opens is not None and last is not None and _lacks_a_pm(name, opens, last):
                span = " to ".join(notation.time_of_day(each, "US") for each in (opens, last))
                words = f"“{name}” seats from {span}. Are am and pm right?"
                yield SiteWarning((heading, index, "last_seating"), words)


def _lacks_a_pm(name: str, opens: time, last: time) -> bool:
    if last > _NOON:
        return False
    if opens < last:
        return not _MORNING_SERVICE.search(name)
    span = datetime.combine(date.min, last) - datetime.combine(date.min, opens) + timedelta(days=1)
    return span > LONGEST_LIKELY_SERVICE


def _is_explicit(entry: Mapping[str, Any]) -> bool:
    opens, last = (str(entry[key]).strip().lower() for key in ("opens", "last_seating"))
    return opens.startswith("0") or last.startswith("0") or "a" in last or "p" in last
