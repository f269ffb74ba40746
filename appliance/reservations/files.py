"""From a file that has been read to the commands that check and import it.

The staff web and the command line both come through here, so they find the same things.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from appliance.reservations.allergies import allergies_in
from appliance.site.hours import seating_hours
from appliance.site.schema import Site
from broker import notation
from broker.bookings.booking import Diary, Reading
from broker.bookings.sync import feed_sync
from broker.messages.imports import EarlierUpload, ReservationsImport


def diary_of(site: Site, now: datetime) -> Diary:
    return replace(
        site.reservations.diary(site.restaurant.timezone, now),
        hours=seating_hours(site),
        day_ends=site.house.day_ends,
        restaurant=site.restaurant.name,
        layouts=site.layouts,
    )


def import_of(reading: Reading, diary: Diary, replaces: Sequence[str] = ()) -> ReservationsImport:
    """Free text is searched for allergies here, so that a long file does not hold up the hub."""
    remarks = {
        each.reservation: allergies_in(each, reading.remarks.get(each.reservation))
        for each in reading.bookings
        if each.notes or each.reservation in reading.remarks
    }
    whole = feed_sync(replace(reading, remarks=remarks), diary)
    return ReservationsImport(
        kind="calendar" if reading.survey.kind == "calendar" else "spreadsheet",
        bookings=whole.bookings,
        cancelled=whole.cancelled,
        unread=whole.unread,
        remarks=whole.remarks,
        whole_until=whole.covers[1] if whole.covers else None,
        replaces=tuple(replaces),
    )


def described(upload: EarlierUpload, site: Site) -> tuple[str, str]:
    """What to call an earlier upload, and a line on what it holds."""
    zone, kind = site.restaurant.zone, upload.source.partition("-")[0]
    when = upload.at and notation.day_and_time(upload.at.astimezone(zone), site.restaurant.country)
    days = (
        notation.date_name(each.astimezone(zone).date()) for each in (upload.first, upload.last)
    )
    holds = f"{notation.count(upload.bookings, 'booking')}, {' to '.join(dict.fromkeys(days))}"
    shared = f"{upload.shared or 'none'} of them in this file"
    return f"{kind} of {when}" if when else f"earlier {kind}", f"{holds}; {shared}"
