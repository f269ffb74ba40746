"""Which role may send which command."""

from appliance.web.hub import Person
from broker.messages.parsing import COMMANDS
from broker.messages.traits import Kind
from broker.messages.vocabulary import Role


def may_send(person: Person, command_type: str) -> bool:
    """From tonight's pages. What needs a manager has pages of its own in the back office."""
    command = COMMANDS.get(command_type)
    if command is None or Kind.WEB not in command.traits.senders:
        return False
    return command.traits.role is not Role.MANAGER and person.is_at_least(command.traits.role)
