"""Undo puts back exactly what an action changed, or refuses and says what has happened since.

A rule only names its action, with `offer_undo`. Once every reaction has run, the fields that it
changed are kept with it. What has left the building is put right by `shift.corrections`.
"""

from datetime import timedelta

from appliance.house import House
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import as_json
from appliance.shift.changes import Reverted, changes_made, revert
from appliance.shift.model import Undoable
from broker.messages.base import Command
from broker.messages.parsing import COMMANDS, NotACommand, parse_command, read_object
from broker.messages.traits import Kind, kind_of
from broker.messages.vocabulary import Delivery, Role

UNDO_LASTS = timedelta(minutes=30)
MAX_UNDOABLE = 3000
"""A hundred actions a minute, for as long as an undo lasts."""


def offer_undo(house: House, label: str, inverse: Command | None = None, *, about: str) -> None:
    """`label` says what was done. Give an `inverse` only where guests must hear of the undoing."""
    house.action = Undoable(
        id=house.command_id or house.new_id(),
        at=house.now,
        by=house.by,
        label=label,
        about=about,
        inverse=as_json(inverse) if inverse else "",
    )


def keep_for_undo(house: House, command: Command) -> None:
    action = house.action
    if action is None:
        return
    action.command = command.type
    if not action.inverse:
        action.changes = changes_made(house)
        action.texts_queued = tuple(
            text.id for text in house.outbox.changes()[1] if not text.withdrawn
        )
        stopped = (*house.past_texts.changes()[1], *house.outbox.changes()[1])
        action.texts_stopped = tuple(
            text.id for text in stopped if text.withdrawn or text.delivery is Delivery.EXPIRED
        )
    if action.inverse or action.changes:
        house.undoable.add(action)
    while oldest := house.undoable.oldest():
        if house.now - oldest.at <= UNDO_LASTS and len(house.undoable) <= MAX_UNDOABLE:
            break
        house.undoable.discard(oldest.id)


def withdraw_undo(house: House, about: str) -> None:
    for action in house.undoable:
        if action.about == about:
            house.undoable.discard(action.id)


def still_undoable(house: House) -> list[Undoable]:
    since = house.now - UNDO_LASTS
    return [action for action in house.undoable if action.at >= since]


def role_for(action: Undoable) -> Role:
    command = COMMANDS.get(action.command)
    return command.traits.role if command else Role.SERVER


def take_back(house: House, action_id: str, rulebook: Rulebook) -> Reverted:
    action = house.undoable.get(action_id)
    if action is None or house.now - action.at > UNDO_LASTS:
        raise Refused("That has been undone already, or is over 30 minutes old")
    _check_their_right(house, action)
    if action.overtaken:
        raise Refused(f"That cannot be undone: {action.overtaken}")
    house.undoable.discard(action.id)
    if not action.inverse:
        return revert(house, action)
    try:
        inverse = parse_command(read_object(action.inverse))
    except NotACommand as problem:
        raise Refused(f"That cannot be undone: {problem}") from None
    rulebook.apply(house, inverse)
    # The inverse offered an undo of its own, and a second tap must not redo the mistake.
    house.action = None
    return Reverted(action)


def _check_their_right(house: House, action: Undoable) -> None:
    sender, command = house.device and kind_of(house.device), COMMANDS.get(action.command)
    if sender and command and sender not in command.traits.senders:
        raise Refused("That can only be undone in the back office")
    # Nobody signs in at the kiosk, which acts in the name of whoever is hosting.
    person = next((each for each in house.site.staff if each.name == house.by), None)
    if person is None or sender is Kind.KIOSK:
        return
    if not person.role.is_at_least(role_for(action)):
        raise Refused(f"It takes a {role_for(action)} to undo that")
    if person.role is Role.SERVER and action.by != person.name:
        raise Refused(f"{action.by or 'Someone else'} did that. Ask the host")
