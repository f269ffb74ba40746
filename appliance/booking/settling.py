"""Keeping each day's plan true as things change, and saying who no longer fits.

Nobody is ever dropped. A booking that has lost its table is marked, and is the first to get one.
"""

from datetime import date, timedelta
from functools import cache, partial

from appliance.booking.day_plan import DayPlan
from appliance.booking.lengths import minutes_sold
from appliance.booking.taking_back import plan_with_bookings_first, what_took_the_room
from appliance.floor.fit import seats_at
from appliance.house import House
from appliance.reservations.book import expected, first_few, is_due
from appliance.reservations.model import IN_TROUBLE, Reservation, Standing
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.alerts import clear_alert, has_alert, raise_alert, reword_alert
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.site.hours import business_day, opening_at
from appliance.standby.offering import open_slots
from broker import notation
from broker.messages.kinds import AlertKind
from broker.messages.reservations import ReservationMoved, ReservationsChanged
from broker.messages.shift import DayClosed, SiteChanged
from broker.messages.tables import SectionChanged, TableChanged
from broker.messages.vocabulary import Audience, TableState

NO_TABLE, CLOSED_THEN, TOO_FEW_SEATS = "No table", "Closed then", "Too few seats"
MOST_SETTLED_AT_ONCE = 2
BETWEEN_DAYS = timedelta(milliseconds=200)
_THE_FLOOR = "floor"
_TAKEN = (TableState.HELD, TableState.SEATED, TableState.BLOCKED)

rules = Rulebook()


def settle(house: House, plan: DayPlan) -> list[Reservation]:
    """Returns those who fitted until now, and do not."""
    plan.save()
    is_open = cache(partial(opening_at, house.site))
    left_out, fallen = {id(claim) for claim in plan.left_out}, []
    for each in plan.bookings:
        trouble = ""
        if each.standing is Standing.BOOKED:
            if not house.site.booking.turn_minutes and minutes_sold(house, each) is None:
                each.length = (each.size, plan.minutes_for(each.size))
            if not is_open(each.starts):
                trouble = CLOSED_THEN
            elif id(each) in left_out:
                trouble = NO_TABLE
            elif each.tables and seats_at(house, each.tables) < each.size:
                trouble = TOO_FEW_SEATS
        if trouble != each.trouble:
            fallen += [each] * bool(trouble and not each.trouble)
            each.trouble = trouble
    keep_the_alert_true(house)
    return fallen


def in_trouble(house: House) -> list[Reservation]:
    """Soonest first."""
    marked = house.reservations.filed_under(IN_TROUBLE)
    return sorted((r for r in marked if r.trouble and r.starts > house.now), key=lambda r: r.starts)


def settle_soon(house: House, *days: date) -> None:
    """By deadlines, a day at a time, so that no press waits for a whole book."""
    for number, day in enumerate(sorted(days)):
        due = house.now + BETWEEN_DAYS * number
        set_deadline(house, DeadlineKind.BOOK_SETTLES, day.isoformat(), due)


@rules.after(ReservationsChanged)
def follow_the_bookings(house: House, event: ReservationsChanged) -> None:
    if not house.site.booking.enabled or not _is_the_last(house, event):
        return
    changed = house.reservations.differences().values()
    moments = {fields["starts"] for pair in changed for fields in pair if fields}
    days = {business_day(house.site, moment) for moment in moments}
    if len(days) > MOST_SETTLED_AT_ONCE:
        settle_soon(house, *days)
        return
    on_offer, fallen = open_slots(house), []
    for day in sorted(days):
        fallen += settle(house, plan_with_bookings_first(house, day))
    undone = [each for each in house.events if isinstance(each, ReservationMoved) and each.undone]
    lost = [each for each in fallen if each.trouble == NO_TABLE]
    if lost and any(each.starts > house.now for each in undone):
        raise Refused(f"That cannot be undone now: {_why_it_is_too_late(house, lost)}")
    if not undone and len(open_slots(house)) < len(on_offer):
        doubt(house, "This takes back a table that is on offer to standby.")
    if lost:
        doubt(house, f"This overbooks: {_would_have_no_table(house, lost)}.")
    if fallen and not house.can_be_asked:
        _tell_the_manager_soon(house)


@rules.after(TableChanged, SectionChanged)
def follow_the_floor(house: House, event: TableChanged | SectionChanged) -> None:
    """A host may seat anyone anywhere, but is asked first if a booking would pay for it."""
    if not house.site.booking.enabled or not _is_the_last(house, event):
        return
    today = business_day(house.site, house.now)
    taken = {each.id for each in house.tables.changes()[1] if each.state in _TAKEN}
    if isinstance(event, SectionChanged) and event.closed:
        taken = {spec.name for spec in house.site.sections[event.section]}
    tonight = expected(house, house.now + timedelta(days=1))
    there = {each.id for each in tonight if taken.intersection(each.sits_at)}
    if there and house.can_be_asked:
        if lost := [each for each in settle(house, DayPlan(house, today)) if each.id in there]:
            doubt(house, f"With that table taken, {_would_have_no_table(house, lost)}.")
    elif there or any(each.trouble == NO_TABLE for each in tonight):
        set_deadline(house, DeadlineKind.BOOK_SETTLES, _THE_FLOOR, house.now)


@rules.after(SiteChanged)
def check_the_whole_book(house: House, event: SiteChanged) -> None:
    if house.site.booking.enabled:
        moments = {each.starts for each in house.reservations.onwards(house.now)}
        settle_soon(house, *{business_day(house.site, moment) for moment in moments})
        return
    clear_alert(house, AlertKind.DOES_NOT_FIT)
    for each in house.reservations:
        if each.placed or each.trouble:
            each.placed, each.trouble = (), ""


@rules.when_due(DeadlineKind.BOOK_SETTLES)
def settle_a_day(house: House, deadline: Deadline) -> None:
    if not house.site.booking.enabled:
        return
    if deadline.subject == _THE_FLOOR:  # It changes by the minute, and the timeline shows it.
        settle(house, DayPlan(house, business_day(house.site, house.now)))
        return
    plan = plan_with_bookings_first(house, date.fromisoformat(deadline.subject))
    if not all(is_due(house, each) for each in settle(house, plan)):
        _tell_the_manager_soon(house)


@rules.when_due(DeadlineKind.BOOK_IN_TROUBLE)
def tell_the_manager(house: House, deadline: Deadline) -> None:
    if marked := in_trouble(house):
        message = _who_does_not_fit(house, marked)
        raise_alert(house, Audience.MANAGER, AlertKind.DOES_NOT_FIT, message, minutes=None)


@rules.after(DayClosed)
def keep_the_alert_true(house: House, cause: object = None) -> None:
    if not has_alert(house, AlertKind.DOES_NOT_FIT):
        return
    if marked := in_trouble(house):
        reword_alert(house, AlertKind.DOES_NOT_FIT, _who_does_not_fit(house, marked))
    else:
        clear_alert(house, AlertKind.DOES_NOT_FIT)


def _who_does_not_fit(house: House, marked: list[Reservation]) -> str:
    count = notation.count(len(marked), "booking does", "bookings do")
    return f"{count} not fit: {first_few(house, marked)}. All are kept, and shown in Book."


def _tell_the_manager_soon(house: House) -> None:
    """Once, when every day that is waiting has been looked at."""
    waiting = (each.due for each in house.deadlines if each.kind == DeadlineKind.BOOK_SETTLES)
    set_deadline(house, DeadlineKind.BOOK_IN_TROUBLE, "", max(waiting, default=house.now))


def _is_the_last(house: House, event: object) -> bool:
    """So that a command of many events costs one plan."""
    return next(each for each in reversed(house.events) if type(each) is type(event)) is event


def _why_it_is_too_late(house: House, lost: list[Reservation]) -> str:
    undone = (was["at"] for was, now in house.undoable.differences().values() if was and not now)
    plan = DayPlan(house, business_day(house.site, lost[0].starts))
    since = what_took_the_room(plan, lost[0], min(undone, default=house.now))
    return f"{since}, and {_would_have_no_table(house, lost)}"


def _would_have_no_table(house: House, lost: list[Reservation]) -> str:
    return f"{first_few(house, lost)} would have no table"
