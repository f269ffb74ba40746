"""Staff, their roles and their PINs."""

from flask import Blueprint, abort, redirect, render_template
from flask.typing import ResponseReturnValue

from appliance.site.pins import BadPin, hash_pin
from appliance.web.forms import posted
from appliance.web.hub import Refused
from appliance.web.office import current_site, me, office
from appliance.web.settings.document import put
from appliance.web.settings.following import follow_person
from appliance.web.settings.saving import changing_the_site
from appliance.web.signin import remember, requires
from broker.messages.vocabulary import Role

blueprint = Blueprint("staff", __name__, url_prefix="/settings/staff")


@blueprint.get("")
@requires(Role.MANAGER)
def listing() -> str:
    return render_template("settings/staff.html", site=current_site())


@blueprint.post("/<int:number>")
@requires(Role.MANAGER)
def save(number: int) -> ResponseReturnValue:
    """People count from 1, and 0 is somebody new."""
    with changing_the_site() as document:
        staff = current_site().staff
        if number > len(staff):
            abort(404)
        is_me = number > 0 and staff[number - 1].name == me().name
        # Whoever is here is a manager, so this also means that there is always one left.
        if is_me and (posted("remove") or posted("role") != Role.MANAGER):
            raise Refused("You would lock yourself out. Another manager can do this.")
        if number == 0:
            document.add("staff", _as_posted())
        elif posted("remove"):
            document.remove("staff", document.entries("staff")[number - 1])
        else:
            put(document.entries("staff")[number - 1], _as_posted())
        if number:
            name = None if posted("remove") else posted("name")
            follow_person(document, staff[number - 1].name, name)
    if is_me:
        remember(office().hub.site.staff[current_site().staff[number - 1].name])
    return redirect("/settings/staff")


def posted_pin() -> str:
    """Hashed, as the site file keeps it."""
    try:
        return hash_pin(posted("pin"))
    except BadPin as error:
        raise Refused(f"{error}.", "pin") from None


def _as_posted() -> dict[str, str]:
    pin = {"pin": posted_pin()} if posted("pin") else {}
    return {"name": posted("name"), "role": posted("role"), **pin}
