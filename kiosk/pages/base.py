"""What pages share: a title bar with a way back, and a subject that may vanish."""

from broker.boards import PartyView
from kiosk.stand.pieces import Button, Tone, act
from kiosk.stand.stand import Done, Page, Stand
from kiosk.stand.views import TitleBar


class InnerPage(Page):
    """A page that was opened from another."""

    def bar(self, title: str, detail: str = "", *buttons: Button) -> TitleBar:
        leave = act(self.stand.close, self)
        back = Button("Back", leave, icon="back", tone=Tone.QUIET, icon_only=True)
        return TitleBar(title, detail, back=(back,), buttons=buttons)

    def then_close(self, message: str = "") -> Done:
        return Done(message, then=act(self.stand.close, self))

    def then_top(self, message: str) -> Done:
        return Done(message, then=act(self.stand.to_top))


class AboutParty(InnerPage):
    def __init__(self, stand: Stand, party_id: str) -> None:
        super().__init__(stand)
        self.party_id = party_id

    @property
    def party(self) -> PartyView:
        return self.stand.whole(self.stand.evening.parties[self.party_id])

    def follow(self) -> None:
        if self.party_id not in self.stand.evening.parties:
            self.stand.close(self)
