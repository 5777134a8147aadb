"""Short-time spectra of one utterance, and what is read from them frame by frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.frames import decibels, magnitudes, windows

MEL_BANDS = 40
BANDS = 10
"""Broad bands, of four mel bands each."""
MFCCS = 14

_SHORT = np.hamming(400).astype(np.float32)
_LONG = np.hanning(800).astype(np.float32)
HZ = np.fft.rfftfreq(512, 1 / SAMPLE_RATE_HZ).astype(np.float32)
FINE_HZ = np.fft.rfftfreq(1024, 1 / SAMPLE_RATE_HZ)[:321].astype(np.float32)


def _mel_filters() -> FloatArray:
    """Triangles from 60 Hz to 7 kHz: beyond those, microphones and codecs differ more than voices do."""
    edges = 700 * (np.geomspace(1 + 60 / 700, 1 + 7000 / 700, MEL_BANDS + 2) - 1)
    return np.column_stack([np.interp(HZ, edges[band : band + 3], [0, 1, 0]) for band in range(MEL_BANDS)])


def cosines(points: int, orders: int) -> FloatArray:
    """The cosine transform as a matrix of shape (points, orders), scaled so that order 0 takes the mean."""
    return np.cos(np.pi / points * np.outer(np.arange(points) + 0.5, np.arange(orders))).astype(np.float32) / points


_MEL = _mel_filters().astype(np.float32)
_TO_MFCC = cosines(MEL_BANDS, MFCCS + 1)[:, 1:]


@dataclass(frozen=True)
class Spectra:
    """A row for each frame."""

    power: FloatArray
    """Of 25 ms windows, at the frequencies `HZ`."""
    fine_db: FloatArray
    """Of 50 ms windows, which part the harmonics, at the frequencies `FINE_HZ`."""
    mel_db: FloatArray
    mfcc: FloatArray
    """From order 1: order 0 is the level."""
    zero_crossing_rate: FloatArray
    """Crossings a second."""

    def band_db(self, low_hz: float, high_hz: float) -> FloatArray:
        return decibels(self.power[:, slice(*np.searchsorted(HZ, [low_hz, high_hz]))].sum(axis=1))

    @cached_property
    def balance_db(self) -> FloatArray:
        """Highs over lows, which rises with vocal effort."""
        return self.band_db(1000, 4000) - self.band_db(60, 1000)

    def harmonics_db(self, pitch_st: FloatArray, count: int) -> FloatArray:
        """The levels of the first harmonics, of shape (frames, count); NaN where there is no pitch."""
        voiced = np.flatnonzero(~np.isnan(pitch_st))
        bins = np.rint(np.outer(100 * 2 ** (pitch_st[voiced] / 12), np.arange(1, count + 1)) / FINE_HZ[1]).astype(int)
        nearby = np.clip(bins[..., None] + [-1, 0, 1], 0, len(FINE_HZ) - 1)
        levels = np.full((len(pitch_st), count), np.nan)
        levels[voiced] = self.fine_db[voiced[:, None, None], nearby].max(axis=2)
        return levels


def _power(samples: FloatArray, window: FloatArray, size: int) -> FloatArray:
    """With a floor 70 dB under the mean, so that digital silence looks like a very quiet room."""
    power = magnitudes(windows(samples, len(window)), window, size) ** 2
    return power + 1e-7 * power.mean()


def measure_spectra(samples: FloatArray) -> Spectra:
    power = _power(samples, _SHORT, 512)
    mel_db = decibels(power @ _MEL)
    crossings = windows(np.diff(samples > 0, prepend=False), len(_SHORT))
    return Spectra(
        power=power,
        fine_db=decibels(_power(samples, _LONG, 1024)[:, : len(FINE_HZ)]),
        mel_db=mel_db,
        mfcc=mel_db @ _TO_MFCC,
        zero_crossing_rate=np.count_nonzero(crossings, axis=1) * SAMPLE_RATE_HZ / len(_SHORT),
    )
