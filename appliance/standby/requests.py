"""Asking to be on standby, leaving it, and expiring."""

from datetime import date, timedelta

from appliance.assistant.allergy_words import allergy_in_a_name
from appliance.guests.rules import ask_if_it_is_them, meet
from appliance.house import House
from appliance.outbox.texts import withdraw_texts
from appliance.reservations.allergies import together
from appliance.reservations.book import reservations_under
from appliance.reservations.model import Reservation
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.deadlines import clear_deadline, set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.shift.undo import offer_undo, withdraw_undo
from appliance.site.hours import business_day, instant, openings_on
from appliance.standby.model import ACTIVE, Fate, Request
from appliance.standby.offering import end_offer, may_have_seen, open_slots
from appliance.standby.telling import (
    day_in_words,
    move,
    tell,
    tell_of_slot,
    time_in_words,
)
from appliance.standby.timing import quiet_hours, window_has_passed, within
from appliance.waitlist.telling import read_mobile
from appliance.wording.catalogue import say
from broker.messages.base import Command
from broker.messages.kinds import TextKind
from broker.messages.standby import (
    StandbyMoved,
    StandbyPin,
    StandbyRemove,
    StandbyRequest,
    StandbyRestore,
    StandbyStage,
)

MAX_REQUESTS = 1000
MAX_REQUESTS_A_GUEST = 10
MAX_DAYS_AHEAD = 366
CONFIRMATION_LASTS = timedelta(hours=12)

rules = Rulebook()


@rules.on(StandbyRequest)
def request_standby(house: House, command: StandbyRequest) -> None:
    """Sends its own confirmation. No refusal shows whether a number is on standby already."""
    mobile = read_mobile(house, command.mobile)
    _check(house, command)
    guest = house.guests.get(mobile)
    language = command.language or (guest and guest.language) or house.site.restaurant.language
    request = Request(
        id=command.request,
        name=command.name,
        size=command.size,
        mobile=mobile,
        language=language,
        date=command.date,
        earliest=command.earliest.replace(tzinfo=None),
        latest=command.latest.replace(tzinfo=None),
        flexible_days=command.flexible_days,
        asked_at=house.now,
    )
    earlier = requests_of(house, mobile)
    if not command.source.remote:
        _withdraw_their_offer(house, request)
    _replace_their_earlier_ones(house, request)
    request.allergy = together(request.allergy, allergy_in_a_name(request.name))
    house.requests.add(request)
    house.emit(StandbyMoved(request=request.id, stage=request.stage))
    if not command.source.remote:
        ask_if_it_is_them(house, mobile, request.name)
    meet(house, mobile, request.name, language, in_person=not command.source.remote)
    move(house, request, StandbyStage.ON_STANDBY)
    _confirm(house, request)
    days = max(house.site.standby.expire_after_days, request.flexible_days + 1)
    _expire_on(house, request, request.date + timedelta(days=days))
    if not command.source.remote:
        replaced = [_as_asked(each) for each in earlier if each.id not in house.requests]
        inverse = replaced[0] if replaced else StandbyRemove(request=request.id)
        if len(replaced) <= 1:  # One request cannot be taken apart into two again.
            _offer_undo(house, request, "is on standby", inverse)


def requests_of(house: House, mobile: str) -> list[Request]:
    """Those still on standby, oldest first."""
    return [each for each in house.requests if each.mobile == mobile and each.stage in ACTIVE]


def note_allergy(house: House, mobile: str, their_words: str) -> None:
    """Keep it for every visit to come: on their requests, and on their reservations."""
    booked = reservations_under(house, mobile)
    visits: list[Request | Reservation] = [*requests_of(house, mobile), *booked]
    for visit in visits:
        visit.allergy = together(visit.allergy, their_words)


def leave_standby(house: House, request: Request, *, by_guest: bool = True) -> None:
    """Sends its own reply to a guest who asked."""
    _end_their_offers(house, request, tell_them=not by_guest)
    withdraw_texts(house, request.id, (TextKind.STANDBY_CONFIRMATION,))
    withdraw_undo(house, _about(request))
    move(house, request, StandbyStage.EXPIRED)
    if by_guest:
        tell(
            house,
            request,
            TextKind.REPLY,
            "standby_left",
            day=day_in_words(house, request, request.date),
        )


def forget(house: House, request: Request) -> None:
    """Leave nothing of the guest behind. Whoever is next gets any offer that they held."""
    for slot in house.slots:
        if offer := slot.offer_to(request.id):
            end_offer(house, slot, offer, Fate.UNREACHED)
            slot.forget(offer)
    clear_deadline(house, DeadlineKind.REQUEST_EXPIRES, request.id)
    withdraw_undo(house, _about(request))
    house.requests.discard(request.id)


@rules.on(StandbyRemove)
def remove(house: House, command: StandbyRemove) -> None:
    request = _request_named(house, command.request)
    leave_standby(house, request, by_guest=False)
    _offer_undo(house, request, "taken off standby", StandbyRestore(request=request.id))


@rules.on(StandbyRestore)
def restore(house: House, command: StandbyRestore) -> None:
    request = _request_named(house, command.request)
    if request.stage is not StandbyStage.EXPIRED:
        raise Refused(f"{request.label} was not taken off standby")
    if any(_same_sitting(each, request) for each in requests_of(house, request.mobile)):
        raise Refused(f"{request.label} has asked for that sitting again since")
    _ask_afresh(house, request)
    move(house, request, StandbyStage.ON_STANDBY)
    kind = TextKind.STANDBY_CONFIRMATION
    theirs = [text for text in house.past_texts if (text.about, text.kind) == (request.id, kind)]
    if theirs and not any(text.may_have_gone for text in theirs):
        _confirm(house, request)
    _offer_undo(house, request, "is on standby", StandbyRemove(request=request.id))


@rules.on(StandbyPin)
def pin(house: House, command: StandbyPin) -> None:
    request = _request_named(house, command.request)
    before = StandbyPin(request=request.id, pinned=request.pinned)
    request.pinned = command.pinned
    _offer_undo(house, request, "pinned" if command.pinned else "unpinned", before)


@rules.after(StandbyMoved)
def settle_a_winners_request(house: House, event: StandbyMoved) -> None:
    if event.stage is StandbyStage.CONVERTED and (request := house.requests.get(event.request)):
        withdraw_texts(house, request.id, (TextKind.STANDBY_CONFIRMATION,))
        for action in house.undoable:
            if action.about == _about(request):
                action.overtaken = f"{request.label} has won a table since"


@rules.when_due(DeadlineKind.REQUEST_EXPIRES)
def expire(house: House, deadline: Deadline) -> None:
    request = house.requests[deadline.subject]
    quiet_from, quiet_until = quiet_hours(house.site, house.now)
    if request.stage is StandbyStage.ON_STANDBY:
        if quiet_from <= house.now:
            _expire_on(house, request, house.local(quiet_until).date())
            return
        move(house, request, StandbyStage.EXPIRED)
        day = day_in_words(house, request, request.date)
        tell(house, request, TextKind.STANDBY_EXPIRED, "standby_expired", quiet_from, day=day)
    forget(house, request)


def _check(house: House, command: StandbyRequest) -> None:
    today = business_day(house.site, house.now)
    if command.request in house.requests:
        raise Refused(f"There is already a request {command.request}")
    if command.date < today:
        raise Refused("That date has passed")
    if (command.date - today).days > MAX_DAYS_AHEAD:
        raise Refused("Standby opens a year ahead")
    earliest, latest = (each.replace(tzinfo=None) for each in (command.earliest, command.latest))
    if house.site.house.day_ends < latest < earliest:
        raise Refused("The latest time is before the earliest")
    if window_has_passed(house, command.date, latest, command.flexible_days):
        raise Refused("That time has passed")
    offsets = range(-command.flexible_days, command.flexible_days + 1)
    if not any(openings_on(house.site, command.date + timedelta(days=n)) for n in offsets):
        raise Refused("We are closed that day")
    if len(house.requests) >= MAX_REQUESTS:
        raise Refused("The standby list is full")


def _withdraw_their_offer(house: House, request: Request) -> None:
    """It was made to the request that staff are changing. A stranger on the web cannot end it."""
    for old in requests_of(house, request.mobile):
        if old.stage is StandbyStage.SPACE_OFFERED and _same_sitting(old, request):
            doubt(house, f"{old.label} holds an offer, which this withdraws.")
            _end_their_offers(house, old, tell_them=True)
            _ask_afresh(house, old)


def _end_their_offers(house: House, request: Request, *, tell_them: bool) -> None:
    for slot in house.slots:
        offer = slot.offer_to(request.id)
        if offer and (offer.fate is Fate.LIVE or offer.yes_at):
            seen = may_have_seen(house, offer)
            end_offer(house, slot, offer, Fate.UNREACHED)
            if seen and tell_them:
                tell_of_slot(house, request, slot, TextKind.OFFER_GONE, "standby_withdrawn")


def _ask_afresh(house: House, request: Request) -> None:
    """An offer that staff ended has not used up their turn at that table."""
    for slot in open_slots(house):
        if (offer := slot.offer_to(request.id)) and offer.fate is Fate.UNREACHED:
            slot.forget(offer)


def _replace_their_earlier_ones(house: House, request: Request) -> None:
    """Asking again for the same sitting changes the request, which keeps its place and its past."""
    theirs = [r for r in requests_of(house, request.mobile) if r.stage is StandbyStage.ON_STANDBY]
    for count, old in enumerate(reversed(theirs), 1):
        if _same_sitting(old, request):
            request.asked_at, request.pinned, request.allergy = (
                old.asked_at,
                old.pinned,
                old.allergy,
            )
            for slot in house.slots:
                slot.hand_on(old.id, request.id)
        elif count < MAX_REQUESTS_A_GUEST:
            continue
        leave_standby(house, old, by_guest=False)
        forget(house, old)


def _same_sitting(one: Request, other: Request) -> bool:
    return one.date == other.date and (
        within(one.earliest, other.earliest, other.latest)
        or within(other.earliest, one.earliest, one.latest)
    )


def _confirm(house: House, request: Request) -> None:
    day = day_in_words(house, request, request.date)
    if days := request.flexible_days:
        key = "standby_flexible_day" if days == 1 else "standby_flexible_days"
        day = say(house.site, key, request.language, day=day, days=days)
    tell(
        house,
        request,
        TextKind.STANDBY_CONFIRMATION,
        "standby_confirmation",
        house.now + CONFIRMATION_LASTS,
        day=day,
        earliest=time_in_words(house, request, request.earliest),
        latest=time_in_words(house, request, request.latest),
    )


def _expire_on(house: House, request: Request, day: date) -> None:
    morning = instant(house.site, day, house.site.standby.quiet_until)
    set_deadline(
        house, DeadlineKind.REQUEST_EXPIRES, request.id, morning, calendar=True, erases=True
    )


def _request_named(house: House, request_id: str) -> Request:
    request = house.requests.get(request_id)
    if request is None:
        raise Refused(f"There is no request {request_id}")
    return request


def _as_asked(request: Request) -> StandbyRequest:
    asked = {name: value for name, value in vars(request).items() if name != "id"}
    known = {name: asked[name] for name in StandbyRequest.model_fields.keys() & asked.keys()}
    return StandbyRequest(request=request.id, **known)


def _about(request: Request) -> str:
    return f"request {request.id}"


def _offer_undo(house: House, request: Request, done: str, inverse: Command) -> None:
    offer_undo(house, f"{request.label} {done}", inverse, about=_about(request))
