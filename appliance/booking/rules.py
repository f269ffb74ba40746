"""Every rule of the restaurant's own book."""

from appliance.booking import leaving_room, making, own_page, proving, queries, settling, telling
from appliance.rulebook import Rulebook

_PARTS = (making, proving, own_page, settling, leaving_room, telling, queries)

rules = Rulebook(*(part.rules for part in _PARTS))
