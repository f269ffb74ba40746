"""A booking's texts: one whenever what the guest knows stops being true, and one reminder."""

import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice, takewhile

from appliance.booking.closures import is_closed_at
from appliance.booking.model import Unproved
from appliance.house import House
from appliance.outbox.model import Text
from appliance.outbox.texts import find_text, queue_text, withdraw_texts
from appliance.reservations.model import Reservation, Standing
from appliance.rulebook import Rulebook
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.site.hours import business_day, opening_at
from appliance.standby.telling import date_in_words
from appliance.standby.timing import quiet_hours
from appliance.wording.catalogue import clock_time, day_and_time, say
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.reservations import ReservationMoved, ReservationsChanged
from broker.messages.shift import ClockJumped, SiteChanged
from broker.messages.texts import TextExpired, TextUndelivered
from broker.messages.vocabulary import Audience
from broker.phone import spoken

STILL_FRESH = timedelta(hours=2)
"""Nobody is reminded this soon after being told."""
LAST_REMINDER = timedelta(hours=1)
CONFIRMATIONS_LAST = timedelta(days=1)
LOOK_AHEAD = timedelta(days=1)
MAX_REMINDED_AT_ONCE = 20
_CANCELLED = "cancelled"
_NEWS = (TextKind.BOOKING_CONFIRMATION, TextKind.BOOKING_REMINDER)
_TRUE_WHILE: dict[str, Standing] = {
    **dict.fromkeys(_NEWS, Standing.BOOKED),
    TextKind.BOOKING_CANCELLED: Standing.CANCELLED,
}

rules = Rulebook()


def in_words(house: House, booking: Reservation | Unproved) -> dict[str, object]:
    site = house.site
    language = booking.language or site.restaurant.language
    day = date_in_words(site, language, business_day(site, booking.starts))
    return {"size": booking.size, "day": day, "time": clock_time(site, booking.starts)}


def link_to(house: House, booking: Reservation | Unproved) -> str | None:
    address = house.site.restaurant.public_url
    return f"{address}/b/{booking.token}" if address else None


def how_to_change(house: House, booking: Reservation) -> str:
    link, language = link_to(house, booking), booking.language or house.site.restaurant.language
    return say(house.site, "book_link" if link else "book_no_link", language, link=link)


def tell(
    house: House,
    booking: Reservation | Unproved,
    kind: TextKind,
    key: str,
    *more: str,
    until: datetime | None = None,
) -> Text | None:
    if booking.mobile is None:
        return None
    language = booking.language or house.site.restaurant.language
    body = " ".join((say(house.site, key, language, **in_words(house, booking)), *more))
    until = min(until or booking.starts, booking.starts)
    minutes = max(min(until - house.now, CONFIRMATIONS_LAST) / timedelta(minutes=1), 1)
    return queue_text(house, booking.mobile, kind, body, about=booking.id, minutes=minutes)


def note_as_told(house: House, booking: Reservation) -> None:
    """Where another text, or a page, has just said how it stands."""
    withdraw_texts(house, booking.id, _NEWS)
    clear_alert(house, AlertKind.BOOKING_UNTOLD, booking.id)
    booking.told = (_how_it_stands(booking), house.now)


@rules.after(ReservationMoved)
def keep_the_guest_told(house: House, event: ReservationMoved) -> None:
    """Whoever changed it, an undo included."""
    booking = house.reservations.get(event.reservation)
    if booking is None or not booking.channel:
        return
    is_cancelled = booking.standing is Standing.CANCELLED
    booking.cancelled_at = (booking.cancelled_at or house.now) if is_cancelled else None
    if _has_news(house, booking) and (morning := _kept_until_morning(house, booking)):
        set_deadline(house, DeadlineKind.BOOK_NEWS, booking.id, morning, calendar=True)
    else:
        _tell_any_news(house, booking)


@rules.when_due(DeadlineKind.BOOK_NEWS)
def tell_in_the_morning(house: House, deadline: Deadline) -> None:
    if booking := house.reservations.get(deadline.subject):
        _tell_any_news(house, booking)


def _has_news(house: House, booking: Reservation) -> bool:
    told = booking.told[0] if booking.told else ""
    is_settled = booking.standing not in (Standing.BOOKED, Standing.CANCELLED)
    return told != _how_it_stands(booking) and booking.starts >= house.now and not is_settled


def _was_ever_told(booking: Reservation) -> bool:
    return bool(booking.told and booking.told[0].startswith(_number_digest(booking)))


def _kept_until_morning(house: House, booking: Reservation) -> datetime | None:
    """Staff who tidy the book after hours wake nobody. A new booking's guest is awake."""
    quiet_from, morning = quiet_hours(house.site, house.now)
    after_hours = quiet_from <= house.now and opening_at(house.site, house.now) is None
    can_wait = _was_ever_told(booking) and morning + STILL_FRESH <= booking.starts
    return morning if house.can_be_asked and after_hours and can_wait else None


def _tell_any_news(house: House, booking: Reservation) -> None:
    if not _has_news(house, booking):
        return
    first, language = not _was_ever_told(booking), booking.language
    note_as_told(house, booking)
    if booking.standing is Standing.CANCELLED:
        _tell_or_call(house, booking, TextKind.BOOKING_CANCELLED, "book_cancelled")
        return
    withdraw_texts(house, booking.id, (TextKind.BOOKING_CANCELLED,))
    terms = [say(house.site, "book_terms", language)] if first and language else []
    key, how = "book_confirmed" if first else "book_changed", how_to_change(house, booking)
    _tell_or_call(house, booking, TextKind.BOOKING_CONFIRMATION, key, how, *terms)


def _tell_or_call(house: House, booking: Reservation, kind: TextKind, key: str, *more: str) -> None:
    if not tell(house, booking, kind, key, *more) and booking.mobile:
        _ask_to_call(house, booking, kind, "they have opted out of texts")


@rules.after(ReservationsChanged)
def take_back_what_was_removed(house: House, event: ReservationsChanged) -> None:
    """Made by mistake, and removed or undone, after its confirmation had gone."""
    replaced = {each.replaces for each in house.events if isinstance(each, ReservationMoved)}
    for booking_id, (was, now) in house.reservations.differences().items():
        if was and not now and was["told"] and booking_id not in replaced:
            texts = [t for t in (*house.outbox, *house.past_texts) if t.about == booking_id]
            withdraw_texts(house, booking_id, _NEWS)
            unsent = texts and not any(text.may_have_gone for text in texts)
            just_told = texts and texts[-1].kind == TextKind.BOOKING_CANCELLED
            if not (unsent or just_told) and was["starts"] > house.now:
                gone = Reservation(**was)
                _tell_or_call(house, gone, TextKind.BOOKING_CANCELLED, "book_cancelled")


@rules.after(TextUndelivered, TextExpired)
def notice_one_that_failed(house: House, event: TextUndelivered | TextExpired) -> None:
    if event.kind not in _TRUE_WHILE:
        return
    booking, text = house.reservations.get(event.about), find_text(house, event.job)
    if booking is None or booking.standing is not _TRUE_WHILE[event.kind]:
        return
    ran_out = text is not None and text.expires_at <= house.now
    if event.kind != TextKind.BOOKING_REMINDER:
        if isinstance(event, TextUndelivered) or ran_out:
            _ask_to_call(house, booking, event.kind, "the text did not arrive")
    elif ran_out and isinstance(event, TextExpired) and booking.told:
        # An outage kept it until the night. It is owed again, and goes in the morning.
        ahead = timedelta(hours=house.site.booking.reminder_hours)
        booking.told = (booking.told[0], booking.starts - ahead - STILL_FRESH)
        watch_for_reminders(house, event)


@rules.after(ReservationsChanged, SiteChanged, ClockJumped)
def watch_for_reminders(house: House, event: object) -> None:
    """One deadline serves the whole book."""
    if house.site.booking.enabled:
        due = next((at for at, _ in _reminders(house)), house.now + LOOK_AHEAD)
        set_deadline(house, DeadlineKind.BOOK_REMINDERS, "", due, calendar=True)


@rules.when_due(DeadlineKind.BOOK_REMINDERS)
def remind(house: House, deadline: Deadline) -> None:
    due = takewhile(lambda pair: pair[0] <= house.now, _reminders(house))
    for _, booking in list(islice(due, MAX_REMINDED_AT_ONCE)):
        booking.told = (_how_it_stands(booking), house.now)
        link = [how_to_change(house, booking)] if link_to(house, booking) else []
        # Held up by an outage, it must not come out in the night.
        night = quiet_hours(house.site, house.now)[0]
        tell(house, booking, TextKind.BOOKING_REMINDER, "book_reminder", *link, until=night)
    watch_for_reminders(house, deadline)


def _reminders(house: House) -> Iterator[tuple[datetime, Reservation]]:
    """Those to send within a day, soonest first."""
    ahead = timedelta(hours=house.site.booking.reminder_hours)
    if not (ahead and house.site.booking.enabled):
        return
    for each in house.reservations.onwards(house.now + LAST_REMINDER):
        if each.starts - ahead > house.now + LOOK_AHEAD:
            return
        is_stale = each.told_at and each.starts - ahead - each.told_at >= STILL_FRESH
        if is_stale and each.mobile and each.standing is Standing.BOOKED:
            due = max(each.starts - ahead, house.now)
            quiet_from, quiet_until = quiet_hours(house.site, due)
            due = quiet_until if quiet_from <= due else due
            if due <= each.starts - LAST_REMINDER and not is_closed_at(house.site, each.starts):
                yield due, each


def _ask_to_call(house: House, booking: Reservation, kind: str, why: str) -> None:
    number = spoken(booking.mobile or "", house.site.restaurant.country)
    when = day_and_time(house.site, booking.starts)
    what = (
        f"say that {when} is cancelled" if kind == TextKind.BOOKING_CANCELLED else f"confirm {when}"
    )
    message = f"Call {booking.label}, {number}, to {what}: {why}."
    raise_alert(
        house, Audience.HOST, AlertKind.BOOKING_UNTOLD, message, about=booking.id, minutes=600
    )


def _how_it_stands(booking: Reservation) -> str:
    is_cancelled = booking.standing is Standing.CANCELLED
    facts = _CANCELLED if is_cancelled else f"{booking.starts.timestamp():.0f} {booking.size}"
    return f"{_number_digest(booking)} {facts}"


def _number_digest(booking: Reservation) -> str:
    """Enough to notice that the number has been corrected, and too little to find it by."""
    return f"{zlib.crc32((booking.mobile or '').encode()) % 4096:03x}"
