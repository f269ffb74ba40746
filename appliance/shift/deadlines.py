"""A timer is a stored deadline, which whoever runs the rules turns into a command."""

from datetime import datetime, timedelta

from appliance.house import House
from appliance.rulebook import Rulebook
from appliance.shift.model import Deadline, DeadlineKind
from broker.messages.base import Command
from broker.messages.traits import (
    Traits,
)

MISSED_AFTER = timedelta(minutes=2)
GIVE_WAY = (DeadlineKind.BOOK_LEAVES_ROOM,)
"""Their rules are stopped by `GaveWay` when a command comes, and must catch it."""


class DeadlineDue(Command):
    traits = Traits(moves_estimates=True)
    type: str = "deadline.due"
    deadline: str


def set_deadline(
    house: House,
    kind: DeadlineKind,
    subject: str,
    due: datetime,
    *,
    awaits_replies: bool = False,
    calendar: bool = False,
    erases: bool = False,
) -> None:
    """Replaces any deadline of this kind for this subject."""
    house.deadlines.add(
        Deadline(
            id=_key(kind, subject),
            kind=kind,
            subject=subject,
            due=due,
            awaits_replies=awaits_replies,
            calendar=calendar,
            erases=erases,
        )
    )


def find_deadline(house: House, kind: DeadlineKind, subject: str) -> Deadline | None:
    return house.deadlines.get(_key(kind, subject))


def clear_deadline(house: House, kind: DeadlineKind, subject: str) -> None:
    house.deadlines.discard(_key(kind, subject))


def next_due(house: House, now: datetime) -> Deadline | None:
    """The earliest deadline to act on. Of two at one instant, the one that was set first."""
    due = (each for each in house.deadlines if each.due <= now and _can_act(house, each))
    return min(due, key=lambda each: each.due, default=None)


def fall_due(house: House, deadline_id: str, rulebook: Rulebook) -> None:
    deadline = house.deadlines[deadline_id]
    if deadline.awaits_replies and not house.shift.link_up:
        deadline.unheard = True
        rulebook.unheard[deadline.kind](house, deadline)
        return
    house.deadlines.discard(deadline_id)
    if house.now - deadline.due > MISSED_AFTER and not deadline.unheard:
        deadline.missed = True
    rulebook.deadlines[deadline.kind](house, deadline)


def _can_act(house: House, deadline: Deadline) -> bool:
    if deadline.erases:
        return house.clock_trusted
    if not deadline.awaits_replies:
        return True
    return house.replies_through >= deadline.due if house.shift.link_up else not deadline.unheard


def _key(kind: DeadlineKind, subject: str) -> str:
    return f"{kind}:{subject}"
