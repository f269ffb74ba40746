"""Bookings that are more likely a slip than meant, and are questioned before they are saved."""

from datetime import datetime, timedelta

from appliance.floor.fit import whole_layout
from appliance.floor.layout import Needs
from appliance.floor.occupancy import SHORTEST_SITTING, clashes, turn_time
from appliance.house import House
from appliance.reservations.book import expected
from appliance.reservations.model import Reservation
from appliance.rulebook import doubt
from appliance.site.hours import business_day, opening_at, openings_on
from appliance.wording.catalogue import clock_time, day_and_time
from broker import notation

JUST_MISSED = timedelta(minutes=30)
"""A host may be typing in a booking whose guests are standing there."""
MAX_DAYS_AHEAD = 366


def question_its_time(house: House, starts: datetime) -> None:
    site = house.site
    day = business_day(site, starts)
    if starts < house.now - JUST_MISSED:
        doubt(house, f"{day_and_time(site, starts)} has passed.")
    elif (day - business_day(site, house.now)).days > MAX_DAYS_AHEAD:
        doubt(house, f"{notation.date_name(day)} {day.year} is over a year away.")
    elif not (openings := openings_on(site, day)):
        doubt(house, f"The restaurant is closed on {notation.date_name(day)}.")
    elif opening_at(site, starts) is None:
        hours = " and ".join(
            f"{clock_time(site, each.opens)} to {clock_time(site, each.last_seating)}"
            for each in openings
        )
        doubt(house, f"Nobody is seated at {clock_time(site, starts)}: the hours are {hours}.")


def question_its_size(house: House, size: int) -> None:
    if house.site.tables and not whole_layout(house.site).options(Needs(size)):
        doubt(house, f"No table, or tables that join, can seat {size}.")


def question_a_clash(house: House, booking: Reservation) -> None:
    turn = turn_time(house, booking.size)
    for other in expected(house, booking.starts + turn, booking.starts - SHORTEST_SITTING):
        if other is not booking and clashes(other, booking.tables, booking.starts, turn):
            at = clock_time(house.site, other.starts)
            doubt(house, f"{notation.table(other.tables)} is booked for {other.label} at {at}.")


def question_its_access(house: House, booking: Reservation) -> None:
    if problem := bars_access(house, booking):
        doubt(house, f"{problem}, and {booking.name} has an access need.")


def bars_access(house: House, booking: Reservation) -> str:
    """What is wrong with the tables that it names, in a room that marks any as accessible."""
    is_marked = any(spec.accessible for spec in house.site.tables)
    if not (booking.accessibility and booking.tables and is_marked):
        return ""
    layout = whole_layout(house.site)
    named = layout.tables.keys() & booking.tables
    if named and layout.option(named).accessible:
        return ""
    return f"{notation.table(booking.tables)} is not accessible"
