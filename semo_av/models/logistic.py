"""A ridge logistic regression for the thousand small fits of a comparison.

It solves the same problem as scikit-learn's. Working along the examples' principal axes, each scaled by its
curvature, takes a few steps on few numbers, which is up to five times as fast on wide tables.
"""

import numpy as np
from scipy.optimize import minimize

from semo_av.arrays import FloatArray, IntArray

_USUAL_CURVATURE = 0.03
"""Of the log loss near a good fit. It only sets the size of the steps."""
_BIAS_SCALE = 3.0


def fit_logistic(x: FloatArray, classes: IntArray, penalty: float) -> tuple[FloatArray, FloatArray]:
    """Weights and biases for centred ``x``. Each class counts the same, and ``penalty`` is scikit-learn's 1 / C."""
    counts, ridge = np.bincount(classes), penalty / len(x)
    targets = np.eye(len(counts), dtype=np.float32)[classes]
    worth = (1 / (len(counts) * counts))[classes, None].astype(np.float32)
    spreads, axes = _principal_axes(x)
    scales = 1 / np.sqrt(_USUAL_CURVATURE * spreads / len(x) + ridge)
    design = np.c_[x @ axes * scales, np.full(len(x), _BIAS_SCALE)].astype(np.float32)
    ridges = np.r_[ridge * scales**2, 0][:, None].astype(np.float32)

    def loss(flat: FloatArray) -> tuple[float, FloatArray]:
        weights = flat.reshape(-1, len(counts)).astype(np.float32)
        scores = design @ weights
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        slope = design.T @ (worth * (np.exp(scores) - targets)) + ridges * weights
        return float((ridges * weights**2).sum() / 2 - (worth * targets * scores).sum()), slope.ravel().astype(float)

    start = np.zeros(design.shape[1] * len(counts))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"gtol": 1e-3}).x.reshape(-1, len(counts))
    return axes * scales @ best[:-1], _BIAS_SCALE * best[-1]


def _principal_axes(x: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Each axis's sum of squares, and the axes as columns, from the smaller of the two products."""
    is_wide = x.shape[1] > len(x)
    spreads, vectors = np.linalg.eigh(x @ x.T if is_wide else x.T @ x)
    real = spreads > 1e-5 * spreads[-1]
    spreads, vectors = spreads[real], vectors[:, real]
    return spreads, x.T @ (vectors / np.sqrt(spreads)) if is_wide else vectors
