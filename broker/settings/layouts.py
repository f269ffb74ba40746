"""The site file's `[layouts.ID]` tables: how a manager wants files of one shape read."""

from typing import Annotated, Literal

from pydantic import Field

from broker.settings.base import Settings

FEED_LAYOUT = "feed"
"""The feed's has a fixed id, so that it outlives a change in the feed's columns."""

DateOrder = Literal["month-first", "day-first"]
ClockStyle = Literal["24-hour", "evening"]
StatusMeaning = Literal["live", "cancelled", "skip"]


class Layout(Settings):
    columns: Annotated[dict[str, str], Field(max_length=400)] = Field(default_factory=dict)
    """A heading, then its meaning. Any other heading is read as it would be without this."""
    statuses: Annotated[dict[str, StatusMeaning], Field(max_length=100)] = Field(
        default_factory=dict
    )
    date_order: DateOrder | None = None
    clock: ClockStyle | None = None
    """How to read 7:30."""
    shape: tuple[str, ...] = ()
    """The headings that the feed had when it was checked."""
