"""The floor plan editor. `static/room-editor.js` draws; this writes the drawing to the file."""

from collections.abc import Mapping

from flask import Blueprint, redirect, render_template, session
from flask.typing import ResponseReturnValue
from pydantic import Field, ValidationError

from appliance.site.plan import places
from appliance.site.schema import MAX_TABLES, TableSpec
from appliance.web.forms import posted
from appliance.web.hub import Refused
from appliance.web.office import current_site
from appliance.web.plan import CORNERS, WIDTHS
from appliance.web.settings.document import Entry, SiteDocument, put
from appliance.web.settings.saving import changing_the_site
from appliance.web.signin import requires
from broker.messages.vocabulary import Role
from broker.settings.base import Settings

NewNames = Mapping[str, str | None]
"""Each renamed table's new name, and None for each removed one."""

blueprint = Blueprint("room", __name__, url_prefix="/settings/floor")


class DrawnTable(TableSpec):
    was: str | None = Field(default=None, exclude=True)
    """Its name in the site file, unless it is new."""


class Drawing(Settings):
    tables: tuple[DrawnTable, ...] = Field(max_length=MAX_TABLES)
    removed: tuple[str, ...] = ()


@blueprint.get("")
@requires(Role.MANAGER)
def editor() -> str:
    site = current_site()
    tables = [
        {**site.table[name].model_dump(mode="json"), "joins": site.neighbours[name], "x": x, "y": y}
        for name, (x, y) in places(site).items()
    ]
    shapes = {"corners": CORNERS, "widths": WIDTHS}
    return render_template("settings/floor.html", tables=tables, shapes=shapes)


@blueprint.post("")
@requires(Role.MANAGER)
def save() -> ResponseReturnValue:
    drawing = _posted_drawing()
    with changing_the_site() as document:
        site = current_site()
        entries = dict(zip(site.table, document.entries("table"), strict=True))
        renamed = {each.was: each.name for each in drawing.tables if each.was}
        _follow(document, {**renamed, **dict.fromkeys(drawing.removed)})
        for name in entries.keys() & drawing.removed:
            document.remove("table", entries.pop(name))
        for table in drawing.tables:
            if table.was in entries:
                put(entries[table.was], _changes(site.table[table.was], table))
            else:
                document.add("table", table.model_dump(mode="json", exclude_defaults=True))
    return redirect(session.get("settings_home", "/settings/"))


def _posted_drawing() -> Drawing:
    try:
        return Drawing.model_validate_json(posted("drawing"))
    except ValidationError as error:
        mistake = error.errors()[0]
        if mistake["type"] == "too_long" and len(mistake["loc"]) == 1:
            raise Refused(f"A plan holds at most {MAX_TABLES} tables.") from None
        why = mistake["msg"].removeprefix("Value error, ").removeprefix("Input ")
        place = f"A table’s {mistake['loc'][2]}" if len(mistake["loc"]) > 2 else "The plan:"
        raise Refused(f"{place} {why}.") from None


def _changes(saved: TableSpec, drawn: DrawnTable) -> dict[str, object]:
    before, after = saved.model_dump(mode="json"), drawn.model_dump(mode="json")
    written = drawn.model_dump(mode="json", exclude_defaults=True)
    return {key: written.get(key) for key in after if after[key] != before[key]}


def _follow(document: SiteDocument, names: NewNames) -> None:
    """Buttons and rules that name a table follow it to its new name, or go with it."""
    site = current_site()
    for button, entry in zip(site.buttons, document.entries("button"), strict=True):
        if table := names.get(button.table, button.table):
            put(entry, {"table": table})
        else:
            document.remove("button", entry)
    for handheld, entry in zip(site.handhelds, document.entries("handheld"), strict=True):
        pins = {new: pin for old, pin in handheld.buttons.items() if (new := names.get(old, old))}
        _put_if_changed(entry, "buttons", handheld.buttons, pins)
    if site.standby.never_fill_tables:
        before = list(site.standby.never_fill_tables)
        after = [new for old in before if (new := names.get(old, old))]
        _put_if_changed(document.table("standby"), "never_fill_tables", before, after)
    if site.till.tables:
        ours = {till: new for till, old in site.till.tables.items() if (new := names.get(old, old))}
        _put_if_changed(document.table("till"), "tables", site.till.tables, ours)


def _put_if_changed(table: Entry, key: str, before: object, after: object) -> None:
    if before != after:
        put(table, {key: after})
