"""What became of a text, and what that means for the party that it was meant for."""

from datetime import timedelta

from appliance.house import House
from appliance.outbox import budget
from appliance.outbox.model import Text
from appliance.outbox.texts import expire, find_text, opt_out, settle, withdraw
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.shift.deadlines import set_deadline
from appliance.shift.model import Deadline, DeadlineKind
from appliance.waitlist.grace import not_told, told
from appliance.waitlist.leaving import restore
from appliance.waitlist.model import CALLED_UP, IN_LINE, Party, has_lapsed
from appliance.waitlist.ready import send_ready_text
from appliance.waitlist.stages import party_with
from appliance.waitlist.telling import (
    ask_host_to_call,
    ask_host_to_say_closed,
    how_to_reach,
    may_have_had,
    read_mobile,
)
from appliance.waitlist.waiting import confirm
from broker.messages.base import MAX_TEXT_CHARACTERS, Command
from broker.messages.conversation import TextUnderstood
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.parties import PartyMoved, PartyRemoved
from broker.messages.shift import ClockJumped, DayClosed, SiteChanged
from broker.messages.texts import (
    ConsentChanged,
    TextDeferred,
    TextDelivered,
    TextDropped,
    TextFailed,
    TextSent,
    TextUndelivered,
    TextWent,
)
from broker.messages.vocabulary import Audience, Delivery, Means, Stage
from broker.segments import count_segments, in_gsm_if_possible
from broker.twilio_errors import ACCOUNT_TROUBLE

# Twilio may hold a text for ten hours before it says what became of it.
AWAIT_DELIVERY_REPORTS = timedelta(hours=12)
OPTED_OUT_CODE = 21610

HOPELESS = {
    21211: "Not a valid number",
    21408: "Texts to that country are not enabled",
    21614: "Not a mobile number",
    30005: "Unknown number",
    30006: "A landline",
}
_MAY_PASS = {
    30003: "Their phone is off or out of reach",
    30004: "Their phone blocked the text",
    30007: "The carrier filtered the text",
    **{code: trouble.cause for code, trouble in ACCOUNT_TROUBLE.items()},
    30036: "The text was held up too long",
}

rules = Rulebook()


class TextOffered(Command):
    """Saved before the job is published, so that after a crash we know that it may have gone."""

    type: str = "text.offered"
    job: str


def reword(house: House, text: Text, rulebook: Rulebook) -> bool:
    """A text is worded as it goes, or dropped if it is untrue or over budget. Returns which."""
    if not budget.can_afford(house, text):
        expire(house, text)
        return False
    wording = rulebook.wordings.get(text.kind)
    if wording is None or (text.worded_at or text.queued_at) == house.now:
        return True
    try:
        body = wording(house, text)
    except Refused:  # Its party has gone.
        body = None
    if body is None:
        expire(house, text)
        return False
    text.body = in_gsm_if_possible(body)[:MAX_TEXT_CHARACTERS]
    return True


def hand_over(house: House, command: TextOffered) -> None:
    house.outbox[command.job].offered_at = house.now


@rules.on(TextWent)
def went(house: House, command: TextWent | TextDelivered) -> None:
    text = house.outbox.get(command.job)
    if text is None:
        return
    settle(house, text, Delivery.SENT)
    _count_the_cost(house, text)
    house.emit(TextSent(to=text.to, kind=text.kind, job=text.id, about=text.about, body=text.body))
    party = _party_meant(house, text)
    if party is None or text.withdrawn:
        return
    # After a failure, "sent" is no longer evidence enough that they have been told.
    calls = (TextKind.READY, TextKind.NUDGE) if party.stage is Stage.NOTIFIED else (TextKind.READY,)
    if text.kind in calls and party.stage in CALLED_UP and not party.text_problem:
        told(house, party, Means.TEXT)


@rules.on(TextDelivered)
def delivered(house: House, command: TextDelivered) -> None:
    went(house, command)
    text = house.past_texts.get(command.job)
    if text is None or text.delivery is not Delivery.SENT:
        return
    settle(house, text, Delivery.DELIVERED)
    party = _party_meant(house, text)
    if party is None:
        return
    _reachable_again(house, party)
    if _about_this_table(party, text) and not text.withdrawn:
        party.knows_table_is_ready = True
        if party.stage is Stage.TABLE_READY:
            told(house, party, Means.TEXT)


@rules.on(TextFailed)
def failed(house: House, command: TextFailed) -> None:
    text = find_text(house, command.job) if command.job else _last_text_to(house, command.to)
    if text is None or text.delivery not in (Delivery.QUEUED, Delivery.SENT):
        return
    settle(house, text, Delivery.FAILED)
    code = command.code
    house.emit(
        TextUndelivered(to=text.to, kind=text.kind, job=text.id, about=text.about, code=code)
    )
    if code == OPTED_OUT_CODE:
        opt_out(house, text.to)
    party = _party_meant(house, text) or party_with(house, text.to)
    if party is None:
        return
    unknown = "The text was not delivered" + (f" (code {code})" if code else "")
    party.text_problem = {**HOPELESS, **_MAY_PASS}.get(code or 0, unknown)
    party.untextable = code in HOPELESS
    _never_told(house, party, text)


@rules.on(TextDropped)
def dropped(house: House, command: TextDropped) -> None:
    if text := house.outbox.get(command.job):
        expire(house, text)


@rules.on(TextDeferred)
def deferred(house: House, command: TextDeferred) -> None:
    if text := house.outbox.get(command.job):
        text.offered_at = None
        if text.withdrawn:
            expire(house, text)


@rules.when_due(DeadlineKind.TEXT_EXPIRES)
def too_old(house: House, deadline: Deadline) -> None:
    withdraw(house, house.outbox[deadline.subject])


@rules.after(ClockJumped)
def expire_by_the_new_clock(house: House, event: ClockJumped) -> None:
    for text in house.outbox:
        set_deadline(house, DeadlineKind.TEXT_EXPIRES, text.id, text.expires_at, calendar=True)


@rules.after(PartyMoved, PartyRemoved)
def withdraw_what_is_no_longer_true(house: House, event: PartyMoved | PartyRemoved) -> None:
    party = house.parties.get(event.party)
    for text in house.outbox:
        if text.about == event.party and has_lapsed(text.true_while, party):
            withdraw(house, text)


@rules.after(TextUnderstood)
def heard_from_them(house: House, event: TextUnderstood) -> None:
    if party := party_with(house, event.sender):
        _reachable_again(house, party)


@rules.after(ConsentChanged)
def call_instead(house: House, event: ConsentChanged) -> None:
    party = party_with(house, event.mobile)
    if party is None:
        return
    if not event.opted_out:
        _catch_up(house, party)
    elif party.stage is Stage.TABLE_READY:
        ask_host_to_call(house, party, "Opted out of texts")
    else:
        message = f"{party.label} opted out of texts and keeps their place. Call or find them."
        raise_alert(house, Audience.HOST, AlertKind.OPTED_OUT, message, party=party, minutes=5)


@rules.after(DayClosed)
def forget_old_texts(house: House, event: DayClosed) -> None:
    for text in house.past_texts:
        if house.now - text.queued_at > AWAIT_DELIVERY_REPORTS:
            house.past_texts.discard(text.id)
        else:
            text.body, text.sentences = "", ()


@rules.after(DayClosed)
def renew_the_budget(house: House, event: DayClosed) -> None:
    house.shift.texts_today = house.shift.texts_to_strangers = 0
    take_back_budget_alerts(house, event)


@rules.after(SiteChanged)
def take_back_budget_alerts(house: House, event: object) -> None:
    if not budget.is_spent(house):
        clear_alert(house, AlertKind.TEXT_BUDGET)
    if not budget.is_spent_on_strangers(house):
        clear_alert(house, AlertKind.TEXT_BUDGET, "strangers")


def _count_the_cost(house: House, text: Text) -> None:
    def tell(message: str, about: str = "") -> None:
        message += " Raise the budget under Settings, House rules."
        kind = AlertKind.TEXT_BUDGET
        raise_alert(house, Audience.MANAGER, kind, message, about=about, urgent=True, minutes=None)

    was_spent, was_spent_on_strangers = budget.is_spent(house), budget.is_spent_on_strangers(house)
    segments = count_segments(text.body)
    house.shift.texts_today += segments
    house.shift.texts_to_strangers += segments * text.to_a_stranger
    if budget.is_spent(house) and not was_spent:
        limit = house.site.house.texts_per_day
        tell(f"{budget.SPENT} ({limit}). Only ready texts and confirmations are going out.")
    elif budget.is_spent_on_strangers(house) and not was_spent_on_strangers:
        spent = "A third of today’s texting budget has gone on numbers that are not on the list"
        tell(f"{spent}, so those get no more replies today.", "strangers")


def _catch_up(house: House, party: Party) -> None:
    """They can be texted again, so they get what they missed."""
    clear_alert(house, AlertKind.OPTED_OUT, party.id)
    _reachable_again(house, party)
    if party.stage is Stage.TABLE_READY:
        clear_alert(house, AlertKind.CALL_THEM, party.id)
        send_ready_text(house, party)
    elif party.stage is Stage.WAITING and not may_have_had(house, party, TextKind.CONFIRMATION):
        confirm(house, party)


def _never_told(house: House, party: Party, text: Text) -> None:
    why = party.text_problem
    in_doubt = not party.knows_table_is_ready and _since_ready(party, text)
    if party.stage is Stage.TABLE_READY:
        ask_host_to_call(house, party, why)
    elif party.stage is Stage.NOTIFIED and in_doubt:
        not_told(house, party, Means.TEXT, why)
        if party.stage is Stage.NOTIFIED:
            _cannot_reach(house, party, why)
    elif party.stage is Stage.NO_SHOW and in_doubt and text.kind == TextKind.READY:
        if party_with(house, party.mobile) is None:
            restore(house, party)
            _cannot_reach(house, party, f"{why}, so they were never told and are back on the list")
    elif party.stage in IN_LINE:
        _cannot_reach(house, party, why)
    elif party.swept and text.kind == TextKind.RELEASED:
        ask_host_to_say_closed(house, party, why)


def _cannot_reach(house: House, party: Party, why: str) -> None:
    message = f"{why}. {how_to_reach(house, party)}, or check the number."
    raise_alert(
        house, Audience.HOST, AlertKind.TEXT_FAILED, message, party=party, true_while=IN_LINE
    )


def _reachable_again(house: House, party: Party) -> None:
    party.text_problem, party.untextable = "", False
    clear_alert(house, AlertKind.TEXT_FAILED, party.id)


def _party_meant(house: House, text: Text) -> Party | None:
    party = house.parties.get(text.about)
    return party if party is not None and party.mobile == text.to else None


def _since_ready(party: Party, text: Text) -> bool:
    return party.ready_at is not None and text.queued_at >= party.ready_at


def _about_this_table(party: Party, text: Text) -> bool:
    return text.kind in (TextKind.READY, TextKind.NUDGE) and _since_ready(party, text)


def _last_text_to(house: House, typed: str | None) -> Text:
    if typed is None:
        raise Refused("Name the job, or the number that the text went to")
    mobile = read_mobile(house, typed)
    went = [t for t in house.past_texts if t.to == mobile and t.delivery is not Delivery.EXPIRED]
    if not went:
        raise Refused("No text has gone to that number")
    return went[-1]
