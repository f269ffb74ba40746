"""What a pending file would do if it were confirmed now."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from appliance.guests.headings import GUESTS
from appliance.guests.importing import read_guest_list
from appliance.guests.merging import gains
from appliance.guests.model import Guest
from appliance.records import Fields
from appliance.reservations.files import described, diary_of, import_of
from appliance.store.guest_book import GuestBook
from appliance.store.reading import reading
from appliance.web.formats import clock, day, phone
from appliance.web.imports.pending import Pending, pending_imports
from appliance.web.office import current_site, now, office, send
from broker import notation
from broker.bookings.files import read_bookings
from broker.bookings.headings import BOOKINGS, EVENT_MEANINGS
from broker.bookings.sync import feed_sync, summary
from broker.columns import Survey
from broker.messages.base import Command
from broker.messages.guests import MAX_GUESTS_IN_AN_IMPORT, GuestEntry, GuestImport
from broker.messages.imports import Plan, ReservationsPreview
from broker.settings.layouts import FEED_LAYOUT, Layout
from broker.spreadsheet import UnclearColumnsError

MAX_LINES_SHOWN = 2000


@dataclass(frozen=True)
class Line:
    name: str
    detail: str = ""
    allergy: str = ""


@dataclass(frozen=True)
class Group:
    title: str
    tone: str
    count: int
    lines: list[Line]


@dataclass
class Findings:
    survey: Survey
    trouble: str = ""
    """Why nothing can be imported until a column is given a meaning."""
    summary: str = ""
    groups: list[Group] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unchanged: int = 0
    earlier: list[tuple[str, str, str]] = field(default_factory=list)
    """Each upload that it may replace: its source, its name and what it holds."""
    commands: list[Command] = field(default_factory=list)
    """What confirming sends."""
    cancels: int = 0
    digest: str = ""

    def add(self, title: str, tone: str, lines: list[Line], count: int = 0) -> None:
        if lines or count:
            self.groups.append(Group(title, tone, count or len(lines), lines[:MAX_LINES_SHOWN]))


def examine(pending: Pending) -> Findings:
    """Raises `UnreadableFileError` if no choice of columns could help."""
    try:
        with pending_imports().reading:
            return _guests(pending) if pending.subject == "guests" else _bookings(pending)
    except UnclearColumnsError as unclear:
        return Findings(unclear.survey, trouble=str(unclear))


def meanings(pending: Pending, survey: Survey) -> dict[str, str]:
    labels = (GUESTS if pending.subject == "guests" else BOOKINGS).labels
    offered = EVENT_MEANINGS if survey.kind == "calendar" else labels
    return {meaning: label for meaning, label in labels.items() if meaning in offered}


def remembered_as(pending: Pending, layout_id: str) -> str:
    return FEED_LAYOUT if pending.subject == "feed" else layout_id


def _bookings(pending: Pending) -> Findings:
    site, is_feed = current_site(), pending.subject == "feed"
    is_same_feed = is_feed and pending.address == site.reservations.feed
    remembered = site.layouts.get(FEED_LAYOUT) if is_same_feed else None
    diary = diary_of(site, now())
    if chosen := pending.layout or remembered:
        diary = replace(diary, layouts={}, otherwise=chosen)
    diary = replace(diary, date_order=pending.date_order or diary.date_order)
    read = read_bookings(pending.data, diary)
    upload = import_of(read, diary, pending.replaces)
    asked = (
        ReservationsPreview(feed=feed_sync(replace(read, remarks=upload.remarks), diary))
        if is_feed
        else ReservationsPreview(upload=upload)
    )
    plan = Plan.model_validate(send(asked).data)
    found = Findings(
        read.survey,
        summary=summary(read, upload),
        problems=[each.by_name for each in read.problems],
        unchanged=plan.unchanged,
        earlier=[(each.source, *described(each, site)) for each in plan.earlier],
        commands=[] if is_feed else [upload],
        cancels=plan.groups["cancelled"].count if "cancelled" in plan.groups else 0,
        digest=plan.digest,
    )
    tones = {"cancelled": "bad", "kept": "warn", "changed": "info", "new": "good"}
    for name, group in plan.groups.items():
        lines = [
            Line(
                f"{each.name} ({each.size})",
                notation.dotted(f"{day(each.starts)} {clock(each.starts)}", each.detail),
                each.allergy,
            )
            for each in group.lines
        ]
        found.add(group.title, tones[name], lines, group.count)
    found.add("Marked cancelled in the file", "plain", [*map(Line, read.cancelled_names)])
    found.add("Not a booking", "plain", [*map(Line, read.skipped)])
    return found


def _guests(pending: Pending) -> Findings:
    site = current_site()
    listed = read_guest_list(
        pending.data,
        site.restaurant.country,
        now().date(),
        pending.date_order,
        lambda layout_id: pending.layout or site.layouts.get(layout_id) or Layout(),
    )
    entries = listed.entries
    summed_up = f"{notation.count(len(entries), 'guest')}."
    found = Findings(listed.survey, summary=summed_up, problems=listed.problems)
    new, changed, stopped, wanted = [], [], [], []
    with reading(office().database) as connection:
        book = GuestBook(connection)
        for entry in entries:
            guest = book.guest(entry.mobile)
            stops = entry.opted_out and book.opt_out(entry.mobile) is None
            if stops:
                stopped.append(Line(entry.name, phone(entry.mobile)))
            held = guest or Guest(id=entry.mobile, name=entry.name, last_seen=pending.at)
            gained = gains(site, held, entry)
            said = list(_in_words(gained, held, entry))
            if guest is None or stops or gained:
                wanted.append(entry)
            else:
                found.unchanged += 1
            if guest is None:
                new.append(Line(entry.name, notation.dotted(phone(entry.mobile), *said)))
            elif said:
                changed.append(Line(guest.name, notation.dotted(phone(entry.mobile), *said)))
    found.commands = [
        GuestImport(guests=tuple(wanted[at : at + MAX_GUESTS_IN_AN_IMPORT]))
        for at in range(0, len(wanted), MAX_GUESTS_IN_AN_IMPORT)
    ]
    found.add("Will get no more texts", "warn", stopped)
    found.add("Changed", "info", changed)
    found.add("New", "good", new)
    return found


def _in_words(gained: Fields, guest: Guest, entry: GuestEntry) -> Iterator[str]:
    for name in gained:
        if name in ("vip", "notes"):
            yield "VIP" if name == "vip" else gained[name]
        else:
            yield f"{GUESTS.labels[name]}: {getattr(entry, name)}"
    if entry.notes and entry.notes not in gained.get("notes", guest.notes):
        yield f"Their notes have no room for all of “{entry.notes}”"
    if entry.name != guest.name:
        yield f"Keeps this name, where the file has {entry.name}"
