"""Active learning replayed on a corpus whose labels are all known."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from semo_av.analysis.resampling import LEVEL
from semo_av.arrays import FloatArray, IntArray
from semo_av.models.active import UNLABELLED, Learner, Strategy, pick

STRATEGIES = ("random", "entropy", "margin")


def learning_curve(
    learner: Learner,
    opinions: FloatArray,
    classes: IntArray,
    strategy: Strategy | Literal["random"],
    counts: Sequence[int],
    seed: int = 0,
) -> FloatArray:
    """The UAR of the rows outside the pool after each count of labels. Each step between counts is one round."""
    random, given, curve = np.random.default_rng(seed), np.full(len(classes), UNLABELLED), []
    in_pool = learner.in_pool
    chances, tested = learner.chances(opinions, given), np.unique(classes[~in_pool], return_inverse=True)[1]
    for wanted in np.diff(counts, prepend=0).tolist():
        rows = np.flatnonzero(in_pool & (given == UNLABELLED))
        if strategy == "random":
            asked = random.permutation(rows)[:wanted]
        else:
            asked = rows[pick(learner.points[rows], chances[rows], strategy, wanted)]
        given[asked] = classes[asked]
        chances = learner.chances(opinions, given)
        right = (chances.argmax(axis=1) == classes)[~in_pool]
        curve.append(np.mean(np.bincount(tested, right) / np.bincount(tested)))
    return np.array(curve)


def mean_with_interval(values: FloatArray) -> tuple[float, list[float]]:
    """Student's interval over seeds."""
    mean, error = float(values.mean()), values.std(ddof=1) / np.sqrt(len(values))
    reach = float(stdtrit(len(values) - 1, (1 + LEVEL) / 2) * error)
    return mean, [mean - reach, mean + reach]
