"""After each booking, arranging the day so that the next guest's time is quick to find.

A guest's question gets a short search. On a nearly full day a few times take a longer one, which is
made here while nobody waits. Its result is kept as gaps in the saved plan.
"""

from datetime import date, timedelta

from appliance.booking.day_plan import DayPlan
from appliance.booking.selling import slots_on
from appliance.floor.layout import Needs
from appliance.house import House
from appliance.quoting.giving_way import GaveWay
from appliance.rulebook import Rulebook
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.site.hours import business_day
from broker.messages.reservations import ReservationsChanged

SIZES = (6, 4, 2)
"""The largest first, since it has the fewest choices."""
EFFORT_FOR_EACH_SIZE = 150_000
TRY_AGAIN_AFTER = timedelta(seconds=2)

rules = Rulebook()


@rules.after(ReservationsChanged)
def leave_room_soon(house: House, event: ReservationsChanged) -> None:
    """Not after a cancellation, whose own gap an undo may need."""
    added = [now for was, now in house.reservations.differences().values() if now and not was]
    if house.site.booking.enabled and len(added) == 1:
        day = business_day(house.site, added[0]["starts"])
        set_deadline(house, DeadlineKind.BOOK_LEAVES_ROOM, day.isoformat(), house.now)


@rules.when_due(DeadlineKind.BOOK_LEAVES_ROOM)
def leave_room(house: House, deadline: Deadline) -> None:
    try:
        _leave_room_on(house, date.fromisoformat(deadline.subject))
    except GaveWay:
        later = house.now + TRY_AGAIN_AFTER
        set_deadline(house, DeadlineKind.BOOK_LEAVES_ROOM, deadline.subject, later)


def _leave_room_on(house: House, day: date) -> None:
    """Not on the day itself, when staff are setting the room from the plan."""
    slots, today = slots_on(house.site, day), business_day(house.site, house.now)
    if not house.site.booking.enabled or not slots or day <= today:
        return
    plan = DayPlan(house, day)
    if plan.left_out or any(each.trouble for each in plan.bookings):
        return
    packing = plan.packing
    for size in SIZES:
        fit = plan.room.fit(Needs(size))
        stays = {at: plan.stay(size, slot, fit) for at, slot in enumerate(slots)}
        found = packing.find_each(stays, EFFORT_FOR_EACH_SIZE)
        hard = [(at, places) for at, places in found if not packing.free_choice(stays[at])]
        if hard:
            hardest, places = hard[-1]
            packing.adopt(stays[hardest], places())
    plan.save()
