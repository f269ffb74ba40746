"""An access need that is told after the booking was made."""

from appliance.booking.selling import Sale, Wish
from appliance.house import House
from appliance.reservations.allergies import together
from appliance.reservations.book import first_few
from appliance.reservations.doubts import bars_access
from appliance.reservations.model import Reservation, Standing
from appliance.shift.alerts import raise_alert
from appliance.site.hours import business_day
from broker.bookings.booking import MAX_NOTE_CHARS
from broker.messages.kinds import AlertKind
from broker.messages.reservations import ReservationsChanged
from broker.messages.vocabulary import Audience


def note_access_need(house: House, booking: Reservation, words: str) -> bool:
    """False if no accessible table can be freed. They keep theirs, with the words as a note."""
    if is_met := _suits_or_is_moved(house, booking):
        booking.accessibility = together(booking.accessibility, words)[:MAX_NOTE_CHARS]
    else:
        booking.notes = together(booking.notes, words)[:MAX_NOTE_CHARS]
        _tell_the_host(house, booking, "No accessible table can be freed", words)
    if problem := bars_access(house, booking):
        _tell_the_host(house, booking, f"{problem}, and is pinned", words)
    house.emit(ReservationsChanged())
    return is_met


def _tell_the_host(house: House, booking: Reservation, problem: str, words: str) -> None:
    message = f"{problem} for {first_few(house, [booking])}: {words}"
    raise_alert(house, Audience.HOST, AlertKind.ACCESSIBILITY, message, about=booking.id)


def _suits_or_is_moved(house: House, booking: Reservation) -> bool:
    is_ours_to_place = house.site.booking.enabled and booking.standing is Standing.BOOKED
    if not is_ours_to_place or booking.tables or booking.accessibility:
        return True
    wish = Wish(booking.size, accessible=True, instead_of=booking, promised=True, paced=False)
    sale = Sale(house, business_day(house.site, booking.starts), wish)
    if has_room := sale.has_room(booking.starts):
        sale.close(booking)
    return has_room
