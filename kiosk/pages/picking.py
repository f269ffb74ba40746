"""Picking one table, or several to join, on the floor plan."""

from collections.abc import Callable
from dataclasses import replace

from broker import notation
from broker.boards import TableView
from broker.messages.parties import PartyMove, PartyNextUp
from broker.messages.vocabulary import TableState
from kiosk.pages import moves
from kiosk.pages.base import AboutParty, InnerPage
from kiosk.pages.plan import OCCUPIED, in_the_room, room_tabs, show_room, tile
from kiosk.stand.pieces import Button, Line, Tone, act
from kiosk.stand.stand import Stand
from kiosk.stand.views import FloorView, Header

MOST_TABLES = 20
OPEN = (TableState.FREE, TableState.HELD)


class Picker(InnerPage):
    chosen: tuple[str, ...] = ()
    joining = False
    _opened = False

    def may_pick(self, table: TableView) -> bool:
        return table.state in OPEN

    def plan(self, header: Header, size: int, buttons: tuple[Button, ...], note: str) -> FloorView:
        if not self._opened and self.tables():
            show_room(self.stand, self.tables()[0].room)
        self._opened = True
        tiles = tuple(
            tile(
                self.stand,
                table,
                act(self._toggle, table.name, size)
                if self.may_pick(table) or table.name in self.chosen
                else None,
                table.name in self.chosen,
            )
            for table in in_the_room(self.stand)
        )
        header = replace(header, buttons=room_tabs(self.stand))
        cancel = Button("Cancel", act(self.stand.close, self), tone=Tone.QUIET)
        if not self.chosen:
            hint = "Tap two or more to join them"
            return FloorView(header, tiles, Line("pick", "Tap a table", hint, buttons=(cancel,)))
        seats = self._seats()
        title = f"{notation.table(self.chosen)} · {notation.count(seats, 'seat')} for {size}"
        note = notation.dotted(note, "Tap another to join it" if seats < size else "")
        tone, icon = (Tone.WARN, "warning") if note else (Tone.PLAIN, "")
        prompt = Line("pick", title, note, icon, tone, buttons=(cancel, *buttons))
        return FloorView(header, tiles, prompt)

    def tables(self) -> list[TableView]:
        known = self.stand.evening.tables
        return [known[name] for name in self.chosen if name in known]

    def _seats(self) -> int:
        return sum(table.seats for table in self.tables())

    def _toggle(self, name: str, size: int) -> None:
        """A tap joins a table on while seats are short or it is a neighbour; else it swaps."""
        self.stand.forget_notice()
        neighbour = any(name in table.joins for table in self.tables())
        if name in self.chosen:
            self.chosen = tuple(other for other in self.chosen if other != name)
        elif self.joining or neighbour or self._seats() < size:
            self.chosen = (*self.chosen, name)[:MOST_TABLES]
        else:
            self.chosen = (name,)


class PartyPicker(AboutParty, Picker):
    def header(self, title: str) -> Header:
        party = self.party
        wishes = notation.dotted(
            f"Party of {party.size}",
            party.accessibility,
            "" if party.seating == "any" else f"would like {party.seating}",
        )
        return Header(title, wishes)


class SeatPicker(PartyPicker):
    def __init__(self, stand: Stand, party_id: str) -> None:
        super().__init__(stand, party_id)
        advice = stand.evening.advice.get(party_id)
        self.chosen = self.party.tables or (advice.tables if advice else ())

    def view(self) -> FloorView:
        party, evening = self.party, self.stand.evening
        holders = [
            holder.name
            for table in self.tables()
            if table.state is TableState.HELD and table.party != party.id
            if (holder := evening.parties.get(table.party or "") or table.reservation)
        ]
        buttons = (
            moves.ready(self.stand, party, self.chosen, take=bool(holders)),
            moves.seat(self.stand, party, self.chosen, take=bool(holders)),
        )
        note = f"This takes it from {holders[0]}" if holders else ""
        return self.plan(self.header(f"A table for {party.name}"), party.size, buttons, note)


class NextUpPicker(PartyPicker):
    def may_pick(self, table: TableView) -> bool:
        return table.state in OCCUPIED

    def view(self) -> FloorView:
        party = self.party
        command = PartyNextUp(party=party.id, revision=party.revision, tables=self.chosen)
        done = self.then_top(f"{party.name} is next up for {notation.joined(self.chosen)}")
        button = self.stand.button("Next up", command, done, tone=Tone.PRIMARY, filled=True)
        return self.plan(self.header(f"{party.name} is next up for…"), party.size, (button,), "")


class MovePicker(PartyPicker):
    def __init__(self, stand: Stand, party_id: str, joining: bool) -> None:
        super().__init__(stand, party_id)
        self.joining = joining
        self.chosen = self.party.tables if joining else ()

    def may_pick(self, table: TableView) -> bool:
        return table.state is TableState.FREE or table.party == self.party_id

    def view(self) -> FloorView:
        party = self.party
        command = PartyMove(party=party.id, revision=party.revision, tables=self.chosen)
        done = self.then_top(f"{party.name} is now at {notation.joined(self.chosen)}")
        label = "Join" if self.joining else "Move"
        button = self.stand.button(label, command, done, tone=Tone.PRIMARY, filled=True)
        title = f"Join a table for {party.name}" if self.joining else f"Move {party.name} to…"
        return self.plan(self.header(title), party.size, (button,), "")


class NewcomerPicker(Picker):
    """For guests who are not on the list: a walk-in, or a reservation that has just arrived."""

    def __init__(
        self,
        stand: Stand,
        name: str,
        size: int,
        seat: Callable[[tuple[str, ...]], Button],
        need: str = "",
    ) -> None:
        super().__init__(stand)
        self._name, self._size, self._seat, self._need = name, size, seat, need

    def may_pick(self, table: TableView) -> bool:
        return table.state in OPEN and table.party is None

    def view(self) -> FloorView:
        header = Header(
            f"A table for {self._name}", notation.dotted(f"Party of {self._size}", self._need)
        )
        return self.plan(header, self._size, (self._seat(self.chosen),), "")
