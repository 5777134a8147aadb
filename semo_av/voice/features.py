"""The vector that the voice model reads: statistics of an utterance's contours. None depends on gain."""

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.prosody import Prosody
from semo_av.voice.spectra import MFCCS, Spectra

_CUES = [index for index, name in enumerate(CUE_NAMES) if name != "intensity"]
_CONTOURS = [*(f"mfcc{order}" for order in range(MFCCS)), "zero_crossing_rate"]
FEATURE_NAMES = (
    *(CUE_NAMES[index] for index in _CUES),
    *(f"{contour}_{statistic}" for statistic in ("mean", "deviation") for contour in _CONTOURS),
)


def measure_features(prosody: Prosody, spectra: Spectra, cues: FloatArray) -> FloatArray:
    contours = np.column_stack([spectra.mfcc, spectra.zero_crossing_rate])
    return np.concatenate([cues[_CUES], contours.mean(axis=0), contours.std(axis=0)], dtype=np.float32)
