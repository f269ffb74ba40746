"""Warning the kitchen of a large party: once, and again if its size or time really changes."""

from datetime import datetime, timedelta

from appliance.house import House
from appliance.outbox.tickets import queue_slip
from appliance.reservations.book import now_due, reservation_of
from appliance.reservations.model import EXPECTED
from appliance.rulebook import Rulebook
from appliance.seating.model import HeadsUp
from appliance.seating.room import Move
from appliance.seating.survey import current_advice, section_of
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.waitlist.model import CALLED_UP, Party
from appliance.wording.catalogue import clock_time
from broker.messages.kinds import AlertKind
from broker.messages.parties import PartyJoined, PartyMoved, PartyRemoved, PartyResized
from broker.messages.reservations import ReservationsChanged
from broker.messages.shift import DayClosed
from broker.messages.tables import SectionChanged, TableChanged
from broker.messages.tickets import TicketKind
from broker.messages.vocabulary import Audience, Stage

WORTH_REPEATING = timedelta(minutes=5)
NEARLY_DUE = timedelta(minutes=10)
STILL_EXPECTED = timedelta(minutes=45)
ALERT_MINUTES = 10

rules = Rulebook()


@rules.after(
    PartyJoined, PartyMoved, PartyResized, TableChanged, SectionChanged, ReservationsChanged
)
def plan_again_if_it_matters(house: House, event: object) -> None:
    """By a deadline, so that a command of many events costs one plan."""
    large = house.site.house.large_party
    if any(party.size >= large for party in house.parties.in_line()) or any(
        each.size >= large for each in now_due(house)
    ):
        set_deadline(house, DeadlineKind.HEADS_UP, "", house.now)


@rules.when_due(DeadlineKind.HEADS_UP)
def announce_the_plan(house: House, deadline: Deadline) -> None:
    """A table is free, but a party that was just quoted a long wait may not be about to sit."""
    for move in current_advice(house):
        party = house.parties.get(move.party)
        promised = party.promised_at if party else None
        if move.seat_at > house.now or promised is None or promised - house.now <= NEARLY_DUE:
            announce(house, move)


def announce(house: House, move: Move) -> None:
    if move.size >= house.site.house.large_party:
        party = house.parties.get(move.party)
        key = _key(house, party) if party else f"reservation {move.reservation}"
        _announce(house, key, move.size, move.seat_at, move.name, party)


@rules.after(PartyMoved)
def announce_what_the_host_decided(house: House, event: PartyMoved) -> None:
    party = house.parties.get(event.party)
    if party is None or party.size < house.site.house.large_party:
        return
    has_a_table = party.stage in (*CALLED_UP, Stage.SEATED) and section_of(house, party)
    if has_a_table and (key := _key(house, party)) not in house.heads_ups:
        _announce(house, key, party.size, house.now, party.name, party)


@rules.after(PartyMoved, PartyRemoved, PartyResized, ReservationsChanged)
def withdraw_what_no_longer_holds(house: House, event: object) -> None:
    for told in house.heads_ups:
        if _is_still_coming(house, told.id):
            continue
        house.heads_ups.discard(told.id)
        clear_alert(house, AlertKind.HEADS_UP, told.id)
        if house.site.seating.print_heads_up and house.now - told.seat_at < STILL_EXPECTED:
            was = f"Party of {told.size} at {clock_time(house.site, told.seat_at)}"
            queue_slip(house, TicketKind.HEADS_UP, "HEADS-UP WITHDRAWN", f"Was: {was}")


def _is_still_coming(house: House, key: str) -> bool:
    """As a large party. One that has eaten did come."""
    subject, _, subject_id = key.partition(" ")
    booking = house.reservations.get(subject_id) if subject == "reservation" else None
    party = house.parties.get(
        booking.party if booking else subject_id if subject == "party" else None
    )
    large = house.site.house.large_party
    if party is not None:
        return party.size >= large and party.stage not in (Stage.WALKED_AWAY, Stage.NO_SHOW)
    return booking is not None and booking.size >= large and booking.standing in EXPECTED


@rules.after(DayClosed)
def forget_the_night(house: House, event: DayClosed) -> None:
    for told in house.heads_ups:
        house.heads_ups.discard(told.id)


def _key(house: House, party: Party) -> str:
    booking = reservation_of(house, party.id)
    return f"reservation {booking.id}" if booking else f"party {party.id}"


def _announce(
    house: House,
    key: str,
    size: int,
    seat_at: datetime,
    name: str,
    party: Party | None,
) -> None:
    told = house.heads_ups.get(key)
    retimed = told and seat_at > house.now and abs(seat_at - told.seat_at) >= WORTH_REPEATING
    if told and told.size == size and not retimed:
        return
    house.heads_ups.add(HeadsUp(id=key, size=size, seat_at=seat_at))
    when = f"at {clock_time(house.site, seat_at)}" if seat_at > house.now else "about now"
    what = f"Party of {size} {when}"
    change = [f"Was {told.size} at {clock_time(house.site, told.seat_at)}"] if told else []
    raise_alert(
        house,
        Audience.KITCHEN,
        AlertKind.HEADS_UP,
        ". ".join([f"Kitchen heads-up: {name}, {what.lower()}", *change]),
        party=party,
        about=key,
        minutes=ALERT_MINUTES,
    )
    if house.site.seating.print_heads_up:
        queue_slip(house, TicketKind.HEADS_UP, "HEADS-UP", name, *change, large=what)
