"""Claiming a new stand with the code on its screen, which makes its first manager."""

from flask import Blueprint, redirect, render_template, session
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from appliance.site.schema import Restaurant, Staff
from appliance.web.admin import encrypted
from appliance.web.forms import posted
from appliance.web.hub import Refused
from appliance.web.office import current_site, office
from appliance.web.settings.document import SiteDocument, put
from appliance.web.settings.staff import posted_pin
from appliance.web.settings.topics import zone_options
from appliance.web.signin import remember
from broker.messages.opening import WelcomeTry
from broker.messages.shift import SiteReplace
from broker.messages.vocabulary import Role

blueprint = Blueprint("welcome", __name__, url_prefix="/welcome")


@blueprint.get("")
@encrypted
def form() -> ResponseReturnValue:
    site = current_site()
    if not site.is_new:
        return redirect("/sign-in")
    restaurant = site.restaurant
    return render_template(
        "opening/welcome.html", restaurant=restaurant, zones=zone_options(restaurant.timezone)
    )


@blueprint.post("")
@encrypted
def claim() -> ResponseReturnValue:
    hub = office().hub
    # Read before the code is tried, so that of two people who both have it, one is refused.
    site = hub.site
    hub.ask(WelcomeTry(code=posted("code")[:40]))
    answers = {key: posted(key) for key in ("name", "timezone", "country")}
    try:
        restaurant = Restaurant.model_validate(answers)
        manager = Staff(name=posted("manager"), role=Role.MANAGER, pin=posted_pin())
    except ValidationError as error:
        why = error.errors()[0]["msg"].removeprefix("Value error, ")
        is_a_name = error.errors()[0]["loc"] == ("name",)
        raise Refused(
            f"A name {why.removeprefix('String ')}." if is_a_name else f"{why}."
        ) from None
    document = SiteDocument(site.text)
    put(document.table("restaurant"), restaurant.model_dump(include=set(answers)))
    document.add("staff", manager.model_dump(mode="json"))
    hub.ask(SiteReplace(text=str(document), digest=site.digest))
    session.clear()
    remember(hub.site.staff[manager.name])
    return redirect("/settings/opening")
