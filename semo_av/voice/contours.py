"""The series, a value for each frame, from which the voice model's features are drawn."""

from typing import TYPE_CHECKING

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.frames import decibels, smooth
from semo_av.voice.spectra import BANDS, HZ, MFCCS, Spectra

if TYPE_CHECKING:
    from semo_av.voice.prosody import Prosody

_RANGES = {"low": slice(5, 64), "middle": slice(64, 160), "high": slice(160, 320)}
"""Bins of the fine spectrum: to 1 kHz, to 2.5 kHz and to 5 kHz."""
_TO_CEPSTRUM = np.fft.irfft(np.eye(257))[:, 9:146].astype(np.float32)
"""From the fine spectrum below 4 kHz to its cepstrum at the periods of a voice."""

SOURCE = ("pitch", "harmonicity", "f1", "f2", "f3", "h1_h2", "h2_h4", "h1_level", "h1_high")
"""These need a pitch, and are bridged where there is none."""
SPECTRAL = (
    *("level", "loudness", "balance", "centroid", "spread", "entropy", "flatness", "flux"),
    *("zero_crossing_rate", "cepstral_peak"),
    *(f"{kind}_{name}" for kind in ("ripple", "persistence") for name in _RANGES),
)
BAND = tuple(f"band{number}" for number in range(1, BANDS + 1))
MFCC = tuple(f"mfcc{order}" for order in range(1, MFCCS + 1))
CONTOUR_NAMES = SOURCE + SPECTRAL + BAND + MFCC


def measure_contours(prosody: "Prosody", spectra: Spectra) -> FloatArray:
    """Shape (contours, frames), as in `CONTOUR_NAMES`."""
    level_db = spectra.band_db(60, 7000)
    # The cube root of amplitude, which is near to how loud a band sounds.
    loudness = np.exp(spectra.mel_db * np.float32(np.log(10) / 60)).reshape(len(level_db), BANDS, -1).mean(axis=2)
    rows = [
        *_source(prosody, spectra, level_db),
        level_db,
        loudness.mean(axis=1),
        spectra.balance_db,
        *_shape(spectra),
        np.log(spectra.zero_crossing_rate + 100),
        *_harmonic_structure(spectra.fine_db),
        *loudness.T,
        *spectra.mfcc.T,
    ]
    return np.array(rows, np.float32)


def _bridged(values: FloatArray) -> FloatArray:
    known = np.flatnonzero(~np.isnan(values))
    return np.interp(np.arange(len(values)), known, values[known]) if len(known) else values


def _source(prosody: "Prosody", spectra: Spectra, level_db: FloatArray) -> list[FloatArray]:
    h1, h2, _, h4 = spectra.harmonics_db(prosody.pitch_st, 4).T
    glottal = (h1 - h2, h2 - h4, h1 - level_db, h1 - spectra.band_db(2000, 4000))
    series = (prosody.pitch_st, prosody.harmonicity_db, *np.log(prosody.formants_hz.T), *glottal)
    return [_bridged(values) for values in series]


def _shape(spectra: Spectra) -> list[FloatArray]:
    """Centroid, spread, entropy, flatness and flux of the magnitude spectrum."""
    heard = slice(*np.searchsorted(HZ, [60, 7000]))
    shares = np.sqrt(spectra.power[:, heard])
    shares /= shares.sum(axis=1, keepdims=True)
    log_shares, log_hz = np.log(shares), np.log(HZ[heard] / 1000)
    centroid = shares @ log_hz
    return [
        centroid,
        np.sqrt(np.maximum(shares @ log_hz**2 - centroid**2, 0)),
        -np.einsum("tf,tf->t", shares, log_shares),
        log_shares.mean(axis=1),
        np.log(np.abs(np.diff(shares, axis=0, prepend=shares[1:2])).sum(axis=1) + 1e-3),
    ]


def _harmonic_structure(fine_db: FloatArray) -> list[FloatArray]:
    """The cepstral peak, and in each range how deep the harmonics are and how well they last into the next frame."""
    cepstral_peak = np.abs(fine_db[:, :257] @ _TO_CEPSTRUM).max(axis=1)
    ripple = np.abs(fine_db[:, 2:] - fine_db[:, :-2])
    partials = fine_db - smooth(fine_db.T, 13).T
    lasting, strength = np.vstack([partials[1:2], partials[:-1]]) * partials, partials**2 + 1
    return [
        decibels(cepstral_peak + 1e-3),
        *(ripple[:, bins].mean(axis=1) for bins in _RANGES.values()),
        *((lasting[:, bins].sum(axis=1) / strength[:, bins].sum(axis=1)).clip(-1, 2) for bins in _RANGES.values()),
    ]
