"""When a slot may be offered, and to how many at once."""

from datetime import date, datetime, time, timedelta

from appliance.house import House
from appliance.site.hours import business_day, instant, opening_at, openings_on
from appliance.site.schema import Site
from appliance.site.values import SHORT_DAYS
from appliance.standby.model import Slot

_ONE_DAY = timedelta(days=1)


def within(moment: time, earliest: time, latest: time) -> bool:
    """A window may run past midnight."""
    if earliest <= latest:
        return earliest <= moment <= latest
    return moment >= earliest or moment <= latest


def is_closed_for(site: Site, slot: Slot) -> bool:
    """A manager may open a table outside the usual hours, but a closed day is closed."""
    day = business_day(site, slot.starts)
    return not (opening_at(site, slot.starts) if slot.cancelled else openings_on(site, day))


def why_never_offered(house: House, slot: Slot) -> str | None:
    site, settings = house.site, house.site.standby
    day, starts = business_day(site, slot.starts), house.local(slot.starts).time()
    if is_closed_for(site, slot):
        return "The restaurant is closed then"
    if set(slot.tables) & set(settings.never_fill_tables):
        return "A never-fill table"
    for span in settings.never_fill:
        on_the_day = not span.days or SHORT_DAYS[day.weekday()] in span.days
        if on_the_day and within(starts, span.earliest, span.latest):
            return "A never-fill time"
    return "Too near to offer" if house.now >= cutoff(house, slot) else None


def cutoff(house: House, slot: Slot) -> datetime:
    """The first moment inside it. Exactly that many minutes ahead is still outside."""
    return slot.starts - timedelta(minutes=house.site.standby.cutoff_minutes, seconds=-1)


def quiet_hours(site: Site, moment: datetime) -> tuple[datetime, datetime]:
    """The start and end of the quiet hours under way, or else of the next."""
    begins, ends = site.standby.quiet_from, site.standby.quiet_until
    local = moment.astimezone(site.restaurant.zone)
    last_day = local.date() if local.time() < ends else local.date() + _ONE_DAY
    first_day = last_day - _ONE_DAY if begins > ends else last_day
    return instant(site, first_day, begins), instant(site, last_day, ends)


def _next_quiet_hours(house: House, slot: Slot) -> tuple[datetime, datetime] | None:
    """The quiet hours that next stand in this slot's way. None for a slot on that same evening."""
    begins, ends = quiet_hours(house.site, house.now)
    same_evening = business_day(house.site, slot.starts) <= business_day(house.site, begins)
    return None if same_evening or begins == ends else (begins, ends)


def quiet_until(house: House, slot: Slot) -> datetime | None:
    """When guests may next be texted about this slot, if not now."""
    quiet = _next_quiet_hours(house, slot)
    return quiet[1] if quiet and quiet[0] <= house.now else None


def last_moment_to_send(house: House, slot: Slot) -> datetime:
    """An offer held up by an outage must not come out inside the cut-off, or in the night."""
    quiet = _next_quiet_hours(house, slot)
    return min(cutoff(house, slot), quiet[0]) if quiet else cutoff(house, slot)


def offers_in_batches(house: House, slot: Slot) -> bool:
    settings = house.site.standby
    if settings.policy == "auto":
        return slot.starts - house.now <= timedelta(minutes=settings.batch_within_minutes)
    return settings.policy == "batch"


def window_has_passed(house: House, day: date, latest: time, flexible_days: int) -> bool:
    """A window that ends in the small hours belongs to the evening before."""
    ends_on = day + _ONE_DAY if latest <= house.site.house.day_ends else day
    return not flexible_days and instant(house.site, ends_on, latest) < house.now
