"""Active learning: a learner that refits in milliseconds, and the choice of what to label next."""

from typing import Literal, TypeAlias

import numpy as np
from scipy.linalg import solve
from scipy.special import entr, softmax

from semo_av.arrays import FloatArray, IntArray

Strategy: TypeAlias = Literal["margin", "entropy"]
UNLABELLED = -1

_RIDGE = 0.7
_TRUST = 0.5
"""How much of the starting model's opinion stands until labels say otherwise."""
_SHARPNESS = 8.0
_LIKENESS_COST = 0.3
_MOST_DIVERSE = 200
"""Nobody labels more without retraining, so later picks are not kept apart from one another."""


def learn(points: FloatArray, opinions: FloatArray, classes: IntArray) -> FloatArray:
    """Every row's chance of each class, from a ridge regression that corrects a starting model.

    ``points`` have a length of about 1. ``opinions`` are that model's log scores, of shape (rows, classes), NaN for
    a class that it does not know. ``classes`` has each row's label, or `UNLABELLED`.
    """
    known, rows = ~np.isnan(opinions[0]), np.flatnonzero(classes != UNLABELLED)
    leaning = np.zeros(opinions.shape, np.float32)
    if known.any():
        leaning[:, known] = softmax(opinions[:, known], axis=1) - 1 / known.sum()
    # With the opinions among the inputs, labels can also show that the model is to be trusted more, or mixes two up.
    x = np.column_stack([points, leaning / 2, np.full(len(points), 0.1, np.float32)])
    taught = x[rows].astype(np.float32, copy=False)
    errors = np.eye(len(known))[classes[rows]] - 1 / len(known) - _TRUST * leaning[rows]
    if len(rows) < x.shape[1]:
        weights = taught.T @ solve(taught @ taught.T + _RIDGE * np.eye(len(rows)), errors, assume_a="pos")
    else:
        weights = solve(taught.T @ taught + _RIDGE * np.eye(x.shape[1]), taught.T @ errors, assume_a="pos")
    return softmax(_SHARPNESS * (_TRUST * leaning + x @ weights.astype(np.float32)).astype(float), axis=1)


def entropy(chances: FloatArray) -> FloatArray:
    """As a share of the greatest: 0 where one class is certain, and 1 where all are equally likely.

    >>> entropy(np.array([[1.0, 0.0], [0.5, 0.5]])).tolist()
    [0.0, 1.0]
    """
    return (entr(chances).sum(axis=1) / np.log(chances.shape[1])).round(12)


def margin(chances: FloatArray) -> FloatArray:
    """The likeliest class's lead over the next."""
    ordered = np.sort(chances, axis=1)
    return ordered[:, -1] - ordered[:, -2]


def pick(points: FloatArray, chances: FloatArray, strategy: Strategy, count: int) -> IntArray:
    """The rows to label, the most useful first.

    By margin, each pick pays for its likeness to the nearest earlier one, so that a round does not ask one question
    ten times.
    """
    if strategy == "entropy":
        return np.argsort(-entropy(chances), kind="stable")[:count]
    directions = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    lead, likeness, picks = margin(chances), np.zeros(len(points)), []
    for _ in range(min(count, len(points), _MOST_DIVERSE)):
        picks.append(row := (lead + _LIKENESS_COST * likeness / np.maximum(1 - likeness, 1e-3)).argmin())
        lead[row], likeness = np.inf, np.maximum(likeness, directions @ directions[row])
    return np.concatenate([np.array(picks, int), np.argsort(lead, kind="stable")])[: min(count, len(points))]
