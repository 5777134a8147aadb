"""Relief-F: a feature is good when it parts an example from its nearest misses more than from its nearest hits."""

from collections.abc import Iterator

import cv2
import numpy as np

from semo_av.arrays import FloatArray, IntArray

_STRIP = 48
"""Examples whose distances are taken at once. So few stay in the processor's cache."""
_ROUNDING = 3.0
"""Times the root of the number of features, this is five deviations of what rounding does to a gap in distance."""


def relief_f(x: FloatArray, classes: IntArray, n_neighbors: int = 10) -> FloatArray:
    """Each column's weight, from -1 to 1, in finite ``x`` of shape (examples, features). Classes count from 0.

    Features are scaled to their range, distance is Manhattan, every example is visited, and each other class's
    misses count by that class's share. Of two equally near neighbours, the earlier one is taken.
    """
    x = np.array(x, np.result_type(x, np.float32), order="C")
    x -= x.min(axis=0)
    x /= np.where((span := x.max(axis=0)) > 0, span, 1)
    x = x.astype(np.float32, copy=False)
    shares = np.bincount(classes) / len(classes)
    members = [np.flatnonzero(classes == k) for k in range(len(shares))]
    weights, slack = np.zeros(x.shape[1]), _ROUNDING * np.sqrt(x.shape[1])
    for row, rough in enumerate(_rough_distances(x)):
        own = classes[row]
        for k, rows in enumerate(members):
            rows = rows[rows != row] if k == own else rows
            if count := min(n_neighbors, len(rows)):
                reach = np.partition(rough[rows], count - 1)[count - 1] + slack
                gap = _mean_gap(x, row, rows[rough[rows] <= reach], count)
                weights += -gap if k == own else gap * float(shares[k] / (1 - shares[own]))
    return weights / len(x)


def _rough_distances(x: FloatArray) -> Iterator[IntArray]:
    """Each row's distances to all rows, with features rounded to bytes.

    Processors sum byte differences twenty times faster than float ones. These only say which rows could be nearest.
    """
    rounded = np.empty(x.shape, np.uint8)
    np.rint(x * 255, out=rounded, casting="unsafe")
    for start in range(0, len(x), _STRIP):
        strip = rounded[start : start + _STRIP]
        ordered, places = cv2.batchDistance(rounded, strip, cv2.CV_32S, normType=cv2.NORM_L1, K=len(strip))
        distances = np.empty((len(strip), len(x)), np.int32)
        np.put_along_axis(distances.T, np.asarray(places, np.intp), ordered, axis=1)
        yield from distances


def _mean_gap(x: FloatArray, row: int, candidates: IntArray, count: int) -> FloatArray:
    """Each feature's mean difference between the row and the ``count`` candidates that are truly nearest."""
    gaps = x[candidates]
    np.abs(np.subtract(gaps, x[row], out=gaps), out=gaps)
    taken = np.zeros(len(gaps), np.float32)
    taken[gaps.sum(axis=1).argsort(kind="stable")[:count]] = 1 / count
    return taken @ gaps
