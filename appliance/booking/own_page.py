"""What a guest can see and do with the link to their booking."""

import hmac
from collections.abc import Iterable
from datetime import datetime, timedelta

from appliance.booking import proving
from appliance.booking.lengths import ends, minutes_for
from appliance.booking.making import move_to
from appliance.booking.model import Unproved
from appliance.booking.selling import Sale, Wish, require_the_book, sale_at
from appliance.booking.telling import note_as_told, tell
from appliance.house import House
from appliance.reservations.allergies import together
from appliance.reservations.book import move, reservations_under
from appliance.reservations.model import EXPECTED, Reservation, Standing
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import raise_alert
from appliance.site.hours import business_day
from appliance.waitlist.model import IN_LINE
from appliance.waitlist.notes import add_allergy
from appliance.waitlist.stages import party_with
from appliance.wording.catalogue import clock_time, day_and_time
from broker.messages.booking import (
    BookingOutcome,
    NoTimes,
    OwnBooking,
    OwnBookingAsk,
    OwnBookingCancel,
    OwnBookingConfirm,
    OwnBookingMove,
    OwnBookingNote,
)
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.reservations import ReservationsChanged
from broker.messages.vocabulary import Audience, Stage

rules = Rulebook()


def by_token(house: House, token: str) -> Reservation | Unproved:
    theirs: Iterable[Reservation | Unproved] = (
        *house.reservations.filed_under(token),
        *house.unproved,
    )
    found = next((each for each in theirs if each.token == token), None)
    if found is None:
        raise Refused("This link has expired")
    return found


def uid_of(house: House, booking_id: str) -> str:
    """For calendars. The id that its sender chose might spell a name."""
    return hmac.digest(house.link_key, f"uid {booking_id}".encode(), "sha256")[:12].hex()


@rules.on(OwnBookingAsk)
def show(house: House, query: OwnBookingAsk) -> OwnBooking:
    booking = by_token(house, query.token)
    if isinstance(booking, Unproved):
        state = "unproved"
        until = booking.starts + timedelta(minutes=minutes_for(house, booking.size))
    else:
        is_cancelled = booking.standing is Standing.CANCELLED
        state = (
            "booked" if booking.standing in EXPECTED else "cancelled" if is_cancelled else "over"
        )
        until = ends(house, booking)
    return OwnBooking(
        state=state,
        uid=uid_of(house, booking.id),
        name=booking.name,
        size=booking.size,
        day=business_day(house.site, booking.starts),
        starts=booking.starts,
        ends=until,
        language=booking.language or house.site.restaurant.language,
        allergy=booking.allergy,
    )


@rules.on(OwnBookingConfirm)
def confirm(house: House, command: OwnBookingConfirm) -> BookingOutcome:
    booking = by_token(house, command.token)
    if isinstance(booking, Reservation):  # A second tap, or they had replied as well.
        return BookingOutcome()
    require_the_book(house)
    proved = proving.prove(house, booking)
    return BookingOutcome(why_not=proved if isinstance(proved, NoTimes) else None)


@rules.on(OwnBookingMove)
def move_by_link(house: House, command: OwnBookingMove) -> BookingOutcome:
    require_the_book(house)
    booking = _still_expected(house, command.token)
    return BookingOutcome(why_not=move_for_a_guest(house, booking, command.starts, command.size))


def move_for_a_guest(
    house: House, booking: Reservation, starts: datetime, size: int
) -> NoTimes | None:
    """A pin was for the old time and size, so it goes."""
    if (starts, size) == (booking.starts, booking.size):
        return None
    others = (r for r in reservations_under(house, booking.mobile) if r is not booking)
    if starts != booking.starts and any(abs(r.starts - starts) < proving.SAME_MEAL for r in others):
        return NoTimes.TWICE
    sale = sale_at(house, starts, Wish(size, bool(booking.accessibility), instead_of=booking))
    if not isinstance(sale, Sale):
        return sale
    _tell_tonights_host(house, booking, f"changed to {size} on {day_and_time(house.site, starts)}")
    move_to(house, booking, starts, size, sale)
    booking.tables = ()
    return None


@rules.on(OwnBookingNote)
def note(house: House, command: OwnBookingNote) -> None:
    booking = _still_expected(house, command.token)
    booking.allergy = together(booking.allergy, command.allergy)
    # They may be here already, on the list under their number.
    if party := party_with(house, booking.mobile, *IN_LINE, Stage.SEATED):
        add_allergy(house, party, command.allergy)
    house.emit(ReservationsChanged())


@rules.on(OwnBookingCancel)
def cancel(house: House, command: OwnBookingCancel) -> None:
    booking = by_token(house, command.token)
    if isinstance(booking, Unproved):
        proving.forget(house, booking)
    elif booking.standing is not Standing.CANCELLED:
        _tell_tonights_host(house, _still_expected(house, command.token), "cancelled")
        move(house, booking, Standing.CANCELLED)
        note_as_told(house, booking)  # Their page says so, and nobody need call if no text goes.
        if booking.starts >= house.now:
            tell(house, booking, TextKind.BOOKING_CANCELLED, "book_cancelled")


def _still_expected(house: House, token: str) -> Reservation:
    booking = by_token(house, token)
    if not isinstance(booking, Reservation) or booking.standing not in EXPECTED:
        raise Refused("That booking can no longer be changed")
    return booking


def _tell_tonights_host(house: House, booking: Reservation, what: str) -> None:
    if business_day(house.site, booking.starts) == business_day(house.site, house.now):
        message = f"{booking.label}, booked for {clock_time(house.site, booking.starts)}, {what}."
        raise_alert(house, Audience.HOST, AlertKind.LEFT, message, about=booking.id, minutes=10)
