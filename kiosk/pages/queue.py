"""Tonight's list: the page that the host lives on."""

from dataclasses import replace
from itertools import groupby

from broker import notation
from broker.boards import PartyView
from broker.messages.vocabulary import Stage
from broker.timing import timing
from kiosk.pages.party import PartyPage, step_button
from kiosk.pages.shift import print_list
from kiosk.stand.badges import chip, party_chips
from kiosk.stand.pieces import Tone
from kiosk.stand.stand import Page
from kiosk.stand.views import Figure, Header, PartyRow, QueueView


class QueuePage(Page):
    def view(self) -> QueueView:
        return QueueView(self._header(), tuple(map(self._row, self.stand.board.queue)))

    def _header(self) -> Header:
        board = self.stand.board
        ready = sum(party.stage is not Stage.WAITING for party in board.queue)
        detail = notation.dotted(
            notation.count(sum(party.size for party in board.queue), "guest"),
            f"{ready} ready" if ready else "",
            "joins paused" if board.paused else "",
        )
        clock = self.stand.evening.clock(self.stand.now)
        paper = replace(print_list(self.stand), icon="print", icon_only=True)
        return Header(f"{len(board.queue)} waiting", detail, self._waits(), clock, (paper,))

    def _waits(self) -> tuple[Figure, ...]:
        """Neighbouring sizes with the same wait share one figure."""
        figures = []
        for minutes, waits in groupby(self.stand.board.waits, lambda wait: wait.minutes):
            first, *others = (wait.size for wait in waits)
            sizes = f"{first}–{others[-1]}" if others else str(first)
            tone = Tone.GO if minutes == 0 else Tone.PLAIN
            figures.append(Figure(f"For {sizes}", notation.wait(minutes), tone))
        return tuple(figures)

    def _row(self, party: PartyView) -> PartyRow:
        return PartyRow(
            key=party.id,
            name=party.name,
            size=str(party.size),
            tone=party.tone,
            chips=party_chips(party),
            delivery=chip(party.text_mark) if party.text_mark else None,
            timing=timing(party, self.stand.now),
            buttons=tuple(step_button(self.stand, party, step) for step in party.steps),
            act=self.stand.opens(PartyPage, party.id),
        )
