"""Alerts and advice, the alarm that fills the screen, and the list of what can be undone."""

from dataclasses import replace

from broker import notation
from broker.boards import Action, AlertView, UndoView
from broker.messages.kinds import AlertKind
from broker.messages.parsing import NotACommand, parse_command
from broker.messages.shift import AlertDismiss, Undo
from broker.messages.tickets import TicketTold
from broker.messages.vocabulary import Audience
from kiosk.pages import moves
from kiosk.pages.base import InnerPage
from kiosk.pages.forms import NameForm
from kiosk.pages.party import PartyPage
from kiosk.stand.pieces import Button, Line, Tone, act, choice, heading
from kiosk.stand.stand import Page, Stand
from kiosk.stand.views import AlarmView, ListView, TitleBar, in_rows

AT_THE_STAND = (Audience.HOST, Audience.MANAGER)
NAMES_ON_THE_ALARM = 7
LONGEST_COVER_SECONDS = 30


def _for_anyone(stand: Stand) -> list[AlertView]:
    """Nobody signs in here, and a poor rating is between the guest and a manager."""
    return [alert for alert in stand.board.alerts if alert.kind != AlertKind.LOW_RATING]


def for_the_stand(stand: Stand) -> list[AlertView]:
    return [
        alert
        for alert in _for_anyone(stand)
        if alert.alarm or alert.awaits_its_server or alert.audience in AT_THE_STAND
    ]


def alert_line(stand: Stand, alert: AlertView) -> Line:
    buttons = [_action_button(stand, action) for action in alert.actions]
    if not alert.alarm and not alert.awaits_its_server:
        dismiss = stand.button(
            "Dismiss", AlertDismiss(alert=alert.id), icon="cross", tone=Tone.QUIET
        )
        buttons.append(replace(dismiss, icon_only=True))
    for_whom = "" if alert.audience is Audience.HOST else f"for the {alert.audience}"
    for_whom = f"for {alert.server}" if alert.server else for_whom
    known = alert.party in stand.evening.parties
    return Line(
        f"alert {alert.id}",
        alert.message,
        notation.dotted(notation.ago(alert.at, stand.now), for_whom),
        "warning" if alert.urgent else "bell",
        Tone.WARN if alert.urgent else Tone.PLAIN,
        buttons=tuple(buttons),
        act=stand.opens(PartyPage, alert.party) if alert.party and known else None,
    )


def _action_button(stand: Stand, action: Action) -> Button:
    try:
        return stand.button(action.label, parse_command(action.command), tone=Tone.PRIMARY)
    except NotACommand:  # From a hub that is newer than this kiosk.
        return Button(action.label)


class AlertsPage(Page):
    _on_advice = False

    def view(self) -> ListView:
        stand = self.stand
        tabs = (
            choice("Alerts", not self._on_advice, act(self._show, False)),
            choice("Advice", self._on_advice, act(self._show, True)),
        )
        if self._on_advice:
            advice = tuple(moves.advice_line(stand, move) for move in stand.board.advice)
            return ListView(TitleBar(tabs=tabs), advice, "No move to suggest just now")
        ours = for_the_stand(stand)
        lines = [alert_line(stand, alert) for alert in ours]
        if others := [alert for alert in _for_anyone(stand) if alert not in ours]:
            lines += [
                heading("For servers and the kitchen"),
                *(alert_line(stand, a) for a in others),
            ]
        return ListView(TitleBar(tabs=tabs), tuple(lines), "Nothing needs you")

    def _show(self, advice: bool) -> None:
        self._on_advice = advice


def undo_button(stand: Stand, entry: UndoView) -> Button:
    return stand.button("Undo", Undo(action=entry.action), f"Undone: {entry.label}", icon="undo")


class UndoPage(InnerPage):
    def view(self) -> ListView:
        stand = self.stand
        lines = tuple(
            Line(
                entry.action,
                entry.label,
                notation.dotted(notation.ago(entry.at, stand.now), entry.by),
                buttons=(undo_button(stand, entry),),
            )
            for entry in stand.board.undo
        )
        return ListView(self.bar("Undo", "Latest first"), lines, "Nothing to undo")


class WhoToldForm(NameForm):
    """The one page that may cover the alarm, since it is a way to settle it."""

    def __init__(self, stand: Stand, alert_id: str, told: TicketTold) -> None:
        super().__init__(
            stand,
            "Who told the kitchen?",
            stand.evening.people,
            lambda person: told.model_copy(update={"person": person}),
        )
        self._alert_id = alert_id
        self._closes_at = stand.monotonic() + LONGEST_COVER_SECONDS

    def follow(self) -> None:
        settled = all(alert.id != self._alert_id for alert in self.stand.board.alerts)
        if settled or self.stand.monotonic() >= self._closes_at:
            self.stand.close(self)


def alarm_view(stand: Stand) -> AlarmView | None:
    alarms = [alert for alert in stand.board.alerts if alert.alarm]
    if not alarms:
        return None
    alarm, buttons = alarms[0], []
    question = "This stays until the ticket prints, or someone has told the kitchen."
    for action in alarm.actions:
        if action.command.get("type") == "ticket.told":
            question = "Once the kitchen knows, tap who told them."
            buttons += _who_told(stand, alarm, TicketTold(ticket=action.command["ticket"]))
        else:
            buttons.append(_action_button(stand, action))
    if stand.notice and stand.notice.tone is Tone.DANGER:
        question = stand.notice.message
    elif not stand.hub_online:
        question = "Tell the kitchen now. The hub is out of reach, so this cannot be cleared yet."
    title = "The kitchen has not got this ticket"
    title += f" (1 of {len(alarms)})" if len(alarms) > 1 else ""
    return AlarmView(alarm.id, title, alarm.message, question, in_rows(buttons, 4))


def _who_told(stand: Stand, alarm: AlertView, told: TicketTold) -> list[Button]:
    named = [
        stand.button(
            person,
            told.model_copy(update={"person": person}),
            f"{person} told the kitchen",
            filled=True,
        )
        for person in stand.evening.people[:NAMES_ON_THE_ALARM]
    ]
    return [*named, Button("Someone else…", stand.opens(WhoToldForm, alarm.id, told), guarded=True)]
