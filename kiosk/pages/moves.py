"""The one-tap moves: ready, seat, and taking a piece of advice."""

from broker import notation
from broker.boards import PartyView
from broker.messages.parties import PartyCalled, PartyExtend, PartyReady, PartySeat
from broker.messages.reservations import AdviceView, ReservationArrive
from broker.messages.vocabulary import Arrival, Stage
from kiosk.stand.pieces import Button, Line, Tone, act
from kiosk.stand.stand import Done, Stand

MORE_TIME_MINUTES = 5


def is_due(stand: Stand, advice: AdviceView) -> bool:
    return advice.seat_at is None or advice.seat_at <= stand.now


def tables_for(stand: Stand, party: PartyView) -> tuple[str, ...]:
    """The tables held for a party, or else those that it is advised to have now."""
    if party.next_up and party.tables:  # Only part of what they wait for is held so far.
        return ()
    advice = stand.evening.advice.get(party.id)
    return party.tables or (advice.tables if advice and is_due(stand, advice) else ())


def ready(stand: Stand, party: PartyView, tables: tuple[str, ...], take: bool = False) -> Button:
    command = PartyReady(party=party.id, revision=party.revision, tables=tables, take=take)
    where = notation.joined(tables)
    message = f"{notation.table(tables)} is ready for {party.name}"
    if not tables:
        message = f"Ready for {party.name}, with no table held"
    done = Done(message, then=act(stand.to_top))
    tone = Tone.PRIMARY if tables else Tone.PLAIN
    return stand.button("Ready", command, done, detail=where, tone=tone, filled=bool(tables))


def seat(stand: Stand, party: PartyView, tables: tuple[str, ...], take: bool = False) -> Button:
    command = PartySeat(party=party.id, revision=party.revision, tables=tables, take=take)
    where = notation.joined(tables)
    done = seated(stand, party.name, where, party.accessibility)
    filled = party.stage is not Stage.WAITING
    return stand.button("Seat", command, done, detail=where, tone=Tone.GO, filled=filled)


def seated(stand: Stand, name: str, where: str, accessibility: str = "") -> Done:
    caution = ""
    if accessibility:
        # A caution covers the hub's own prompts while the host walks off, so it repeats this one.
        allergies = "" if stand.board.link_up else "Ask about allergies"
        caution = notation.dotted(allergies, f"Before you walk: {accessibility}")
    return Done(f"{name} seated at {where}", caution, act(stand.to_top))


def called(stand: Stand, party: PartyView) -> Button:
    command = PartyCalled(party=party.id, revision=party.revision)
    done = Done(f"{party.name} has been told", then=act(stand.to_top))
    return stand.button("Told them", command, done, tone=Tone.WARN)


def more_time(stand: Stand, party: PartyView) -> Button:
    command = PartyExtend(party=party.id, revision=party.revision, minutes=MORE_TIME_MINUTES)
    done = f"{party.name} has {MORE_TIME_MINUTES} more minutes"
    return stand.button(f"+{MORE_TIME_MINUTES} min", command, done)


def arrive(stand: Stand, reservation: str, name: str, tables: tuple[str, ...]) -> Button:
    """The party's id comes from the booking's, so two stands cannot both bring it in."""
    command = ReservationArrive(
        reservation=reservation, party=f"booked-{reservation}"[:200], tables=tables
    )
    if not tables:
        return stand.button("Arrived", command, f"{name} is on the list")
    where = notation.joined(tables)
    return stand.button("Seat", command, seated(stand, name, where), detail=where, tone=Tone.GO)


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
