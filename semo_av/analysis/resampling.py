"""Intervals from resampling people, who are a study's independent observations."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

from semo_av.arrays import FloatArray

RESAMPLES = 2000
LEVEL = 0.95
FEWEST_FOR_INTERVAL = 5
"""People. A resample stays within their own figures, and four people's all lie on one side of the truth 1 time in 8."""
_RESAMPLES_AT_ONCE = 100


def resample(counts: FloatArray, seed: int) -> FloatArray:
    """Totals over people (the first axis) drawn with replacement. A seed always draws the same of n people."""
    n, random = len(counts), np.random.default_rng(seed)
    batches = range(RESAMPLES // _RESAMPLES_AT_ONCE)
    times_drawn = (random.multinomial(n, np.full(n, 1 / n), size=_RESAMPLES_AT_ONCE) for _ in batches)
    return np.concatenate([np.tensordot(times.astype(float), counts, 1) for times in times_drawn])


def interval(resampled: FloatArray, n_people: int) -> list[float] | None:
    """The expanded percentile interval. The plain one is too narrow for the ten people of a typical corpus."""
    resampled = resampled[np.isfinite(resampled)]
    if n_people < FEWEST_FOR_INTERVAL or not len(resampled):
        return None
    tail = interval_tail(n_people)
    return np.quantile(resampled, [tail, 1 - tail]).tolist()


def interval_tail(n_people: ArrayLike) -> FloatArray:
    """The share of the resamples that lies beyond each end of the interval."""
    n = np.asarray(n_people)
    return ndtr(np.sqrt(n / (n - 1)) * stdtrit(n - 1, (1 - LEVEL) / 2))
