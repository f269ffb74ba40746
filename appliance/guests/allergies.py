"""An allergy that a guest has asked us to remember. It prints at each visit unless they say no."""

from appliance.guests.memory import forget_allergy
from appliance.guests.model import Guest
from appliance.house import House
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert, has_alert, raise_alert
from appliance.shift.undo import offer_undo
from appliance.waitlist.model import IN_LINE, Party
from appliance.waitlist.notes import add_allergy, take_preferences
from appliance.waitlist.stages import party_named, require, revise
from appliance.waitlist.telling import read_mobile
from appliance.wording.catalogue import say
from broker.messages.kinds import AlertKind
from broker.messages.memory import AllergyConfirm, AllergyRemember
from broker.messages.notes import left_out
from broker.messages.parties import PartyChanged, PartyEdit, PartyJoined, PartyNote
from broker.messages.vocabulary import Audience, Stage

TOLD_STAFF = "No form: they asked a member of staff."
_HERE_TONIGHT = (*IN_LINE, Stage.SEATED)

rules = Rulebook()


@rules.on(AllergyRemember)
def remember(house: House, command: AllergyRemember) -> None:
    party = party_named(house, command.party)
    guest = house.guests.get(party.mobile)
    if guest is None:
        raise Refused(f"Give {party.name}'s mobile first, so that we know them next time")
    if not party.allergy:
        raise Refused(f"{party.name} has no allergy noted")
    if not party.allergy_given_tonight:
        raise Refused(f"First confirm {party.name}'s allergy, under Alerts")
    party.remember_allergy = True
    _keep(house, party, guest)
    offer_undo(house, f"Remembering {party.name}'s allergy", about=party.id)


@rules.before(PartyEdit)
def take_it_off_the_wrong_number(house: House, command: PartyEdit) -> None:
    party = house.parties.get(command.party)
    mobile = read_mobile(house, command.mobile) if command.mobile else None
    if party is None or command.mobile is None or mobile == party.mobile:
        return
    wrong, right = house.guests.get(party.mobile), house.guests.get(mobile)
    if wrong and party.remember_allergy:
        _put_back(house, party, wrong)
        party.remember_allergy = mobile is not None
    party.allergy_before, party.allergy_confirmed_at = right.allergy if right else "", None


@rules.after(PartyChanged)
def follow_tonights_note(house: House, event: PartyChanged) -> None:
    party = house.parties.get(event.party)
    guest = house.guests.get(party.mobile) if party else None
    if party is None or guest is None:
        return
    if "mobile" in event.fields and party.allergy_confirmed_at is None:
        _recall(house, party)
    chose = "remember_allergy" in event.fields
    if party.remember_allergy and chose:
        wording = say(house.site, "page_label_remember_allergy", party.language)
        guest.allergy_at, guest.allergy_wording = house.now, wording
    if party.remember_allergy and (chose or {"allergy", "mobile"} & set(event.fields)):
        _keep(house, party, guest)
    elif chose:
        _put_back(house, party, guest)


@rules.after(PartyJoined)
def recall_at_each_visit(house: House, event: PartyJoined) -> None:
    party = house.parties.get(event.party)
    guest = house.guests.get(party.mobile) if party else None
    if party and guest and guest.allergy:
        party.allergy_before = guest.allergy
        _recall(house, party)


@rules.on(AllergyConfirm)
def confirm(house: House, command: AllergyConfirm) -> None:
    party = party_named(house, command.party)
    require(party, *_HERE_TONIGHT)
    if not has_alert(house, AlertKind.CONFIRM_ALLERGY, party.id):
        raise Refused(f"{party.name}'s allergy has been asked about already")
    clear_alert(house, AlertKind.CONFIRM_ALLERGY, party.id)
    if command.applies:
        # The note may have been rewritten since the question was put.
        add_allergy(house, party, left_out(party.allergy_before, party.allergy), by_guest=False)
    else:
        revise(party, house.by)
        take_preferences(
            house,
            party,
            PartyNote(party=party.id).model_copy(update={"allergy": party.allergy_given_tonight}),
            by_guest=False,
        )
    party.allergy_recalled, party.allergy_confirmed_at = "", house.now
    answer = "confirmed" if command.applies else "not tonight"
    offer_undo(house, f"{party.name}'s allergy: {answer}", about=party.id)


def _keep(house: House, party: Party, guest: Guest) -> None:
    """Anyone can type a number into a form, so tonight's note never loses an earlier one."""
    tonight = party.allergy_given_tonight
    guest.allergy = " / ".join(filter(None, (left_out(party.allergy_before, tonight), tonight)))
    if guest.allergy_at is None:
        guest.allergy_at, guest.allergy_wording = house.now, TOLD_STAFF


def _put_back(house: House, party: Party, guest: Guest) -> None:
    if party.allergy_before:
        guest.allergy = party.allergy_before
    else:
        forget_allergy(house, guest)


def _recall(house: House, party: Party) -> None:
    # Spaced as the note will have it, or "Not tonight" could not find it there.
    news = " ".join(left_out(party.allergy_before, party.allergy).split())
    if not news:
        return
    party.allergy_recalled = " / ".join(filter(None, (party.allergy_recalled, news)))
    add_allergy(house, party, news, by_guest=False)
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.CONFIRM_ALLERGY,
        f"Ask {party.label} if this allergy still applies: {party.allergy_recalled}",
        party=party,
        actions={
            "It does": AllergyConfirm(party=party.id),
            "Not tonight": AllergyConfirm(party=party.id, applies=False),
        },
        true_while=_HERE_TONIGHT,
    )
