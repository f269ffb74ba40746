"""The advisor: the next moves, planned together.

Tables are handed out in order of claim, and each claim sees only what the earlier ones left:

1. reservations that are due or have arrived, and parties already called;
2. latecomers whose table was released;
3. reservations later within a turn, whose tables stay open to guests who would finish in time;
4. large parties;
5. everyone else: broken quotes first, then the order of the list.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from appliance.floor.occupancy import overstays
from appliance.seating.choosing import Wants
from appliance.seating.draft import Draft, Planned, Urgency
from appliance.seating.holds import loosely_kept, release_for, set_aside
from appliance.seating.pacing import Large
from appliance.seating.room import Booked, Move, Room, Waiting, whole_minutes
from appliance.seating.settings import SeatingSettings
from broker.messages.vocabulary import Seating

LONGEST_KITCHEN_HOLD = timedelta(minutes=25)
"""A large party that must wait longer for the kitchen gets only tables that nobody else wants."""
MAX_PARTIES_ADVISED = 12
"""From the list, at one time. The next get their turn as these sit down."""
MAX_CLAIMS = 100
"""Bookings, soonest first, and parties already called."""


class Kept(NamedTuple):
    booking: Booked
    tables: tuple[str, ...]
    """Free now. A move may still give one to a party that would be gone in time."""


class Counsel(NamedTuple):
    moves: list[Move]
    """Those that the free tables allow, best first."""
    kept: list[Kept]
    saved_for: dict[str, str]
    """The free tables that nobody on the list should have yet, and the name that each waits for."""
    saved_for_the_list: frozenset[str] = frozenset()
    """Those whose party is here, and waits for the kitchen or for more seats."""


def plan(room: Room, settings: SeatingSettings) -> Counsel:
    if not room.free:
        return Counsel([], [], {})
    planner = _Planner(room, settings)
    moves = planner.moves()
    saved = planner.saved_for(moves)
    return Counsel(moves, planner.kept(moves), saved, planner.for_the_list(moves, saved))


def advise(room: Room, settings: SeatingSettings) -> list[Move]:
    return plan(room, settings).moves


class _Planner:
    def __init__(self, room: Room, settings: SeatingSettings) -> None:
        self._room = room
        self._settings = settings
        self._draft = Draft(room, settings)
        self._draft.unplaced.sort(key=self._urgency)
        self._places = {party.id: place for place, party in enumerate(room.waiting)}
        self._for_larger: dict[str, str] = {}

    def moves(self) -> list[Move]:
        self._honour_reservations()
        for party in self._large_parties():
            if not self._kitchen_is_far_off(party):
                self._place(party)
        passed: list[Waiting] = []
        enough = len(self._draft.planned) + MAX_PARTIES_ADVISED
        for party in list(self._draft.unplaced):
            if len(self._draft.planned) >= enough:
                break
            if self._kitchen_is_far_off(party) or not self._may_pass(party, passed):
                continue
            if not self._place(party):
                passed.append(party)
                self._keep_half_of_a_join(party)
        for party in self._large_parties():
            if len(self._draft.planned) < enough and self._may_pass(party, passed):
                self._place(party)
        return self._draft.finish()

    def kept(self, moves: list[Move]) -> list[Kept]:
        """Leaves out a table that a party of its size would be gone from in time."""
        room, draft = self._room, self._draft
        tables = {move.reservation: list(move.tables) for move in moves if move.reservation}
        for name, booking in draft.kept.items():
            leaves = room.now + room.turn(room.layout.option([name]).seats)
            if overstays(leaves, booking.starts):
                tables.setdefault(booking.id, []).append(name)
        return [Kept(each, tuple(tables[each.id])) for each in room.booked if each.id in tables]

    def saved_for(self, moves: list[Move]) -> dict[str, str]:
        saved = self._for_larger | {name: each.name for name, each in self._draft.kept.items()}
        for move in moves:
            given_now = move.party and move.seat_at <= self._room.now
            saved |= dict.fromkeys(move.tables, "" if given_now else move.name)
        return {name: who for name, who in saved.items() if who and name in self._room.free}

    def for_the_list(self, moves: list[Move], saved: Iterable[str]) -> frozenset[str]:
        advised = (name for move in moves if move.party for name in move.tables)
        return frozenset(saved) & {*self._for_larger, *advised}

    def _honour_reservations(self) -> None:
        room = self._room
        soonest = sorted(room.booked, key=lambda booking: booking.starts)[:MAX_CLAIMS]
        bookings = sorted(
            soonest,
            key=lambda b: (not b.tables, b.starts < room.now, not room.is_large(b.needs), b.starts),
        )
        due = [booking for booking in bookings if room.is_due(booking.starts)]
        expected = [party for party in room.waiting if self._urgency(party) is Urgency.EXPECTED]
        del expected[MAX_CLAIMS:]
        claims: tuple[Booked | Waiting, ...] = (
            *(booking for booking in due if booking.tables),
            *(party for party in expected if not party.latecomer),
            *(booking for booking in due if not booking.tables),
            *(party for party in expected if party.latecomer),
            *(booking for booking in bookings if not room.is_due(booking.starts)),
        )
        for claim in claims:
            if isinstance(claim, Booked):
                set_aside(self._draft, claim)
            elif not self._place(claim):
                self._keep_half_of_a_join(claim)

    def _urgency(self, party: Waiting) -> Urgency:
        if party.called or (party.booked_for and self._room.is_due(party.booked_for)):
            return Urgency.EXPECTED
        if party.promised_at is None:
            return Urgency.IN_TURN
        allowed = party.quote * self._settings.broken_quote_percent / 100
        broken = self._room.now > party.promised_at + allowed
        return Urgency.BROKEN_QUOTE if broken else Urgency.IN_TURN

    def _large_parties(self) -> list[Waiting]:
        return [party for party in self._draft.unplaced if self._room.is_large(party.needs)]

    def _as_large(self, party: Waiting) -> Large | None:
        if not self._room.is_large(party.needs):
            return None
        return Large(self._room.now, urgent=self._urgency(party) is not Urgency.IN_TURN)

    def _kitchen_is_far_off(self, party: Waiting) -> bool:
        large = self._as_large(party)
        return large is not None and self._draft.kitchen_hold(large) > LONGEST_KITCHEN_HOLD

    def _may_pass(self, party: Waiting, passed: Sequence[Waiting]) -> bool:
        limit = self._settings.pass_limit
        if limit is None or self._urgency(party) is not Urgency.IN_TURN:
            return True
        larger = [other for other in passed if other.needs.size > party.needs.size]
        # A party that no table in the house fits must not stop the line for ever.
        larger = [other for other in larger if self._room.layout.options(other.needs)]
        if len(larger) > limit:
            self._for_larger |= dict.fromkeys(self._draft.free, larger[0].name)
        return len(larger) <= limit

    def _place(self, party: Waiting) -> bool:
        draft, needs, urgency = self._draft, party.needs, self._urgency(party)
        options = draft.options(needs, draft.open_to(needs.size), party.own_tables)
        release = None if options else release_for(draft, party)
        if release:
            options = draft.options(needs, draft.open_to(needs.size))
        if not options and urgency is Urgency.BROKEN_QUOTE:
            options = draft.options(needs, draft.open_to(needs.size) | loosely_kept(draft))
        if not options:
            return False
        draft.unplaced.remove(party)
        needed = draft.needed_by_the_list()
        if urgency is Urgency.EXPECTED:
            needed |= {name for booking in self._room.booked for name in booking.tables}
        wishes = {other.wish for other in draft.unplaced} - {Seating.ANY}
        wants = Wants(
            needs, party.wish, party.vip, party.preferred_server, party.own_tables, wishes
        )
        option, more = draft.chooser.choose(wants, options, draft.free, needed)
        reasons = [self._why_now(party), *filter(None, [release]), *more]
        move = Move(party.name, needs.size, option.listed, self._room.now, reasons, party.id)
        draft.add(option, Planned(move, urgency, self._places[party.id], self._as_large(party)))
        return True

    def _why_now(self, party: Waiting) -> str:
        room = self._room
        waited = whole_minutes(room.now - party.joined_at)
        if party.called:
            return "Marked ready, with no table yet"
        if party.booked_for:
            return f"Here for their {room.clock(party.booked_for)} reservation"
        if party.promised_at and party.is_past_quote(room.now):
            quote = whole_minutes(party.promised_at - party.joined_at)
            return f"Waited {waited} min on a {quote}-minute quote"
        return f"Next in line that fits, after {waited} min"

    def _keep_half_of_a_join(self, party: Waiting) -> None:
        """A pair is seldom free all at once: unless one half waits, a large party never sits."""
        if not self._room.is_large(party.needs):
            return
        draft = self._draft
        patience = timedelta(minutes=self._settings.join_wait_minutes)
        if self._urgency(party) is not Urgency.IN_TURN:
            patience *= 2
        soon = {name for name, at in draft.frees_at.items() if at <= self._room.now + patience}
        if options := draft.options(party.needs, draft.open_to(party.needs.size) | soon):
            for name in draft.soonest(options).names:
                draft.free.discard(name)
                draft.frees_at.pop(name, None)
                self._for_larger[name] = party.name
