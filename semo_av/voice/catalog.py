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
    Quantity("pitch_movement", "st/s", "how fast the pitch moves, up or down"),
    Quantity("intensity", "dB", "sound level; it depends on the microphone's gain"),
    Quantity("intensity_range", "dB", "how far the sound level swings while the voice sounds"),
    Quantity("effort", "dB", "vocal effort, from spectral balance; it does not depend on gain"),
    Quantity("speech_rate", "syllables/s", "syllable nuclei a second"),
    Quantity("syllables", "", "number of syllable nuclei"),
    Quantity("voiced_s", "s", "time with a pitch"),
    Quantity("voiced_share", "", "share of the utterance that has a pitch"),
    Quantity("f1", "Hz", "first formant"),
    Quantity("f2", "Hz", "second formant"),
    Quantity("f3", "Hz", "third formant"),
    Quantity("harmonicity", "dB", "harmonics-to-noise ratio; low in a rough or breathy voice"),
    Quantity("jitter", "%", "change of period from one glottal cycle to the next; Praat's local jitter"),
    Quantity("shimmer", "%", "change of amplitude from one glottal cycle to the next; Praat's local shimmer"),
    Quantity("breathiness", "dB", "first harmonic over the second; low in a pressed voice"),
    Quantity("background_share", "", "share of the voiced time that seems to be a fainter, second voice"),
    Quantity("jitter_filtered", "%", "jitter of the low harmonics alone, as releases up to 0.2.0 measured it"),
    Quantity("shimmer_filtered", "%", "shimmer at the cycles of those harmonics"),
)
CUE_NAMES = tuple(cue.name for cue in CUES)
ABSOLUTE_CUES = ("syllables", "voiced_s", "background_share", "jitter_filtered", "shimmer_filtered")
"""No baseline applies to these. They belong to the words or the room, or serve only models."""
