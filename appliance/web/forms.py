"""Reading a posted form as a command, and going back to the page that it came from."""

import re
from datetime import date, datetime, time
from typing import Any, get_args
from urllib.parse import urlsplit

from flask import redirect, request
from flask.typing import ResponseReturnValue

from appliance.web.hub import Refused
from appliance.web.office import zone
from broker.bookings.booking import DateOrder
from broker.messages.base import Command
from broker.messages.parsing import COMMANDS, NotACommand, parse_command
from broker.messages.parties import Preferences

# Left blank, these are cleared. Any other blank field counts as left out.
_CLEARABLE = (
    "allergy",
    "accessibility",
    "occasion",
    "notes",
    "description",
    "server",
    "mobile",
    "seen_allergy",
)
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def posted(name: str) -> str:
    """The last value given, so a ticked box or a typed number overrides what precedes it."""
    values = [value.strip() for value in request.form.getlist(name)]
    return next((value for value in reversed(values) if value), "").replace("\r\n", "\n")


def is_untouched(name: str) -> bool:
    """A box may have a hidden twin, `seen_` and its name, which holds what it first showed."""
    if f"seen_{name}" not in request.form:
        return False
    return posted(name) in (seen := posted(f"seen_{name}"), seen.replace("\n", " "))


def posted_list(name: str) -> list[str]:
    """Names typed in one box, such as "11, 12" or "11+12"."""
    return [each.strip() for each in re.split(r"[,;+\n]", posted(name)) if each.strip()]


def posted_moment() -> datetime:
    try:
        return datetime.combine(
            date.fromisoformat(posted("date")), time.fromisoformat(posted("time")), zone()
        )
    except ValueError:
        raise Refused("Give a date and a time.") from None


def posted_date_order(name: str) -> DateOrder | None:
    return next((order for order in get_args(DateOrder) if order == posted(name)), None)


def posted_command(command_type: str, **more: object) -> Command:
    """Each of the command's fields is read from the form field of the same name."""
    fields: dict[str, Any] = {}
    model = COMMANDS.get(command_type, Command)
    for name, field in model.model_fields.items():
        if is_untouched("table_names" if name == "tables" else name) and not field.is_required():
            continue  # Someone else may have changed it meanwhile.
        if name == "tables":
            fields[name] = request.form.getlist(name) or posted_list("table_names")
        elif posted(name) or (name in _CLEARABLE and name in request.form):
            fields[name] = posted(name)
    if posted("joining"):
        fields["tables"] = [*request.form.getlist("their_tables"), *fields.get("tables", ())]
    return checked({**fields, **more, "type": command_type})


def checked(fields: dict[str, Any]) -> Command:
    try:
        command = parse_command(fields)
    except NotACommand as error:
        reason = str(error).replace("_", " ").replace("Field required", "fill this in")
        raise Refused(reason[0].upper() + reason[1:]) from None
    # The guest book would record that they had agreed to the words on their own page.
    if isinstance(command, Preferences) and command.marketing:
        raise Refused("Only the guest can opt in to marketing.")
    return command


def go_back() -> ResponseReturnValue:
    """To where the form says, or else to the page that it was on. Never to another site."""
    return redirect(_if_ours(posted("next") or came_from()))


def came_from() -> str:
    return _if_ours(urlsplit(request.referrer or "")._replace(scheme="", netloc="").geturl())


def _if_ours(address: str) -> str:
    return address if _OWN_ADDRESS.fullmatch(address) else "/"
