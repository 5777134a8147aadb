"""A denoising autoencoder with one tanh layer, whose units come in order of importance.

In training each example sees only the first few units, a random number of them (nested dropout). The first k units
of one fit are then a code of size k, just as the first k of a ranking are a selection.
"""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from semo_av.arrays import FloatArray

_SPARE_AXES = 64
_STEPS, _BATCH, _RATE, _NOISE = 60, 128, 6e-3, 0.3
_START_SPREAD = 0.5
"""Of each unit's input at the start, which keeps the tanh nearly straight."""


def fit_autoencoder(x: FloatArray, units: int, seed: int = 0) -> tuple[FloatArray, FloatArray]:
    """The weights and biases of the code ``tanh(x @ weights + biases)``, for standardised ``x``.

    It starts from the principal axes, and works within the leading ones, which is many times cheaper.
    """
    _, lengths, axes = randomized_svd(x, min(units + _SPARE_AXES, *x.shape), n_iter=2, random_state=seed)
    points, random = (x @ axes.T).astype(np.float32), np.random.default_rng(seed)
    gains = _START_SPREAD / np.maximum(lengths[:units] / np.sqrt(len(x)), _NOISE)
    start = np.eye(len(axes), units, dtype=np.float32)
    # The gains stay outside the parameters, so that one step size suits strong axes and weak ones.
    parameters = [start, np.zeros(units, np.float32), start.T.copy()]
    moments = [np.zeros((2, *values.shape), np.float32) for values in parameters]
    for step in range(1, _STEPS + 1):
        batch = points[random.integers(len(points), size=_BATCH)]
        noisy = batch + _NOISE * random.standard_normal(batch.shape, np.float32)
        shown = np.arange(units) < units ** random.uniform(0, 1.2, (_BATCH, 1))
        slopes = _gradients(parameters, gains.astype(np.float32), noisy, batch, shown)
        for values, (mean, square), slope in zip(parameters, moments, slopes, strict=True):  # Adam.
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            rate = _RATE * (1 - step / _STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            values -= rate * mean / (np.sqrt(square) + 1e-6)
    return (axes.T @ parameters[0] * gains).astype(np.float32), parameters[1]


def _gradients(
    parameters: list[FloatArray], gains: FloatArray, noisy: FloatArray, clean: FloatArray, shown: np.ndarray
) -> list[FloatArray]:
    """Of half the summed squared error with which the shown units rebuild the clean examples."""
    encoder, biases, decoder = parameters
    code = np.tanh(noisy @ encoder * gains + biases)
    passed = code * shown / gains
    error = passed @ decoder - clean
    inner = error @ decoder.T * shown * (1 - code**2)
    return [noisy.T @ inner, inner.sum(axis=0) / gains, passed.T @ error]
