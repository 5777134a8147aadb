"""The readable cues of one utterance, which rules refer to by name."""

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.frames import FRAMES_PER_S, median, quantiles, runs, smooth
from semo_av.voice.prosody import Perturbation, Prosody
from semo_av.voice.spectra import Spectra

_EDGE = 10
"""The starting and the ending pitch are medians of this many voiced frames."""
_FAINT_DB, _APART_ST = 11, 4


def contour_skew(times_s: FloatArray, pitch_st: FloatArray) -> float:
    """Skew of the pitch contour over time: positive when the peak comes early.

    The contour's height above its base is read as a distribution over time. A little is added throughout, so that a
    nearly level contour has nearly no skew.
    """
    even_s = np.linspace(times_s[0], times_s[-1], 100)
    contour = np.interp(even_s, times_s, pitch_st)
    weights = np.maximum(contour - quantiles(contour, [0.05]), 0) + 0.5
    offsets = even_s - np.average(even_s, weights=weights)
    return float(np.average(offsets**3, weights=weights) / np.average(offsets**2, weights=weights) ** 1.5)


def _peaks(level_db: FloatArray, dip_db: float) -> IntArray:
    """The peaks that have a dip of at least ``dip_db`` between them."""
    peaks, is_rising, extreme, extreme_at = [], True, -np.inf, 0
    for at, value in enumerate([*level_db.tolist(), -np.inf]):
        if (value > extreme) == is_rising:
            extreme, extreme_at = value, at
        elif abs(value - extreme) >= dip_db:
            if is_rising:
                peaks.append(extreme_at)
            is_rising, extreme, extreme_at = not is_rising, value, at
    return np.array(peaks, int)


def syllable_nuclei(prosody: Prosody, spectra: Spectra) -> IntArray:
    """The frames of the voiced peaks of energy in the band where vowels are stronger than consonants."""
    level_db = smooth(spectra.band_db(300, 2500), 5)
    peaks = _peaks(level_db, dip_db=1.5)
    near_voice = smooth(prosody.voiced.astype(float), 5) > 0
    return peaks[near_voice[peaks] & (level_db[peaks] > level_db.max() - 30)]


def background_share(prosody: Prosody) -> float:
    """The share of the voiced time in stretches that are both faint and far in pitch from the loud ones.

    One voice may fade or leap, but seldom does both for long.
    """
    starts, ends = runs(np.abs(np.diff(prosody.pitch_st)) < 4)
    stretches = [slice(start, end + 1) for start, end in zip(starts, ends, strict=True)]
    peak_db = np.array([prosody.intensity_db[frames].max() for frames in stretches])
    pitch_st = np.array([prosody.pitch_st[frames].mean() for frames in stretches])
    lengths = ends + 1 - starts
    loud_st = np.average(pitch_st, weights=lengths * 10 ** (peak_db / 10))
    is_other = (peak_db < peak_db.max() - _FAINT_DB) & (np.abs(pitch_st - loud_st) > _APART_ST)
    return float(np.average(is_other, weights=lengths))


def _pitch_cues(prosody: Prosody) -> dict[str, float]:
    times_s = np.flatnonzero(prosody.voiced) / FRAMES_PER_S
    pitch_st = prosody.pitch_st[prosody.voiced]
    low, level, peak = quantiles(pitch_st, [0.03, 0.5, 0.97])
    offsets_s = times_s - times_s.mean()
    ending = median(pitch_st[-_EDGE:])
    return {
        "pitch_peak": peak,
        "pitch_level": level,
        "pitch_range": peak - low,
        "pitch_slope": offsets_s @ pitch_st / (offsets_s @ offsets_s),
        "pitch_skew": contour_skew(times_s, pitch_st),
        "pitch_ending": ending,
        "pitch_rise": ending - median(pitch_st[:_EDGE]),
        "pitch_movement": median(np.abs(np.diff(prosody.pitch_st))) * FRAMES_PER_S,
    }


def measure_cues(prosody: Prosody, spectra: Spectra, standard: Perturbation) -> FloatArray:
    """The cues of an utterance that has some voiced frames, in the catalog's order."""
    voiced = prosody.voiced
    intensity_db = prosody.intensity_db[voiced]
    syllables = max(len(syllable_nuclei(prosody, spectra)), 1)
    harmonics_db = spectra.harmonics_db(prosody.pitch_st, 2)
    cues = _pitch_cues(prosody) | {
        "intensity": 10 * np.log10(np.mean(10 ** (intensity_db / 10))),
        "intensity_range": np.ptp(quantiles(intensity_db, [0.1, 0.95])),
        "effort": np.average(spectra.balance_db[voiced], weights=10 ** (intensity_db / 20)),
        "speech_rate": syllables * FRAMES_PER_S / len(voiced),
        "syllables": syllables,
        "voiced_s": voiced.sum() / FRAMES_PER_S,
        "voiced_share": voiced.mean(),
        **{f"f{number}": median(hz) for number, hz in enumerate(prosody.formants_hz.T, 1)},
        "harmonicity": prosody.harmonicity_db[voiced].mean(),
        "jitter": standard.jitter,
        "shimmer": standard.shimmer,
        "breathiness": median(harmonics_db[:, 0] - harmonics_db[:, 1]),
        "background_share": background_share(prosody),
        "jitter_filtered": prosody.perturbation.jitter,
        "shimmer_filtered": prosody.perturbation.shimmer,
    }
    return np.array([cues[name] for name in CUE_NAMES], float)
