"""Restarts and jumps of the clock, neither of which may expire anyone.

A Pi boots with the last time that it saved, and jumps when it finds the network. Across a jump
every wait keeps its length: the instants in tonight's records move with the clock.
"""

from datetime import datetime, timedelta

from appliance.house import House
from appliance.records import Record
from appliance.rulebook import Rulebook
from appliance.shift.alerts import raise_alert
from broker.messages.kinds import AlertKind
from broker.messages.shift import ClockJump, ClockJumped, ClockTick, HubRestart
from broker.messages.vocabulary import Audience

WORTH_TELLING = timedelta(minutes=5)

rules = Rulebook()


@rules.on(ClockTick)
def let_time_pass(house: House, command: ClockTick) -> None:
    pass


@rules.on(HubRestart)
def resume(house: House, command: HubRestart) -> None:
    house.clock.restarts += 1
    seen_at = house.clock.seen_at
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
    house.emit(ClockJumped(seconds=jump.total_seconds()))


def _mark_missed(house: House) -> None:
    for deadline in house.deadlines:
        if deadline.due <= house.now:
            deadline.missed = True
