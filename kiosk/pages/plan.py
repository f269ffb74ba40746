"""A table as a tile of the floor plan."""

from broker import notation
from broker.boards import TableView
from broker.messages.vocabulary import Badge, TableKind, TableState
from kiosk.stand.pieces import Act, Tone
from kiosk.stand.stand import Stand
from kiosk.stand.views import Tile

OCCUPIED = (TableState.SEATED, TableState.PAID, TableState.CLEARING)


def tile(stand: Stand, table: TableView, on_tap: Act | None, chosen: bool = False) -> Tile:
    party = stand.evening.parties.get(table.party or "")
    title, detail = table.word, ""
    if table.sat_at:
        detail = f"{notation.minutes_between(table.sat_at, stand.now)}m"
        title = party.name if party and table.state is TableState.SEATED else table.word
    elif table.state is TableState.HELD and (holder := party or table.reservation):
        title, detail = holder.name, table.word
    elif table.tone is Tone.GO:
        kind = "" if table.kind is TableKind.TABLE or table.reservation else table.kind
        detail = notation.dotted(table.section, kind)
    booked = table.reservation.starts if table.reservation else None
    marks = (
        (party and Badge.ALLERGY in party.badges, "warning"),
        (table.next_up, "next"),
        (table.name in stand.evening.troubled_tables, "battery"),
        (table.accessible and table.state is TableState.FREE, "accessible"),
    )
    return Tile(
        key=table.name,
        x=table.x,
        y=table.y,
        seats=str(table.seats),
        title=title,
        detail=detail,
        tone=table.tone,
        icons=tuple(icon for holds, icon in marks if holds),
        booked=stand.evening.clock(booked, brief=True),
        chosen=chosen,
        act=on_tap,
    )
