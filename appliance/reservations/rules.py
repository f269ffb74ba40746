"""Every rule about reservations."""

from appliance.reservations import holding, stand, syncing, uploads, views
from appliance.rulebook import Rulebook

rules = Rulebook(stand.rules, holding.rules, syncing.rules, uploads.rules, views.rules)
