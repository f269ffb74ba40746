"""The host's own quote, in place of the automatic one."""

import math
from collections.abc import Callable

from broker import notation
from broker.messages.base import MAX_QUOTE_MINUTES
from broker.messages.parties import PartyQuote
from kiosk.pages.base import AboutParty, InnerPage
from kiosk.stand.pieces import Button, Tone, act
from kiosk.stand.stand import Stand
from kiosk.stand.views import SheetView, in_rows

STEP_MINUTES = 5
QUOTES_MINUTES = (*range(0, 61, STEP_MINUTES), 70, 80, 90, 105, 120, 150, 180)
QUOTES_ACROSS = 5


class QuotePage(AboutParty):
    def view(self) -> SheetView:
        party, suggestion = self.party, self._suggestion()
        suggested = () if suggestion is None else (self._quote(suggestion, suggested=True),)
        detail = f"Party of {party.size} · minutes from now"
        bar = self.bar(f"Quote for {party.name}", detail, *suggested)
        return SheetView(bar, (), in_rows(list(map(self._quote, QUOTES_MINUTES)), QUOTES_ACROSS))

    def _suggestion(self) -> int | None:
        if self.party.expected_at is None:
            return None
        minutes = max(0, (self.party.expected_at - self.stand.now).total_seconds() / 60)
        return min(MAX_QUOTE_MINUTES, math.ceil(minutes / STEP_MINUTES) * STEP_MINUTES)

    def _quote(self, minutes: int, suggested: bool = False) -> Button:
        party = self.party
        return self.stand.button(
            notation.wait(minutes),
            PartyQuote(party=party.id, revision=party.revision, quote_minutes=minutes),
            self.then_top(f"{party.name} quoted {minutes} min"),
            detail="suggested" if suggested else "",
            tone=Tone.PRIMARY if suggested else Tone.PLAIN,
            filled=suggested,
        )


class OwnQuotePage(InnerPage):
    """For a party that is still being added."""

    def __init__(self, stand: Stand, keep: Callable[[int | None], object]) -> None:
        super().__init__(stand)
        self._keep = keep

    def view(self) -> SheetView:
        quotes = [Button(notation.wait(each), act(self._pick, each)) for each in QUOTES_MINUTES]
        automatic = Button("Automatic", act(self._pick, None), tone=Tone.PRIMARY)
        bar = self.bar("Your own quote", "Minutes from now", automatic)
        return SheetView(bar, (), in_rows(quotes, QUOTES_ACROSS))

    def _pick(self, minutes: int | None) -> None:
        self._keep(minutes)
        self.stand.close(self)
