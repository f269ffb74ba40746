"""A booking comes before an offer: taking a table back from standby, or saying who has it now."""

from datetime import date, datetime

from appliance.booking.day_plan import Claim, DayPlan
from appliance.booking.model import Unproved
from appliance.booking.selling import Sale, Wish
from appliance.house import House
from appliance.reservations.model import Reservation
from appliance.standby.model import Slot, SlotStage
from appliance.standby.slots import close
from broker.messages.booking import Channel


def plan_with_bookings_first(house: House, day: date) -> DayPlan:
    """Slots that nobody has won are withdrawn, if they would cost a booking its table."""
    plan = DayPlan(house, day)
    kept = [(each, each.kept_for) for each in plan.claims if isinstance(each, Slot)]
    if not (kept and (lost := _losing_a_table(plan))):
        return plan
    for slot, _ in kept:
        slot.kept_for = 0
    without_them = DayPlan(house, day)
    if lost <= _losing_a_table(without_them):
        for slot, size in kept:
            slot.kept_for = size
        return plan
    without_them.save()
    for slot, size in kept:
        wish = Wish(size, tables=slot.tables, instead_of=slot, promised=True, paced=False)
        sale = Sale(house, day, wish)
        if sale.has_room(slot.starts):
            slot.kept_for = size
            sale.close(slot)
        else:
            close(house, slot, SlotStage.WITHDRAWN)
    return DayPlan(house, day)


def what_took_the_room(plan: DayPlan, booking: Reservation, since: datetime) -> str:
    """As far as the records tell. Nothing says when a booking was last moved."""
    stay = plan.stay_of(booking)

    def overlaps(claim: Claim) -> bool:
        other = plan.stay_of(claim)
        return claim is not booking and other.start < stay.end and stay.start < other.end

    rivals = list(filter(overlaps, plan.claims))
    made = [(r.booked_at, r) for r in rivals if isinstance(r, Reservation) and r.booked_at]
    booked_at, newest = max(reversed(made), key=lambda pair: pair[0], default=(since, None))
    if newest and booked_at >= since:
        how = "has won the table on standby" if newest.channel is Channel.STANDBY else "has booked"
        return f"{newest.label} {how} since"
    if any(isinstance(each, Unproved) for each in rivals):
        return "a guest is confirming a booking for then"
    return "the room or its bookings have changed since"


def _losing_a_table(plan: DayPlan) -> set[str]:
    return {r.id for r in plan.left_out if isinstance(r, Reservation) and not r.trouble}
