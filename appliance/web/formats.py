"""Times, numbers and the trade's words as staff read them. Each is a template filter."""

from datetime import date, datetime, time

from appliance.web.office import board, now, office, zone
from broker import live, notation
from broker import timing as timings
from broker.boards import DELIVERY_MARKS, PartyView, TableView
from broker.messages.base import Command
from broker.messages.reservations import ReservationView
from broker.messages.vocabulary import Delivery
from broker.notation import joined as joined
from broker.phone import spoken
from broker.timing import Timing, booking_timing
from broker.timing import timing as timing_of


def clock(moment: datetime | time) -> str:
    shown = local(moment) if isinstance(moment, datetime) else moment
    return notation.time_of_day(shown, board().country).replace(" ", "\u00a0")


def day(moment: datetime | date) -> str:
    shown = local(moment).date() if isinstance(moment, datetime) else moment
    return notation.day_name(shown, now().date())


def minutes_since(moment: datetime) -> int:
    return notation.minutes_between(moment, office().clock())


def seconds_until(moment: datetime) -> int:
    return max(0, round((moment - office().clock()).total_seconds()))


def phone(mobile: str) -> str:
    return spoken(mobile, board().country)


def words(word: str) -> str:
    return notation.plainly(word)


def counted(number: int, thing: str) -> str:
    return notation.count(number, thing)


def local(moment: datetime) -> datetime:
    return moment.astimezone(zone())


def timing(party: PartyView) -> Timing:
    return timing_of(party, office().clock())


def due(booking: ReservationView) -> Timing:
    return booking_timing(booking, office().clock(), clock(booking.starts))


def until_free(table: TableView) -> str:
    return timings.until_free(table, office().clock())


def meal_share(table: TableView) -> float:
    return timings.meal_share(table, office().clock())


def guests_and_seats(table: TableView) -> str:
    return live.guests_and_seats(board(), table)


def to_say(party: PartyView) -> str:
    return timings.to_say(party, clock(party.promised_at) if party.promised_at else "")


def sent_as(command: Command) -> dict[str, object]:
    """The hidden fields of a form that sends it."""
    return {"type": command.type, **command.model_dump(mode="json", exclude_defaults=True)}


def delivery(state: Delivery) -> str:
    return DELIVERY_MARKS[state].label


def time_left(until: datetime) -> str:
    return notation.countdown(office().clock(), until)


FILTERS = (
    *(due, until_free, meal_share, guests_and_seats, live.course_word, to_say, live.room_name),
    time_left,
    delivery,
    notation.wait,
    notation.in_reading_order,
    timing,
    sent_as,
    clock,
    day,
    local,
    minutes_since,
    seconds_until,
    phone,
    words,
    joined,
    counted,
)
