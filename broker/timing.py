"""The part of a row that changes with the clock. A board carries instants, and screens count."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from broker import notation
from broker.boards import PartyView, TableView
from broker.messages.reservations import ReservationView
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
    if party.stage is not Stage.WAITING or quoted is None or not (quoted or party.wait_minutes):
        return Timing(f"{waited} min", party.state, 0, party.tone)
    live = party.wait_minutes
    value = f"{waited} min" if live is None else f"~{live} min" if live else "Now"
    or_now = "or seat now" if live and party.offered_tables else ""
    if not quoted:
        return Timing(value, or_now or f"waited {waited}")
    tone = Tone.DANGER if waited > quoted else Tone.WARN if party.slipping else Tone.PLAIN
    return Timing(value, or_now or f"waited {waited}/{quoted}", min(1, waited / quoted), tone)


def booking_timing(booking: ReservationView, now: datetime, clock: str) -> Timing:
    """`clock` is when it starts."""
    if booking.starts > now:
        minutes = math.ceil((booking.starts - now) / timedelta(minutes=1))
        return Timing(clock, f"due in {minutes} min", 0, Tone.PRIMARY)
    late = notation.minutes_between(booking.starts, now)
    return Timing(clock, f"{late} min late" if late else "due now", 0, Tone.WARN)


def meal_share(table: TableView, now: datetime) -> float:
    """How far through their visit its party is, in twentieths so that a tile seldom changes."""
    if not (table.sat_at and table.frees_at) or now <= table.sat_at:
        return 0
    return round(20 * (now - table.sat_at) / (max(now, table.frees_at) - table.sat_at)) / 20


def until_free(table: TableView, now: datetime) -> str:
    if table.frees_at is None:
        return table.word
    return f"~{max(1, notation.minutes_between(now, table.frees_at))} min"


def to_say(party: PartyView, promised: str) -> str:
    """For a party that has just been added. `promised` is the clock time of their quote."""
    if party.quote_minutes is None:
        return f"{party.name} needs a quote from you"
    if not party.quote_minutes:
        return "Say: “There is no wait”"
    return f"Say: “About {party.quote_minutes} minutes, around {promised}”"
