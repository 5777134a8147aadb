"""Pitch, intensity, formants and voice quality of one utterance, from Praat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call

from semo_av.arrays import BoolArray, FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.frames import FRAMES_PER_S, HOP, median, runs

PITCH_RANGE_HZ = (55, 900)
"""From a creaky bass to a child's shriek."""
_SILENCE = 0.02
_PADDING = 4
"""Frames of silence on each side, which give Praat's windows room at the ends."""


class Perturbation(NamedTuple):
    """Local jitter and shimmer, in percent."""

    jitter: float
    shimmer: float


@dataclass(frozen=True)
class Prosody:
    """Contours with a value for each frame. Pitch, harmonicity and formants are NaN where there is no voice."""

    pitch_st: FloatArray
    harmonicity_db: FloatArray
    intensity_db: FloatArray
    formants_hz: FloatArray
    """Shape (frames, 3)."""
    perturbation: Perturbation
    """At the cycles of the low harmonics, which carry the pitch."""

    @property
    def voiced(self) -> BoolArray:
        return ~np.isnan(self.pitch_st)


def measure_prosody(samples: FloatArray) -> Prosody:
    """``samples`` are a whole number of frames at 16 kHz."""
    frames = len(samples) // HOP
    # A multiple of 8 frames keeps the transforms fast.
    padded = np.pad(samples.astype(float), (_PADDING * HOP, (_PADDING + -frames % 8) * HOP))
    times_s = (np.arange(frames) + _PADDING + 0.5) / FRAMES_PER_S
    spectrum = np.fft.rfft(padded)
    hz = np.fft.rfftfreq(len(padded), 1 / SAMPLE_RATE_HZ)
    sound = parselmouth.Sound(padded, SAMPLE_RATE_HZ)

    # The low harmonics carry the pitch. Without rumble and hiss, Praat errs less and takes half the time.
    low = _resampled(spectrum * hz / np.sqrt((hz**2 + 150**2) * (1 + (hz / 1200) ** 8)), 4000)
    # Frames too faint to have a pitch are blanked, which Praat passes over at no cost.
    blocks = low.values.reshape(-1, round(low.sampling_frequency) // FRAMES_PER_S)
    peaks = np.abs(blocks).max(axis=1)
    blocks[peaks < _SILENCE * peaks.max()] = 0
    pitch = low.to_pitch_ac(
        1 / FRAMES_PER_S,
        PITCH_RANGE_HZ[0],
        silence_threshold=_SILENCE,
        voicing_threshold=0.5,
        pitch_ceiling=PITCH_RANGE_HZ[1],
    )
    chosen = pitch.selected_array[_nearest(pitch, times_s)]
    pitch_st = mend_octave_jumps(12 * np.log2(np.where(chosen["frequency"] > 0, chosen["frequency"], np.nan) / 100))
    unvoiced = np.isnan(pitch_st)
    strength = np.where(unvoiced, np.nan, np.clip(chosen["strength"], 0.01, 0.9999))

    intensity = sound.to_intensity(100, 1 / FRAMES_PER_S)
    formants_hz = _formants(spectrum, hz, times_s)
    formants_hz[unvoiced] = np.nan
    return Prosody(
        pitch_st=pitch_st,
        harmonicity_db=10 * np.log10(strength / (1 - strength)),
        intensity_db=intensity.values[0, _nearest(intensity, times_s)],
        formants_hz=formants_hz,
        perturbation=_perturbation(sound, call([low, pitch], "To PointProcess (cc)")),
    )


def standard_perturbation(samples: FloatArray) -> Perturbation:
    """What Praat gives for these 16 kHz samples, with every setting at its standard value."""
    sound = parselmouth.Sound(samples.astype(float), SAMPLE_RATE_HZ)
    return _perturbation(sound, call(sound, "To PointProcess (periodic, cc)", 75, 600))


def _perturbation(sound: parselmouth.Sound, pulses: parselmouth.Data) -> Perturbation:
    cycles = (0, 0, 1e-4, 0.02, 1.3)  # Praat's standards: the whole sound, the periods allowed, their largest ratio.
    return Perturbation(
        100 * call(pulses, "Get jitter (local)", *cycles),
        100 * call([sound, pulses], "Get shimmer (local)", *cycles, 1.6),
    )


def _resampled(spectrum: np.ndarray, rate_hz: int) -> parselmouth.Sound:
    """Cutting the spectrum short resamples ten times faster than Praat does."""
    length = 2 * (len(spectrum) - 1) * rate_hz // SAMPLE_RATE_HZ
    return parselmouth.Sound(np.fft.irfft(spectrum[: length // 2 + 1], length), rate_hz)


def _nearest(track: parselmouth.Sampled, times_s: FloatArray) -> np.ndarray:
    # The small offset settles times that fall midway between two of Praat's frames.
    return np.clip(np.rint((times_s - track.x1) / track.dx + 1e-6).astype(int), 0, track.nx - 1)


def _formants(spectrum: np.ndarray, hz: FloatArray, times_s: FloatArray) -> FloatArray:
    # In telephone speech, five formants sought up to 5.5 kHz would crowd into the band that holds four.
    upper, middle = (
        np.abs(spectrum[slice(*np.searchsorted(hz, band))]).mean() for band in ((4400, 5400), (2400, 3400))
    )
    count, ceiling_hz = (5, 5500) if upper > 0.03 * middle else (4, 4000)
    formant = _resampled(spectrum, 2 * ceiling_hz).to_formant_burg(3 / FRAMES_PER_S, count, ceiling_hz)
    found_hz = [[formant.get_value_at_time(number, time_s) for number in (1, 2, 3)] for time_s in formant.xs().tolist()]
    return np.array(found_hz)[_nearest(formant, times_s)]


def mend_octave_jumps(pitch_st: FloatArray) -> FloatArray:
    """Move each stretch that leaps an octave from its surroundings back, and drop stretches too short to be voice.

    A voice glides to a high peak, so the peak is part of a long smooth stretch and stays. A tracking error leaps.

    >>> mend_octave_jumps(np.array([2.0] * 6 + [14.0] * 3 + [2.0] * 6)).max()
    np.float64(2.0)
    """
    mended = pitch_st.copy()
    starts, ends = runs(np.abs(np.diff(pitch_st)) < 4)
    ends = ends + 1
    is_kept = np.zeros(len(pitch_st), bool)
    for start, end in zip(starts, ends, strict=True):
        is_kept[start:end] = end - start >= 3
    mended[~is_kept] = np.nan
    if not is_kept.any():
        return mended
    level = median(mended)
    for start, end in zip(starts, ends, strict=True):
        stretch = mended[start:end]
        if abs(stretch.mean() - level) > 8 and end - start < 0.4 * is_kept.sum():
            around = np.concatenate([mended[:start][is_kept[:start]][-1:], mended[end:][is_kept[end:]][:1]])
            leap = np.abs(stretch[[0, -1], None] - around).min()
            if leap > 8:
                stretch -= 12 * np.rint((stretch.mean() - level) / 12)
    return mended
