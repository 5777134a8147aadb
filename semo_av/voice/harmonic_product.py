"""Pitch by the harmonic product spectrum: the frequency whose first harmonics, multiplied, are strongest."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.frames import FRAMES_PER_S, decibels, median, quantiles, runs, windows
from semo_av.voice.neural.rows import UtteranceRows

NAMES = tuple(
    f"hps_{name}"
    for name in ("mean", "deviation", "p5", "median", "p95", "range", "slope", "movement", "salience", "voiced_share")
)

_WINDOW = np.hanning(960).astype(np.float32)
_HZ = np.fft.rfftfreq(2048, 1 / SAMPLE_RATE_HZ)[:640]
_CANDIDATES_ST = np.arange(-9, 38, 0.125)
"""From 59 to 890 Hz."""
_HARMONICS = np.arange(1, 6)
_FLOOR_DB, _QUIET_DB, _SALIENT_DB = 60, 30, 9
_RUMBLE_DB = decibels(_HZ**2 / (_HZ**2 + 300**2)).astype(np.float32)
_LEAP_ST, _FEWEST_FRAMES = 1.5, 5
_FREE_ST = 5
"""Further than this from the utterance's median, each semitone costs a candidate 1 dB. It mends octave errors."""


@cache
def _comb(offset: float) -> FloatArray:
    """Reads the mean level at each candidate's harmonics, or ``offset`` harmonics off them, from a spectrum in dB."""
    bins = np.outer(100 * 2 ** (_CANDIDATES_ST / 12), _HARMONICS + offset) / _HZ[1]
    nearness = np.maximum(1 - np.abs(np.arange(len(_HZ))[:, None, None] - bins), 0)
    return nearness.mean(axis=2).astype(np.float32)


def track_pitch(samples: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Each 10 ms frame's pitch in semitones from 100 Hz, NaN where unvoiced, and its salience in dB.

    Salience is how far the harmonics stand above the valleys between them.
    """
    frames = windows(samples - samples.mean(), len(_WINDOW)) * _WINDOW
    spectra_db = decibels(np.abs(np.fft.rfft(frames, 2048)[:, : len(_HZ)]) ** 2) + _RUMBLE_DB
    peak_db = spectra_db.max(axis=1)
    # Without a floor, one harmonic that is missing would ruin the whole product.
    spectra_db = np.maximum(spectra_db, peak_db[:, None] - _FLOOR_DB)
    product_db = spectra_db @ _comb(0)
    salience_db = product_db - spectra_db @ _comb(-0.5)
    # Twice the pitch also meets only harmonics, but its valleys are harmonics too, and that tells the two apart.
    merit_db, audible = product_db + salience_db, peak_db > peak_db.max() - _QUIET_DB

    def best_by(merit_db: FloatArray) -> tuple[FloatArray, FloatArray]:
        best = merit_db.argmax(axis=1)
        found_db = salience_db[np.arange(len(best)), best]
        return _steady(np.where(audible & (found_db > _SALIENT_DB), _CANDIDATES_ST[best], np.nan)), found_db

    # With no voiced frame the median is NaN, and `fmax` then charges nothing.
    return best_by(merit_db - np.fmax(np.abs(_CANDIDATES_ST - median(best_by(merit_db)[0])) - _FREE_ST, 0))


def _steady(pitch_st: FloatArray) -> FloatArray:
    """Some candidate fits even noise for a moment, but only a voice holds its course."""
    kept = np.full(len(pitch_st), np.nan)
    for start, last in zip(*runs(np.abs(np.diff(pitch_st)) < _LEAP_ST), strict=True):
        if last - start + 1 >= _FEWEST_FRAMES:
            kept[start : last + 1] = pitch_st[start : last + 1]
    return kept


def summarise(samples: FloatArray) -> FloatArray:
    """One utterance's values of `NAMES`."""
    contour_st, salience_db = track_pitch(samples)
    voiced = ~np.isnan(contour_st)
    if voiced.sum() < 2:
        return np.append(np.full(len(NAMES) - 1, np.nan), voiced.mean())
    pitch_st, times_s = contour_st[voiced], np.flatnonzero(voiced) / FRAMES_PER_S
    low, middle, high = quantiles(pitch_st, (0.05, 0.5, 0.95))
    slope, movement = np.polyfit(times_s, pitch_st, 1)[0], median(np.abs(np.diff(contour_st))) * FRAMES_PER_S
    spread = [pitch_st.mean(), pitch_st.std(), low, middle, high, high - low]
    return np.array([*spread, slope, movement, salience_db[voiced].mean(), voiced.mean()])


def measure(utterances: Iterable[Any]) -> UtteranceRows:
    return UtteranceRows.of(((one.start_s, summarise(one.samples)[None]) for one in utterances), np.float32)
