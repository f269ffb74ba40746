"""The internet link. While it is down, texts wait and the host is asked to call."""

from appliance.house import House
from appliance.rulebook import Rulebook
from appliance.shift.alerts import has_alert
from appliance.waitlist.stages import line
from appliance.waitlist.telling import ask_host_to_call
from broker.messages.kinds import AlertKind
from broker.messages.texts import LinkChanged, LinkDown, LinkUp
from broker.messages.vocabulary import Stage

rules = Rulebook()


@rules.on(LinkDown)
def link_down(house: House, command: LinkDown) -> None:
    house.shift.link_problem = command.problem or "No internet"
    house.shift.link_cause = "Texting is down" if command.internet_works else "No internet"
    if not house.shift.link_up:
        return
    house.shift.link_up = False
    house.emit(LinkChanged(up=False))
    for party in line(house):
        if party.stage is Stage.TABLE_READY and not has_alert(house, AlertKind.CALL_THEM, party.id):
            ask_host_to_call(house, party, house.shift.link_cause)


@rules.on(LinkUp)
def link_up(house: House, command: LinkUp) -> None:
    if not house.shift.link_up:
        house.shift.link_up, house.shift.link_problem = True, ""
        house.emit(LinkChanged(up=True))
