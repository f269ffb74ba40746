"""What we know about a party, and changes to it."""

from collections.abc import Container

from appliance.assistant.allergy_words import allergy_in_a_name, new_allergy_words
from appliance.floor.fit import seats_at
from appliance.floor.servers import brief_the_server
from appliance.guests.rules import ask_if_it_is_them, correct_name, meet, record_marketing_consent
from appliance.house import House
from appliance.outbox.texts import withdraw_texts
from appliance.outbox.tickets import keep_the_kitchen_told
from appliance.reservations.allergies import MAX_CHARACTERS, TOO_MUCH_TO_KEEP, as_edited, together
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.shift.undo import offer_undo
from appliance.waitlist.model import CALLED_UP, IN_LINE, Party
from appliance.waitlist.ready import send_ready_text, warn_of_access_need
from appliance.waitlist.stages import party_for, party_with, revise
from appliance.waitlist.telling import new_token, read_mobile
from appliance.waitlist.waiting import confirm, quote_again, tell_the_quote
from broker.messages.base import Command
from broker.messages.kinds import AlertKind
from broker.messages.notes import Notes, NotesAsk, left_out, mentions
from broker.messages.parties import PartyChanged, PartyEdit, PartyNote, PartyResized, Preferences
from broker.messages.vocabulary import Arrival, Audience, Stage

MAX_ALLERGY_CHARACTERS = MAX_CHARACTERS

_PREFERENCES = tuple(
    name for name in Preferences.model_fields if name not in (*Command.model_fields, "seen_allergy")
)
_FREE_TEXT = ("notes", "occasion", "accessibility", "description")

rules = Rulebook()


def take_preferences(
    house: House, party: Party, given: Preferences, *, by_guest: bool, cleared: Container[str] = ()
) -> None:
    given = given.model_copy(update=as_edited(party, given))
    if given.arrival is Arrival.ALL_HERE:
        party.running_late = False
        clear_alert(house, AlertKind.LATE, party.id)
    changes = {
        name: value
        for name in _PREFERENCES
        if (value := getattr(given, name)) is not None and value != getattr(party, name)
    }
    for box in (name for name in _FREE_TEXT if name in changes):
        for words in new_allergy_words(getattr(party, box), changes[box]):
            if words not in cleared:
                changes["allergy"] = together(changes.get("allergy", party.allergy), words)
    for name, value in changes.items():
        setattr(party, name, value)
    if changes:
        _pass_on(house, party, tuple(changes), by_guest=by_guest)


def add_allergy(house: House, party: Party, their_words: str, *, by_guest: bool = True) -> None:
    """Keep a guest's own words, after any that we already have."""
    their_words = " ".join(their_words.split())
    if by_guest:
        _take_as_given_tonight(party, their_words)
    known = party.allergy_given_tonight if by_guest else party.allergy
    if not mentions(known, their_words) and len(party.allergy) >= MAX_CHARACTERS:
        their_words = TOO_MUCH_TO_KEEP
    if not mentions(known, their_words):
        party.allergy = " / ".join(filter(None, (party.allergy, their_words)))
        _pass_on(house, party, ("allergy",), by_guest=by_guest)
    elif by_guest and not mentions(party.allergy_from_guest, their_words):
        # Staff had typed the same. It is now the guest's word too, which no undo takes away.
        party.allergy_from_guest = party.allergy


def _take_as_given_tonight(party: Party, words: str) -> None:
    """A remembered allergy that is said again is no longer one that "Not tonight" removes."""
    party.allergy_recalled = left_out(party.allergy_recalled, words)


def resize(house: House, party: Party, size: int) -> int | None:
    """Returns the new quote of a waiting party, or None when it is for the host to say."""
    party.size = size
    house.emit(PartyResized(party=party.id, size=size))
    outgrown = size > seats_at(house, party.next_up or party.tables) > 0
    large = party.stage in CALLED_UP and size >= house.site.house.large_party
    if party.stage in IN_LINE and (outgrown or large):
        message = f"{party.name} is now {size}. Check that their table still fits."
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.RESIZED,
            message,
            party=party,
            urgent=True,
            true_while=CALLED_UP if party.stage in CALLED_UP else IN_LINE,
        )
    return quote_again(house, party) if party.stage is Stage.WAITING else None


@rules.on(NotesAsk)
def whole_notes(house: House, query: NotesAsk) -> Notes:
    noted = house.parties.get(query.party) or house.reservations.get(query.reservation)
    if noted is None:
        raise Refused("They are no longer on the board")
    return Notes.model_validate(vars(noted))


@rules.on(PartyNote)
def note(house: House, command: PartyNote) -> None:
    party = party_for(house, command)
    if command.allergy and command.seen_allergy == "":
        _take_as_given_tonight(party, command.allergy)
    if command.allergy is not None and command.revision is not None:
        party.allergy_from_guest = ""
    elif command.allergy is not None and not mentions(command.allergy, party.allergy_from_guest):
        both = " / ".join(filter(None, (party.allergy_from_guest, command.allergy)))
        command = command.model_copy(update={"allergy": both})
    take_preferences(house, party, command, by_guest=False)
    offer_undo(house, f"Changed notes for {party.name}", about=party.id)


@rules.on(PartyEdit)
def edit(house: House, command: PartyEdit) -> None:
    party = party_for(house, command, *IN_LINE, Stage.SEATED)
    was_called, had_mobile = party.name, party.mobile
    if command.name and command.name != party.name:
        party.name = command.name
        add_allergy(house, party, allergy_in_a_name(party.name), by_guest=False)
    party.language = command.language or party.language
    if command.size is not None and command.size != party.size:
        resize(house, party, command.size)
        if party.stage is Stage.WAITING:
            tell_the_quote(house, party)
    if command.mobile is not None:
        _change_mobile(house, party, read_mobile(house, command.mobile) if command.mobile else None)
    if party.mobile == had_mobile:
        correct_name(house, party.mobile, was_called, party.name)
    else:
        ask_if_it_is_them(house, party.mobile, party.name)
    if party.mobile is not None:
        meet(house, party.mobile, party.name, party.language, in_person=True)
    given = [name for name in ("name", "mobile", "language") if getattr(command, name) is not None]
    house.emit(PartyChanged(party=party.id, fields=tuple(given)))
    offer_undo(house, f"Edited {party.name}", about=party.id)


def _change_mobile(house: House, party: Party, mobile: str | None) -> None:
    if mobile == party.mobile:
        return
    if other := party_with(house, mobile):
        raise Refused(f"That number is already on the list, as {other.label}")
    withdraw_texts(house, party.id)
    clear_alert(house, AlertKind.TEXT_FAILED, party.id)
    # Either number may be a stranger's. But with a dead one removed, their page is all they have.
    if mobile or not party.text_problem:
        party.token = new_token(house)
    party.mobile, party.text_problem, party.untextable = mobile, "", False
    party.delivery = party.last_text = None
    if party.stage is Stage.WAITING:
        confirm(house, party)
    elif party.stage in CALLED_UP and not party.knows_table_is_ready:
        send_ready_text(house, party)


def _pass_on(house: House, party: Party, fields: tuple[str, ...], *, by_guest: bool) -> None:
    if by_guest:
        # A form opened earlier at the stand must not wipe out what they just said.
        revise(party, "The guest")
        if "allergy" in fields:
            party.allergy_from_guest = party.allergy
        party.preferences_given |= bool(set(fields) - {"bar_ok", "arrival", "marketing"})
    if party.allergy and party.allergy_known_at is None:
        party.allergy_known_at = house.now
    if "marketing" in fields and party.mobile is not None:
        record_marketing_consent(house, party.mobile, party.marketing, party.language)
    if "accessibility" in fields:
        warn_of_access_need(house, party)
    house.emit(PartyChanged(party=party.id, fields=fields))
    keep_the_kitchen_told(house, party)
    if party.stage is Stage.SEATED:
        brief_the_server(house, party, only=fields)
