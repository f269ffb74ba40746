"""Getting on the list."""

from collections.abc import Container
from datetime import timedelta

from appliance.assistant.allergy_words import allergy_in_a_name, allergy_words
from appliance.floor.fit import fits_a_free_table
from appliance.floor.sitting import seat
from appliance.floor.tables import bar_has_room
from appliance.guests.rules import ask_if_it_is_them, meet
from appliance.house import LONG_AGO, House
from appliance.outbox.texts import queue_text
from appliance.quoting.quotes import quote_for
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import raise_alert
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import DeadlineKind
from appliance.shift.undo import offer_undo
from appliance.site.hours import business_day, opening_at, service_of
from appliance.waitlist.handing_out import give_pager
from appliance.waitlist.leaving import expect_to_finish, remove
from appliance.waitlist.model import IN_LINE, Party
from appliance.waitlist.notes import add_allergy, take_preferences
from appliance.waitlist.stages import line, move, party_with, position, put_at
from appliance.waitlist.telling import new_token, read_mobile, status_link, text_party, words
from appliance.waitlist.waiting import ask_host_to_quote, automatic_minutes, confirm, promise
from appliance.wording.catalogue import say
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.notes import mentions
from broker.messages.parties import (
    PartyDiverted,
    PartyJoin,
    PartyJoined,
    PartyMoved,
    PartyRejoined,
)
from broker.messages.visits import Diversion, JoinOutcome
from broker.messages.vocabulary import Arrival, Audience, Language, Source, Stage

MAX_PARTIES_IN_LINE = 500
REMIND_AT_MOST_EVERY = timedelta(minutes=3)

rules = Rulebook()


@rules.on(PartyJoin)
def join(
    house: House,
    command: PartyJoin,
    *,
    at_position: int | None = None,
    say_their_name: bool = False,
    cleared: Container[str] = (),
) -> JoinOutcome:
    """Also completes an inquiry, when the command names one.

    `say_their_name` is for a name that the assistant read, and may have read wrongly.
    `cleared` are words in the name or notes that staff have said are no allergy.
    """
    mobile = read_mobile(house, command.mobile) if command.mobile else None
    inquiry = house.parties.get(command.party)
    if inquiry is not None and inquiry.stage is not Stage.INQUIRY:
        raise Refused(f"There is already a party {command.party}")
    if len(line(house)) >= MAX_PARTIES_IN_LINE:
        raise Refused(f"The list is full, at {MAX_PARTIES_IN_LINE} parties")

    party = _new_party(house, command.party, Stage.WAITING, mobile, command.source)
    party.name, party.size, party.placement = command.name, command.size, command.placement
    party.language = command.language or (inquiry or party).language
    party.bar_ok = bool(command.bar_ok or (inquiry and inquiry.bar_ok))
    party.seating = command.seating or party.seating
    quote = None if command.tables or at_position else quote_for(house, party)
    minutes = 0 if command.tables else command.quote_minutes
    if minutes is None:
        minutes = automatic_minutes(house, party, quote)

    expected_wait = minutes if minutes is not None else quote.minutes if quote else 0
    why = closed_to_remote_joins(house, expected_wait) if command.source.remote else None
    long_wait = expected_wait >= house.site.house.offer_standby_from_minutes
    if already := party_with(house, mobile):
        _give_place_back(house, already, command)
        # The same answer as a stranger's, or a form would show who is waiting.
        standby = long_wait or why is not None
        return JoinOutcome(
            diverted=why, offer_standby=standby, quote_minutes=None if why else minutes
        )
    if why is not None:
        return _offer_standby_instead(house, party, why)

    if command.source is not Source.RESERVATION and not command.source.remote:
        ask_if_it_is_them(house, mobile, party.name)
    party = _enter(house, party, inquiry, None if command.tables else command.pager)
    if at_position is not None and not command.tables:
        put_at(house, party, at_position)
        quote = quote_for(house, party)
        walks_in = _is_first_to_wait(house, party) and fits_a_free_table(house, party)
        minutes = 0 if walks_in else automatic_minutes(house, party, quote)
    party.estimate_minutes = quote.estimate if quote else None
    take_preferences(house, party, command, by_guest=command.source.remote, cleared=cleared)
    _note_allergies_written_elsewhere(house, party, cleared)
    earlier = party_with(house, mobile, Stage.NO_SHOW, Stage.WALKED_AWAY)
    if earlier is not None and earlier.day == party.day and earlier.allergy:
        # They have told us once tonight, and will not think to say it again.
        add_allergy(house, party, earlier.allergy)
    house.emit(
        PartyJoined(
            party=party.id,
            position=position(house, party),
            quote_minutes=minutes,
            estimate_minutes=party.estimate_minutes,
        )
    )
    if minutes is None:
        ask_host_to_quote(house, party, quote)
    else:
        promise(house, party, minutes)
    if command.tables:
        seat(house, party, command.tables)
    else:
        offer_standby = long_wait and command.source.remote
        _welcome(house, party, offer_standby=offer_standby, say_their_name=say_their_name)
    if not command.source.remote:
        offer_undo(house, f"Added {party.label}", about=party.id)
    return JoinOutcome(token=party.token, offer_standby=long_wait, quote_minutes=minutes)


def open_inquiry(house: House, mobile: str | None, source: Source, language: Language) -> Party:
    """A guest has asked to join. The assistant fills the party in, then calls `join`."""
    party = house.parties.add(_new_party(house, house.new_id(), Stage.INQUIRY, mobile, source))
    party.language = language
    house.emit(PartyMoved(party=party.id, stage=Stage.INQUIRY))
    expect_to_finish(house, party)
    return party


def closed_to_remote_joins(house: House, wait_minutes: int = 0) -> Diversion | None:
    if opening_at(house.site, house.now) is None:
        return Diversion.CLOSED
    if house.shift.paused:
        return Diversion.PAUSED
    if opening_at(house.site, house.now + timedelta(minutes=wait_minutes)) is None:
        return Diversion.TOO_LATE
    if sum(each.source.remote for each in line(house)) >= house.site.house.max_remote_parties:
        return Diversion.FULL
    return None


def next_call_number(house: House, party: Party) -> int:
    return 1 + max(each.call_number or 0 for each in house.parties if each.day == party.day)


def _note_allergies_written_elsewhere(house: House, party: Party, cleared: Container[str]) -> None:
    guest = house.guests.get(party.mobile)
    for noted in (allergy_in_a_name(party.name), allergy_words(guest.notes if guest else "")):
        if noted not in cleared:
            add_allergy(house, party, noted, by_guest=False)


def _is_first_to_wait(house: House, party: Party) -> bool:
    return next(each for each in line(house) if not each.tables) is party


def _new_party(
    house: House, party_id: str, stage: Stage, mobile: str | None, source: Source
) -> Party:
    service = service_of(house.site, house.now)
    guest = house.guests.get(mobile)
    return Party(
        id=party_id,
        stage=stage,
        name="",
        size=0,
        mobile=mobile,
        language=(guest.language if guest else None) or house.site.restaurant.language,
        source=source,
        arrival=Arrival.NOT_HERE if source.remote or source is Source.PHONED else Arrival.ALL_HERE,
        token=new_token(house),
        place=house.next_number(),
        day=business_day(house.site, house.now),
        service=service.service if service else None,
        joined_at=house.now,
    )


def _enter(house: House, party: Party, inquiry: Party | None, pager: int | None) -> Party:
    """Put a party on the list. What an inquiry had already told us is kept."""
    if inquiry is None:
        house.parties.add(party)
    else:
        for fact in (
            "name",
            "size",
            "mobile",
            "language",
            "source",
            "bar_ok",
            "place",
            "joined_at",
        ):
            setattr(inquiry, fact, getattr(party, fact))
        inquiry.placement = party.placement or inquiry.placement
        party = inquiry
        move(house, party, Stage.WAITING)
    party.call_number = next_call_number(house, party)
    if pager is not None:
        give_pager(house, party, pager)
    expect_to_finish(house, party)
    if party.mobile is not None:
        meet(house, party.mobile, party.name, party.language, in_person=not party.source.remote)
    return party


def _welcome(house: House, party: Party, *, offer_standby: bool, say_their_name: bool) -> None:
    extras = ["confirmation_name"] if say_their_name else []
    if bar_has_room(house, party.size):
        extras.append("confirmation_bar")
    if offer_standby:
        extras.append("confirmation_standby")
    confirm(house, party, *extras)
    if party.mobile is not None:
        after = timedelta(minutes=house.site.house.preferences_after_minutes)
        set_deadline(house, DeadlineKind.PREFERENCES, party.id, house.now + after)
    guest = house.guests.get(party.mobile)
    if guest is not None and guest.no_shows >= house.site.house.repeat_no_shows:
        message = f"{party.label} has missed {guest.no_shows} tables before. Confirm by voice."
        raise_alert(
            house, Audience.HOST, AlertKind.REPEAT_NO_SHOW, message, party=party, true_while=IN_LINE
        )


def _give_place_back(house: House, party: Party, command: PartyJoin) -> None:
    place = position(house, party)
    if command.tables:
        raise Refused(f"That number is on the list as {party.label}, number {place}. Seat them.")
    if command.pager is not None:
        raise Refused(f"That number is on the list as {party.label}. Give them the pager there.")
    remove(house, house.parties.get(command.party))
    house.emit(PartyRejoined(party=party.id, position=place))
    key = "already_on_the_list"
    sentences = [(key, words(house, party, key, size=party.size, position=place))]
    if link := status_link(house, party):
        sentences.append(("", words(house, party, "confirmation_link", link=link)))
    if house.now - (party.rejoined_at or LONG_AGO) >= REMIND_AT_MOST_EVERY:
        party.rejoined_at = house.now
        body = " ".join(said for _, said in sentences)
        text_party(
            house, party, TextKind.REPLY, body, true_while=IN_LINE, sentences=tuple(sentences)
        )
    # Whoever typed this may not own the number, so it changes nothing. But no allergy is dropped.
    allergy = command.allergy or allergy_words(command.notes or "")
    if not mentions(party.allergy, allergy):
        message = f"{party.label} joined again, and gave an allergy: {allergy}. Ask them."
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.REJOINED,
            message,
            party=party,
            urgent=True,
            minutes=None,
        )
    elif not command.source.remote:
        message = f"That number is already on the list: {party.label}, number {place}."
        raise_alert(
            house, Audience.HOST, AlertKind.REJOINED, message, party=party, urgent=True, minutes=2
        )


def _offer_standby_instead(house: House, party: Party, why: Diversion) -> JoinOutcome:
    remove(house, house.parties.get(party.id))
    house.emit(PartyDiverted(party=party.id, why=why))
    if party.mobile is not None:
        keys = (f"diverted_{why}", "diverted_standby")
        body = " ".join(say(house.site, key, party.language) for key in keys)
        queue_text(house, party.mobile, TextKind.REPLY, body)
    return JoinOutcome(diverted=why, offer_standby=True)
