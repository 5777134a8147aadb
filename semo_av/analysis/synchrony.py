"""How closely one signal follows another, at which lag, and how close chance would come."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import uniform_filter1d

from semo_av.arrays import FloatArray

STEP_S = 0.1
LONGEST_LAG_S = 5.0
SHORTEST_S = 5.0
SURROGATES = 199
FEWEST_REPLIES = 8
_SPEECH_REACH = 6
"""In steps: a face gets ready to speak and settles afterwards, and its scores are smoothed."""
_FEWEST_BLOCKS, _LONGEST_BLOCK_S = 6, 30.0
_SURROGATES_AT_ONCE = 50


@dataclass(frozen=True)
class Synchrony:
    lag_s: FloatArray
    """Positive where the second signal follows the first."""
    r: FloatArray
    """The correlation at each lag."""
    surrogate_peaks: FloatArray
    """The highest correlation, over the same lags, that each shuffled surrogate reached."""

    @property
    def peak(self) -> float:
        return float(self.r.max())

    @property
    def peak_lag_s(self) -> float:
        return float(self.lag_s[self.r.argmax()])

    @property
    def at_once(self) -> float:
        return float(self.r[len(self.r) // 2])

    @property
    def chance(self) -> float:
        """The peak that one surrogate in twenty exceeds."""
        return float(np.quantile(self.surrogate_peaks, 0.95, method="higher"))

    @property
    def p(self) -> float:
        return float((1 + (self.surrogate_peaks >= self.peak - 1e-6).sum()) / (1 + len(self.surrogate_peaks)))


def fluctuation(signal: FloatArray, speaking: FloatArray) -> FloatArray:
    """What is left of a signal without its slow drift, and without all that the person's own talking predicts.

    Talking changes a face, and two people talk in turn, so their raw signals rise and fall against each other
    whatever they feel. Both arrays have a value for each `STEP_S`, and NaN stays NaN.
    """
    known = np.isfinite(signal)
    if not known.any():
        return signal
    talk = sliding_window_view(np.pad(np.nan_to_num(speaking), _SPEECH_REACH, "edge"), 2 * _SPEECH_REACH + 1)
    table = np.column_stack([np.nan_to_num(signal), talk]).astype(float)
    # Shuffling destroys whatever is slower than a block, so the real pair must not keep that either.
    size = max(known.sum() // _blocks(known.sum()), 3) | 1
    sums = uniform_filter1d(table * known[:, None], size, axis=0)[known]
    table = table[known] - sums / uniform_filter1d(known.astype(float), size)[known, None]
    values, causes = table[:, 0], np.column_stack([table[:, 1:], np.ones(len(table))])
    left = np.full(len(signal), np.nan)
    left[known] = values - causes @ np.linalg.lstsq(causes, values, rcond=1e-6)[0]
    return left


def lagged_synchrony(first: FloatArray, second: FloatArray) -> Synchrony | None:
    """Of two centred signals on one grid of `STEP_S`; `None` where they are known together too briefly.

    A surrogate is the second signal cut into blocks and put in another order. It keeps that signal's own rhythm,
    and loses its timing against the first.
    """
    together = np.flatnonzero(np.isfinite(first) & np.isfinite(second))
    if len(together) * STEP_S < SHORTEST_S:
        return None
    shared = slice(together[0], together[-1] + 1)
    first, second = first[shared].astype(np.float32), second[shared].astype(np.float32)
    reach = min(round(LONGEST_LAG_S / STEP_S), len(together) // 4)
    random = np.random.default_rng(0)
    peaks = []
    for done in range(0, SURROGATES, _SURROGATES_AT_ONCE):
        count = min(_SURROGATES_AT_ONCE, SURROGATES - done)
        surrogates = np.array([_shuffled(second, random) for _ in range(count)])
        # The cuts roughen a signal, and rough signals correlate less by chance than smooth ones.
        smoothness = _chance_spread(first, second) / _chance_spread(first, surrogates)
        peaks.append(np.minimum(smoothness * _correlations(first, surrogates, reach).max(axis=1), 1))
    [r] = _correlations(first, second[None], reach)
    return Synchrony(np.arange(-reach, reach + 1) * STEP_S, r, np.concatenate(peaks))


def reply_synchrony(first: FloatArray, second: FloatArray) -> Synchrony | None:
    """Of two voices, which are never heard at once: a value from each for every exchange between them, in order."""
    known = np.isfinite(first) & np.isfinite(second)
    if known.sum() < FEWEST_REPLIES:
        return None
    first, second = (values[known] - values[known].mean() for values in (first, second))
    random = np.random.default_rng(0)
    orders = np.array([second, *(_shuffled(second, random) for _ in range(SURROGATES))])
    r = _correlations(first, orders, 0)
    return Synchrony(np.zeros(1), r[0], r[1:, 0])


def _blocks(steps: int) -> int:
    return max(_FEWEST_BLOCKS, round(steps * STEP_S / _LONGEST_BLOCK_S))


def _shuffled(values: FloatArray, random: np.random.Generator) -> FloatArray:
    count = _blocks(len(values))
    blocks = np.array_split(np.roll(values, random.integers(len(values))), count)
    return np.concatenate([blocks[index] for index in random.permutation(count)])


def _chance_spread(first: FloatArray, seconds: FloatArray) -> FloatArray:
    """In proportion to the standard deviation of the correlation between unrelated signals with these spectra."""
    first_power, second_power = (np.abs(np.fft.rfft(np.nan_to_num(values))) ** 2 for values in (first, seconds))
    return np.asarray(np.sqrt(second_power @ first_power + 1e-20))


def _correlations(first: FloatArray, seconds: FloatArray, reach: int) -> FloatArray:
    """Shape (seconds, lags), each over the moments at which both are known."""
    lagged = sliding_window_view(np.pad(first, reach, constant_values=np.nan), len(first))[::-1].T
    x, y = np.nan_to_num(lagged), np.nan_to_num(seconds)
    spread = (np.isfinite(seconds).astype(y.dtype) @ x**2) * (y**2 @ np.isfinite(lagged).astype(x.dtype))
    return np.asarray(y @ x / np.sqrt(np.maximum(spread, 1e-20)))
