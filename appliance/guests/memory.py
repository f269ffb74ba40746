"""What is remembered of a guest from one visit to the next: visits, tags and notes."""

from datetime import date

from appliance.assistant.allergy_words import allergy_words
from appliance.guests.book import edit
from appliance.guests.model import Guest, PastVisit
from appliance.house import House
from appliance.rulebook import Refused, Rulebook
from appliance.shift.undo import offer_undo
from appliance.site.hours import business_day
from appliance.waitlist.telling import read_mobile
from broker.messages.guests import GuestEdit, GuestSeen
from broker.messages.memory import MAX_TAGS, GuestNote
from broker.messages.parties import PartyMoved
from broker.messages.reservations import ReservationMoved
from broker.messages.vocabulary import Stage

MAX_VISITS_REMEMBERED = 20

_WORTH_REMEMBERING = (Stage.COMPLETED, Stage.NO_SHOW)

rules = Rulebook()


@rules.on(GuestNote)
def note(house: House, command: GuestNote) -> None:
    mobile = read_mobile(house, command.mobile)
    newcomer = None if mobile in house.guests else command.name
    edit(house, GuestEdit(mobile=mobile, name=newcomer))
    guest = house.guests[mobile]
    if command.notes is not None:
        seen = guest.notes if command.seen_notes is None else command.seen_notes
        shown = GuestSeen(name=guest.name, notes=seen)
        edit(house, GuestEdit(mobile=mobile, notes=command.notes, seen=shown))
    if command.untag:
        guest.tags = _without(guest.tags, command.untag)
    if command.tag:
        if allergy_words(command.tag):
            raise Refused("A tag prints no ticket. Note the allergy, and have it remembered")
        guest.tags = (*_without(guest.tags, command.tag), command.tag)
    if len(guest.tags) > MAX_TAGS:
        raise Refused(f"A guest can have {MAX_TAGS} tags. Take one off first")
    if command.forget_allergy:
        forget_allergy(house, guest)
        offer_undo(house, f"Forgot {guest.name}'s allergy", about=mobile)


def forget_allergy(house: House, guest: Guest) -> None:
    """Tonight's note stays on their party, and is erased with it."""
    guest.allergy, guest.allergy_at, guest.allergy_wording = "", None, ""
    for party in house.parties:
        if party.mobile == guest.id:
            party.remember_allergy, party.allergy_before = False, ""


@rules.after(PartyMoved)
def remember_the_visit(house: House, event: PartyMoved) -> None:
    party = house.parties.get(event.party)
    guest = house.guests.get(party.mobile) if party else None
    if party is None or guest is None or event.undone:
        return
    if party.stage in _WORTH_REMEMBERING:
        came = party.stage is Stage.COMPLETED
        tables, server = (party.tables, party.server) if came else ((), "")
        keep_visit(guest, PastVisit(party.id, party.day, party.size, came, tables, server))
    elif event.was in _WORTH_REMEMBERING:
        _drop_visit(guest, party.id, party.day)


@rules.after(ReservationMoved)
def remember_a_missed_booking(house: House, event: ReservationMoved) -> None:
    if event.new_in_feed or event.undone:
        return  # A file brings thousands, none missed yet. An undo puts the guest back too.
    booking = house.reservations.get(event.reservation)
    guest = house.guests.get(booking.mobile) if booking else None
    if booking is None or guest is None:
        return
    key, day = f"booking {booking.id}", business_day(house.site, booking.starts)
    if booking.standing == Stage.NO_SHOW.value:
        keep_visit(guest, PastVisit(key, day, booking.size, came=False))
    else:
        _drop_visit(guest, key, day)


def keep_visit(guest: Guest, visit: PastVisit) -> None:
    if all((each.id, each.day) != (visit.id, visit.day) for each in guest.past):
        guest.past = (*guest.past, visit)[-MAX_VISITS_REMEMBERED:]


def amend_visit(guest: Guest, visit: PastVisit, amended: PastVisit) -> None:
    guest.past = tuple(amended if each == visit else each for each in guest.past)


def _drop_visit(guest: Guest, key: str, day: date) -> None:
    guest.past = tuple(each for each in guest.past if (each.id, each.day) != (key, day))


def _without(tags: tuple[str, ...], tag: str) -> tuple[str, ...]:
    return tuple(each for each in tags if each.casefold() != tag.casefold())
