"""Which events belong on a party's timeline. A detail is always our word, never the guest's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from appliance.house import House
from appliance.waitlist.model import Party
from broker.messages.base import Command, Event
from broker.messages.conversation import RatingGiven, TextUnderstood
from broker.messages.kinds import TextKind
from broker.messages.parties import (
    GraceExtended,
    PartyChanged,
    PartyEvent,
    PartyJoined,
    PartyMoved,
    PartyQuoted,
    PartyResized,
)
from broker.messages.shift import AlertRaised
from broker.messages.tables import TableChanged
from broker.messages.texts import TextExpired, TextSent, TextUndelivered
from broker.messages.tickets import TicketSettled
from broker.messages.vocabulary import Audience, LeaveReason, Stage, TableState


class Moment(NamedTuple):
    party: str
    what: str
    detail: str = ""
    staff: str | None = None


def moments_in(house: House, command: Command, events: Sequence[Event]) -> Iterator[Moment]:
    # Tables pushed together change together, and that is one moment.
    found: dict[Moment, None] = {}
    joining = any(isinstance(event, PartyJoined) for event in events)
    for event in events:
        if joining and isinstance(event, PartyChanged):
            continue
        if isinstance(event, PartyEvent) and (party := house.parties.get(event.party)):
            for what, detail in _on_the_list(party, event):
                released = what == Stage.COMPLETED
                staff = party.released_by if released else command.by
                found[Moment(party.id, what, str(detail), staff)] = None
        elif moment := _around_the_party(house, event):
            found[moment] = None
    yield from found


def _on_the_list(party: Party, event: PartyEvent) -> Iterator[tuple[str, object]]:
    match event:
        case PartyJoined():
            yield "joined", party.source
            if event.quote_minutes:
                yield "quoted", event.quote_minutes
        case PartyQuoted():
            yield "quoted", event.quote_minutes
        case PartyResized():
            yield "resized", event.size
        case PartyChanged(fields=("tables",)):
            yield "moved", "+".join(party.tables)
        case PartyChanged() if event.fields:
            yield "changed", ", ".join(event.fields)
        case GraceExtended():
            yield "extended", ""
        case PartyMoved() if party.swept:
            yield "swept", ""
        case PartyMoved(stage=Stage.WALKED_AWAY):
            yield event.stage, party.leave_reason or LeaveReason.NONE_GIVEN
        case PartyMoved() if event.was not in (None, Stage.INQUIRY):
            yield event.stage, "+".join(event.tables)


def _around_the_party(house: House, event: Event) -> Moment | None:
    match event:
        case TextSent() | TextExpired() | TextUndelivered() if (
            event.about and event.kind != TextKind.ALERT
        ):
            return Moment(event.about, event.type.removeprefix("text."), event.kind)
        case TextUnderstood():
            theirs = [party for party in house.parties if party.mobile == event.sender]
            return Moment(theirs[-1].id, "said", ", ".join(event.intents)) if theirs else None
        case TableChanged(state=TableState.PAID) if event.party:
            return Moment(event.party, "paid")
        case TicketSettled() if event.party:
            return Moment(event.party, "ticket", event.how)
        case AlertRaised(audience=Audience.MANAGER) if event.party:
            return Moment(event.party, "alert", event.kind)
        case RatingGiven():
            return Moment(event.party, "rated", str(event.stars))
    return None
