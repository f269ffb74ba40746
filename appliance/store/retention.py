"""What the store forgets: at the end of each day, and when a guest is erased."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from sqlalchemy import Connection, delete, insert

from appliance.guests.model import Guest
from appliance.house import House
from appliance.store.answers import forget_details, forget_old_answers
from appliance.store.backups import EVERY_WEEK_FOR
from appliance.store.guest_book import GuestBook
from appliance.store.history_tables import script_lines
from appliance.store.schema import erasures, guests, records
from appliance.store.scrubbing import rewrite

ONE_VISIT = timedelta(hours=12)


def after_an_erasure(connection: Connection, book: GuestBook, mobile: str, now: datetime) -> None:
    row = {"number_hash": book.hashes(mobile)[0], "at": int(now.timestamp())}
    connection.execute(insert(erasures), row)
    forget_details(connection)
    rewrite(connection, records)
    rewrite(connection, guests)


def at_the_end_of_the_day(connection: Connection, book: GuestBook, house: House) -> None:
    now = house.now
    book.save_guests((), list(_redated(book, house)))
    # A leap forward that nothing has confirmed ages nobody.
    unconfirmed = timedelta(
        seconds=max(0, house.clock.leapt_seconds - house.clock.leapt_when_checked)
    )
    months = relativedelta(months=house.site.privacy.guest_months)
    if book.erase_those_last_seen_before(now - unconfirmed - months):
        rewrite(connection, guests)
    rewrite(connection, records)
    forget_details(connection)
    forget_old_answers(connection, now)
    oldest_script = now.date() - timedelta(days=house.site.reports.export_days)
    connection.execute(delete(script_lines).where(script_lines.c.day < oldest_script))
    connection.execute(
        delete(erasures).where(erasures.c.at < (now - unconfirmed - EVERY_WEEK_FOR).timestamp())
    )


def _redated(book: GuestBook, house: House) -> Iterator[Guest]:
    """Those seen before the clock leapt move with it, or a wrong year would make them look old."""
    leapt = house.clock.leapt_seconds
    settled = house.clock_checked and leapt == house.clock.leapt_when_checked
    for guest in book.dated_by_an_unchecked_clock():
        jump = timedelta(seconds=leapt - (guest.leapt_seconds or 0))
        if jump or settled:
            seen = guest.last_seen
            for name, value in list(vars(guest).items()):
                if isinstance(value, datetime) and abs(value - seen) < ONE_VISIT:
                    setattr(guest, name, min(value + jump, house.now))
            guest.leapt_seconds = None if settled else leapt
            yield guest
