"""Tonight's list: the page that the host lives on."""

from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from broker import notation
from broker.boards import PartyView
from broker.messages.vocabulary import Delivery, Stage
from kiosk.pages import moves
from kiosk.pages.party import PartyPage, seat_or_pick
from kiosk.pages.quoting import QuotePage
from kiosk.pages.shift import print_list
from kiosk.stand.badges import DELIVERIES, party_chips
from kiosk.stand.pieces import Button, Chip, Tone
from kiosk.stand.stand import Page
from kiosk.stand.views import Figure, Header, PartyRow, QueueView, Timing

FULL_COUNTDOWN_BAR = timedelta(minutes=10)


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
            tone=Tone.PLAIN if party.stage is Stage.WAITING else Tone.WARN,
            chips=party_chips(party, self.stand.evening),
            delivery=self._delivery(party),
            timing=self._timing(party),
            buttons=(self._next_step(party), seat_or_pick(self.stand, party)),
            act=self.stand.opens(PartyPage, party.id),
        )

    def _delivery(self, party: PartyView) -> Chip | None:
        if party.delivery is Delivery.QUEUED and not self.stand.board.link_up:
            return DELIVERIES[Delivery.EXPIRED]
        return DELIVERIES[party.delivery] if party.delivery else None

    def _timing(self, party: PartyView) -> Timing:
        now = self.stand.now
        waited = notation.minutes_between(party.joined_at, now)
        if party.grace_ends and party.stage is Stage.NOTIFIED:
            left = party.grace_ends - now
            if left <= timedelta():
                return Timing("0:00", "time is up", 0, Tone.DANGER)
            share = round(min(1, left / FULL_COUNTDOWN_BAR), 2)
            return Timing(notation.countdown(now, party.grace_ends), "to arrive", share, Tone.WARN)
        if party.stage is not Stage.WAITING:
            return Timing(f"{waited} min", "not told yet", 0, Tone.WARN)
        quoted = party.quote_minutes
        if not quoted:
            return Timing(f"{waited} min", "needs a quote" if quoted is None else "no wait quoted")
        if waited > quoted:
            return Timing(f"{waited} / {quoted}", f"{waited - quoted} min over", 1, Tone.DANGER)
        return Timing(f"{waited} / {quoted}", f"{quoted - waited} min left", waited / quoted)

    def _next_step(self, party: PartyView) -> Button:
        if party.stage is Stage.NOTIFIED:
            return moves.more_time(self.stand, party)
        if party.stage is Stage.TABLE_READY:
            return moves.called(self.stand, party)
        tables = moves.tables_for(self.stand, party)
        if party.quote_minutes is not None or tables:
            return moves.ready(self.stand, party, tables)
        return Button("Quote…", self.stand.opens(QuotePage, party.id), tone=Tone.WARN)
