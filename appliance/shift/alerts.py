"""Telling staff something. An alert leaves the board when it stops being true, or fades."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta

from appliance.house import House
from appliance.outbox.model import Text
from appliance.outbox.texts import queue_text
from appliance.rulebook import Refused, Rulebook
from appliance.shift.deadlines import clear_deadline, set_deadline
from appliance.shift.model import Alert, Deadline, DeadlineKind
from appliance.waitlist.model import Party, has_lapsed
from broker.messages.base import Command
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.parties import PartyMoved, PartyRemoved
from broker.messages.shift import AlertDismiss, AlertRaised
from broker.messages.vocabulary import Audience, Delivery, Stage

MAX_ALERTS = 150
MAX_MANAGER_TEXT_CHARACTERS = 450
MAX_MANAGER_TEXTS_WAITING = 5
MAX_TEXTS_FOR_ONE_ALERT = 3
MAX_TEXTS_OF_A_KIND_AN_HOUR = 10

# What has already been sent or printed still needs putting right once its party is removed.
_OUTLAST = (AlertKind.CORRECTION, AlertKind.TICKET_ALARM, AlertKind.TICKET_UNCONFIRMED)

rules = Rulebook()


def raise_alert(
    house: House,
    audience: Audience,
    kind: AlertKind,
    message: str,
    *,
    party: Party | None = None,
    about: str = "",
    section: str | None = None,
    server: str = "",
    alarm: bool = False,
    urgent: bool = False,
    actions: Mapping[str, Command] | None = None,
    true_while: tuple[Stage, ...] = (),
    minutes: int | None = 30,
) -> None:
    """Replaces any alert of this kind about the same thing: `about`, or else the party.

    With `true_while` it lasts as long as the party is in one of those stages. Otherwise it fades
    after `minutes`, or with None stays until it is dismissed. A manager also gets it by text.
    """
    party_id = party.id if party else None
    alert = Alert(
        id=f"{kind}:{about or party_id or ''}",
        at=house.now,
        audience=audience,
        kind=kind,
        message=message,
        party=party_id,
        section=section,
        server=server,
        alarm=alarm,
        urgent=urgent or alarm,
        actions=tuple((label, as_json(command)) for label, command in (actions or {}).items()),
        true_while=true_while,
    )
    if replaced := house.alerts.get(alert.id):
        alert.times_texted = replaced.times_texted
    _remove(house, alert.id)
    house.alerts.add(alert)
    if minutes is not None and not true_while and not alarm:
        set_deadline(
            house, DeadlineKind.ALERT_FADES, alert.id, house.now + timedelta(minutes=minutes)
        )
    if len(house.alerts) > MAX_ALERTS:
        _drop_the_least_needed(house)
    house.emit(AlertRaised(audience=audience, kind=kind, party=party_id, message=message))
    # Telling the manager of her own phone's automatic reply would set off the next one.
    if audience is Audience.MANAGER and about != house.site.restaurant.manager_mobile:
        _text_the_manager(house, alert)


def reword_alert(house: House, kind: AlertKind, message: str, about: str = "") -> None:
    """One that is on the board. Nobody is told again."""
    alert = house.alerts[f"{kind}:{about}"]
    if alert.message != message:
        alert.message = message


def clear_alert(house: House, kind: AlertKind, about: str = "") -> None:
    _remove(house, f"{kind}:{about}")


def has_alert(house: House, kind: AlertKind, about: str = "") -> bool:
    return f"{kind}:{about}" in house.alerts


def as_json(command: Command) -> str:
    return command.model_dump_json(by_alias=True, exclude_none=True)


@rules.on(AlertDismiss)
def dismiss(house: House, command: AlertDismiss) -> None:
    alert = house.alerts.get(command.alert)
    if alert is not None and alert.alarm:
        raise Refused("This alarm stays until the ticket prints or someone tells the kitchen")
    if alert and alert.kind == AlertKind.ALLERGY and alert.server not in ("", house.by):
        raise Refused(f"This allergy stays until {alert.server} has acknowledged it")
    _remove(house, command.alert)


@rules.when_due(DeadlineKind.ALERT_FADES)
def fade(house: House, deadline: Deadline) -> None:
    _remove(house, deadline.subject)


@rules.after(PartyMoved, PartyRemoved)
def drop_what_is_no_longer_true(house: House, event: PartyMoved | PartyRemoved) -> None:
    party = house.parties.get(event.party)
    for alert in house.alerts:
        if alert.party != event.party:
            continue
        if has_lapsed(alert.true_while, party) or (party is None and alert.kind not in _OUTLAST):
            _remove(house, alert.id)


@rules.when_sending(TextKind.ALERT)
def drop_if_settled(house: House, text: Text) -> str | None:
    return text.body if all(alarm in house.alerts for alarm, _ in text.sentences) else None


def _remove(house: House, alert_id: str) -> None:
    house.alerts.discard(alert_id)
    clear_deadline(house, DeadlineKind.ALERT_FADES, alert_id)


def _drop_the_least_needed(house: House) -> None:
    """Of the commonest kind, so that a flood of one kind pushes out only its own."""
    alerts = [alert for alert in house.alerts if not alert.alarm]
    kinds = Counter(alert.kind for alert in alerts)
    if alerts:
        _remove(house, min(alerts, key=lambda each: (-kinds[each.kind], each.urgent, each.at)).id)


def _text_the_manager(house: House, alert: Alert) -> None:
    restaurant = house.site.restaurant
    if not restaurant.manager_mobile or not _is_worth_a_text(house, alert):
        return
    body = f"{restaurant.name}: {alert.message}"[:MAX_MANAGER_TEXT_CHARACTERS]
    text = queue_text(
        house,
        restaurant.manager_mobile,
        TextKind.ALERT,
        body,
        about=alert.party,
        true_while=alert.true_while,
        despite_flag=True,
        sentences=((alert.id, body),) if alert.alarm else (),
    )
    if text is not None:
        text.alert = alert.kind
        alert.times_texted += 1


def _is_worth_a_text(house: House, alert: Alert) -> bool:
    """On a bad night the manager's texts must not crowd out the guests'. The board has them all."""
    if alert.times_texted >= MAX_TEXTS_FOR_ONE_ALERT:
        return False
    since = house.now - timedelta(hours=1)
    lately = sum(
        text.alert == alert.kind
        and text.queued_at > since
        and text.delivery is not Delivery.EXPIRED
        for text in (*house.outbox, *house.past_texts)
    )
    waiting = sum(text.kind == TextKind.ALERT for text in house.outbox)
    cannot_wait = alert.alarm or alert.kind == AlertKind.TEXT_BUDGET
    return lately < MAX_TEXTS_OF_A_KIND_AN_HOUR and (
        cannot_wait or waiting < MAX_MANAGER_TEXTS_WAITING
    )
