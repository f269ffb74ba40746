"""Opening day at the stand: the welcome, and the trials that a manager starts from a phone."""

from broker.boards import AlertView
from broker.messages.base import Answer
from broker.messages.opening import Part, TrialEnd, TrialView, WelcomeAsk
from broker.messages.vocabulary import Audience
from broker.network import lan_address
from kiosk.stand.pieces import Button, Tone, act
from kiosk.stand.stand import Done, Page, Stand
from kiosk.stand.views import AlarmView, CornersView, WelcomeView

ASK_AGAIN_SECONDS = 5
"""A hub that restarts has a new code, and the network may come up after the screen."""
CORNERS = ("1", "2", "3", "4")


def open_what_is_due(stand: Stand) -> None:
    due = WelcomePage if stand.board.is_new else CornersPage if _trial(stand, Part.TOUCH) else None
    if due and not any(isinstance(page, due) for page in stand.pages):
        stand.pages.append(due(stand))


def trial_alarm_view(stand: Stand) -> AlarmView | None:
    trial = _trial(stand, Part.ALARM)
    if trial is None:
        return None
    answers = (
        stand.button("I can hear it", TrialEnd(part=Part.ALARM, passed=True), "The alarm works"),
        stand.button("I hear nothing", TrialEnd(part=Part.ALARM)),
    )
    return AlarmView(
        f"trial {trial.started_at}",
        "This is only a test",
        "The stand does this when an allergy ticket has not printed.",
        "Would you hear it over a full room?",
        (answers,),
    )


def trial_alarms(stand: Stand) -> list[AlertView]:
    """For the chimes, so that the test makes the very sound that a real alarm does."""
    if _trial(stand, Part.ALARM) is None:
        return []
    return [AlertView(id="", at=stand.now, audience=Audience.HOST, kind="", message="", alarm=True)]


def _trial(stand: Stand, part: Part) -> TrialView | None:
    under_way = (each for each in stand.board.trials if each.until and stand.now < each.until)
    return next((each for each in under_way if each.part is part), None)


class WelcomePage(Page):
    keeps_draft = True

    def __init__(self, stand: Stand) -> None:
        super().__init__(stand)
        self._code = self._address = ""
        self._ask_at = 0.0

    def follow(self) -> None:
        stand = self.stand
        if not stand.board.is_new:
            stand.close(self)
        elif stand.monotonic() >= self._ask_at:
            self._ask_at = stand.monotonic() + ASK_AGAIN_SECONDS
            here = lan_address()
            self._address = stand.web_url or (f"https://{here}" if here else "")
            stand.ask(WelcomeAsk(), self._hear_code)

    def _hear_code(self, answer: Answer | None) -> None:
        self._code = answer.data.get("code", "") if answer else ""

    def view(self) -> WelcomeView:
        if not self._address:
            return WelcomeView(steps=("The stand is on no network. Plug in a network cable.",))
        steps = ["On a phone on the same wifi, scan the square, or open the address under it."]
        if self._address.startswith("https:"):
            steps.append("The phone warns that it does not know this stand. Choose to go on.")
        steps.append("Type this code:" if self._code else "Waiting for a code…")
        return WelcomeView(self._address, tuple(steps), f"{self._code[:4]} {self._code[4:]}")


class CornersPage(Page):
    """One corner at a time, since a panel that is mirrored or upside down reaches all four."""

    keeps_draft = True

    def __init__(self, stand: Stand) -> None:
        super().__init__(stand)
        self._trial = _trial(stand, Part.TOUCH)
        self._touched = 0

    def follow(self) -> None:
        if _trial(self.stand, Part.TOUCH) != self._trial:
            self.stand.close(self)

    def view(self) -> CornersView:
        corners = tuple(self._corner(index) for index in range(len(CORNERS)))
        stop = self.stand.button("Stop the test", TrialEnd(part=Part.TOUCH), tone=Tone.QUIET)
        return CornersView("Touch each corner as it lights up", corners, stop)

    def _corner(self, index: int) -> Button:
        if index == self._touched:
            return Button(CORNERS[index], act(self._touch), tone=Tone.PRIMARY, filled=True)
        done = index < self._touched
        return Button(CORNERS[index], icon="tick" if done else "", icon_only=done)

    def _touch(self) -> None:
        if self._touched < len(CORNERS) - 1:
            self._touched += 1
        else:
            self.stand.send(TrialEnd(part=Part.TOUCH, passed=True), Done("The touchscreen works"))
