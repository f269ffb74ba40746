"""Adding an imported list to the guest book. It takes nothing away, and gives no consent."""

from datetime import time

from appliance.guests.model import Guest, OptOut
from appliance.house import House
from appliance.outbox.texts import opt_out
from appliance.records import Fields
from appliance.rulebook import Rulebook
from appliance.shift.undo import offer_undo
from appliance.site.hours import instant
from appliance.site.schema import Site
from appliance.waitlist.telling import read_mobile
from broker.messages.guests import GuestEntry, GuestImport, Imported
from broker.notation import count

MAX_NOTE_CHARACTERS = 500
_NOON = time(12)

rules = Rulebook()


@rules.on(GuestImport)
def import_guests(house: House, command: GuestImport) -> Imported:
    """A list can bring an opt-out, but never consent: we have no time or wording to show for it."""
    mobiles = [read_mobile(house, entry.mobile) for entry in command.guests]
    # Each is recalled before any is added, or the undo would take them for new, and remove them.
    known = {mobile for mobile in mobiles if mobile in house.guests}
    opted_out = {mobile for mobile in mobiles if mobile in house.opt_outs}
    leapt = house.clock.leapt_seconds
    for mobile, entry in zip(mobiles, command.guests, strict=True):
        guest = house.guests.get(mobile) or house.guests.add(
            Guest(id=mobile, name=entry.name, last_seen=house.now, leapt_seconds=leapt)
        )
        for name, value in gains(house.site, guest, entry).items():
            setattr(guest, name, value)
        if entry.opted_out and mobile not in opted_out:
            opt_out(house, mobile)
            # The store keeps whole seconds, and the undo must find what it left.
            house.opt_outs.add(OptOut(id=mobile, at=house.now.replace(microsecond=0)))
    offer_undo(house, f"Imported {count(len(mobiles), 'guest')}", about="import")
    added = len(set(mobiles) - known)
    return Imported(added=added, known=len(mobiles) - added)


def gains(site: Site, guest: Guest, entry: GuestEntry) -> Fields:
    """The fields that it changes. Nothing known is lost, and a second import changes no more."""
    merged: Fields = {
        "vip": guest.vip or bool(entry.vip),
        "preferred_server": guest.preferred_server or entry.preferred_server or "",
        "visits": max(guest.visits, entry.visits),
        "no_shows": max(guest.no_shows, entry.no_shows),
    }
    if entry.notes and entry.notes not in guest.notes:
        both = " / ".join(filter(None, (guest.notes, entry.notes)))
        merged["notes"] = both[:MAX_NOTE_CHARACTERS]
    if entry.last_visit and guest.last_visit is None:
        merged["last_visit"] = instant(site, entry.last_visit, _NOON)
    return {name: value for name, value in merged.items() if value != getattr(guest, name)}
