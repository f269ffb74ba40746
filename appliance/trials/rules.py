"""A part passes when it has been seen to work. A trial ends by itself, so none holds the stand."""

from datetime import timedelta

from appliance.house import House
from appliance.outbox.texts import find_text, queue_text
from appliance.outbox.tickets import print_a_test
from appliance.rulebook import Refused, Rulebook
from appliance.trials.model import Trial
from appliance.waitlist.telling import read_mobile
from broker.messages.conversation import TextUnderstood
from broker.messages.kinds import TextKind
from broker.messages.opening import ButtonHeard, Part, Press, TrialEnd, TrialStart
from broker.messages.tickets import PrintTest, SlipQueued, TicketSettled

LASTS = {
    Part.TOUCH: timedelta(minutes=1),
    Part.ALARM: timedelta(minutes=1),
    Part.PRINTER: timedelta(minutes=5),
    Part.BUTTON: timedelta(minutes=10),
    Part.TEXT: timedelta(minutes=15),
}
MAX_PRESSES = 12
TEST_TEXT = "{restaurant}: this is a test from your host stand. Reply THANKS to finish it."

rules = Rulebook()


def running(house: House, part: Part) -> Trial | None:
    trial = house.trials.get(part)
    # A clock that is set back must not make one last for days.
    if trial and trial.until and trial.started_at <= house.now < trial.until:
        return trial
    return None


def is_running(house: House, part: Part) -> bool:
    return running(house, part) is not None


@rules.on(TrialStart)
def start(house: House, command: TrialStart) -> None:
    job = None
    if command.part is Part.PRINTER:
        job = _print_a_ticket(house)
    elif command.part is Part.TEXT:
        job = _send_a_text(house, command.mobile)
    before = house.trials.get(command.part)
    house.trials.discard(command.part)
    trial = Trial(
        id=command.part.value, started_at=house.now, until=house.now + LASTS[command.part], job=job
    )
    # Teaching one more button casts no doubt on the last.
    if before and command.part is Part.BUTTON:
        trial.passed_at = before.passed_at
    house.trials.add(trial)


@rules.on(TrialEnd)
def end(house: House, command: TrialEnd) -> None:
    trial = running(house, command.part)
    if trial is None:
        raise Refused("That test is over. Start it again")
    if command.passed:
        seen = command.part in (Part.TOUCH, Part.ALARM)
        if not (seen or (command.part is Part.PRINTER and trial.sent)):
            raise Refused("That passes by itself, once it has worked")
        trial.passed_at = house.now
    trial.until, trial.presses = None, ()


@rules.on(ButtonHeard)
def note_the_press(house: House, command: ButtonHeard) -> None:
    if trial := running(house, Part.BUTTON):
        heard = (*map(Press.model_validate_json, trial.presses), command.press)
        latest = {(each.device, each.key, each.action): each.model_dump_json() for each in heard}
        trial.presses = tuple(latest.values())[-MAX_PRESSES:]
        if command.press.table is not None:
            trial.passed_at = house.now


@rules.after(TicketSettled)
def note_the_ticket(house: House, event: TicketSettled) -> None:
    trial = running(house, Part.PRINTER)
    if trial and trial.job == event.ticket:
        trial.sent = True
        if event.how == "printed":
            trial.passed_at, trial.until = house.now, None


@rules.after(TextUnderstood)
def note_the_answer(house: House, event: TextUnderstood) -> None:
    trial = running(house, Part.TEXT)
    text = find_text(house, trial.job) if trial else None
    if trial and text and text.may_have_gone and text.to == event.sender:
        trial.passed_at, trial.until = house.now, None


def _print_a_ticket(house: House) -> str:
    print_a_test(house, PrintTest())
    for event in house.events:
        if isinstance(event, SlipQueued):
            return event.ticket
    raise Refused("Other paper is still waiting for the printer. Check that it is on")


def _send_a_text(house: House, typed: str | None) -> str:
    if not typed:
        raise Refused("Give the mobile to text")
    body = TEST_TEXT.format(restaurant=house.site.restaurant.name)
    minutes = LASTS[Part.TEXT] / timedelta(minutes=1)
    mobile = read_mobile(house, typed)
    text = queue_text(house, mobile, TextKind.ALERT, body, minutes=minutes, despite_flag=True)
    if text is None:
        raise Refused("That mobile has opted out. Text START from it first")
    return text.id
