"""Short pages of choices about a party: its preferences, its place, and why it left."""

from collections.abc import Mapping
from typing import Any

from broker import notation
from broker.messages.base import Command
from broker.messages.guests import GuestEdit
from broker.messages.parties import (
    PartyEdit,
    PartyLeave,
    PartyNoShow,
    PartyNote,
    PartyRemove,
    PartyReorder,
)
from broker.messages.vocabulary import Arrival, Badge, Language, LeaveReason, Seating, Stage
from kiosk.pages.base import AboutParty
from kiosk.stand.pieces import Button, Line, Tone
from kiosk.stand.views import ListView, SheetView, in_rows

YES_OR_NO = {"No": False, "Yes": True}
HIGH_CHAIRS = {str(number): number for number in range(5)}
LANGUAGES = {"English": Language.ENGLISH, "Español": Language.SPANISH}


class WishesPage(AboutParty):
    def view(self) -> ListView:
        party = self.party
        lines = [
            self._choices("Seating", "seating", {notation.plainly(s): s for s in Seating}),
            self._choices("Bar will do", "bar_ok", YES_OR_NO),
            self._choices("Who is here", "arrival", {notation.plainly(a): a for a in Arrival}),
            self._choices("High chairs", "high_chairs", HIGH_CHAIRS),
            self._choices("Texts in", "language", LANGUAGES, PartyEdit),
        ]
        if party.mobile:
            vip = Badge.VIP in party.badges
            buttons = tuple(
                self._option(label, GuestEdit(mobile=party.mobile, vip=value), value == vip)
                for label, value in YES_OR_NO.items()
            )
            lines.append(Line("vip", "VIP", "Remembered for their next visits", buttons=buttons))
        return ListView(self.bar(f"Preferences for {party.name}"), tuple(lines))

    def _choices(
        self, title: str, field: str, options: Mapping[str, Any], kind: type[Command] = PartyNote
    ) -> Line:
        party = self.party
        seen = {"party": party.id, "revision": party.revision}
        buttons = tuple(
            self._option(
                label, kind.model_validate({**seen, field: value}), getattr(party, field) == value
            )
            for label, value in options.items()
        )
        return Line(field, title, buttons=buttons)

    def _option(self, label: str, command: Command, chosen: bool) -> Button:
        tone = Tone.PRIMARY if chosen else Tone.PLAIN
        return self.stand.button(label, command, tone=tone, filled=chosen)


class PlacePage(AboutParty):
    def view(self) -> ListView:
        party, queue = self.party, self.stand.board.queue
        place = party.position or 1
        steps = {"First": 1, "Up": place - 1, "Down": place + 1, "Last": len(queue)}
        buttons = [self._to(label, position) for label, position in steps.items()]
        first_shown = max(0, min(place - 3, len(queue) - 5))
        lines = tuple(
            Line(
                other.id,
                f"{other.position}.  {other.name} ({other.size})",
                icon="next" if other.id == party.id else "",
                tone=Tone.PRIMARY if other.id == party.id else Tone.QUIET,
            )
            for other in queue[first_shown : first_shown + 5]
        )
        return ListView(self.bar("Reorder", f"No. {place} of {len(queue)}", *buttons), lines)

    def _to(self, label: str, position: int) -> Button:
        party = self.party
        if position == party.position or not 1 <= position <= len(self.stand.board.queue):
            return Button(label)
        command = PartyReorder(party=party.id, revision=party.revision, position=position)
        return self.stand.button(label, command, f"{party.name} is now no. {position}")


class LeavingPage(AboutParty):
    def view(self) -> SheetView:
        stand, party = self.stand, self.party
        done = self.then_top(f"{party.name} is off the list")
        buttons = [
            stand.button(
                "No reason given" if reason is LeaveReason.NONE_GIVEN else notation.plainly(reason),
                PartyLeave(party=party.id, revision=party.revision, reason=reason),
                done,
            )
            for reason in LeaveReason
        ]
        mistake = PartyRemove(party=party.id, revision=party.revision)
        buttons.append(stand.button("Added by mistake", mistake, done, detail="not counted"))
        if party.stage is Stage.NOTIFIED:
            no_show = PartyNoShow(party=party.id, revision=party.revision)
            detail = "counted against the guest"
            buttons.append(stand.button("No-show", no_show, done, detail=detail, tone=Tone.DANGER))
        bar = self.bar(f"Take {party.name} off the list", "Why are they going?")
        return SheetView(bar, (), in_rows(buttons, 2))
