"""The one-tap moves: ready, seat, and taking a piece of advice."""

from broker import notation, steps
from broker.boards import PartyView
from broker.messages.reservations import AdviceView, ReservationArrive
from broker.messages.vocabulary import Arrival, Stage, Step
from broker.steps import Offer
from kiosk.stand.pieces import Button, Line, Tone, act
from kiosk.stand.stand import Done, Stand

_STAY = (Step.ARRIVE, Step.MORE_TIME, Step.NOT_NEXT_UP, Step.REPRINT, Step.RESTORE)
"""After any other step, the host is taken back to the list or the floor."""


def button(stand: Stand, offer: Offer, done: Done | None = None) -> Button:
    """A step that is one command."""
    if offer.command is None:
        return Button(offer.label)
    if isinstance(offer.command, ReservationArrive) and offer.command.tables:
        done = done or _booking_seated(stand, offer.command)
    done = done or Done(offer.done, then=None if offer.step in _STAY else act(stand.to_top))
    return stand.button(
        offer.label, offer.command, done, detail=offer.detail, tone=offer.tone, filled=offer.filled
    )


def is_due(stand: Stand, advice: AdviceView) -> bool:
    return advice.seat_at is None or advice.seat_at <= stand.now


def tables_for(stand: Stand, party: PartyView) -> tuple[str, ...]:
    return party.offered_tables


def ready(stand: Stand, party: PartyView, tables: tuple[str, ...], take: bool = False) -> Button:
    return button(stand, steps.ready(party, tables, take))


def seat(stand: Stand, party: PartyView, tables: tuple[str, ...], take: bool = False) -> Button:
    done = seated(stand, party.name, notation.joined(tables), party.accessibility, party.pager)
    return button(stand, steps.seat(party, tables, take), done)


def seated(
    stand: Stand, name: str, where: str, accessibility: str = "", pager: int | None = None
) -> Done:
    caution = ""
    if accessibility or pager:
        # A caution covers the hub's own prompts while the host walks off, so it repeats this one.
        allergies = "" if stand.board.link_up else "Ask about allergies"
        need = accessibility and f"Before you walk: {accessibility}"
        caution = notation.dotted(f"Take pager {pager} back" if pager else "", allergies, need)
    return Done(f"{name} seated at {where}", caution, act(stand.to_top))


def _booking_seated(stand: Stand, command: ReservationArrive) -> Done | None:
    for each in stand.board.reservations:
        if each.id == command.reservation:
            return seated(stand, each.name, notation.joined(command.tables), each.accessibility)
    return None


def called(stand: Stand, party: PartyView) -> Button:
    return button(stand, steps.for_party(Step.CALLED, party))


def more_time(stand: Stand, party: PartyView) -> Button:
    return button(stand, steps.for_party(Step.MORE_TIME, party))


def arrive(stand: Stand, reservation: str, name: str, tables: tuple[str, ...]) -> Button:
    return button(stand, steps.arrive(reservation, name, tables))


def advice_line(stand: Stand, advice: AdviceView) -> Line:
    party = stand.evening.parties.get(advice.party or "")
    due = is_due(stand, advice)
    when = "" if due or not advice.seat_at else f" at {stand.evening.clock(advice.seat_at)}"
    title = f"{notation.table(advice.tables)}{when} for {advice.name} ({advice.size})"
    buttons: tuple[Button, ...] = ()
    if due and party and party.stage is Stage.WAITING:
        here = party.arrival is not Arrival.NOT_HERE
        buttons = (ready(stand, party, advice.tables), seat(stand, party, advice.tables))
        buttons = buttons if here else buttons[:1]
    elif due and party:
        buttons = (seat(stand, party, advice.tables),)
    elif due and advice.reservation:
        buttons = (arrive(stand, advice.reservation, advice.name, advice.tables),)
    detail = notation.dotted(party.accessibility if party else "", *advice.reasons)
    key = f"advice {advice.party or advice.reservation}"
    return Line(key, title, detail, "bulb", Tone.PRIMARY, buttons=buttons)
