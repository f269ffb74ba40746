"""An uploaded file of bookings. Its preview is the import itself, run as a query and not saved."""

from collections import Counter, defaultdict
from datetime import timedelta
from functools import cache, partial, reduce

from appliance.house import House
from appliance.reservations import plans
from appliance.reservations.allergies import allergies_in, together
from appliance.reservations.book import same_guest, words_of
from appliance.reservations.holding import KEPT_AFTER_STARTING
from appliance.reservations.matching import Replaceable
from appliance.reservations.model import EXPECTED, Reservation, Standing
from appliance.reservations.syncing import Taker, cancel, in_our_terms, is_uploaded, sync
from appliance.rulebook import Refused, Rulebook
from appliance.shift.undo import offer_undo
from appliance.site.hours import business_day
from broker.bookings.booking import booking_id, series_of
from broker.messages.imports import (
    EVERY_UPLOAD,
    EarlierUpload,
    Plan,
    ReservationsImport,
    ReservationsPreview,
)
from broker.messages.reservations import FEED, Booking, SyncOutcome

MAX_UPLOADS_LISTED = 50

rules = Rulebook()


@rules.on(ReservationsImport)
def import_file(house: House, command: ReservationsImport) -> SyncOutcome:
    outcome, _ = _bring_in(house, command)
    if command.seen not in (None, plans.digest(house)):
        raise Refused("The bookings have changed since you looked. Check the list again")
    offer_undo(house, f"Imported bookings: {str(outcome).rstrip('.')}", about="import")
    return outcome


@rules.on(ReservationsPreview)
def preview(house: House, query: ReservationsPreview) -> Plan:
    if query.feed:
        sync(house, query.feed)
        doubted = (each for each in house.reservations if each.missing)
        kept = [
            (each, "Not in the feed. So many are not that you will be asked") for each in doubted
        ]
        return plans.plan(house, query.feed.bookings, kept)
    if query.upload is None:
        raise Refused("Give an upload or a feed")
    earlier = _earlier_uploads(house, query.upload)
    _, kept = _bring_in(house, query.upload)
    plan = plans.plan(house, query.upload.bookings, kept)
    return plan.model_copy(update={"earlier": earlier})


def _bring_in(house: House, file: ReservationsImport) -> tuple[SyncOutcome, plans.Said]:
    """Also gives those that might be expected to go, but are kept, each with the reason."""
    uploaded = [each for each in house.reservations if is_uploaded(each)]
    replaced = {each.source for each in uploaded if {each.source, EVERY_UPLOAD} & {*file.replaces}}
    recent = house.now - KEPT_AFTER_STARTING
    bookings = {
        each.reservation: _under_its_own_id(house, each, replaced)
        for each in file.bookings
        if each.starts >= recent
    }
    listed = {each.reservation for each in bookings.values()}
    related = replaced | {each.source for each in uploaded if each.id in listed}
    unlisted = [
        each
        for each in uploaded
        if each.id not in listed and each.standing is not Standing.CANCELLED
    ]
    unread = set(file.unread)
    absent = [each for each in unlisted if unread.isdisjoint((each.id, series_of(each.id)))]

    def is_surely_it(old: Reservation, new: Reservation) -> bool:
        """Two Smiths an hour apart, in two unrelated files, are two bookings."""
        return old.source in related or bool(old.mobile and new.mobile) or old.starts == new.starts

    source = f"{file.kind}-{house.next_number()}"
    counts = _enter_all(house, file, bookings, source, Taker(house, absent, is_surely_it))
    absent = [r for r in absent if r.id in house.reservations and r.standing in EXPECTED]
    called_off, kept = _sort_out(house, file, absent, replaced, related)
    cancel(house, called_off)
    for each in house.reservations:
        # What outlives a replaced upload belongs to this one, so that the next can cancel it.
        if each.source == source or (each.source in replaced and each.standing in EXPECTED):
            each.source, each.uploaded_at = source, house.now
    return SyncOutcome(cancelled=len(called_off), **counts), kept


def _enter_all(
    house: House, file: ReservationsImport, bookings: dict[str, Booking], source: str, taker: Taker
) -> Counter[str]:
    """To a booking that the feed lists, a file can add only an allergy."""
    in_the_feed = Replaceable(each for each in house.reservations if each.source == FEED)
    counts: Counter[str] = Counter()
    for given, booking in bookings.items():
        remarks = file.remarks.get(given)
        known = house.reservations.get(booking.reservation)
        theirs = known or _in_the_feed(house, booking, in_the_feed)
        if theirs and not is_uploaded(theirs):
            said = (booking.allergy or "", *allergies_in(booking, remarks))
            allergy = reduce(together, said, theirs.allergy)
            counts["changed"] += allergy != theirs.allergy
            theirs.allergy = allergy
        else:
            counts[taker.take(booking, remarks, source)] += 1
    return counts


def _sort_out(
    house: House,
    file: ReservationsImport,
    absent: list[Reservation],
    replaced: set[str],
    related: set[str],
) -> tuple[list[Reservation], plans.Said]:
    """Of earlier uploads' bookings that are not live in the file: which go, and which stay."""
    day_of = cache(partial(business_day, house.site))
    days = {day_of(each.starts) for each in file.bookings}
    marked = set(file.cancelled)
    called_off, kept = [], []
    for each in absent:
        if each.id in marked and each.source in replaced:
            called_off.append(each)
        elif each.id in marked:
            kept.append((each, "Marked cancelled, but this file does not replace theirs"))
        elif each.starts <= house.now:
            continue
        elif each.source in replaced and file.whole_until and each.starts < file.whole_until:
            called_off.append(each)
        elif each.source in replaced:
            kept.append((each, "Not found, but this file is empty or not all of it was read"))
        elif each.source in related or day_of(each.starts) in days:
            kept.append((each, "Not in this file, which does not replace theirs"))
    return called_off, kept


def _under_its_own_id(house: House, booking: Booking, replaced: set[str]) -> Booking:
    """Two unrelated files may each have a booking number 1."""
    other_id = booking_id(booking.reservation, *sorted(words_of(booking.name)))
    known = house.reservations.get(booking.reservation)
    is_someone_else = (
        known is not None
        and known.source not in replaced
        and words_of(known.name).isdisjoint(words_of(booking.name))
        and (known.starts, known.size) != (booking.starts, booking.size)
    )
    if is_someone_else or other_id in house.reservations:
        return booking.model_copy(update={"reservation": other_id})
    return booking


def _in_the_feed(house: House, booking: Booking, feed: Replaceable) -> Reservation | None:
    if not feed:
        return None
    ours = in_our_terms(house, booking, None)
    new = Reservation(id="", name=ours.name, size=ours.size, starts=ours.starts, mobile=ours.mobile)
    return feed.take(
        new,
        lambda old: (
            old.standing is not Standing.CANCELLED
            and abs(old.starts - new.starts) < timedelta(minutes=1)
            and same_guest(old, new)
        ),
    )


def _earlier_uploads(house: House, file: ReservationsImport) -> tuple[EarlierUpload, ...]:
    by_source: dict[str, list[Reservation]] = defaultdict(list)
    for each in house.reservations:
        if is_uploaded(each) and each.standing in EXPECTED:
            by_source[each.source].append(each)
    named = {*(each.reservation for each in file.bookings), *file.cancelled}
    names = {each.name for each in file.bookings}
    uploads = [
        EarlierUpload(
            source=source,
            at=theirs[0].uploaded_at,
            bookings=len(theirs),
            first=min(each.starts for each in theirs),
            last=max(each.starts for each in theirs),
            shared=sum(each.id in named or each.name in names for each in theirs),
        )
        for source, theirs in by_source.items()
    ]
    uploads.sort(key=lambda each: (-each.shared, each.first))
    return tuple(uploads[:MAX_UPLOADS_LISTED])
