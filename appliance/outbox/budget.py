"""What texting may cost in a day, counted in segments, which is how carriers charge."""

from appliance.house import House
from appliance.outbox.model import Text
from broker.messages.kinds import AlertKind, TextKind

STRANGERS_SHARE = 1 / 3
"""For replies to numbers with no place tonight, so that a flood leaves the rest to guests."""
SPENT = "Today’s texting budget is spent"

_ALWAYS_GO = (TextKind.READY, TextKind.CORRECTION, TextKind.CONFIRMATION, TextKind.OFFER_WON)
_ALWAYS_TOLD = (AlertKind.TEXT_BUDGET, AlertKind.TICKET_ALARM)


def is_spent(house: House) -> bool:
    return house.shift.texts_today >= house.site.house.texts_per_day


def is_spent_on_strangers(house: House) -> bool:
    return house.shift.texts_to_strangers >= house.site.house.texts_per_day * STRANGERS_SHARE


def can_afford(house: House, text: Text) -> bool:
    if text.kind in _ALWAYS_GO or text.alert in _ALWAYS_TOLD:
        return True
    return not (is_spent(house) or (text.to_a_stranger and is_spent_on_strangers(house)))
