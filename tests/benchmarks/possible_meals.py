"""When a simulated party will leave, given only what could be seen of its meal so far."""

import numpy as np

from provisioning.demo.simulator.crowd import LINGER_SHAPE
from provisioning.demo.simulator.meals import WITH_DESSERT, WITHOUT_DESSERT

POSSIBLE_MEALS = 20_000


class PossibleMeals:
    """Each is weighed by how well it explains what was seen. No tap may be missing."""

    def __init__(self, crowd, reporting, chance):
        self.crowd, self.reporting, self.chance, many = crowd, reporting, chance, POSSIBLE_MEALS
        self.lengths = chance.gamma(crowd.meal_shape, 1 / crowd.meal_shape, many)
        self.lingers = chance.gamma(LINGER_SHAPE, crowd.linger_minutes / LINGER_SHAPE, many)
        self.dessert = chance.random(many) < reporting.dessert_share
        usual = [
            [menu.get(c, 1e-9) for c in WITH_DESSERT] for menu in (WITHOUT_DESSERT, WITH_DESSERT)
        ]
        spans = chance.gamma(np.array(usual)[self.dessert * 1] * reporting.evenness / 100)
        self.shares = dict(zip(WITH_DESSERT, spans.T.cumsum(0) / spans.sum(1), strict=True))

    def draw(self, count, mean_meal, seated_for, paid_after, taps):
        """Pairs of minutes until paying and from then. `taps` is None if stages are not seen."""
        meals = self.lengths * (mean_meal if paid_after is None else 0) + (paid_after or 0)
        weights = 1.0 * (meals + self.lingers > seated_for)
        if paid_after is None:
            weights *= np.where(meals > seated_for, 1, 1 - self.crowd.till_share)
        if paid_after is None and taps is not None:
            weights *= self._likelihood(meals, seated_for, taps) + 1e-30
        # Evenly spaced ranks make a steadier median than free draws do.
        ranks = (self.chance.permutation(count) + self.chance.random()) / count
        drawn = np.searchsorted(total := weights.cumsum(), ranks * total[-1])
        return list(zip(meals[drawn].tolist(), self.lingers[drawn].tolist(), strict=True))

    def _likelihood(self, meals, seated_for, taps):
        """A tap that was not made is still to come, or came after the bill or a later tap."""
        weights, due_by = 1.0 * (meals > max(taps.values(), default=0)), meals.clip(0, seated_for)
        for course in reversed(list(WITH_DESSERT)[:-1]):
            served = meals * self.shares[course]
            skipped = ~self.dessert & (course == "dessert")
            if course in taps:
                due_by = taps[course]
                delay = due_by - served
                weights *= ~skipped * (self._later_than(delay) - self._later_than(delay + 0.1))
            else:
                weights *= np.where(skipped, 1, self._later_than(due_by - served))
        return weights

    def _later_than(self, minutes):
        mean, forgotten = self.reporting.late_minutes, self.reporting.forgotten_share
        prompt, least, most = (np.exp(-(minutes - m).clip(0) / mean) for m in (0, 5, 15))
        remembered = ((15 - minutes).clip(0, 10) + mean * (most - least)) / 10
        return (1 - forgotten) * prompt + forgotten * remembered
