"""Telling a voice, spoken or sung, from the other sounds that the segmenter passes on."""

from enum import Enum, auto

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.frames import FRAMES_PER_S, quantiles, smooth
from semo_av.voice.prosody import Prosody
from semo_av.voice.spectra import HZ, MEL_BANDS, Spectra, cosines

_FEWEST_VOICED = 6
_LAG = 6
"""Frames over which a voice's harmonics move, and an instrument's do not."""


class SoundKind(Enum):
    SPEECH = auto()
    DOUBTFUL = auto()
    """Like a whisper, a song or a synthesised voice, which now and then a bar of music is too."""
    NO_VOICE = auto()


def sound_kind(prosody: Prosody, spectra: Spectra) -> SoundKind:
    """A voice has several partials, a pitch that never quite holds, and resonances that move."""
    if prosody.voiced.sum() < _FEWEST_VOICED or len(prosody.voiced) <= _LAG:
        return SoundKind.NO_VOICE
    weights = 10 ** (spectra.band_db(200, 4000) / 20)
    articulation = _articulation(spectra, weights)
    steady_share = _steady_share(prosody.pitch_st, weights)
    stillness = steady_share + _persistence(spectra, weights)
    clear_share = np.average(prosody.harmonicity_db > 6, weights=weights)
    swing_db = float(np.ptp(quantiles(smooth(spectra.band_db(300, 4000), 5), (0.1, 0.95))))
    is_tone = _beyond_strongest_partial_db(spectra) < -18
    is_rumble = spectra.power[:, HZ >= 1000].sum() < 0.002 * spectra.power.sum()
    # A singer holds a pitch too, but has words: changing vowels, and consonants that break the sound.
    # Synthesised speech is stiller yet, and passes on the strength of its vowels.
    sung = min(0.1 + 0.43 * articulation, 0.25 + swing_db / 24, 1.25)
    is_music = stillness > (1.7 if articulation > 3.3 and swing_db > 14 else sung)
    is_whisper = articulation > 1.2 and swing_db > 9 and stillness < 0.35 and len(weights) > 0.8 * FRAMES_PER_S
    is_noise = articulation + clear_share < 1.6 and not is_whisper
    if is_tone or is_rumble or is_music or is_noise:
        return SoundKind.NO_VOICE
    return SoundKind.SPEECH if articulation > 2 and steady_share < 0.48 and clear_share > 0.2 else SoundKind.DOUBTFUL


def _articulation(spectra: Spectra, weights: FloatArray) -> float:
    """How far the resonances move, in dB. Level and tilt are left out, since any sound that fades changes those."""
    mel_db = np.maximum(spectra.mel_db, spectra.mel_db.max(axis=1, keepdims=True) - 45)
    shape = smooth(mel_db @ cosines(MEL_BANDS, 9)[:, 3:], 5)
    share = weights / weights.sum()
    return float(np.sqrt(share @ np.sum((shape - share @ shape) ** 2, axis=1)))


def _steady_share(pitch_st: FloatArray, weights: FloatArray) -> float:
    """The share of voiced frames in which the pitch moves by less than 4 cents."""
    steps = np.abs(np.diff(pitch_st))
    return float(weights[1:] @ (steps < 0.04) / (weights[1:] @ np.isfinite(steps)))


def _persistence(spectra: Spectra, weights: FloatArray) -> float:
    """The correlation of the partials from 300 Hz to 3 kHz with those a moment later."""
    level_db = np.maximum(spectra.fine_db[:, 20:200], spectra.fine_db.max(axis=1, keepdims=True) - 50)
    partials = level_db - smooth(level_db.T, 13).T
    partials /= np.linalg.norm(partials, axis=1, keepdims=True) + 1e-3
    both = np.minimum(weights[_LAG:], weights[:-_LAG])
    return float(np.average(np.sum(partials[_LAG:] * partials[:-_LAG], axis=1), weights=both))


def _beyond_strongest_partial_db(spectra: Spectra) -> float:
    """The share of the power that lies more than 100 Hz from each frame's peak."""
    power = spectra.power
    far = np.abs(np.arange(power.shape[1]) - power.argmax(axis=1)[:, None]) > 3
    return float(10 * np.log10(power.sum(where=far) / power.sum()))
