"""One party: all that is known of it, and all that can be done for it."""

from collections.abc import Callable
from functools import partial

from broker import notation, steps
from broker.boards import PartyView
from broker.messages.vocabulary import Source, Stage, Step
from broker.timing import timing
from kiosk.pages import moves
from kiosk.pages.base import AboutParty
from kiosk.pages.guest import allergy_question, memory_lines
from kiosk.pages.notes import ALLERGY, KINDS, NoteKind, PartyNoteForm
from kiosk.pages.pagers import pager_lines
from kiosk.pages.party_choices import LeavingPage, PlacePage, WishesPage
from kiosk.pages.picking import MovePicker, NextUpPicker, SeatPicker
from kiosk.pages.quick_add import EditForm
from kiosk.pages.quoting import QuotePage
from kiosk.pages.threads import ThreadPage
from kiosk.stand.badges import party_chips
from kiosk.stand.pieces import Button, Line, Tone
from kiosk.stand.stand import Page, Stand
from kiosk.stand.views import SheetView, in_rows

_PAGES: dict[Step, Callable[[Stand, str], Page]] = {
    Step.PICK: SeatPicker,
    Step.PICK_ANOTHER: SeatPicker,
    Step.NEXT_UP: NextUpPicker,
    Step.QUOTE: QuotePage,
    Step.REORDER: PlacePage,
    Step.PREFERENCES: WishesPage,
    Step.LEAVE: LeavingPage,
    Step.MOVE: partial(MovePicker, joining=False),
    Step.JOIN: partial(MovePicker, joining=True),
}


def step_button(stand: Stand, party: PartyView, step: Step) -> Button:
    if step is Step.SEAT:
        return moves.seat(stand, party, party.offered_tables or party.tables)
    table = stand.evening.tables.get(next(iter(party.tables), ""))
    offer = steps.for_party(step, party, table)
    if step in _PAGES:
        return Button(offer.label, stand.opens(_PAGES[step], party.id), tone=offer.tone)
    return moves.button(stand, offer)


def seat_or_pick(stand: Stand, party: PartyView) -> Button:
    last = party.steps[-1]
    return step_button(stand, party, Step.PICK if last is Step.TELL else last)


def put_back(stand: Stand, party: PartyView) -> Button:
    return step_button(stand, party, Step.RESTORE)


def outcome(party: PartyView) -> str:
    return party.state


class PartyPage(AboutParty):
    def view(self) -> SheetView:
        stand, party = self.stand, self.party
        detail = notation.dotted(
            f"Party of {party.size}",
            stand.evening.spoken(party.mobile) or "no mobile",
            f"joined {stand.evening.clock(party.joined_at)}",
            f"by {party.source}" if party.source.remote else "",
            party.source if party.source in (Source.PHONED, Source.WALK_PAST) else "",
        )
        buttons = [Button("Edit", stand.opens(EditForm, party.id))]
        thread = stand.evening.party_threads.get(party.id)
        if thread_id := thread.id if thread else party.mobile:
            opens = stand.opens(ThreadPage, thread_id, party.name)
            buttons.insert(0, Button("Messages", opens, count=thread.unread if thread else 0))
        bar = self.bar(party.name, detail, *buttons)
        actions = [step_button(stand, party, step) for step in (*party.steps, *party.more_steps)]
        return SheetView(bar, self._facts(), in_rows(actions, 2))

    def _facts(self) -> tuple[Line, ...]:
        party = self.party
        chips = party_chips(party)
        facts = [Line("status", self._status(), chips=chips)]
        if party.call_them:
            facts.append(Line("call", party.call_them, "", "phone", Tone.WARN))
        facts += allergy_question(self.stand, party)
        facts += [self._note(kind) for kind in KINDS if getattr(party, kind.field)]
        facts += pager_lines(self.stand, party)
        facts += memory_lines(self.stand, party)
        facts += [self._note(kind) for kind in KINDS if not getattr(party, kind.field)]
        return tuple(facts)

    def _status(self) -> str:
        party, stand = self.party, self.stand
        where = notation.table(party.tables) or "Their table"
        if party.stage is Stage.WAITING:
            waited = notation.minutes_between(party.joined_at, stand.now)
            by = stand.evening.clock(party.promised_at)
            return notation.dotted(
                f"No. {party.position}", f"waited {waited} min", by and f"promised {by}"
            )
        shown = timing(party, stand.now)
        if party.position is None:
            return notation.dotted(party.state, shown.value, stand.evening.clock(party.ended_at))
        told = f"{shown.value} {shown.caption}" if party.grace_ends else party.state
        return f"{where} is ready · {told}"

    def _note(self, kind: NoteKind) -> Line:
        text = getattr(self.party, kind.field)
        write = self.stand.opens(PartyNoteForm, self.party_id, kind)
        if not text:
            return Line(kind.field, kind.title, "", "plus", Tone.QUIET, act=write)
        ticket = self.party.ticket_state if kind is ALLERGY else ""
        detail = notation.dotted(kind.title, ticket)
        return Line(kind.field, text, detail, kind.icon, kind.tone, act=write)
