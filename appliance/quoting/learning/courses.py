"""What a meal's stage says of the time that is left, learned from how this house reports stages.

For each stage, a small regression corrects the plain guess, which knows only how long the party
has sat. It is fitted to the reports as they came, late and missing ones included. It is trusted
only while it beats the plain guess, and not at all once a report is staler than reports usually
get, since somebody has then stopped tapping.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import mul
from statistics import NormalDist
from typing import NamedTuple, Self

from appliance.quoting.learning.tally import Tally, with_item
from broker.messages.vocabulary import Course

LOOK_EVERY_MINUTES = 4
MOST_LOOKS_AT_A_STAGE = 12
REMEMBERED_LOOKS = 600
LOOK_NOISE = 0.5
"""Well over one look's own variance, because the looks at one meal err together."""
WEIGHT_DOUBT = 0.1
DRIFTS = (1e-4, 1e-6, 1e-6, 1e-6)
"""Of each weight, at each look. The first is quick, to follow a night of late taps."""
PRIOR_LOOKS = 12
PRIOR_PLAIN_ERROR = 0.25
GAIN_FOR_FULL_TRUST = 0.1
STALE_FROM_DEVIATIONS, STALE_BY_DEVIATIONS = 2.5, 4
LARGEST_CORRECTION = 2

_BELL = NormalDist()
Vector = tuple[float, ...]


class Usual(NamedTuple):
    """A turn as it is known without stages."""

    minutes: float
    spread: float
    linger_minutes: float
    """Still to come after a payment that has not been reported yet."""

    def left_after(self, sat_for: float) -> float:
        at_least = max(sat_for + self.linger_minutes, 1)
        beyond = _BELL.cdf(math.log(self.minutes / at_least) / self.spread)
        total = self.minutes * math.exp(-self.spread * _BELL.inv_cdf(max(beyond / 2, 1e-9)))
        return self.linger_minutes + max(total - at_least, 5)


class Left(NamedTuple):
    median_minutes: float
    spread: float
    trust: float
    """From 0 to 1: how far to prefer this to the plain guess."""


class _Prior(NamedTuple):
    weights: Vector
    error: float
    typical_age_minutes: float


# Until it has learned, only dessert and the check say anything: about 30 and 15 minutes to go.
_PRIORS = {
    Course.ORDERED: _Prior((0, 0, 0, 0), PRIOR_PLAIN_ERROR, 12),
    Course.MAINS: _Prior((0, 0, 0, 0), PRIOR_PLAIN_ERROR, 15),
    Course.DESSERT: _Prior((0, -0.7, -0.3, 0), 0.22, 8),
    Course.CHECK: _Prior((-0.6, -0.9, -0.3, 0), 0.2, 6),
}
_TERMS = range(4)


@dataclass(frozen=True)
class StageFit:
    """A Kalman filter on the logarithm of the time left over the plain guess."""

    shift: Vector = (0,) * len(_TERMS)
    """From the prior's weights."""
    doubt: tuple[Vector, ...] = tuple(
        tuple(WEIGHT_DOUBT * (i == j) for j in _TERMS) for i in _TERMS
    )
    error: Tally = field(default_factory=Tally)
    plain_error: Tally = field(default_factory=Tally)
    """Both squared, and made before the meal was learned from."""
    age: Tally = field(default_factory=Tally)
    """Of the report, at each look."""

    def correction(self, prior: _Prior, terms: Vector) -> float:
        return _dot(prior.weights, terms) + _dot(self.shift, terms)

    def seen(self, prior: _Prior, looks: Sequence[tuple[float, Vector, float]]) -> Self:
        """Each look has the report's age, the terms, and the plain guess's error."""
        shift, doubt = self.shift, self.doubt
        error, plain_error, ages = self.error, self.plain_error, self.age
        for age, terms, missed_by in looks:
            error = error.plus((missed_by - self.correction(prior, terms)) ** 2, REMEMBERED_LOOKS)
            plain_error = plain_error.plus(missed_by**2, REMEMBERED_LOOKS)
            ages = ages.plus(age, REMEMBERED_LOOKS)
            pull = [_dot(row, terms) for row in doubt]
            scale = 1 / (LOOK_NOISE + _dot(pull, terms))
            surprise = scale * (missed_by - _dot(prior.weights, terms) - _dot(shift, terms))
            shift = tuple(shift[i] + pull[i] * surprise for i in _TERMS)
            doubt = tuple(
                tuple(
                    doubt[i][j] - pull[i] * pull[j] * scale + DRIFTS[i] * (i == j) for j in _TERMS
                )
                for i in _TERMS
            )
        return type(self)(shift, doubt, error, plain_error, ages)


@dataclass(frozen=True)
class Courses:
    fits: tuple[StageFit, ...] = ()
    """In the order of the meal. Empty in a house that has never reported a stage."""

    def finished(
        self, reports: Sequence[tuple[Course, float]], paid: float, left: float, usual: Usual
    ) -> Self:
        """All in minutes after sitting down. A payment ends what a stage has to say."""
        fits = self._fits()
        for (course, at), (_, until) in pairwise((*reports, (Course.CHECK, paid))):
            looks = []
            for look in range(MOST_LOOKS_AT_A_STAGE):
                # The meal's own length staggers the looks, so that every age gets some.
                age = look * LOOK_EVERY_MINUTES + left * 7 % LOOK_EVERY_MINUTES
                if at + age >= min(until, paid, left - 1):
                    break
                plain = usual.left_after(at + age)
                looks.append(
                    (age, _terms(usual, plain, at, age), math.log((left - at - age) / plain))
                )
            place = list(Course).index(course)
            fits = with_item(fits, place, fits[place].seen(_PRIORS[course], looks))
        return replace(self, fits=fits)

    def left(self, course: Course, at: float, sat_for: float, usual: Usual) -> Left:
        """For a party that reached this stage `at` minutes after sitting down, and has not paid."""
        prior, fit = _PRIORS[course], self._fits()[list(Course).index(course)]
        age, plain = max(0, sat_for - at), usual.left_after(sat_for)
        correction = fit.correction(prior, _terms(usual, plain, at, age))
        error = fit.error.mean_or(prior.error, PRIOR_LOOKS)
        gain = 1 - error / fit.plain_error.mean_or(PRIOR_PLAIN_ERROR, PRIOR_LOOKS)
        scatter = fit.age.scatter + prior.typical_age_minutes**2 * PRIOR_LOOKS
        deviation = math.sqrt(scatter / (fit.age.weight + PRIOR_LOOKS))
        deviations = (age - fit.age.mean_or(prior.typical_age_minutes, PRIOR_LOOKS)) / deviation
        fresh = (STALE_BY_DEVIATIONS - deviations) / (STALE_BY_DEVIATIONS - STALE_FROM_DEVIATIONS)
        return Left(
            plain * math.exp(_within(correction, -LARGEST_CORRECTION, LARGEST_CORRECTION)),
            math.sqrt(error),
            _within(gain / GAIN_FOR_FULL_TRUST, 0, 1) * _within(fresh, 0, 1),
        )

    def _fits(self) -> tuple[StageFit, ...]:
        return self.fits or (StageFit(),) * len(Course)


def _terms(usual: Usual, plain: float, at: float, age: float) -> Vector:
    """The last is in logarithms, since a table that is slow to order is slow in proportion."""
    return (1, math.log(plain / 30), age / 20, math.log(2 * (at + 3) / usual.minutes))


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    total: float = sum(map(mul, left, right))
    return total


def _within(value: float, least: float, most: float) -> float:
    return max(least, min(value, most))
