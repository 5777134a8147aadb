"""Sharing a score among a few causes, by their Shapley values."""

from functools import cache
from math import comb

import numpy as np

from semo_av.arrays import FloatArray


@cache
def shapley_plan(count: int) -> tuple[FloatArray, FloatArray]:
    """Which causes to leave out, of shape (cases, causes), and the weights that turn those cases' scores into shares.

    The first case leaves none out. A cause's share is what it adds to the score, averaged over every order in which
    the causes could be added. The score with all left out is shared equally, so the shares add up to the first case's.

    >>> left_out, weights = shapley_plan(2)
    >>> weights @ (1 + (1 - left_out) @ [2, 4])
    array([2.5, 4.5])
    """
    left_out = np.arange(2**count)[:, None] >> np.arange(count) & 1
    others_left_out = left_out.sum(axis=1) - left_out.T
    weights = (1 - 2 * left_out.T) / np.vectorize(comb)(count - 1, others_left_out) / count
    weights[:, -1] += 1 / count
    return left_out.astype(float), weights
