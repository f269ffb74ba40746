"""The hub's marks on a party, as chips."""

from broker.boards import Mark, PartyView
from kiosk.stand.evening import Evening
from kiosk.stand.pieces import Chip


def chip(mark: Mark) -> Chip:
    return Chip(mark.label, mark.tone, mark.icon, mark.short)


def party_chips(party: PartyView, evening: Evening | None = None) -> tuple[Chip, ...]:
    return tuple(map(chip, party.marks))
