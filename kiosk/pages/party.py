"""One party: all that is known of it, and all that can be done for it."""

from broker import notation
from broker.boards import PartyView
from broker.messages.parties import (
    PartyCommand,
    PartyNextUp,
    PartyResend,
    PartyRestore,
    PartyUnready,
    PartyUnseat,
)
from broker.messages.tables import TableRelease
from broker.messages.tickets import TicketReprint
from broker.messages.vocabulary import Seating, Stage
from kiosk.pages import moves
from kiosk.pages.base import AboutParty
from kiosk.pages.notes import ALLERGY, KINDS, NoteKind, PartyNoteForm
from kiosk.pages.party_choices import LeavingPage, PlacePage, WishesPage
from kiosk.pages.picking import MovePicker, NextUpPicker, SeatPicker
from kiosk.pages.quick_add import EditForm
from kiosk.pages.quoting import QuotePage
from kiosk.pages.threads import ThreadPage
from kiosk.stand.badges import party_chips
from kiosk.stand.pieces import Button, Line, Tone
from kiosk.stand.stand import Stand
from kiosk.stand.views import SheetView, in_rows

TICKETS = {
    "queued": "not printed yet",
    "printed": "printed in the kitchen",
    "unconfirmed": "sent to the printer, not confirmed",
    "told": "the kitchen was told in person",
}
GAVE_UP = (Stage.WALKED_AWAY, Stage.NO_SHOW)


def seat_or_pick(stand: Stand, party: PartyView) -> Button:
    if tables := moves.tables_for(stand, party):
        return moves.seat(stand, party, tables)
    return Button("Seat…", stand.opens(SeatPicker, party.id))


def put_back(stand: Stand, party: PartyView) -> Button:
    command = PartyRestore(party=party.id, revision=party.revision)
    return stand.button("Put back", command, f"{party.name} is back on the list", tone=Tone.PRIMARY)


def outcome(party: PartyView) -> str:
    if party.stage is Stage.WALKED_AWAY and party.leave_reason not in (None, "none_given"):
        return f"Left: {notation.plainly(str(party.leave_reason)).lower()}"
    return {Stage.NO_SHOW: "No-show", Stage.WALKED_AWAY: "Left"}.get(party.stage, "Finished")


class PartyPage(AboutParty):
    def view(self) -> SheetView:
        stand, party = self.stand, self.party
        detail = notation.dotted(
            f"Party of {party.size}",
            stand.evening.spoken(party.mobile) or "no mobile",
            f"joined {stand.evening.clock(party.joined_at)}",
            f"by {party.source}" if party.source.remote else "",
        )
        buttons = [Button("Edit", stand.opens(EditForm, party.id))]
        thread = stand.evening.party_threads.get(party.id)
        if thread_id := thread.id if thread else party.mobile:
            opens = stand.opens(ThreadPage, thread_id, party.name)
            buttons.insert(0, Button("Messages", opens, count=thread.unread if thread else 0))
        bar = self.bar(party.name, detail, *buttons)
        return SheetView(bar, self._facts(), in_rows(self._actions(), 2))

    def _facts(self) -> tuple[Line, ...]:
        party = self.party
        chips = party_chips(party, self.stand.evening)
        facts = [Line("status", self._status(), chips=chips)]
        if party.call_them:
            facts.append(Line("call", party.call_them, "", "phone", Tone.WARN))
        facts += [self._note(kind) for kind in KINDS if getattr(party, kind.field)]
        if party.history:
            facts.append(Line("history", party.history, "", "heart", Tone.SPECIAL))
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
        if party.stage is Stage.NOTIFIED and party.grace_ends:
            left = notation.countdown(stand.now, party.grace_ends)
            return f"{where} is ready · {left} to arrive"
        if party.stage is Stage.TABLE_READY:
            return f"{where} is ready · not told yet"
        if party.stage is Stage.SEATED and party.seated_at:
            return f"{where} · seated {notation.minutes_between(party.seated_at, stand.now)} min"
        return notation.dotted(outcome(party), stand.evening.clock(party.ended_at))

    def _note(self, kind: NoteKind) -> Line:
        text = getattr(self.party, kind.field)
        write = self.stand.opens(PartyNoteForm, self.party_id, kind)
        if not text:
            return Line(kind.field, kind.title, "", "plus", Tone.QUIET, act=write)
        ticket = TICKETS.get(self.party.ticket) if kind is ALLERGY else ""
        detail = notation.dotted(kind.title, ticket)
        return Line(kind.field, text, detail, kind.icon, kind.tone, act=write)

    def _actions(self) -> list[Button]:
        stage = self.party.stage
        if stage is Stage.WAITING:
            return self._while_waiting()
        if stage in (Stage.TABLE_READY, Stage.NOTIFIED):
            return self._while_ready()
        if stage is Stage.SEATED:
            return self._while_seated()
        return [put_back(self.stand, self.party)] if stage in GAVE_UP else []

    def _while_waiting(self) -> list[Button]:
        stand, party = self.stand, self.party
        next_up = Button("Next up…", stand.opens(NextUpPicker, party.id))
        if party.next_up:
            drop = PartyNextUp(party=party.id, revision=party.revision, tables=())
            next_up = stand.button("Not next up", drop, f"{party.name} is no longer next up")
        return [
            moves.ready(stand, party, moves.tables_for(stand, party)),
            seat_or_pick(stand, party),
            Button("Pick a table…", stand.opens(SeatPicker, party.id)),
            next_up,
            Button("Quote…", stand.opens(QuotePage, party.id)),
            Button("Reorder…", stand.opens(PlacePage, party.id)),
            self._wishes(),
            self._leaving(),
        ]

    def _while_ready(self) -> list[Button]:
        stand, party = self.stand, self.party
        told = party.stage is Stage.NOTIFIED
        return [
            moves.more_time(stand, party) if told else moves.called(stand, party),
            seat_or_pick(stand, party),
            Button("Pick a table…", stand.opens(SeatPicker, party.id)),
            self._does("Text again", PartyResend, "will be texted again"),
            self._does("Free the table", PartyUnready, "is first in line", "keep them first"),
            self._wishes(),
            self._leaving(),
        ]

    def _while_seated(self) -> list[Button]:
        stand, party = self.stand, self.party
        actions = [
            Button("Move…", stand.opens(MovePicker, party.id, False)),
            Button("Join a table…", stand.opens(MovePicker, party.id, True)),
            self._does("Unseat", PartyUnseat, "is back on the list", "back to the list"),
            self._wishes(),
        ]
        if table := stand.evening.tables.get(next(iter(party.tables), "")):
            release = TableRelease(table=table.name, turn=table.turn)
            done = self.then_top(f"Table {notation.joined(party.tables)} is free")
            actions.insert(
                0, stand.button("Table is free", release, done, tone=Tone.GO, filled=True)
            )
        if party.allergy:
            reprint = TicketReprint(party=party.id)
            actions.append(stand.button("Reprint allergy", reprint, "The ticket is queued again"))
        return actions

    def _wishes(self) -> Button:
        seating = "" if self.party.seating is Seating.ANY else str(self.party.seating)
        return Button("Preferences…", self.stand.opens(WishesPage, self.party_id), seating)

    def _leaving(self) -> Button:
        return Button(
            "Take off list…", self.stand.opens(LeavingPage, self.party_id), tone=Tone.DANGER
        )

    def _does(self, label: str, kind: type[PartyCommand], news: str, detail: str = "") -> Button:
        party = self.party
        command = kind.model_validate({"party": party.id, "revision": party.revision})
        return self.stand.button(
            label, command, self.then_top(f"{party.name} {news}"), detail=detail
        )
