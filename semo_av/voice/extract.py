"""Sound to `VoiceMeasures`: the entry points for files and for live sound."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.contours import measure_contours
from semo_av.voice.cues import measure_cues
from semo_av.voice.features import measure_features
from semo_av.voice.frames import FRAMES_PER_S
from semo_av.voice.likeness import is_voice
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.prosody import Prosody, measure_prosody
from semo_av.voice.segmenter import Segmenter, Utterance
from semo_av.voice.spectra import Spectra, measure_spectra

VERSION = 5
"""Raise it whenever a result changes: the cache depends on it."""


def measure_voice(
    blocks: Iterable[FloatArray], start_s: float = 0.0, keep_s: tuple[float, float] = (0.0, math.inf)
) -> VoiceMeasures:
    """Measure the utterances that start within ``keep_s``, in 16 kHz blocks that begin at ``start_s``.

    For chunks to join into what one pass gives, begin `segmenter.WARM_UP_S` before the range and offer
    `segmenter.LONGEST_S` after it. Reading stops as soon as the range is settled.
    """
    return measure_utterances(find_utterances(blocks, start_s, keep_s))


def find_utterances(blocks: Iterable[FloatArray], start_s: float, keep_s: tuple[float, float]) -> Iterator[Utterance]:
    return (found for found in _utterances(blocks, start_s, keep_s[1]) if keep_s[0] <= found.start_s < keep_s[1])


def _utterances(blocks: Iterable[FloatArray], start_s: float, until_s: float) -> Iterator[Utterance]:
    segmenter = Segmenter(start_s)
    remaining = iter(blocks)
    # Each push has a fixed cost, so a file's blocks go in several at a time.
    while several := list(islice(remaining, 5)):
        yield from segmenter.push(np.concatenate(several))
        if segmenter.settled_s >= until_s:
            return
    yield from segmenter.finish()


def measure_utterances(utterances: Iterable[Utterance]) -> VoiceMeasures:
    """A row for each utterance that proves to be a voice; a tone or a piece of music gets none."""
    return VoiceMeasures.concatenate([row for utterance in utterances if (row := _measure(utterance))])


def voices_among(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """The same ones that get a row."""
    return (utterance for utterance in utterances if is_voice(*_levelled(utterance)[:2]))


def _levelled(utterance: Utterance) -> tuple[Prosody, Spectra, float]:
    """Everything is measured at one level, so only the intensity, which gets this gain back, can depend on it."""
    centred = utterance.samples - utterance.samples.mean()
    gain = float(np.sqrt(np.mean(np.square(centred, dtype=float))))
    samples = centred / gain
    return measure_prosody(samples), measure_spectra(samples), gain


def _measure(utterance: Utterance) -> VoiceMeasures | None:
    prosody, spectra, gain = _levelled(utterance)
    if not is_voice(prosody, spectra):
        return None
    prosody = replace(prosody, intensity_db=prosody.intensity_db + 20 * np.log10(gain))
    cues = measure_cues(prosody, spectra)
    return VoiceMeasures(
        start_s=np.array([utterance.start_s]),
        end_s=np.array([utterance.end_s]),
        cues=cues[None],
        features=measure_features(measure_contours(prosody, spectra), prosody.voiced, cues)[None],
        contour_time_s=utterance.start_s + (np.arange(len(prosody.pitch_st)) + 0.5) / FRAMES_PER_S,
        pitch_st=prosody.pitch_st.astype(np.float32),
        intensity_db=prosody.intensity_db.astype(np.float32),
        openness_db=spectra.band_db(1300, 3000) - spectra.band_db(50, 600) / 2,
    )
