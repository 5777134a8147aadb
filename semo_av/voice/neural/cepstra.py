"""The frames that the audio encoder reads."""

from collections.abc import Iterable

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.extract import voices_among
from semo_av.voice.neural.rows import UtteranceRows
from semo_av.voice.segmenter import Utterance
from semo_av.voice.spectra import measure_spectra

_ORDERS = 13


def cepstral_frames(samples: FloatArray) -> FloatArray:
    """Shape (frames, 13): MFCCs every 10 ms, of the utterance at a fixed level."""
    return measure_spectra((samples - samples.mean()) / samples.std(dtype=np.float32)).mfcc[:, :_ORDERS]


def measure(utterances: Iterable[Utterance]) -> UtteranceRows:
    return UtteranceRows.of((one.start_s, cepstral_frames(one.samples)) for one in voices_among(utterances))
