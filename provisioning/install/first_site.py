"""The first site file, from a few answers. The rest is easier in the browser."""

import math
from dataclasses import dataclass

import tomlkit

from appliance.site.pins import hash_pin

TABLES_IN_A_SECTION = 6
SECTION_NAMES = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass(frozen=True)
class Answers:
    name: str
    timezone: str
    country: str
    days: tuple[str, ...]
    opens: str
    last_seating: str
    tables_by_seats: dict[int, int]
    manager: str
    manager_mobile: str
    pin: str


def new_site_text(timezone: str) -> str:
    """With no staff, tables or hours, so that the stand asks to be set up from a phone."""
    site = _blank_site()
    site["restaurant"] = {"name": "New restaurant", "timezone": timezone}
    return tomlkit.dumps(site)


def _blank_site() -> tomlkit.TOMLDocument:
    site = tomlkit.document()
    site.add(tomlkit.comment("Change this in the staff web, under Settings, or by hand."))
    site.add(tomlkit.comment("The hub picks changes up as it runs."))
    return site


def first_site_text(answers: Answers) -> str:
    site = _blank_site()
    restaurant = {"name": answers.name, "timezone": answers.timezone, "country": answers.country}
    if answers.manager_mobile:
        restaurant["manager_mobile"] = answers.manager_mobile
    site["restaurant"] = restaurant
    hours = {"opens": answers.opens, "last_seating": answers.last_seating}
    site["service"] = [{"name": "dinner", "days": list(answers.days), **hours}]
    site["staff"] = [{"name": answers.manager, "role": "manager", "pin": hash_pin(answers.pin)}]
    seats = [size for size, count in answers.tables_by_seats.items() for _ in range(count)]
    sections = min(math.ceil(len(seats) / TABLES_IN_A_SECTION), len(SECTION_NAMES))
    # Dealt out like cards, so that each section gets some of every size.
    dealt = [
        (name, size)
        for i, name in enumerate(SECTION_NAMES[:sections])
        for size in seats[i::sections]
    ]
    if dealt:
        site["table"] = [
            {"name": str(number), "seats": size, "section": section}
            for number, (section, size) in enumerate(dealt, 1)
        ]
    return tomlkit.dumps(site)
