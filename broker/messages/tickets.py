"""Paper: allergy tickets, the kitchen's heads-up, and the list for when everything fails."""

from datetime import datetime

from pydantic import Field

from broker.messages.base import Command, Event, Id, Message, Name, Note
from broker.messages.traits import STAND, Export, Kind, Traits
from broker.messages.vocabulary import Role, Word


class TicketKind(Word):
    ALLERGY = "allergy"
    HEADS_UP = "heads_up"
    LIST = "list"
    TEST = "test"
    RECOVERY = "recovery"


class TicketJob(Message):
    """The one ticket to print now. The hub repeats it until it is reported printed."""

    id: str
    kind: TicketKind
    heading: str
    tables: tuple[str, ...] = ()
    large: str = ""
    """What the cook must not miss, in large type."""
    lines: tuple[str, ...] = ()
    offered_at: datetime


class TicketPrinted(Command):
    traits = Traits((Kind.PRINTER,))
    type: str = "ticket.printed"
    ticket: Id
    confirmed: bool = True
    """False from a printer that cannot answer: sent, not confirmed."""


class TicketFailed(Command):
    """Not printed yet, and why. The hub keeps offering it."""

    traits = Traits((Kind.PRINTER,))
    type: str = "ticket.failed"
    ticket: Id
    problem: Note


class TicketTold(Command):
    """A named person says that they told the kitchen, which ends the alarm."""

    traits = Traits(STAND, Role.SERVER)
    type: str = "ticket.told"
    ticket: Id
    person: Name | None = None
    """Defaults to `by`."""


class TicketReprint(Command):
    traits = Traits(STAND, Role.SERVER, Export.AS_SENT)
    type: str = "ticket.reprint"
    party: Id


class PrintList(Command):
    traits = Traits(STAND, Role.HOST)
    type: str = "print.list"


class PrintTest(Command):
    traits = Traits(STAND, Role.HOST)
    type: str = "print.test"


class PrintRecoveryCode(Command):
    """The USB stick's. The hub forgets it once the slip has printed, or after five minutes."""

    traits = Traits((Kind.KIOSK,))
    type: str = "print.recovery_code"
    code: str = Field(pattern=r"^[0-9]+$", max_length=40, repr=False)


class TicketQueued(Event):
    """An allergy ticket. Other paper is a `SlipQueued`."""

    type: str = "ticket.queued"
    ticket: str
    party: str
    tables: tuple[str, ...]
    text: str


class SlipQueued(Event):
    type: str = "slip.queued"
    ticket: str
    kind: TicketKind
    text: str


class TicketSettled(Event):
    type: str = "ticket.settled"
    ticket: str
    party: str | None
    how: str
    """`printed`, `unconfirmed` or `told`."""
