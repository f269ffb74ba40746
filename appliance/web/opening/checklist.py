"""The checklist. Describing the restaurant is left to the settings' own pages."""

from flask import Blueprint, flash, render_template, session
from flask.typing import ResponseReturnValue

from appliance.web.admin import ask_root, is_installed
from appliance.web.forms import go_back, posted_command
from appliance.web.office import board, current_site, now, send
from appliance.web.signin import requires
from broker.admin import TurnScreen
from broker.messages.opening import Part, TrialView
from broker.messages.vocabulary import Role
from broker.presence import Check

blueprint = Blueprint("checklist", __name__, url_prefix="/settings/opening")


@blueprint.get("")
@requires(Role.MANAGER)
def page() -> str:
    session["settings_home"] = blueprint.url_prefix
    return render_template("opening/checklist.html", site=current_site(), installed=is_installed())


@blueprint.post("/<any(start, end):move>")
@requires(Role.MANAGER)
def run_a_trial(move: str) -> ResponseReturnValue:
    send(posted_command(f"trial.{move}"))
    return go_back()


@blueprint.post("/turn-screen")
@requires(Role.MANAGER)
def turn_the_screen() -> ResponseReturnValue:
    ask_root(TurnScreen())
    flash("The screen restarts, a quarter turn further round.")
    return go_back()


@blueprint.app_template_global()
def steps_done() -> dict[str, bool]:
    site = current_site()
    described = {"hours": site.services, "room": site.tables, "staff": site.staff[1:]}
    passed = {trial.part for trial in board().trials if trial.passed_at}
    return {
        **{step: bool(entries) for step, entries in described.items()},
        **{part.value: part in passed for part in Part},
    }


@blueprint.app_template_global()
def trial_of(part: str) -> TrialView | None:
    trial = next((each for each in board().trials if each.part == part), None)
    if trial and trial.until and trial.until <= now():
        return trial.model_copy(update={"until": None, "presses": ()})
    return trial


@blueprint.app_template_global()
def troubles_of(account: str) -> list[Check] | None:
    """None if it is not connected."""
    for device in board().devices:
        if device.account == account and device.online:
            return [check for check in device.checks if not check.ok]
    return None
