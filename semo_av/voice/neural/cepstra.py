"""The frames that the audio encoder reads."""

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.spectra import measure_spectra

VERSION = 1
_ORDERS = 13


def cepstral_frames(samples: FloatArray) -> FloatArray:
    """Shape (frames, 13): MFCCs every 10 ms, of the utterance at a fixed level."""
    return measure_spectra((samples - samples.mean()) / samples.std(dtype=np.float32)).mfcc[:, :_ORDERS]
