"""Reservations as the board shows them, and later days for whoever asks."""

from collections import defaultdict
from datetime import date
from functools import cache, partial
from itertools import islice

from appliance.house import House
from appliance.quoting.giving_way import give_way_if_asked
from appliance.reservations.book import held_until, is_due, on_the_day_of
from appliance.reservations.model import EXPECTED, STANDBY, TYPED, Reservation, Standing
from appliance.site.hours import business_day
from appliance.waitlist.badges import guest_badges, guest_history
from broker import notation
from broker.messages.notes import shorten
from broker.messages.reservations import LaterDay, LaterDays, ReservationsAsk, ReservationView
from broker.messages.vocabulary import Badge

MAX_UPCOMING_SHOWN = 50
ALLERGY_CHARACTERS_SHOWN = 120
MAX_DAY_BYTES = 300_000
"""Before the marks are added, which can more than double it."""


def reservation_views(house: House) -> tuple[ReservationView, ...]:
    """Today's, earliest first, then later ones that no other system lists, then the cancelled."""
    today = {each.id: each for each in on_the_day_of(house, house.now)}
    ours = (r for r in house.reservations.onwards(house.now) if r.source in (TYPED, STANDBY))
    upcoming = (each for each in ours if each.standing is Standing.BOOKED and each.id not in today)
    views = (
        *(_view(house, each, _state(house, each)) for each in today.values()),
        *(_view(house, each, "upcoming") for each in islice(upcoming, MAX_UPCOMING_SHOWN)),
    )
    # A full board drops from the end.
    return tuple(sorted(views, key=lambda view: view.state == Standing.CANCELLED))


def later_days(house: House, query: ReservationsAsk) -> LaterDays:
    day_of = cache(partial(business_day, house.site))
    today = day_of(house.now)
    by_day: dict[date, list[Reservation]] = defaultdict(list)
    for each in house.reservations:
        give_way_if_asked()
        if each.starts > house.now and (day := day_of(each.starts)) > today:
            by_day[day].append(each)
    about = house.reservations.get(query.reservation)
    asked = (day_of(about.starts) if about else today) if query.reservation else query.day
    days, so_far = [], 0
    for day, everyone in sorted(by_day.items()):
        live = [each for each in everyone if each.standing is not Standing.CANCELLED]
        so_far += len(everyone)
        is_wanted = day == asked if asked else so_far <= MAX_UPCOMING_SHOWN
        listed = _as_many_as_fit(house, everyone) if is_wanted else ()
        covers = sum(each.size for each in live)
        days.append(LaterDay(day=day, bookings=len(live), covers=covers, listed=listed))
    return LaterDays(days=tuple(days))


def _as_many_as_fit(house: House, everyone: list[Reservation]) -> tuple[ReservationView, ...]:
    views, room = [], MAX_DAY_BYTES
    for each in sorted(everyone, key=lambda r: (r.standing is Standing.CANCELLED, r.starts)):
        view = _view(house, each, "upcoming" if each.standing is Standing.BOOKED else each.standing)
        if (room := room - len(view.encode())) < 0:
            break
        views.append(view)
    return tuple(views)


def booking_view(house: House, reservation: Reservation) -> ReservationView:
    """Of one that is expected, on any day."""
    is_later = business_day(house.site, reservation.starts) > business_day(house.site, house.now)
    return _view(house, reservation, "upcoming" if is_later else _state(house, reservation))


def _state(house: House, reservation: Reservation) -> str:
    if reservation.standing is not Standing.BOOKED or not is_due(house, reservation):
        return reservation.standing
    return "late" if house.now > reservation.starts else "held"


def _view(house: House, reservation: Reservation, state: str) -> ReservationView:
    until = held_until(house, reservation) if state == "late" else None
    facts = {**vars(reservation), "state": state, "held_until": until}
    facts["is_ours"] = reservation.channel is not None
    if reservation.standing in EXPECTED and (guest := house.guests.get(reservation.mobile)):
        facts["badges"] = guest_badges(house, guest, guest.visits + 1)
        facts["history"] = guest_history(house, guest, guest.visits + 1)
        if guest.allergy:
            facts["badges"] = (Badge.ALLERGY, *facts["badges"])
            allergy = shorten(guest.allergy, ALLERGY_CHARACTERS_SHOWN)
            facts["history"] = notation.dotted(f"Remembered allergy: {allergy}", facts["history"])
    return ReservationView.model_validate(facts)
