"""Drawing parties and tables for the staff board, each again only when it has changed."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

from appliance.board.rows import Surroundings, described
from appliance.board.tiles import described_table
from appliance.floor.fit import layout_of, needs_of
from appliance.floor.occupancy import frees_at, turn_time
from appliance.floor.serving import server_at
from appliance.floor.tables import is_occupied
from appliance.house import House
from appliance.outbox.pages import last_page
from appliance.outbox.texts import is_flagged
from appliance.site.plan import places
from appliance.site.schema import Site
from appliance.waitlist.badges import badges, history_line
from appliance.waitlist.model import FINISHED, Party
from appliance.waitlist.telling import why_call
from broker.boards import PartyView, TableView
from broker.messages.reservations import ReservationView
from broker.messages.vocabulary import Stage, TableState

View = TypeVar("View")


class Drawings:
    """Views by what they were drawn from. One that a whole board did not ask for is forgotten."""

    def __init__(self) -> None:
        self._site: Site | None = None
        self._turns: dict[int, timedelta] = {}
        self._places: dict[str, tuple[float, float]] = {}
        self._earlier: dict[object, tuple[object, Any]] = {}
        self._current: dict[object, tuple[object, Any]] = {}

    def begin_board(self, site: Site) -> None:
        self._turns = {}
        if site is not self._site:
            self._site, self._places, self._earlier, self._current = site, places(site), {}, {}

    def end_board(self) -> None:
        self._earlier, self._current = self._current, {}

    def view(self, key: object, inputs: object, draw: Callable[[], View]) -> View:
        known = self._current.get(key) or self._earlier.get(key)
        if known is None or known[0] != inputs:
            known = (inputs, draw())
        self._current[key] = known
        drawn: View = known[1]
        return drawn

    def in_line(
        self,
        house: House,
        party: Party,
        position: int,
        expected_at: datetime | None,
        around: Surroundings,
        ruled_out: frozenset[str],
    ) -> PartyView:
        def draw() -> PartyView:
            view = _facts(house, party, position, expected_at, ruled_out)
            return described(view, around)

        calling = (why_call(house, party), last_page(house, party))
        inputs = (_inputs(house, party), calling, position, expected_at, around)
        return self.view(("party", party.id), (inputs, ruled_out), draw)

    def out_of_line(self, house: House, party: Party) -> PartyView:
        inputs = tuple(vars(party).values()) if party.stage in FINISHED else _inputs(house, party)
        return self.view(("party", party.id), inputs, lambda: party_view(house, party))

    def table(
        self,
        house: House,
        name: str,
        next_up: str | None,
        booking: ReservationView | None,
        kept: bool = False,
        saved: bool = False,
    ) -> TableView:
        site, table = house.site, house.tables[name]
        party = house.parties.get(table.party)
        seated_at = party.seated_at if party else None
        closed = house.sections[site.table[name].section].closed
        server = server_at(house, name)
        course = party.course if party and seated_at else None

        guests = party.size if party else 0
        kept = kept and table.state is TableState.FREE
        frees = None
        if is_occupied(table):
            frees = to_the_minute(frees_at(house, table, self._turn(house, guests or 1)))

        def draw() -> TableView:
            is_due = booking and booking.state != "booked"
            held = table.state is TableState.FREE and is_due and not kept
            fields = {
                **vars(site.table[name]),
                **vars(table),
                **dict(zip("xy", self._places[name], strict=True)),
                "joins": site.neighbours[name],
                "state": TableState.HELD if held else table.state,
                "server": server,
                "course": course,
                "next_up": next_up,
                "reservation": booking,
                "kept": kept,
                "guests": guests if seated_at else 0,
                "frees_at": frees,
            }
            return described_table(TableView.model_validate(fields), seated_at, closed, saved)

        inputs = (tuple(vars(table).values()), next_up, booking, seated_at, closed, server, course)
        return self.view(("table", name), (inputs, guests, kept, saved, frees), draw)

    def _turn(self, house: House, size: int) -> timedelta:
        if size not in self._turns:
            self._turns[size] = turn_time(house, size)
        return self._turns[size]


def to_the_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def party_view(
    house: House, party: Party, position: int | None = None, expected_at: datetime | None = None
) -> PartyView:
    """With no advice, and no news of their texts."""
    ruled_out = layout_of(house).ruled_out(needs_of(house, party)) if position else frozenset()
    view = _facts(house, party, position, expected_at, ruled_out)
    place = house.site.restaurant
    return described(view, Surroundings(place.country, house.shift.link_up, zone=place.zone))


def _inputs(house: House, party: Party) -> object:
    guest = house.guests.get(party.mobile)
    consent = (party.mobile in house.opt_outs, is_flagged(house, party.mobile))
    return tuple(vars(party).values()), guest and tuple(vars(guest).values()), consent


def _facts(
    house: House,
    party: Party,
    position: int | None,
    expected_at: datetime | None,
    ruled_out: frozenset[str],
) -> PartyView:
    if party.stage in FINISHED:
        return PartyView.model_validate({**vars(party), "grace_ends": None})
    promised = party.promised_at
    # After a second quote, "waited against quoted" only makes sense if both count from joining.
    quoted = round((promised - party.joined_at) / timedelta(minutes=1)) if promised else None
    return PartyView.model_validate(
        {
            **vars(party),
            "position": position,
            "quote_minutes": quoted or party.quote_minutes,
            "promised_at": promised,
            "expected_at": expected_at if party.stage is Stage.WAITING else None,
            "grace_ends": party.grace_ends if party.stage is Stage.NOTIFIED else None,
            "badges": badges(house, party),
            "call_them": why_call(house, party),
            "call_number": party.call_number if house.site.calls_by_number else None,
            "page": last_page(house, party),
            "at_bar": bool(party.bar_seats),
            "history": history_line(house, party),
            "ruled_out": sorted(ruled_out),
        }
    )
