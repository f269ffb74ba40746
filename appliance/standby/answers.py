"""A guest's yes or no. One slot has one winner: the first to say yes, by the carrier's clock."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from appliance.booking.making import write_in
from appliance.booking.telling import how_to_change, note_as_told
from appliance.house import House
from appliance.reservations.book import announce, enter
from appliance.reservations.model import STANDBY, Standing
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.alerts import raise_alert
from appliance.shift.deadlines import find_deadline, set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.standby.candidates import booked_that_day, fits, room_in_the_book
from appliance.standby.model import ACTIVE, Fate, Offer, Request, Slot, SlotStage
from appliance.standby.offering import end_offer, live_offer, may_have_seen, offer_soon
from appliance.standby.slots import close
from appliance.standby.telling import NEWS_LASTS, move, tell_of_slot, when, who
from appliance.standby.timing import is_closed_for
from broker.messages.booking import BookingHold, Channel
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.reservations import Booking, ReservationsChanged
from broker.messages.standby import StandbyAnswer, StandbyEntered, StandbyStage
from broker.messages.vocabulary import Audience

CLOCKS_MAY_DIFFER = timedelta(seconds=30)
TEXTS_CROSS_WITHIN = timedelta(minutes=10)
REPLIES_ARE_CURRENT = timedelta(minutes=2)

rules = Rulebook()


@dataclass(frozen=True)
class Asked:
    """The offer that a guest's reply would be answering."""

    slot: Slot
    request: Request
    offer: Offer

    @property
    def live(self) -> bool:
        return self.offer.fate is Fate.LIVE

    @property
    def at(self) -> datetime:
        return self.offer.sent_at or self.offer.queued_at


def offer_to(house: House, mobile: str, sent_at: datetime | None = None) -> Asked | None:
    """The last offer that this guest could have read when they wrote, live or not."""
    wrote_at = (sent_at or house.now) + CLOCKS_MAY_DIFFER
    theirs = [
        Asked(slot, request, offer)
        for slot in house.slots
        if house.now < slot.starts + NEWS_LASTS
        for offer in slot.offers
        if (request := house.requests.get(offer.request))
        and request.mobile == mobile
        and request.stage is not StandbyStage.EXPIRED
        and offer.queued_at <= wrote_at
        and may_have_seen(house, offer)
    ]
    return max(theirs, key=lambda asked: (asked.offer.queued_at, asked.live), default=None)


def accept(house: House, asked: Asked, sent_at: datetime | None = None) -> None:
    """Sends its own reply. After an outage it waits until all earlier replies are in."""
    slot, offer = asked.slot, asked.offer
    said_at = min(sent_at or house.now, house.now)
    if offer.fate is Fate.WON or not _could_win(house, asked):
        _say_how_it_stands(house, asked)
        return
    slot.update(replace(offer, yes_at=min(said_at, offer.yes_at or said_at)))
    if house.shift.link_up and house.replies_through >= said_at - REPLIES_ARE_CURRENT:
        _decide(house, slot)
    else:
        first = find_deadline(house, DeadlineKind.SLOT_DECIDED, slot.id)
        due = min(said_at, first.due) if first else said_at
        set_deadline(
            house, DeadlineKind.SLOT_DECIDED, slot.id, due, awaits_replies=True, calendar=True
        )


def decline(house: House, asked: Asked) -> None:
    """Sends its own reply. From the winner it goes to the host, who alone gives up a table."""
    slot, request, offer = asked.slot, asked.request, asked.offer
    if offer.fate is Fate.WON:
        message = f"{who(house, request)} won {when(house, slot)} on standby, and now says no."
        raise_alert(house, Audience.HOST, AlertKind.STANDBY_NO, message, about=slot.id, urgent=True)
        tell_of_slot(house, request, slot, TextKind.REPLY, "standby_host_told")
    elif offer.fate in (Fate.LIVE, Fate.LAPSED):
        end_offer(house, slot, offer, Fate.DECLINED)
        if request.stage in ACTIVE:
            tell_of_slot(house, request, slot, TextKind.REPLY, "standby_declined")
        offer_soon(house)


@rules.on(StandbyAnswer)
def answer_by_voice(house: House, command: StandbyAnswer) -> None:
    request = house.requests.get(command.request)
    found = live_offer(house, request) if request else None
    if request is None or found is None:
        raise Refused("They no longer hold an offer")
    slot, offer = found
    outcome = (
        f"gives {request.label} the table"
        if command.accept
        else f"ends the offer to {request.label}"
    )
    doubt(house, f"This {outcome}, and cannot be undone.")
    if not command.accept:
        end_offer(house, slot, offer, Fate.DECLINED)
    elif _could_win(house, Asked(slot, request, offer)):
        _award(house, slot, request, offer)
    else:
        raise Refused(f"{request.label} no longer fits that slot, or has another booking that day")


@rules.when_due(DeadlineKind.SLOT_DECIDED)
def decide_now_that_replies_are_in(house: House, deadline: Deadline) -> None:
    _decide(house, house.slots[deadline.subject])


@rules.when_unheard(DeadlineKind.SLOT_DECIDED)
def wait_for_the_link(house: House, deadline: Deadline) -> None:
    """An earlier yes may be waiting at the carrier. The offer's own deadline asks the host."""


def _decide(house: House, slot: Slot) -> None:
    yeses = [(offer.yes_at, offer.request) for offer in slot.offers if offer.yes_at]
    for _, request_id in sorted(yeses, key=lambda yes: yes[0]):
        offer = slot.offer_to(request_id)
        if offer is None or offer.yes_at is None:
            continue  # Closing the slot has told them.
        asked = Asked(slot, house.requests[request_id], offer)
        if _could_win(house, asked):
            _award(house, slot, asked.request, offer)
        else:
            _say_how_it_stands(house, asked)
    offer_soon(house)


def _could_win(house: House, asked: Asked) -> bool:
    slot, request = asked.slot, asked.request
    return (
        slot.stage is SlotStage.OPEN
        and house.now < slot.starts
        and not is_closed_for(house.site, slot)
        and request.stage in ACTIVE
        and (asked.live or not slot.live_offers)
        and fits(house, slot, request.size)
        and request.mobile not in booked_that_day(house, slot)
    )


def _say_how_it_stands(house: House, asked: Asked) -> None:
    slot, request, offer = asked.slot, asked.request, asked.offer
    hold = house.reservations.get(slot.hold)
    if offer.fate is not Fate.WON:
        end_offer(house, slot, offer, Fate.GONE)
        if not (offer.fate is Fate.GONE and _was_just_told(house, request)):
            tell_of_slot(house, request, slot, TextKind.OFFER_GONE, "standby_gone")
    elif hold and hold.standing is Standing.BOOKED:
        tell_of_slot(house, request, slot, TextKind.REPLY, "standby_already_won")


def _was_just_told(house: House, request: Request) -> bool:
    """Their yes crossed with our news that the table had gone."""
    return any(
        text.about == request.id
        and text.kind == TextKind.OFFER_GONE
        and (text.id in house.outbox or house.now - text.queued_at < TEXTS_CROSS_WITHIN)
        for text in (*house.outbox, *house.past_texts)
    )


def _award(house: House, slot: Slot, request: Request, offer: Offer) -> None:
    if offer.fate is not Fate.LIVE:
        # A late yes. A newer offer, which they cannot have been answering, goes to the next guest.
        if newer := live_offer(house, request):
            end_offer(house, *newer, Fate.UNREACHED)
        move(house, request, StandbyStage.SPACE_OFFERED)
    end_offer(house, slot, replace(offer, fate=Fate.LIVE), Fate.WON)
    if guest := house.guests.get(request.mobile):
        guest.standby_accepted += 1
    if house.site.booking.enabled:
        _book(house, slot, request)
    else:
        _hold_until_entered(house, slot, request)


def _book(house: House, slot: Slot, request: Request) -> None:
    facts = {name: getattr(request, name) for name in ("name", "size", "mobile", "language")}
    details = BookingHold(starts=slot.starts, **facts)
    sale = room_in_the_book(house, slot, request.size)
    booking = write_in(house, house.new_id(), details, request.mobile, Channel.STANDBY, sale)
    booking.allergy, booking.tables = request.allergy, slot.tables
    slot.winner, slot.hold, slot.entered = request.id, booking.id, True
    how = how_to_change(house, booking)
    if tell_of_slot(house, request, slot, TextKind.OFFER_WON, "book_won", how=how):
        note_as_told(house, booking)
    close(house, slot, SlotStage.FILLED)


def _hold_until_entered(house: House, slot: Slot, request: Request) -> None:
    booking = Booking(
        reservation=house.new_id(),
        name=request.name,
        size=request.size,
        starts=slot.starts,
        tables=tuple(name for name in slot.tables if name in house.site.table),
        mobile=request.mobile,
        notes="From standby",
    )
    slot.winner, slot.hold = request.id, booking.reservation
    told = tell_of_slot(house, request, slot, TextKind.OFFER_WON, "standby_won")
    close(house, slot, SlotStage.FILLED)
    hold = enter(house, booking, STANDBY)
    hold.allergy = request.allergy
    announce(house, hold)
    house.emit(ReservationsChanged())
    table = f", table {'+'.join(slot.tables)}" if slot.tables else ""
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.ENTER_BOOKING,
        f"Standby filled {when(house, slot)}{table}. Enter the booking for {who(house, request)}."
        + ("" if told else " They cannot be texted: call to confirm."),
        about=slot.id,
        urgent=True,
        actions={"Entered": StandbyEntered(slot=slot.id)},
        minutes=None,
    )
