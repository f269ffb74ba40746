"""Making, moving and pinning a booking in the restaurant's own book."""

from datetime import datetime

from appliance.assistant.allergy_words import allergy_in_a_name, allergy_words
from appliance.booking.lengths import minutes_for
from appliance.booking.model import Unproved
from appliance.booking.selling import Sale, Wish, free_times, require_the_book, sale_at
from appliance.floor.fit import question_a_squeeze
from appliance.floor.tables import table_named
from appliance.guests.rules import ASKED_FOR_IT, ask_if_it_is_them, meet
from appliance.house import House
from appliance.reservations.allergies import together
from appliance.reservations.book import (
    announce,
    enter,
    first_few,
    give_up_its_time,
    reservation_named,
    reservations_under,
)
from appliance.reservations.doubts import question_its_access, question_its_size, question_its_time
from appliance.reservations.model import EXPECTED, TYPED, Reservation, Standing
from appliance.reservations.stand import offer_to_undo
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.site.hours import business_day
from appliance.waitlist.telling import new_token, read_mobile
from appliance.wording.catalogue import clock_time, day_and_time, say
from broker import notation
from broker.messages.booking import (
    BookingChange,
    BookingDetails,
    BookingMake,
    Channel,
    NoTimes,
    nearest,
)
from broker.messages.reservations import Booking, ReservationsChanged
from broker.messages.vocabulary import Language

_REFUSALS = {
    NoTimes.PAST: "That time has passed",
    NoTimes.CLOSED: "No booking starts at {when}",
    NoTimes.TOO_SOON: "Bookings need {settings.notice_minutes} minutes' notice",
    NoTimes.TOO_FAR: "The book does not reach as far as {when}",
    NoTimes.TOO_LARGE: "The largest party that guests may book is {settings.largest_party}",
    NoTimes.FULL: "There is no room for {size} on {when}",
}

rules = Rulebook()


@rules.on(BookingMake)
def make(house: House, command: BookingMake) -> None:
    require_the_book(house)
    if made := house.reservations.get(command.reservation):
        raise Refused(f"There is already a reservation: {first_few(house, [made])}")
    mobile = read_mobile(house, command.mobile) if command.mobile else None
    tables = _tables(house, command.tables)
    wish = Wish(command.size, bool(command.accessibility), tables, command.staff)
    sale = _sale_for_staff(house, command.starts, wish, overbook=command.overbook)
    ask_if_it_is_them(house, mobile, command.name)
    day = business_day(house.site, command.starts)
    for other in reservations_under(house, mobile):
        if business_day(house.site, other.starts) == day:
            at = clock_time(house.site, other.starts)
            doubt(house, f"That number is already booked that day: {other.label} at {at}.")
    booking = write_in(house, command.reservation, command, mobile, Channel.STAFF, sale)
    booking.tables = tables
    question_a_squeeze(house, booking, tables)
    question_its_access(house, booking)
    offer_to_undo(house, "Booked", booking)


@rules.on(BookingChange)
def change(house: House, command: BookingChange) -> None:
    require_the_book(house)
    booking = reservation_named(house, command.reservation, *EXPECTED)
    starts, size = command.starts or booking.starts, command.size or booking.size
    tables = booking.tables if command.tables is None else _tables(house, command.tables)
    sale = None
    if (starts, size) != (booking.starts, booking.size):
        wish = Wish(size, bool(booking.accessibility), tables, by_staff=True, instead_of=booking)
        sale = _sale_for_staff(house, starts, wish, overbook=command.overbook)
    elif tables != booking.tables and not command.overbook:
        sale = _room_to_pin(house, booking, tables)
    done = "Changed" if tables == booking.tables else "Pinned" if tables else "Unpinned"
    move_to(house, booking, starts, size, sale)
    booking.tables = tables
    question_a_squeeze(house, booking, tables)
    if done == "Pinned":
        question_its_access(house, booking)
    offer_to_undo(house, done, booking)


def write_in(
    house: House,
    reservation_id: str,
    details: BookingDetails | Unproved,
    mobile: str | None,
    channel: Channel,
    sale: Sale | None,
) -> Reservation:
    """With no sale, it is overbooked. The guest is told once the command's changes are known."""
    booking = enter(
        house,
        Booking(
            reservation=reservation_id, name=details.name, size=details.size, starts=details.starts
        ),
        TYPED,
    )
    booking.mobile, booking.notes, booking.occasion = mobile, details.notes, details.occasion
    booking.accessibility, booking.allergy = details.accessibility, details.allergy
    elsewhere = map(
        allergy_words, filter(None, (details.notes, details.occasion, details.accessibility))
    )
    for words in (*elsewhere, allergy_in_a_name(details.name)):
        booking.allergy = together(booking.allergy, words)
    _make_ours(house, booking, channel, details.language)
    if sale:
        sale.close(booking)
    announce(house, booking)
    house.emit(ReservationsChanged())
    return booking


def _make_ours(
    house: House, booking: Reservation, channel: Channel, language: Language | None
) -> None:
    guest = house.guests.get(booking.mobile)
    language = language or (guest and guest.language) or house.site.restaurant.language
    booking.channel, booking.language, booking.booked_at = channel, language, house.now
    booking.token = new_token(house)
    booking.length = (booking.size, minutes_for(house, booking.size))
    if booking.mobile:
        guest = meet(
            house, booking.mobile, booking.name, language, in_person=channel is Channel.STAFF
        )
        if channel is Channel.WEB:
            guest.consent_wording = say(house.site, "page_book_consent", language)
        elif channel in (Channel.TEXT, Channel.PHONE):
            guest.consent_wording = ASKED_FOR_IT


def move_to(
    house: House, booking: Reservation, starts: datetime, size: int, sale: Sale | None
) -> None:
    if starts != booking.starts:
        give_up_its_time(house, booking)
        booking.standing, booking.released_at = Standing.BOOKED, None
    if (starts, size) != (booking.starts, booking.size):
        booking.starts, booking.size = starts, size
        booking.length = (size, minutes_for(house, size))
    if sale:
        sale.close(booking)
    announce(house, booking)
    house.emit(ReservationsChanged())


def _sale_for_staff(house: House, starts: datetime, wish: Wish, *, overbook: bool) -> Sale | None:
    sale = sale_at(house, starts, wish)
    if isinstance(sale, Sale):
        return sale
    when = day_and_time(house.site, starts)
    why = _REFUSALS[sale].format(when=when, size=wish.size, settings=house.site.booking)
    if overbook:
        question_its_time(house, starts)
        if sale is NoTimes.FULL:
            doubt(house, f"{why}.")
        elif not wish.tables:
            question_its_size(house, wish.size)
        return None
    times = nearest(free_times(house, business_day(house.site, starts), wish).times, starts)
    others = ", ".join(clock_time(house.site, each) for each in times)
    raise Refused(f"{why}. Nearest: {others}" if times else why)


def _room_to_pin(house: House, booking: Reservation, tables: tuple[str, ...]) -> Sale | None:
    if not tables or booking.standing is not Standing.BOOKED:
        return None
    wish = Wish(booking.size, tables=tables, instead_of=booking, promised=True, paced=False)
    sale = Sale(house, business_day(house.site, booking.starts), wish)
    if not sale.has_room(booking.starts):
        raise Refused(f"{notation.table(tables)} cannot be freed for {booking.label} then")
    return sale


def _tables(house: House, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(table_named(house, name).id for name in dict.fromkeys(names))
