"""What staff write in the guest book: edits, and withdrawn consent."""

from appliance.assistant.allergy_words import new_allergy_words
from appliance.guests import merging
from appliance.guests.merging import MAX_NOTE_CHARACTERS as MAX_NOTE_CHARACTERS
from appliance.guests.merging import import_guests as import_guests
from appliance.guests.model import Guest
from appliance.guests.rules import ask_if_it_is_them
from appliance.house import House
from appliance.outbox.texts import opt_out
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.undo import offer_undo
from appliance.waitlist.model import IN_LINE
from appliance.waitlist.notes import add_allergy
from appliance.waitlist.stages import party_with
from appliance.waitlist.telling import read_mobile
from broker.messages.guests import GuestEdit, GuestSeen, GuestWithdraw
from broker.messages.vocabulary import Stage

_EDITABLE = {"name": "name", "vip": "VIP mark", "notes": "notes", "preferred_server": "server"}

rules = Rulebook(merging.rules)


@rules.on(GuestEdit)
def edit(house: House, command: GuestEdit) -> None:
    mobile = read_mobile(house, command.mobile)
    guest = house.guests.get(mobile)
    given = command.model_dump(include=set(_EDITABLE), exclude_none=True)
    if guest is None:
        if command.seen and command.seen.name:
            raise Refused(f"{command.seen.name} has been erased since you opened this.")
        if command.name is None:
            raise Refused("That number is not in the guest book. Give a name to add it.")
        guest = house.guests.add(Guest(id=mobile, name=command.name, last_seen=house.now))
        guest.leapt_seconds = house.clock.leapt_seconds
    elif command.seen is not None:
        if command.seen.name is None:
            ask_if_it_is_them(house, mobile, given.pop("name", guest.name))
        given = _their_own_changes(house, guest, command.seen, given)
    if party := party_with(house, mobile, *IN_LINE, Stage.SEATED):
        for words in new_allergy_words(guest.notes, given.get("notes", "")):
            add_allergy(house, party, words, by_guest=False)
    for name, value in given.items():
        setattr(guest, name, value)
    offer_undo(house, f"Edited {guest.name} in the guest book", about=mobile)


def _their_own_changes(
    house: House, guest: Guest, seen: GuestSeen, given: dict[str, object]
) -> dict[str, object]:
    changes = {name: value for name, value in given.items() if value != getattr(seen, name)}
    for name, value in changes.items():
        if (now := getattr(guest, name)) not in (value, getattr(seen, name)):
            what = f"the {_EDITABLE[name]} to “{now}”"
            doubt(
                house, f"Someone else has changed {what} since you opened this. Yours replaces it."
            )
    return changes


@rules.on(GuestWithdraw)
def withdraw_consent(house: House, command: GuestWithdraw) -> None:
    mobile = read_mobile(house, command.mobile)
    if guest := house.guests.get(mobile):
        guest.marketing_at, guest.marketing_wording = None, ""
    for party in house.parties:
        if party.mobile == mobile:
            party.marketing = False
    for rating in house.ratings:
        if rating.mobile == mobile:
            rating.opted_in = False
    if command.consent == "texts":
        opt_out(house, mobile)
