"""Fixed random numbers, and the shape of a turn time.

Every forecast uses the same draws, so an estimate moves only when the room or the clock does.
Each row of draws covers its range evenly, which steadies a quantile taken from few runs.
"""

import math
import zlib
from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indexes = NDArray[np.intp]
Bools = NDArray[np.bool_]

RUNS = 64
_ROWS = 256

# Log turn times are bell-shaped, except for a few campers and tables that nobody closed.
_ODD_SHARE = 0.02
_USUAL, _ODD = NormalDist(0, 0.97), NormalDist(0, 2.5)
_SCORES = np.linspace(-12, 12, 481)


def _tail(bell: NormalDist, score: float) -> float:
    return math.erfc(score / bell.stdev / math.sqrt(2)) / 2


_SURVIVAL = np.array(
    [(1 - _ODD_SHARE) * _tail(_USUAL, z) + _ODD_SHARE * _tail(_ODD, z) for z in _SCORES]
)
_RISK = -np.log(_SURVIVAL)
_HAZARD = np.gradient(_RISK, _SCORES)
_HAZARD_SLOPE = np.gradient(_HAZARD, _SCORES).clip(min=0)

_EVEN = (np.arange(RUNS) + 0.5) / RUNS
_BELL = np.array([NormalDist().inv_cdf(share) for share in _EVEN])


@cache
def _shuffles(purpose: str) -> NDArray[np.uint8]:
    generator = np.random.default_rng(zlib.crc32(purpose.encode()))
    return generator.permuted(np.tile(np.arange(RUNS), (_ROWS, 1)), axis=1).astype(np.uint8)


def _ranks(purpose: str, count: int) -> Indexes:
    return _shuffles(purpose)[np.arange(count) % _ROWS].astype(np.intp).T


def uniform(purpose: str, count: int) -> Floats:
    """Runs by `count` draws between 0 and 1."""
    return _EVEN[_ranks(purpose, count)]


def normal(purpose: str, count: int) -> Floats:
    return _BELL[_ranks(purpose, count)]


def exponential(purpose: str, count: int) -> Floats:
    return (-np.log(_EVEN))[_ranks(purpose, count)]


def lasting_beyond(elapsed: Floats, median: Floats, spread: float, draws: Floats) -> Floats:
    """The time still to go, given that it has lasted this long. `draws` are exponential."""
    elapsed = np.maximum(elapsed, 0.01)
    risk = np.interp(np.log(elapsed / median) / spread, _SCORES, _RISK)
    total = median * np.exp(spread * np.interp(risk + draws, _RISK, _SCORES))
    # Past the end of the tabulated shape, a table is as likely to last as long again.
    return np.where(risk + draws < _RISK[-1], total - elapsed, elapsed * draws)


def hazard(scores: Floats) -> tuple[Floats, Floats]:
    """How hard "at least this long" pulls on a log median, and how fast that pull changes."""
    return np.interp(scores, _SCORES, _HAZARD), np.interp(scores, _SCORES, _HAZARD_SLOPE)
