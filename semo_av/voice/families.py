"""The five families of cue by which a voice model's score is explained, and which features belong to each."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.features import pattern_contours

FAMILIES = ("pitch", "loudness", "timing", "voice quality", "spectrum")
WORDING = ("pitch and melody", "loudness and effort", "timing and rhythm", "voice quality", "spectrum and timbre")

_SIGNS = {
    "timing": r"speech_rate|syllables|^voiced|^time|^(level|loudness|band\d+)_modulation|PerSec|SegmentLength",
    "voice quality": r"harmonicity|jitter|shimmer|breathiness|^h\d_|cepstral_peak|ripple|persistence|HNR|H1-|voicing",
    "pitch": r"^(hps_)?pitch|^hps|F0(final|semitone)",
    "loudness": r"intensity|effort|^level|loudness|^balance|RMSenergy|lengthL1norm|SoundLevel|alphaRatio|hammarberg",
}
"""The first that matches a name decides, and the rest is the spectrum. Capitals mark openSMILE's names."""


@cache
def family_shares(names: Sequence[str]) -> FloatArray:
    """Shape (features, families); each row adds up to one. A feature of several contours is shared among theirs."""
    shares, patterns = np.zeros((len(names), len(FAMILIES)), np.float32), pattern_contours()
    for row, name in zip(shares, names, strict=True):
        for contour in patterns.get(name) or name.split("_with_"):
            row[_family(contour)] += 1
    return shares / shares.sum(axis=1, keepdims=True)


@cache
def _family(name: str) -> int:
    return FAMILIES.index(next((family for family, sign in _SIGNS.items() if re.search(sign, name)), "spectrum"))
