"""The staff board: everything that the kiosk and the staff web show."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta

from appliance.assistant.views import thread_views
from appliance.house import LONG_AGO, House
from appliance.quoting.quotes import Outlook
from appliance.reservations.views import reservation_views
from appliance.seating.views import advice_views, recent_covers
from appliance.shift.model import Alert
from appliance.shift.undo import still_undoable
from appliance.site.hours import business_day, opening_at
from appliance.site.plan import places
from appliance.standby.views import standby_view
from appliance.trials.views import trial_views
from appliance.waitlist.badges import badges, history_line
from appliance.waitlist.model import FINISHED, Party
from appliance.waitlist.stages import line
from appliance.waitlist.telling import why_call
from broker.boards import (
    Action,
    AlertView,
    DeviceView,
    PartyView,
    SectionView,
    StaffBoard,
    StaffMember,
    TableView,
    UndoView,
    Wait,
)
from broker.messages.reservations import ReservationView
from broker.messages.vocabulary import Stage, TableKind, TableState

MAX_FINISHED_SHOWN = 60


def staff_board(
    house: House,
    outlook: Outlook,
    outlook_at: datetime,
    devices: Iterable[DeviceView] = (),
    site_digest: str = "",
) -> StaffBoard:
    site, shift = house.site, house.shift
    opening = opening_at(site, house.now)
    queue = line(house)
    reservations = reservation_views(house)
    covers = recent_covers(house)
    expected = {
        party_id: _to_the_minute(outlook_at + timedelta(minutes=quote.minutes))
        for party_id, quote in outlook.parties.items()
    }
    return StaffBoard(
        at=LONG_AGO,
        site_digest=site_digest,
        restaurant=site.restaurant.name,
        timezone=site.restaurant.timezone,
        country=site.restaurant.country,
        service=opening.service if opening else None,
        host_name=house.host_name,
        pace_minutes=shift.pace_minutes,
        paused=shift.paused,
        large_party=site.house.large_party,
        link_up=shift.link_up,
        link_problem=shift.link_problem,
        queue=tuple(
            party_view(house, party, place, expected.get(party.id))
            for place, party in enumerate(queue, 1)
        ),
        seated=tuple(
            party_view(house, each) for each in house.parties if each.stage is Stage.SEATED
        ),
        finished=tuple(_plain_view(each) for each in _finished_tonight(house)),
        tables=_table_views(house, queue, reservations),
        sections=tuple(
            SectionView(
                name=name,
                server=house.sections[name].server,
                closed=house.sections[name].closed,
                seats=sum(spec.seats for spec in specs if spec.kind is not TableKind.BAR),
                covers=covers.get(name, 0),
            )
            for name, specs in site.sections.items()
        ),
        waits=waits(outlook),
        advice=advice_views(house),
        alerts=tuple(
            _alert_view(alert) for alert in sorted(house.alerts, key=lambda each: each.alarm)[::-1]
        ),
        undo=tuple(
            UndoView(action=each.id, label=each.label, at=each.at, by=each.by)
            for each in reversed(still_undoable(house))
        ),
        reservations=reservations,
        threads=thread_views(house),
        standby=standby_view(house),
        devices=tuple(devices),
        is_new=site.is_new,
        trials=trial_views(house),
        staff=tuple(StaffMember(name=each.name, role=each.role) for each in site.staff),
    )


def party_view(
    house: House, party: Party, position: int | None = None, expected_at: datetime | None = None
) -> PartyView:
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
            "at_bar": bool(party.bar_seats),
            "history": history_line(house, party),
        }
    )


def _plain_view(party: Party) -> PartyView:
    """A party that has gone needs no badges, and they are most of the work of a view."""
    return PartyView.model_validate({**vars(party), "grace_ends": None})


def waits(outlook: Outlook) -> tuple[Wait, ...]:
    return tuple(
        Wait(size=size, minutes=quote.minutes if quote else None)
        for size, quote in outlook.sizes.items()
    )


def _finished_tonight(house: House) -> list[Party]:
    tonight = business_day(house.site, house.now)
    finished = [each for each in house.parties if each.stage in FINISHED and each.day == tonight]
    finished.sort(key=lambda each: each.ended_at or house.now, reverse=True)
    return finished[:MAX_FINISHED_SHOWN]


def _table_views(
    house: House, queue: list[Party], reservations: tuple[ReservationView, ...]
) -> tuple[TableView, ...]:
    site = house.site
    next_up = {name: party.id for party in queue for name in party.next_up}
    coming = [each for each in reservations if each.state in ("booked", "held", "late")]
    next_reservation = {name: each for each in reversed(coming) for name in each.tables}
    views = []
    for name, (x, y) in places(site).items():
        table, reservation = house.tables[name], next_reservation.get(name)
        held = table.state is TableState.FREE and reservation and reservation.state != "booked"
        fields = {
            **vars(site.table[name]),
            **vars(table),
            "joins": site.neighbours[name],
            "x": x,
            "y": y,
            "state": TableState.HELD if held else table.state,
            "next_up": next_up.get(name),
            "reservation": reservation,
        }
        views.append(TableView.model_validate(fields))
    order = {name: index for index, name in enumerate(site.table)}
    return tuple(sorted(views, key=lambda view: order[view.name]))


def _alert_view(alert: Alert) -> AlertView:
    actions = [Action(label=label, command=json.loads(command)) for label, command in alert.actions]
    return AlertView.model_validate({**vars(alert), "actions": actions})


def _to_the_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)
