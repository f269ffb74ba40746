"""What a party's row says and offers. Screens only draw it."""

from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from broker import notation
from broker.boards import DELIVERY_MARKS, Mark, PartyView
from broker.messages.vocabulary import Arrival, Badge, Delivery, LeaveReason, Seating, Stage, Step
from broker.notation import Tone
from broker.phone import spoken


def _mark(label: str, tone: Tone = Tone.QUIET, icon: str = "", short: str | None = "") -> Mark:
    return Mark(label=label, tone=tone, icon=icon, short=short)


BADGES = {
    Badge.ALLERGY: _mark("Allergy", Tone.DANGER, "warning"),
    Badge.ACCESSIBLE: _mark("Accessible table", Tone.PRIMARY, "accessible"),
    Badge.CANNOT_TEXT: _mark("No texts", Tone.WARN, "no_text"),
    Badge.TEXTS_PAUSED: _mark("Texts paused", Tone.WARN, "flag"),
    Badge.REPEAT_NO_SHOW: _mark("Past no-shows", Tone.WARN, "no_show"),
    Badge.VIP: _mark("VIP", Tone.SPECIAL, "star"),
    Badge.REGULAR: _mark("Regular", Tone.SPECIAL, "heart"),
    Badge.CELEBRATING: _mark("Celebrating", Tone.SPECIAL, "cake"),
    Badge.LARGE: _mark("Large", icon="people"),
    Badge.OUTSIDE_ONLY: _mark("Outside only", icon="sun"),
    Badge.BAR_OK: _mark("Bar OK", icon="glass"),
    Badge.NOTIFIED_ONCE: _mark("Told once", icon="bell", short="1"),
    Badge.NOTIFIED_TWICE: _mark("Told twice", icon="bell", short="2"),
    Badge.FIRST_VISIT: _mark("First visit", short="New"),
    Badge.FLEXIBLE: _mark("Flexible", icon="swap"),
}
_CONFIRM_ALLERGY = _mark("Confirm allergy", Tone.DANGER, "warning", "Ask")
_STILL_TRUE_AT_THE_TABLE = (Badge.VIP, Badge.REGULAR, Badge.CELEBRATING, Badge.FIRST_VISIT)
_ARRIVALS = {
    Arrival.NOT_HERE: _mark("Not here yet", short="Away"),
    Arrival.SOME_HERE: _mark("Some here", short="Some"),
}
_PAGES = {
    None: ("", Tone.PRIMARY),
    Delivery.QUEUED: (": paging", Tone.PRIMARY),
    Delivery.SENT: (" paged", Tone.GO),
    Delivery.FAILED: (" not paged", Tone.DANGER),
}
_TICKETS = {
    "queued": "not printed yet",
    "printed": "printed in the kitchen",
    "unconfirmed": "sent to the printer, not confirmed",
    "told": "the kitchen was told in person",
}
_STATES = {
    Stage.TABLE_READY: "not told yet",
    Stage.NOTIFIED: "to arrive",
    Stage.COMPLETED: "Finished",
    Stage.WALKED_AWAY: "Left",
    Stage.NO_SHOW: "No-show",
}


class Withheld(NamedTuple):
    """Why a party waits although a table that fits it stands free."""

    table: str
    kept_for: str = ""
    until: datetime | None = None
    """When the kitchen can take another large party."""


class Surroundings(NamedTuple):
    """What a row depends on besides its own party."""

    country: str
    link_up: bool = True
    textable: bool = True
    unread: bool = False
    advised: tuple[str, ...] = ()
    """The tables that the advice gives them, now or shortly."""
    advice_is_due: bool = False
    zone: tzinfo = UTC
    wait_minutes: int | None = None
    slipping: bool = False
    complained: bool = False
    allergy_to_confirm: bool = False
    withheld: Withheld | None = None


def described(party: PartyView, around: Surroundings) -> PartyView:
    in_line = party.position is not None
    # Until all the tables that they are next up for are held, they have none to go to.
    offered = () if set(party.next_up) - set(party.tables) else party.tables
    if not party.tables and around.advice_is_due:
        offered = around.advised
    steps, more_steps = _steps(party, around, bool(offered))
    waiting_to_go = party.delivery is Delivery.QUEUED and not around.link_up
    delivery = Delivery.EXPIRED if waiting_to_go else party.delivery
    return party.model_copy(
        update={
            "state": _state(party),
            "wait_minutes": around.wait_minutes,
            "slipping": _is_slipping(party, around, bool(offered)),
            "tone": Tone.WARN if in_line and party.stage is not Stage.WAITING else Tone.PLAIN,
            "marks": _marks(party, around) if in_line else _marks_at_the_table(party, around),
            "text_mark": DELIVERY_MARKS[delivery] if delivery and in_line else None,
            "ticket_state": _TICKETS.get(party.ticket, ""),
            "offered_tables": offered if in_line else (),
            "steps": steps,
            "more_steps": more_steps,
        }
    )


def _state(party: PartyView) -> str:
    if party.stage is Stage.WAITING:
        return {None: "needs a quote", 0: "no wait quoted"}.get(party.quote_minutes, "")
    if party.stage is Stage.SEATED:
        return notation.table(party.tables)
    if party.leave_reason not in (None, LeaveReason.NONE_GIVEN):
        return f"Left: {notation.plainly(str(party.leave_reason)).lower()}"
    return _STATES[party.stage]


def _is_slipping(party: PartyView, around: Surroundings, has_tables: bool) -> bool:
    """With a table to offer them, the estimate no longer matters."""
    return around.slipping and party.stage is Stage.WAITING and not has_tables


def _steps(
    party: PartyView, around: Surroundings, has_tables: bool
) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    seat = Step.SEAT if has_tables else Step.PICK
    ending = (Step.PREFERENCES, Step.LEAVE)
    if party.stage is Stage.WAITING:
        unquoted = party.quote_minutes is None and not has_tables
        first, later = (Step.QUOTE, Step.READY) if unquoted else (Step.READY, Step.QUOTE)
        next_up = Step.NOT_NEXT_UP if party.next_up else Step.NEXT_UP
        rest = (Step.PICK_ANOTHER, next_up, later, Step.REORDER, *ending)
        return (first, Step.TELL if _is_slipping(party, around, has_tables) else seat), rest
    if party.stage in (Stage.TABLE_READY, Stage.NOTIFIED):
        first = Step.MORE_TIME if party.stage is Stage.NOTIFIED else Step.CALLED
        resend = (Step.RESEND,) if party.mobile and around.textable and around.link_up else ()
        back = (Step.UNREADY, Step.UNREADY_FIRST)
        return (first, seat), (*back, Step.PICK_ANOTHER, *resend, *ending)
    if party.stage is Stage.SEATED:
        release = (Step.RELEASE,) if party.tables else ()
        reprint = (Step.REPRINT,) if party.allergy else ()
        return (), (*release, Step.MOVE, Step.JOIN, Step.UNSEAT, Step.PREFERENCES, *reprint)
    return () if party.stage is Stage.COMPLETED else (Step.RESTORE,), ()


def _marks(party: PartyView, around: Surroundings) -> tuple[Mark, ...]:
    """Most urgent first, so that a narrow screen can show the first few."""
    about_to_walk = party.stage is not Stage.WAITING or bool(around.advised)
    said = {
        Badge.ALLERGY,
        Badge.ACCESSIBLE,
        *([Badge.CANNOT_TEXT] if party.call_them or party.pager else []),
    }
    next_up, seating = notation.joined(party.next_up), notation.plainly(party.seating)
    chairs = party.high_chairs
    allergy = _CONFIRM_ALLERGY if around.allergy_to_confirm else BADGES[Badge.ALLERGY]
    marks = (
        party.call_them and _how_to_reach(party, around.country),
        party.pager and _pager(party),
        party.accessibility and _access_need(party, None if about_to_walk else ""),
        Badge.ALLERGY in party.badges and allergy,
        around.complained and _mark("Complaint", Tone.DANGER, "flag", None),
        around.withheld and _why_they_wait(around.withheld, around),
        *_booked(party, around),
        party.call_number
        and _mark(f"Lobby no. {party.call_number}", short=f"#{party.call_number}"),
        party.on_way and _mark("On the way", Tone.GO, short="Coming"),
        party.running_late and _mark("Running late", Tone.WARN, short="Late"),
        next_up and _mark(f"Next for {next_up}", Tone.GO, "next", next_up),
        around.unread and _mark("New text", Tone.PRIMARY, "message"),
        *(BADGES[badge] for badge in party.badges if badge not in said),
        _ARRIVALS.get(party.arrival),
        party.at_bar and _mark("At the bar", short="At bar"),
        party.seating not in (Seating.ANY, Seating.OUTSIDE) and _mark(seating, short=seating),
        chairs and _mark(notation.count(chairs, "high chair"), icon="chair", short=str(chairs)),
        party.notes and _mark("Note", icon="note"),
    )
    return tuple(mark for mark in marks if isinstance(mark, Mark))


def _marks_at_the_table(party: PartyView, around: Surroundings) -> tuple[Mark, ...]:
    need = party.stage is Stage.SEATED and party.accessibility
    lasting = (Badge.ALLERGY, *_STILL_TRUE_AT_THE_TABLE)
    return (
        *([_access_need(party, "")] if need else []),
        *([_pager(party)] if party.pager else []),
        *(BADGES[badge] for badge in party.badges if badge in lasting),
        *_booked(party, around),
    )


def _booked(party: PartyView, around: Surroundings) -> tuple[Mark, ...]:
    if party.booked_for is None:
        return ()
    at = notation.time_of_day(party.booked_for.astimezone(around.zone), around.country, brief=True)
    return (_mark(f"Booked {at}", Tone.PRIMARY, "calendar", at),)


def _why_they_wait(withheld: Withheld, around: Surroundings) -> Mark:
    table = withheld.table
    if withheld.until is None:
        return _mark(f"{table} kept for {withheld.kept_for}", short=f"{table} kept")
    at = notation.time_of_day(withheld.until.astimezone(around.zone), around.country, brief=True)
    return _mark(f"{table} at {at}, for the kitchen", short=f"{table} at {at}")


def _access_need(party: PartyView, short: str | None) -> Mark:
    return BADGES[Badge.ACCESSIBLE].model_copy(
        update={"label": party.accessibility, "short": short}
    )


def _pager(party: PartyView) -> Mark:
    news, tone = _PAGES[party.page] if party.position else (" is out", Tone.WARN)
    short = None if party.page is Delivery.FAILED else str(party.pager)
    return _mark(f"Pager {party.pager}{news}", tone, "bell", short)


def _how_to_reach(party: PartyView, country: str) -> Mark:
    if party.mobile:
        return _mark(f"Call {spoken(party.mobile, country)}", Tone.WARN, "phone", None)
    found_by = f"Find: {party.description}" if party.description else "Find them"
    return _mark(found_by, Tone.WARN, "search", "" if party.stage is Stage.WAITING else None)
