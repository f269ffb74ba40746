"""Giving a device its account and taking it away. A password is shown once, as it is made."""

from flask import Blueprint, Response, flash, redirect, render_template
from flask.typing import ResponseReturnValue

from appliance.web.admin import ask_root, encrypted
from appliance.web.forms import posted
from appliance.web.signin import requires
from broker.admin import Describe, Pair, Unpair
from broker.messages.vocabulary import Role

KINDS = {
    "button": "Wireless button, or Zigbee2MQTT",
    "handheld": "Handheld",
    "kiosk": "Second screen",
    "till": "Till that speaks MQTT",
}

blueprint = Blueprint("pairing", __name__, url_prefix="/settings/pairing")


@blueprint.get("")
@encrypted
@requires(Role.MANAGER)
def listing() -> str:
    return render_template("settings/pairing.html", stand=ask_root(Describe()), kinds=KINDS)


@blueprint.post("")
@encrypted
@requires(Role.MANAGER)
def change() -> ResponseReturnValue:
    kind, name = posted("kind")[:40], posted("name")[:40]
    if posted("remove"):
        ask_root(Unpair(kind=kind, name=name))
        flash(f"{name} can no longer connect.")
        return redirect("/settings/pairing")
    stand = ask_root(Pair(kind=kind, name=name))
    return render_template("settings/pairing.html", stand=stand, kinds=KINDS)


@blueprint.get("/authority.crt")
@requires(Role.MANAGER)
def authority() -> Response:
    return Response(ask_root(Describe()).authority, mimetype="application/x-x509-ca-cert")
