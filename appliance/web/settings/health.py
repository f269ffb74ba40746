"""The health page: what `hoststand doctor` prints."""

from flask import Blueprint, render_template

from appliance.health.devices import device_checks, failure, how_to_restart
from appliance.web.admin import ask_root, is_installed
from appliance.web.hub import Refused
from appliance.web.office import board, office
from appliance.web.signin import requires
from broker.accounts import Kind
from broker.admin import Examine
from broker.messages.vocabulary import Role
from broker.presence import Check

blueprint = Blueprint("health_page", __name__, url_prefix="/settings/health")


@blueprint.get("")
@requires(Role.MANAGER)
def page() -> str:
    return render_template("settings/health.html", checks=_checks())


def _checks() -> list[Check]:
    if not is_installed():
        return _from_the_board()
    try:
        return list(ask_root(Examine()).checks)
    except Refused as problem:
        fix = "Until then, this shows only what the services say of themselves."
        return [failure("Full check", str(problem), fix), *_from_the_board()]


def _from_the_board() -> list[Check]:
    if not office().hub.online:
        return [failure("Hub", "It is not answering", how_to_restart(Kind.HUB))]
    return [check for device in board().devices for check in device_checks(device)]
