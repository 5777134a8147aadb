"""The 10 ms grid that all voice measures share, and small operations on series of frames."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.media.info import SAMPLE_RATE_HZ

FRAMES_PER_S = 100
HOP = SAMPLE_RATE_HZ // FRAMES_PER_S


def windows(samples: FloatArray, length: int) -> FloatArray:
    """A view of ``length`` samples around the middle of each frame, with silence beyond the ends."""
    silence = np.zeros((length - HOP) // 2, samples.dtype)
    return sliding_window_view(np.concatenate([silence, samples, silence]), length)[::HOP]


def magnitudes(frames: FloatArray, window: FloatArray, size: int) -> FloatArray:
    """The magnitude spectrum of each frame, windowed and padded to ``size``."""
    # NumPy takes its fast single-precision path only for frames that are padded already, and with a norm.
    padded = np.zeros((len(frames), size), np.float32)
    np.multiply(frames, window, out=padded[:, : len(window)])
    return np.abs(np.fft.rfft(padded, norm="forward")) * size


def runs(mask: BoolArray) -> tuple[IntArray, IntArray]:
    """The first index of each run of true values, and the index after its last."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def smooth(values: FloatArray, width: int) -> FloatArray:
    """Moving average down the first axis, over an odd ``width``; the ends are held."""
    half = width // 2
    held = np.concatenate([values[:1]] * half + [values] + [values[-1:]] * half)
    total = held[: len(values)].copy(order="K")
    for lag in range(1, width):
        total += held[lag : lag + len(values)]
    return total / width


def decibels(power: FloatArray) -> FloatArray:
    return 10 / math.log(10) * np.log(np.maximum(power, 1e-30))


def quantiles(values: FloatArray, levels: Sequence[float]) -> FloatArray:
    """Quantiles down the first axis. On an utterance's few frames this is several times faster than `np.quantile`."""
    ordered = np.sort(values, axis=0)
    places = np.array(levels) * (len(values) - 1)
    below = ordered[places.astype(int)]
    return below + ((ordered[np.ceil(places).astype(int)] - below).T * (places % 1)).T


def median(values: FloatArray) -> float:
    """Of the values that are known; NaN when none is."""
    known = np.sort(values[~np.isnan(values)])
    return float(known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2 if len(known) else math.nan
