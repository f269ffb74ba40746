"""Reaching a party: by text or pager where we can, and otherwise by asking the host to call."""

import base64
import hmac
import re

from appliance.house import House
from appliance.outbox.model import Sentences, Text
from appliance.outbox.pages import can_be_paged, is_being_paged, page_problem
from appliance.outbox.texts import queue_text
from appliance.rulebook import Refused
from appliance.shift.alerts import has_alert, raise_alert
from appliance.waitlist.model import IN_LINE, Party
from appliance.wording.catalogue import say
from broker.messages.conversation import ThreadWrite
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.parties import PartyCalled, PartyCorrect, PartyResend
from broker.messages.vocabulary import Audience, Delivery, Language, Means, Stage
from broker.phone import BadNumber, e164, spoken

TOKEN_BYTES = 12
MAX_PLAIN_NAME_CHARACTERS = 24
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:['’ -][^\W\d_]+){0,3}")


def read_mobile(house: House, typed: str) -> str:
    try:
        return e164(typed, house.site.restaurant.country)
    except BadNumber as problem:
        raise Refused(str(problem)) from None


def new_token(house: House) -> str:
    """Unguessable without the appliance's key, and the same in every replay."""
    digest = hmac.digest(house.link_key, house.new_id().encode(), "sha256")
    return base64.urlsafe_b64encode(digest[:TOKEN_BYTES]).decode()


def status_link(house: House, party: Party) -> str | None:
    address = house.site.restaurant.public_url
    return f"{address}/v/{party.token}" if address else None


def text_party(
    house: House,
    party: Party,
    kind: TextKind,
    body: str,
    *,
    minutes: float = 10,
    true_while: tuple[Stage, ...] = (Stage.WAITING,),
    sentences: Sentences = (),
) -> Text | None:
    if party.mobile is None or party.untextable:
        return None
    return queue_text(
        house,
        party.mobile,
        kind,
        body,
        about=party.id,
        minutes=minutes,
        true_while=true_while,
        sentences=sentences,
    )


def words(house: House, party: Party, key: str, **values: object) -> str:
    return say(house.site, key, party.language, **values)


def plain_name(name: str) -> str:
    """The name, if it is safe to say back: anyone can give any words, and any number to text.

    A few words of letters alone hold no link, no number to call and no room for a message.
    """
    return name if len(name) <= MAX_PLAIN_NAME_CHARACTERS and _PLAIN_NAME.fullmatch(name) else ""


def why_texts_fail(house: House, party: Party) -> str:
    """Empty for a party that we can text."""
    if party.mobile is None:
        return "No mobile"
    if party.mobile in house.opt_outs:
        return "Opted out of texts"
    return party.text_problem


def why_texts_wait(house: House, party: Party) -> str:
    """Empty if a text would go to them now."""
    return why_texts_fail(house, party) or ("" if house.shift.link_up else house.shift.link_cause)


def why_call(house: House, party: Party) -> str:
    """Why the board shows "call them" on this party, if it does."""
    if party.stage not in IN_LINE or is_being_paged(house, party):
        return ""
    if party.stage is Stage.TABLE_READY:
        if problem := page_problem(house, party):
            return problem
    elif can_be_paged(house, party) and not page_problem(house, party):
        return ""
    if problem := why_texts_fail(house, party):
        return problem
    if party.delivery in (Delivery.QUEUED, Delivery.EXPIRED) and not house.shift.link_up:
        return f"{house.shift.link_cause}: text not sent"
    if party.stage is Stage.TABLE_READY and has_alert(house, AlertKind.CALL_THEM, party.id):
        return "Ready text not sent"
    return ""


def how_to_reach(house: House, party: Party) -> str:
    if party.mobile:
        return f"Call {party.label} on {spoken(party.mobile, house.site.restaurant.country)}"
    return f"Find {party.label}" + (f", {party.description}" if party.description else "")


def ask_host_to_call(house: House, party: Party, why: str) -> None:
    """Unless a page is on its way. If that fails, the host is asked then."""
    if is_being_paged(house, party):
        return
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.CALL_THEM,
        f"{how_to_reach(house, party)}: their table is ready. {why}.",
        party=party,
        urgent=party.mobile is not None or party.pager is not None,
        actions={"Told them": PartyCalled(party=party.id), **page_again(house, party)},
        true_while=(Stage.TABLE_READY,),
    )


def ask_host_to_say_closed(house: House, party: Party, why: str) -> None:
    """Their row has gone, and with it the number to call."""
    message = f"{how_to_reach(house, party)}: say that you have closed. {why}."
    raise_alert(house, Audience.HOST, AlertKind.LEFT, message, party=party, urgent=True)


def page_again(house: House, party: Party) -> dict[str, PartyResend]:
    """An alert's button, for a party that holds a pager."""
    again = PartyResend(party=party.id, only=Means.PAGER)
    return {"Page again": again} if can_be_paged(house, party) else {}


def may_have_had(house: House, party: Party, kind: TextKind) -> bool:
    """Whether the last text of this kind has gone, or may be going this moment."""
    texts = [
        text
        for text in (*house.past_texts, *house.outbox)
        if (text.about, text.to, text.kind) == (party.id, party.mobile, kind)
    ]
    return bool(texts) and texts[-1].may_have_gone


def offer_correction(house: House, party: Party, told: str) -> None:
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.CORRECTION,
        f"{party.label} was already texted that {told}.",
        party=party,
        urgent=True,
        actions={"Send a correction": PartyCorrect(party=party.id)},
        true_while=(party.stage,),
    )


def told_when_let_go(party: Party) -> str:
    return "you have closed" if party.swept else "their table had gone"


def last_news_of_their_table(house: House, party: Party) -> TextKind | None:
    kinds = (TextKind.READY, TextKind.RELEASED, TextKind.CORRECTION)
    gone = [
        TextKind(text.kind)
        for text in (*house.past_texts, *house.outbox)
        if text.about == party.id and text.kind in kinds and text.may_have_gone
    ]
    return gone[-1] if gone else None


def offer_to_say_not_listed(house: House, party: Party, *told_by: TextKind) -> None:
    """The party may be gone, or have another number, so the correction carries this one."""
    if party.mobile is None or not any(may_have_had(house, party, kind) for kind in told_by):
        return
    message = f"{party.label} was already texted that they are on the list."
    offer_to_retract(house, party.mobile, party.language, message, party=party)


def offer_to_retract(
    house: House,
    mobile: str,
    language: Language,
    message: str,
    *,
    party: Party | None = None,
    about: str = "",
) -> None:
    """The alert's button tells this number that our last text was a mistake."""
    correction = ThreadWrite(thread=mobile, body=say(house.site, "correction_removed", language))
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.CORRECTION,
        message,
        party=party,
        about=about,
        actions={"Send a correction": correction},
        minutes=10,
    )
