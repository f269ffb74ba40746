"""Running the shift: the host on duty, pace, remote joins, sections, and who has been and gone."""

from broker import notation
from broker.boards import PartyView, SectionView
from broker.messages.shift import ShiftSet
from broker.messages.tables import SectionSet
from broker.messages.tickets import PrintList
from kiosk.pages.base import InnerPage
from kiosk.pages.forms import NameForm
from kiosk.pages.health import HealthPage, count_problems
from kiosk.pages.night import ClosingPage, TonightsSheetPage
from kiosk.pages.party import PartyPage, put_back
from kiosk.pages.servers import ServersPage
from kiosk.pages.stick import stick_button
from kiosk.stand.badges import party_chips
from kiosk.stand.pieces import Button, Line, Tone
from kiosk.stand.stand import Page, Stand
from kiosk.stand.views import ListView, SheetView, TitleBar, in_rows

PACE_STEP_MINUTES = 5
PACES_MINUTES = range(-60, 121)


def print_list(stand: Stand) -> Button:
    return stand.button("Print the list", PrintList(), "The list is queued for the printer")


class MorePage(Page):
    def view(self) -> SheetView:
        stand, board = self.stand, self.stand.board
        problems = count_problems(stand)
        pages = [
            Button("Servers", stand.opens(ServersPage), f"{len(board.working)} on the floor"),
            Button("Sections", stand.opens(SectionsPage), "open, closed"),
            Button(
                "Seated",
                stand.opens(SeatedPage),
                notation.count(len(board.seated), "party", "parties"),
            ),
            Button("Finished", stand.opens(FinishedPage), "and no-shows"),
            Button(
                "Health",
                stand.opens(HealthPage),
                notation.count(problems, "problem") if problems else "all working",
                tone=Tone.DANGER if problems else Tone.PLAIN,
            ),
            Button("Tonight", stand.opens(TonightsSheetPage), "sheet and notes"),
            print_list(stand),
            *stick_button(stand),
        ]
        service = notation.plainly(board.service) if board.service else "Not in service"
        closing = Button("Close the night…", stand.opens(ClosingPage))
        bar = TitleBar(board.restaurant, service, buttons=(closing,))
        return SheetView(bar, (self._host(), self._pace(), self._joins()), in_rows(pages, 2))

    def _host(self) -> Line:
        change = Button("Change", self.stand.opens(_host_form))
        return Line(
            "host", self.stand.board.host_name or "Nobody", "Host on duty", buttons=(change,)
        )

    def _pace(self) -> Line:
        pace = self.stand.board.pace_minutes
        buttons = tuple(
            self.stand.button(label, ShiftSet(pace_minutes=pace + step))
            if pace + step in PACES_MINUTES
            else Button(label)
            for label, step in (("−5", -PACE_STEP_MINUTES), ("+5", PACE_STEP_MINUTES))
        )
        title = f"Pace: {pace:+} min" if pace else "Pace: normal"
        tone = Tone.WARN if pace else Tone.PLAIN
        return Line("pace", title, "Added to every quote", tone=tone, buttons=buttons)

    def _joins(self) -> Line:
        paused = self.stand.board.paused
        switch = self.stand.button("Resume" if paused else "Pause", ShiftSet(paused=not paused))
        title = "Remote joins are paused" if paused else "Remote joins are open"
        tone = Tone.WARN if paused else Tone.PLAIN
        return Line("joins", title, "Web, QR, text and phone", tone=tone, buttons=(switch,))


def _host_form(stand: Stand) -> Page:
    return NameForm(stand, "Host on duty", stand.evening.people, lambda n: ShiftSet(host_name=n))


def _server_form(stand: Stand, section: str) -> Page:
    question = f"Server for section {section}"
    return NameForm(
        stand, question, stand.evening.people, lambda n: SectionSet(section=section, server=n)
    )


class SectionsPage(InnerPage):
    def view(self) -> ListView:
        bar = self.bar("Sections", "Covers are those seated in the last hour")
        return ListView(bar, tuple(map(self._line, self.stand.board.sections)))

    def _line(self, section: SectionView) -> Line:
        stand, name = self.stand, section.name
        switch = stand.button(
            "Open" if section.closed else "Close",
            SectionSet(section=name, closed=not section.closed),
            f"Section {name} is {'open' if section.closed else 'closed'}",
        )
        buttons = [Button("Server…", stand.opens(_server_form, name)), switch]
        if section.server:
            nobody = SectionSet(section=name, server="")
            buttons.insert(0, stand.button("No server", nobody, tone=Tone.QUIET))
        return Line(
            name,
            notation.dotted(name, section.server, "closed" if section.closed else ""),
            f"{notation.count(section.covers, 'cover')} on {section.seats} seats",
            tone=Tone.WARN if section.closed else Tone.PLAIN,
            buttons=tuple(buttons),
        )


class SeatedPage(InnerPage):
    def view(self) -> ListView:
        lines = tuple(map(self._line, self.stand.board.seated))
        return ListView(self.bar("Seated now"), lines, "Nobody is seated")

    def _line(self, party: PartyView) -> Line:
        stand = self.stand
        minutes = notation.minutes_between(party.seated_at or stand.now, stand.now)
        title = f"{notation.table(party.tables)} · {party.name} ({party.size}) · {minutes} min"
        chips = party_chips(party)
        return Line(party.id, title, chips=chips, act=stand.opens(PartyPage, party.id))


class FinishedPage(InnerPage):
    def view(self) -> ListView:
        lines = tuple(map(self._line, self.stand.board.finished))
        return ListView(self.bar("Finished tonight", "Latest first"), lines, "Nobody has left yet")

    def _line(self, party: PartyView) -> Line:
        stand, gave_up = self.stand, bool(party.steps)
        ended = stand.evening.clock(party.ended_at)
        return Line(
            party.id,
            f"{party.name} ({party.size})",
            notation.dotted(party.state, ended, notation.table(party.tables)),
            "no_show" if gave_up else "tick",
            buttons=(put_back(stand, party),) if gave_up else (),
            act=stand.opens(PartyPage, party.id),
        )
