"""The trials, as the board shows them."""

from appliance.house import House
from appliance.outbox.texts import find_text
from appliance.trials.model import Trial
from appliance.trials.rules import is_running
from broker.messages.opening import Part, Press, TrialView
from broker.messages.vocabulary import Delivery


def trial_views(house: House) -> tuple[TrialView, ...]:
    return tuple(_view(house, trial) for trial in house.trials)


def _view(house: House, trial: Trial) -> TrialView:
    part = Part(trial.id)
    over = TrialView(part=part, started_at=trial.started_at, passed_at=trial.passed_at)
    if not is_running(house, part):
        return over
    sent, problem = trial.sent, ""
    if part is Part.PRINTER and (ticket := house.tickets.get(trial.job)):
        problem = ticket.problem
    elif part is Part.TEXT and (text := find_text(house, trial.job)):
        sent = text.delivery in (Delivery.SENT, Delivery.DELIVERED)
        if text.delivery is Delivery.QUEUED:
            problem = house.shift.link_problem
        elif not sent:
            problem = "It was not delivered"
    presses = tuple(map(Press.model_validate_json, trial.presses))
    return over.model_copy(
        update={"until": trial.until, "sent": sent, "problem": problem, "presses": presses}
    )
