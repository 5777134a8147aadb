"""Active learning: a learner that refits in milliseconds, and the choice of what to label next."""

from typing import Literal, TypeAlias

import numpy as np
from scipy.linalg import solve
from scipy.special import entr, softmax

from semo_av.arrays import BoolArray, FloatArray, IntArray

Strategy: TypeAlias = Literal["margin", "entropy"]
UNLABELLED = -1

_RIDGE = 0.7
_TRUST = 0.5
"""How much of the starting model's opinion stands until labels say otherwise."""
_SHARPNESS = 8.0
_SELF_LESSONS, _SELF_SHARPNESS = 3, 12.0
_SIMILARITY_COST = 0.3
_MOST_DIVERSE = 200
"""Nobody labels more without retraining, so later picks are not kept apart from one another."""


class Learner:
    """A ridge regression that corrects a starting model by the labels, then learns from its own surer answers too.

    Labels that are picked for their difficulty say little of what is typical. The rest of the pool supplies that.
    ``points`` have a length of about 1, and only those ``in_pool`` are learnt from.
    """

    def __init__(self, points: FloatArray, in_pool: BoolArray) -> None:
        self.points, self.in_pool = points, in_pool
        self._from_pool = _ridge(points[in_pool], None)

    def chances(self, opinions: FloatArray, classes: IntArray) -> FloatArray:
        """Every row's chance of each class. ``classes`` has each row's label, or `UNLABELLED`.

        ``opinions`` are the starting model's log scores, of shape (rows, classes); NaN for a class that it lacks.
        """
        known, rows = ~np.isnan(opinions[0]), np.flatnonzero(classes != UNLABELLED)
        truths, even = np.eye(len(known), dtype=np.float32)[classes[rows]], 1 / len(known)
        leaning = np.zeros(opinions.shape, np.float32)
        if known.any():
            leaning[:, known] = softmax(opinions[:, known], axis=1) - 1 / known.sum()
        # With the opinions among the inputs, labels can show that the model deserves more trust, or mixes two up.
        x = np.column_stack([self.points, leaning / 2, np.full(len(leaning), 0.1, np.float32)])
        scores = taught = _TRUST * leaning + x @ _ridge(x[rows], truths - even - _TRUST * leaning[rows])
        # A class that ever more labels fail to show is probably not in this pool.
        absence = np.where(truths.any(axis=0), 0, 2 * np.log1p(len(rows) * even)).astype(np.float32)
        for _ in range(_SELF_LESSONS):
            answers = softmax(_SELF_SHARPNESS * scores - absence, axis=1)
            answers[rows] = truths
            usual = answers[self.in_pool].mean(axis=0)
            # Each class counts the same, and the labels keep half the say. Otherwise a rare class would be drowned.
            targets = (answers[self.in_pool] - usual) * even / (usual + 0.01)
            scores = (taught + self.points @ (self._from_pool @ targets)) / 2
        return softmax(_SHARPNESS * scores.astype(float) - absence, axis=1)


def _ridge(x: FloatArray, targets: FloatArray | None) -> FloatArray:
    """The regression's weights, or without targets the matrix that makes them. It solves the smaller system."""
    wide = len(x) < x.shape[1]
    products = x @ x.T if wide else x.T @ x
    products.flat[:: len(products) + 1] += _RIDGE
    if targets is None:
        return solve(products, x, assume_a="pos").T if wide else solve(products, x.T, assume_a="pos")
    return x.T @ solve(products, targets, assume_a="pos") if wide else solve(products, x.T @ targets, assume_a="pos")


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

    By margin, each pick pays for its similarity to the nearest earlier one, so that a round does not ask one question
    ten times.
    """
    if strategy == "entropy":
        return np.argsort(-entropy(chances), kind="stable")[:count]
    directions = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    lead, similarity, picks = margin(chances), np.zeros(len(points)), []
    for _ in range(min(count, len(points), _MOST_DIVERSE)):
        picks.append(row := (lead + _SIMILARITY_COST * similarity / np.maximum(1 - similarity, 1e-3)).argmin())
        lead[row], similarity = np.inf, np.maximum(similarity, directions @ directions[row])
    return np.concatenate([np.array(picks, int), np.argsort(lead, kind="stable")])[: min(count, len(points))]
