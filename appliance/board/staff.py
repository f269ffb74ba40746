"""The staff board: everything that the kiosk and the staff web show."""

import json
from collections.abc import Iterable, Set
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial

from appliance.assistant.escalation import complaining
from appliance.assistant.views import thread_views
from appliance.board.drawing import Drawings, to_the_minute
from appliance.board.drawing import party_view as party_view
from appliance.board.fitting import fitted
from appliance.board.rows import Surroundings, Withheld
from appliance.board.servers import section_server, server_views
from appliance.board.tiles import KEPT, described_booking
from appliance.floor.fit import layout_of, needs_of
from appliance.floor.occupancy import booking_holding
from appliance.house import LONG_AGO, House
from appliance.quoting.giving_way import give_way_if_asked
from appliance.quoting.quotes import Outlook
from appliance.reservations.views import reservation_views
from appliance.seating.planner import Counsel, plan
from appliance.seating.survey import survey
from appliance.seating.views import advice_views, recent_covers
from appliance.shift.alerts import as_json, has_alert
from appliance.shift.model import Alert, Undoable
from appliance.shift.undo import role_for, still_undoable
from appliance.site.hours import business_day, opening_at
from appliance.standby.views import standby_view
from appliance.trials.views import trial_views
from appliance.waitlist.handing_out import pagers_out
from appliance.waitlist.model import FINISHED, Party
from appliance.waitlist.stages import line
from appliance.waitlist.waiting import is_slipping, quote_prompt
from broker import notation
from broker.boards import (
    Action,
    AlertView,
    DeviceView,
    InquiryView,
    PartyView,
    SectionView,
    StaffBoard,
    StaffMember,
    StaffNews,
    TableView,
    UndoView,
    Wait,
)
from broker.messages.conversation import ThreadView
from broker.messages.kinds import AlertKind
from broker.messages.reservations import ReservationView
from broker.messages.vocabulary import Stage, TableKind

MAX_FINISHED_SHOWN = 60
MAX_UNDOS_SHOWN = 200
MAX_INQUIRIES_SHOWN = 10


def staff_board(
    house: House,
    outlook: Outlook,
    outlook_at: datetime,
    devices: Iterable[DeviceView] = (),
    site_digest: str = "",
    drawings: Drawings | None = None,
) -> StaffBoard:
    site, shift = house.site, house.shift
    drawings = drawings or Drawings()
    drawings.begin_board(site)
    opening = opening_at(site, house.now)
    queue = line(house)
    reservations = tuple(map(described_booking, reservation_views(house)))
    room = survey(house)
    give_way_if_asked()
    counsel = plan(room, site.seating)
    give_way_if_asked()
    advice, threads = advice_views(house, counsel.moves), thread_views(house)
    complained = complaining(house)
    covers = recent_covers(house)
    expected = {
        party_id: to_the_minute(outlook_at + timedelta(minutes=quote.minutes))
        for party_id, quote in outlook.parties.items()
    }
    moves = {move.party: move for move in reversed(advice)}
    unread = {thread.party for thread in threads if thread.unread}
    ruled_out = cache(layout_of(house).ruled_out)
    withheld = _withheld(house, queue, counsel)

    def row(place: int, party: Party) -> PartyView:
        give_way_if_asked()
        move = moves.get(party.id)
        quote = None if party.quote_minutes is None else outlook.parties.get(party.id)
        around = Surroundings(
            site.restaurant.country,
            shift.link_up,
            textable=not party.untextable and party.mobile not in house.opt_outs,
            unread=party.id in unread,
            advised=move.tables if move else (),
            advice_is_due=move is not None and move.seat_at is None,
            withheld=withheld.get(party.id),
            zone=site.restaurant.zone,
            wait_minutes=quote.minutes if quote else None,
            slipping=quote is not None and is_slipping(house, party, quote),
            complained=party.id in complained,
            allergy_to_confirm=has_alert(house, AlertKind.CONFIRM_ALLERGY, party.id),
        )
        unsuited = ruled_out(needs_of(house, party))
        return drawings.in_line(house, party, place, expected.get(party.id), around, unsuited)

    def alert_view(alert: Alert) -> AlertView:
        party = house.parties.get(alert.party)
        if party and alert.kind == AlertKind.QUOTE_NEEDED and party.id in outlook.parties:
            message, actions = quote_prompt(party, outlook.parties[party.id])
            buttons = tuple((label, as_json(command)) for label, command in actions.items())
            alert = replace(alert, message=message, actions=buttons)
        return drawings.view(("alert", alert.id), dict(vars(alert)), lambda: _alert_view(alert))

    board = StaffBoard(
        at=LONG_AGO,
        site_digest=site_digest,
        restaurant=site.restaurant.name,
        timezone=site.restaurant.timezone,
        country=site.restaurant.country,
        service=opening.service if opening else None,
        day=business_day(site, house.now),
        host_name=house.host_name,
        pace_minutes=shift.pace_minutes,
        paused=shift.paused,
        large_party=site.house.large_party,
        highest_pager=site.pagers.highest_number if site.pagers.in_use else 0,
        pagers_out=tuple(sorted(pagers_out(house))),
        link_up=shift.link_up,
        link_problem=shift.link_problem,
        texts_today=shift.texts_today,
        own_book=site.booking.enabled,
        texts_per_day=site.house.texts_per_day,
        queue=tuple(row(place, party) for place, party in enumerate(queue, 1)),
        inquiries=_inquiry_views(house, threads),
        seated=tuple(
            drawings.out_of_line(house, each)
            for each in house.parties
            if each.stage is Stage.SEATED
        ),
        finished=tuple(drawings.out_of_line(house, each) for each in _finished_tonight(house)),
        tables=_table_views(house, queue, reservations, counsel, drawings),
        sections=tuple(
            SectionView(
                name=name,
                server=section_server(house, name),
                closed=house.sections[name].closed,
                seats=sum(spec.seats for spec in specs if spec.kind is not TableKind.BAR),
                covers=covers.get(name, 0),
            )
            for name, specs in site.sections.items()
        ),
        servers=server_views(house),
        layouts=tuple(sorted(int(each.id) for each in house.layouts)),
        waits=waits(outlook),
        advice=advice,
        alerts=tuple(map(alert_view, sorted(house.alerts, key=lambda each: each.alarm)[::-1])),
        undo=tuple(
            drawings.view(("undo", each.id), each.at, partial(_undo_view, each))
            for each in still_undoable(house)[: -MAX_UNDOS_SHOWN - 1 : -1]
        ),
        reservations=reservations,
        threads=threads,
        standby=standby_view(house),
        devices=tuple(devices),
        is_new=site.is_new,
        trials=trial_views(house),
        staff=tuple(StaffMember(name=each.name, role=each.role) for each in site.staff),
    )
    drawings.end_board()
    give_way_if_asked()
    return fitted(board, house.now)


def staff_news(
    house: House, board: StaffBoard, drawings: Drawings, parties: Set[str], tables: Set[str]
) -> StaffNews:
    """These parties and tables as they are now. All else is as `board` has it, until the next."""
    changed = filter(None, map(house.parties.get, sorted(parties)))
    return StaffNews(
        after=board.version,
        parties=tuple(
            drawings.out_of_line(house, party)
            for party in changed
            if party.stage is Stage.SEATED or party.stage in FINISHED
        ),
        tables=tuple(
            drawings.table(
                house, view.name, view.next_up, view.reservation, view.kept, view.word == KEPT
            )
            for view in board.tables
            if view.name in tables and view.name in house.tables
        ),
    )


def waits(outlook: Outlook) -> tuple[Wait, ...]:
    return tuple(
        Wait(size=size, minutes=quote.minutes if quote else None)
        for size, quote in outlook.sizes.items()
    )


def _withheld(house: House, queue: list[Party], counsel: Counsel) -> dict[str, Withheld]:
    """By party. A table that is being saved is explained once, to the first in line that fits."""
    saved, layout = dict(counsel.saved_for), layout_of(house)
    moves = {move.party: move for move in counsel.moves}
    withheld = {}
    for party in queue:
        if not saved or party.tables or party.stage is not Stage.WAITING:
            continue
        if move := moves.get(party.id):
            if move.seat_at > house.now:
                withheld[party.id] = Withheld(notation.joined(move.tables), until=move.seat_at)
            continue
        singles = layout.options(needs_of(house, party), most_joined=1)
        if name := next((each.listed[0] for each in singles if each.listed[0] in saved), None):
            withheld[party.id] = Withheld(name, kept_for=saved.pop(name))
    return withheld


def _finished_tonight(house: House) -> list[Party]:
    tonight = business_day(house.site, house.now)
    finished = [each for each in house.parties if each.stage in FINISHED and each.day == tonight]
    finished.sort(key=lambda each: each.ended_at or house.now, reverse=True)
    return finished[:MAX_FINISHED_SHOWN]


def _table_views(
    house: House,
    queue: list[Party],
    reservations: tuple[ReservationView, ...],
    counsel: Counsel,
    drawings: Drawings,
) -> tuple[TableView, ...]:
    give_way_if_asked()
    next_up = {name: party.id for party in queue for name in party.next_up}
    coming = [
        _with_held_tables(house, each)
        for each in reservations
        if each.state in ("booked", "held", "late")
    ]
    next_reservation = {name: each for each in reversed(coming) for name in each.tables}
    by_id = {each.id: each for each in coming}
    lent = {name for move in counsel.moves if move.party for name in move.tables}
    kept_for = {
        name: by_id[each.booking.id].model_copy(update={"tables": each.tables})
        for each in counsel.kept
        for name in each.tables
        if each.booking.id in by_id and name not in lent and not booking_holding(house, name)
    }
    booked = next_reservation | kept_for
    saved = counsel.saved_for_the_list
    return tuple(
        drawings.table(
            house, name, next_up.get(name), booked.get(name), name in kept_for, name in saved
        )
        for name in house.site.table
    )


def _with_held_tables(house: House, booking: ReservationView) -> ReservationView:
    """Once a booking is due, its place in the day's plan is held like a table that it names."""
    if booking.tables or booking.state == "booked":
        return booking
    return booking.model_copy(update={"tables": house.reservations[booking.id].sits_at})


def _inquiry_views(house: House, threads: tuple[ThreadView, ...]) -> tuple[InquiryView, ...]:
    inquiries = [party for party in house.parties if party.stage is Stage.INQUIRY]
    thread_of = {thread.party: thread.id for thread in threads}
    return tuple(
        InquiryView.model_validate(
            {**vars(each), "at": each.joined_at, "thread": thread_of.get(each.id, each.mobile)}
        )
        for each in inquiries[-MAX_INQUIRIES_SHOWN:]
    )


def _undo_view(action: Undoable) -> UndoView:
    return UndoView(
        action=action.id, label=action.label, at=action.at, by=action.by, role=role_for(action)
    )


def _alert_view(alert: Alert) -> AlertView:
    actions = [Action(label=label, command=json.loads(command)) for label, command in alert.actions]
    return AlertView.model_validate({**vars(alert), "actions": actions})
