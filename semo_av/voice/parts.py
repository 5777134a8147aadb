"""The speech in a part of an utterance."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.extract import find_utterances
from semo_av.voice.frames import HOP
from semo_av.voice.segmenter import Utterance

_SHORTEST_S = 0.3


def utterances_in_part(blocks: Iterable[FloatArray], start_s: float) -> Iterator[Utterance]:
    """As in a file of its own. A part that never falls quiet gives the segmenter no floor, so it is taken whole."""
    samples = np.concatenate([np.empty(0, np.float32), *blocks])
    found = list(find_utterances([samples], start_s, (0.0, math.inf)))
    if not found and len(samples) >= _SHORTEST_S * SAMPLE_RATE_HZ and samples.std() > 0:
        found = [Utterance(start_s, samples[: len(samples) // HOP * HOP])]
    return (replace(utterance, is_part=True) for utterance in found)
