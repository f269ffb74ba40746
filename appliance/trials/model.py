"""The last trial of each part, as it is stored."""

from dataclasses import dataclass
from datetime import datetime

from appliance.records import Record


@dataclass(kw_only=True)
class Trial(Record):
    """Its id is the part's name."""

    started_at: datetime
    until: datetime | None
    passed_at: datetime | None = None
    job: str | None = None
    """The ticket or the text."""
    sent: bool = False
    presses: tuple[str, ...] = ()
    """Each a `Press` in JSON."""
