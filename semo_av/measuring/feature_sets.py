"""Feature sets that are measured only on request: the harmonic product spectrum's pitch, and openSMILE's."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.media.info import SAMPLE_RATE_HZ, MediaInfo
from semo_av.voice import harmonic_product, smile
from semo_av.voice.groups import HPS
from semo_av.voice.neural.rows import UtteranceRows

if TYPE_CHECKING:
    from semo_av.voice.segmenter import Utterance

SETS = (HPS, *smile.SETS)
WHOLE = {name: f"{name}-whole" for name in smile.SETS}
"""Over all of a request's span, pauses included, as openSMILE itself would measure that sound."""
MODULES = ("semo_av.voice.harmonic_product", "semo_av.voice.smile")
LONGEST_WHOLE_S = 1800


def measure_each(name: str, utterances: Iterable["Utterance"]) -> UtteranceRows:
    summarise = harmonic_product.summarise if name == HPS else functools.partial(smile.summarise, name)
    return UtteranceRows.of(((one.start_s, summarise(one.samples)[None]) for one in utterances), np.float32)


def measure_whole(name: str, info: MediaInfo, blocks: Iterable[FloatArray]) -> UtteranceRows:
    held, count = [np.empty(0, np.float32)], 0
    for block in blocks:
        held.append(block)
        if (count := count + len(block)) > LONGEST_WHOLE_S * SAMPLE_RATE_HZ:
            raise InputError(
                f"{info.path}: openSMILE holds a trial's sound in memory, so the limit is {LONGEST_WHOLE_S // 60} "
                "minutes; give the manifest start and end columns"
            )
    return UtteranceRows.of([(0.0, smile.summarise(name, np.concatenate(held))[None])], np.float32)
