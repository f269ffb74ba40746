"""Restarts and jumps of the clock, neither of which may expire anyone.

A Pi boots with the last time that it saved, and jumps when it finds the network. Across a jump
every wait keeps its length: the instants in tonight's records move with the clock.

A leap is a jump, or a gap between two starts, so long that the date itself may have been wrong.
Leaps are summed, and each guest notes the sum when seen, so that the guest book can be put right.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from appliance.house import House
from appliance.records import Record
from appliance.rulebook import Rulebook
from appliance.shift.alerts import raise_alert
from appliance.shift.model import DeadlineKind
from broker.messages.kinds import AlertKind
from broker.messages.shift import ClockJump, ClockJumped, ClockTick, DayClosed, HubRestart
from broker.messages.vocabulary import Audience

WORTH_TELLING = timedelta(minutes=5)
A_LEAP = timedelta(days=14)

_KEEPS_FOR_A_WHILE = (
    DeadlineKind.ERASE_VISIT,
    DeadlineKind.ERASE_LINES,
    DeadlineKind.RATING_LAPSES,
)

rules = Rulebook()


@rules.on(ClockTick)
def let_time_pass(house: House, command: ClockTick) -> None:
    pass


@rules.on(HubRestart)
def resume(house: House, command: HubRestart) -> None:
    house.clock.restarts += 1
    seen_at = house.clock.seen_at
    if seen_at is not None and house.now - seen_at >= A_LEAP:
        house.clock.leapt_seconds += round((house.now - seen_at).total_seconds())
    if seen_at is not None and seen_at > house.now:
        _move_with_the_clock(house, house.now - seen_at)
    _mark_missed(house)


@rules.on(ClockJump)
def follow_the_clock(house: House, command: ClockJump) -> None:
    jump = timedelta(seconds=command.seconds)
    _move_with_the_clock(house, jump)
    _mark_missed(house)
    if abs(jump) >= WORTH_TELLING and len(house.parties):
        message = "The clock was corrected. Waits and countdowns carry on from where they were."
        raise_alert(house, Audience.HOST, AlertKind.CLOCK, message)


def move_instants(record: Record, jump: timedelta) -> None:
    for name, value in list(vars(record).items()):
        if isinstance(value, datetime):
            setattr(record, name, value + jump)


def _move_with_the_clock(house: House, jump: timedelta) -> None:
    waits = [deadline for deadline in house.deadlines if not deadline.calendar]
    # A finished visit is history, and stays at the time when it happened.
    unfinished = [party for party in house.parties if party.ended_at is None]
    for records in (waits, unfinished, house.tables, house.tickets, house.alerts, house.undoable):
        for record in records:
            move_instants(record, jump)
    for action in house.undoable:
        action.overtaken = "the clock has been corrected since"
    # A text may name a time of day, so a jump forward lets it expire. One back must not prolong it.
    for text in house.outbox:
        text.expires_at += min(jump, timedelta())
    if abs(jump) >= A_LEAP:
        _leap(house, jump)
    house.emit(ClockJumped(seconds=jump.total_seconds()))


def _leap(house: House, jump: timedelta) -> None:
    """What waits to be erased is kept for as long as it would have been, and no longer."""
    house.clock.leapt_seconds += round(jump.total_seconds())
    for deadline in house.deadlines:
        if deadline.kind in _KEEPS_FOR_A_WHILE:
            deadline.due += jump
    for thread in house.threads:
        move_instants(thread, jump)
        thread.lines = tuple(replace(line, at=line.at + jump) for line in thread.lines)


@rules.after(DayClosed)
def note_a_clock_known_to_be_right(house: House, event: DayClosed) -> None:
    """One that is behind a day that we have lived through is wrong, whatever the system says."""
    clock = house.clock
    if (
        house.clock_checked
        and clock.leapt_seconds > clock.leapt_when_checked - A_LEAP.total_seconds()
    ):
        clock.leapt_when_checked = clock.leapt_seconds


def _mark_missed(house: House) -> None:
    for deadline in house.deadlines:
        if deadline.due <= house.now:
            deadline.missed = True
