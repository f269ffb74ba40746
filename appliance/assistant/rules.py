from appliance.assistant import chat, collecting, phone, rewording, staff, texting, threads
from appliance.rulebook import Rulebook

rules = Rulebook(
    *(part.rules for part in (threads, collecting, texting, chat, phone, rewording, staff))
)
