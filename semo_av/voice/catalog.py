"""The voice cues, in the order of `VoiceMeasures.cues`."""

from semo_av.quantity import Quantity

CUES = (
    Quantity("pitch_peak", "st re 100 Hz", "highest pitch"),
    Quantity("pitch_level", "st re 100 Hz", "median pitch"),
    Quantity("pitch_range", "st", "span of the pitch"),
    Quantity("pitch_slope", "st/s", "trend of the pitch"),
    Quantity("pitch_skew", "", "skew of the contour over time; positive when the peak comes early"),
    Quantity("pitch_ending", "st re 100 Hz", "pitch at the end"),
    Quantity("pitch_rise", "st", "ending pitch less starting pitch"),
    Quantity("intensity", "dB", "sound level; it depends on the microphone's gain"),
    Quantity("effort", "dB", "vocal effort, from spectral balance; it does not depend on gain"),
    Quantity("speech_rate", "syllables/s", "syllable nuclei a second"),
    Quantity("syllables", "", "number of syllable nuclei"),
    Quantity("voiced_s", "s", "time with a pitch"),
    Quantity("f1", "Hz", "first formant"),
    Quantity("f2", "Hz", "second formant"),
    Quantity("f3", "Hz", "third formant"),
)
CUE_NAMES = tuple(cue.name for cue in CUES)
