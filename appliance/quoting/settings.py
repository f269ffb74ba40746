"""The site file's `[quote]` table."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from broker.settings.base import KeysDisagree, Settings


class QuoteSettings(Settings):
    method: Literal["forecast", "formula"] = "forecast"
    turn_minutes: dict[PositiveInt, Annotated[int, Field(gt=0, le=10_000)]] = Field(
        default={2: 90, 4: 105, 6: 135}, min_length=1
    )
    round_up_to_minutes: int = Field(default=5, ge=1, le=30)
    quiet_below_percent: int = Field(default=70, ge=0, le=100)
    """Of seats taken. A quiet room is quoted the median."""
    full_above_percent: int = Field(default=85, ge=0, le=100)
    full_room_percentile: int = Field(default=80, ge=50, le=90)
    full_room_pad_minutes: int = Field(default=0, ge=0, le=60)

    @model_validator(mode="after")
    def _quiet_comes_before_full(self) -> Self:
        if self.quiet_below_percent >= self.full_above_percent:
            raise KeysDisagree(
                "quiet_below_percent must be less than full_above_percent",
                "quiet_below_percent",
                "this must be less than the figure for a full room",
            )
        return self

    def turn_minutes_for(self, size: int) -> int:
        covering = [largest for largest in self.turn_minutes if largest >= size]
        return self.turn_minutes[min(covering, default=max(self.turn_minutes))]
