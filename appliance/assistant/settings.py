"""The site file's `[assistant]` table."""

from typing import Annotated

from pydantic import Field

from broker.messages.base import Name
from broker.settings.base import Settings


class AssistantSettings(Settings):
    name: Name = "BO"
    """What the assistant calls itself. It always says that it is automatic."""
    replies_per_ten_minutes: Annotated[int, Field(ge=1, le=100)] = 15
    """Automatic replies to one number, so that two robots cannot keep each other going."""
    replies_per_day: Annotated[int, Field(ge=1, le=500)] = 40
    """Automatic replies to one number in 24 hours."""
    answers_flagged_threads: bool = True
    """False is stricter: until a person clears the flag, each message is left to the host."""
