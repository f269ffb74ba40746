"""Guests on standby whom a text cannot reach. An offer never waits on one of them."""

from appliance.house import House
from appliance.outbox.delivery import HOPELESS
from appliance.rulebook import Rulebook
from appliance.shift.alerts import raise_alert
from appliance.standby.model import Fate
from appliance.standby.offering import end_offer, live_offer, offer_with_text
from appliance.standby.requests import requests_of
from appliance.standby.telling import who
from broker.messages.conversation import TextUnderstood
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.texts import ConsentChanged, TextExpired, TextUndelivered
from broker.messages.vocabulary import Audience

rules = Rulebook()


@rules.after(TextUndelivered)
def pass_over(house: House, event: TextUndelivered) -> None:
    for request in requests_of(house, event.to):
        request.text_failed, request.untextable = True, event.code in HOPELESS
    found = offer_with_text(house, event.job)
    if found and found[1].fate in (Fate.LIVE, Fate.LAPSED) and found[1].yes_at is None:
        end_offer(house, *found, Fate.UNREACHED)


@rules.after(TextUndelivered, TextExpired)
def call_the_winner(house: House, event: TextUndelivered | TextExpired) -> None:
    if event.kind == TextKind.OFFER_WON and (request := house.requests.get(event.about)):
        message = f"Call {who(house, request)}: the text confirming their table did not arrive."
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.WINNER_UNTOLD,
            message,
            about=request.id,
            urgent=True,
            minutes=600,
        )


@rules.after(ConsentChanged)
def move_on_from_an_opt_out(house: House, event: ConsentChanged) -> None:
    """Their request stays, in case they opt back in, and staff can still call them."""
    for request in requests_of(house, event.mobile):
        found = live_offer(house, request)
        if event.opted_out and found and found[1].yes_at is None:
            end_offer(house, *found, Fate.UNREACHED)


@rules.after(TextUnderstood)
def reachable_again(house: House, event: TextUnderstood) -> None:
    for request in requests_of(house, event.sender):
        request.text_failed = request.untextable = False
