"""The part of a row that changes with the clock. A board carries instants, and screens count."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from broker import notation
from broker.boards import PartyView
from broker.messages.vocabulary import Stage
from broker.notation import Tone

FULL_COUNTDOWN_BAR = timedelta(minutes=10)


@dataclass(frozen=True, repr=False)
class Timing:
    value: str = ""
    caption: str = ""
    share: float = 0
    tone: Tone = Tone.PLAIN


def timing(party: PartyView, now: datetime) -> Timing:
    if party.stage is Stage.SEATED:
        return Timing(f"{notation.minutes_between(party.seated_at or now, now)} min", party.state)
    if party.position is None:
        return Timing(caption=party.state)
    if party.grace_ends:
        left = party.grace_ends - now
        if left <= timedelta():
            return Timing("0:00", "time is up", 0, Tone.DANGER)
        share = round(min(1, left / FULL_COUNTDOWN_BAR), 2)
        return Timing(notation.countdown(now, party.grace_ends), party.state, share, party.tone)
    waited, quoted = notation.minutes_between(party.joined_at, now), party.quote_minutes
    if party.state or not quoted:
        return Timing(f"{waited} min", party.state, 0, party.tone)
    if waited > quoted:
        return Timing(f"{waited} / {quoted}", f"{waited - quoted} min over", 1, Tone.DANGER)
    return Timing(f"{waited} / {quoted}", f"{quoted - waited} min left", waited / quoted)
