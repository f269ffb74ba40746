"""Weeks of invented history, so that the demo's reports and guest book have something to show."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, func, insert, select

from appliance.guests.model import Guest
from appliance.house import House
from appliance.quoting.model import LEARNED, Learned
from appliance.site.hours import openings_on
from appliance.site.reading import parse_site
from appliance.store.database import open_for_writing
from appliance.store.history_tables import bookings, calls, moments, slots, visits
from appliance.store.store import Store
from appliance.wording.catalogue import say
from broker.messages.base import Answer
from broker.messages.shift import ClockTick
from broker.messages.vocabulary import Language, Role, Stage
from provisioning.demo.invented_night import InventedNight
from provisioning.demo.simulator import Crowd, Evening, Room

WEEKS = 4
DEMAND_BY_WEEKDAY = (0.95, 1.0, 1.1, 1.25, 1.55, 1.65, 1.15)
VIP_FROM_VISITS = 7
SERVERS = ("Ana", "Ben", "Chloe")
USUAL_CAUTION = 1.12
# The kitchen struggled last night, so that the summary has something to say.
SLOW_NIGHT = Crowd(demand=1.6, meal_minutes_for_two=72, demand_spread=0, pace_spread=0)
SLOW_NIGHT_CAUTION = 0.45


def write_history(database: Path, site_text: str, today: date, weeks: int = WEEKS) -> None:
    """The weeks before `today`. Call it before the hub opens the database."""
    site = parse_site(site_text)
    nights = list(invent_nights(site_text, today - timedelta(weeks=weeks), today))
    engine = open_for_writing(database, durable=False)
    with engine.begin() as connection:
        save_nights(connection, nights)
    engine.dispose()
    house = House(site)
    with Store(database, durable=False) as store:
        store.load(house)
        for night in nights:
            _remember(house, night)
        store.commit(house, ClockTick(), (), Answer(id="", ok=True))


def invent_nights(site_text: str, first: date, until: date) -> Iterator[InventedNight]:
    site, room = parse_site(site_text), Room.from_site(site_text)
    servers = [each.name for each in site.staff if each.role is Role.SERVER] or SERVERS
    for day in (first + timedelta(days=offset) for offset in range((until - first).days)):
        crowd, caution = Crowd(demand=DEMAND_BY_WEEKDAY[day.weekday()]), USUAL_CAUTION
        if day == until - timedelta(days=1):
            crowd, caution = SLOW_NIGHT, SLOW_NIGHT_CAUTION
        for opening in openings_on(site, day):
            hours = (opening.opens, opening.last_seating)
            evening = Evening(room, day, seed=1, crowd=crowd, hours=hours)
            yield InventedNight(evening, day, opening.service, servers, caution)


def save_nights(connection: Connection, nights: Iterable[InventedNight]) -> None:
    numbers = count(1 + (connection.scalar(select(func.max(visits.c.id))) or 0))
    for night in nights:
        numbered = [(next(numbers), visit) for visit in night.visits.values()]
        _add(connection, visits, [visit.row | {"id": number} for number, visit in numbered])
        story = [each | {"visit": number} for number, visit in numbered for each in visit.moments]
        _add(connection, moments, story)
        _add(connection, calls, night.calls())
        _add(connection, slots, night.slots())
        _add(connection, bookings, night.bookings())


def _add(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def _remember(house: House, night: InventedNight) -> None:
    """What the forecast and the guest book would have kept of it."""
    learned = house.learned.get(LEARNED) or house.learned.add(Learned())
    for party_id, visit in night.visits.items():
        party, row = night.evening.parties[party_id], visit.row
        if row["stage"] is Stage.COMPLETED:
            minutes = (row["ended_at"] - row["seated_at"]) / 60
            learned.learn_visit(house.site.quote, row["day"], row["service"], party.size, minutes)
        if party.mobile:
            _meet(house, party.mobile, party.name, row)


def _meet(house: House, mobile: str, name: str, row: dict[str, Any]) -> None:
    at = datetime.fromtimestamp(row["joined_at"], UTC)
    guest = house.guests.get(mobile) or house.guests.add(Guest(id=mobile, name=name, last_seen=at))
    guest.last_seen = guest.consent_at = at
    guest.consent_wording = say(house.site, "consent_visit", Language.ENGLISH)
    guest.no_shows += row["stage"] is Stage.NO_SHOW
    if row["stage"] is Stage.COMPLETED:
        guest.visits, guest.last_visit = guest.visits + 1, at
    if guest.visits >= VIP_FROM_VISITS:
        guest.vip, guest.preferred_server = True, row["server"] or guest.preferred_server
    if row["stars"]:
        guest.marketing_at = at
        guest.marketing_wording = say(house.site, "page_marketing_consent", Language.ENGLISH)
