"""The Twilio account. What is typed here goes to cloudlink's credentials, and never comes back."""

from flask import Blueprint, flash, redirect, render_template
from flask.typing import ResponseReturnValue

from appliance.web.admin import ask_root, encrypted
from appliance.web.forms import posted
from appliance.web.hub import Refused
from appliance.web.office import current_site
from appliance.web.signin import requires
from broker.admin import Describe, ForgetTwilio, SetTwilio
from broker.messages.vocabulary import Role
from broker.phone import BadNumber, e164

blueprint = Blueprint("texting", __name__, url_prefix="/settings/texting")


@blueprint.get("")
@encrypted
@requires(Role.MANAGER)
def form() -> str:
    return render_template("settings/texting.html", number=ask_root(Describe()).twilio_number)


@blueprint.post("")
@encrypted
@requires(Role.MANAGER)
def save() -> ResponseReturnValue:
    if posted("remove"):
        ask_root(ForgetTwilio())
        flash("Removed. The board now asks the host to call each party.")
        return redirect("/settings/texting")
    try:
        number = e164(posted("number"), current_site().restaurant.country)
    except BadNumber:
        # Its own message quotes what was typed, which may be the token in the wrong box.
        raise Refused("The Twilio number is not a phone number.") from None
    sid, token = posted("account_sid")[:250], posted("auth_token")[:250]
    ask_root(SetTwilio(account_sid=sid, auth_token=token, number=number))
    flash("Saved. Now send yourself a text.")
    return redirect("/settings/opening#prove-text")
