"""Naming a wireless button by pressing it."""

from collections.abc import Sequence

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from appliance.web.forms import posted
from appliance.web.hub import Refused
from appliance.web.office import current_site
from appliance.web.settings.document import put
from appliance.web.settings.saving import changing_the_site
from appliance.web.settings.topics import table_options
from appliance.web.signin import requires
from broker.messages.opening import Press
from broker.messages.vocabulary import Role
from broker.settings.buttons import ButtonSettings, buttons_for

blueprint = Blueprint("teaching", __name__, url_prefix="/settings/teach")


@blueprint.get("")
@requires(Role.MANAGER)
def page() -> str:
    return render_template(
        "settings/teach.html",
        tables=table_options(),
        worth_naming=_worth_naming,
        button_for=_button_for,
    )


@blueprint.post("")
@requires(Role.MANAGER)
def save() -> ResponseReturnValue:
    try:
        press = Press.model_validate_json(posted("press"))
    except ValidationError:
        raise Refused("Press the button again.") from None
    if not posted("table"):
        raise Refused("Choose its table.")
    undoes = posted("undoes") == "true"
    with changing_the_site() as document:
        buttons = current_site().buttons
        known = buttons_for(buttons, press.device, press.key, press.action)
        entry: dict[str, object] = {"table": posted("table"), "undoes": undoes or None}
        if known and known[0].action:
            put(document.entries("button")[buttons.index(known[0])], entry)
        else:
            # Left to its usual actions, a button also takes a double tap, and a hold to undo.
            is_usual = press.meaning == "press" and not undoes and not known
            named = {"name": press.device, "key": press.key if press.key > 1 else None}
            document.add("button", {**named, "action": None if is_usual else press.action, **entry})
    return redirect("/settings/teach")


def _worth_naming(presses: Sequence[Press]) -> list[Press]:
    """The finger going down is no news, once the whole press has been heard."""
    whole = {(each.device, each.key) for each in presses if each.meaning in ("press", "hold")}
    return [p for p in presses if p.meaning != "step" or (p.device, p.key) not in whole]


def _button_for(press: Press) -> ButtonSettings | None:
    buttons = buttons_for(current_site().buttons, press.device, press.key, press.action)
    understood = press.meaning in ("press", "hold")
    return next((button for button in buttons if button.action or understood), None)
