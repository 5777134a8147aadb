"""Sound to `VoiceMeasures`: the entry points for files and for live sound."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.voice.contours import measure_contours
from semo_av.voice.cues import measure_cues
from semo_av.voice.detection import SoundKind, sound_kind
from semo_av.voice.features import measure_features
from semo_av.voice.frames import FRAMES_PER_S
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.prosody import Prosody, measure_prosody, standard_perturbation
from semo_av.voice.segmenter import Segmenter, Utterance
from semo_av.voice.spectra import Spectra, measure_spectra

_BREAK_S = 0.5
_MOST_WAITING = 24
"""Utterances, about two minutes of them. It bounds the memory."""
_FEWEST_VOICED_IN_PART = 8
_SHORTEST_MUSIC_S = 2.0
"""Less than this may be a breath or a knock."""


class _Heard(NamedTuple):
    utterance: Utterance
    prosody: Prosody
    spectra: Spectra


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
    return VoiceMeasures.concatenate([_row(*voice) for voice in _voices(utterances)])


def voices_among(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """The same ones that get a row."""
    return (voice.utterance for voice in _voices(utterances))


def _voices(utterances: Iterable[Utterance]) -> Iterator[_Heard]:
    """A doubtful utterance counts, unless it is one unbroken passage with much that is no voice, as music is."""
    doubtful: list[_Heard] = []
    voiceless_s, last_end_s = 0.0, -math.inf
    for heard in map(_hear, utterances):
        utterance = heard.utterance
        # Alone, a word or two can seem to be noise or music, though the utterance that they are from did not.
        is_known = utterance.is_part and heard.prosody.voiced.sum() >= _FEWEST_VOICED_IN_PART
        kind = SoundKind.SPEECH if is_known else sound_kind(heard.prosody, heard.spectra)
        if kind is SoundKind.SPEECH or utterance.start_s - last_end_s >= _BREAK_S or len(doubtful) == _MOST_WAITING:
            yield from doubtful
            doubtful, voiceless_s = [], 0.0
        last_end_s = utterance.end_s
        if kind is SoundKind.SPEECH:
            yield heard
        elif kind is SoundKind.DOUBTFUL:
            doubtful.append(heard)
        else:
            voiceless_s += utterance.end_s - utterance.start_s
        if voiceless_s > _SHORTEST_MUSIC_S:
            doubtful = []
    yield from doubtful


def _hear(utterance: Utterance) -> _Heard:
    # Everything is measured at one level, so only the intensity, which gets the gain back, can depend on it.
    centred = utterance.samples - utterance.samples.mean()
    gain = float(np.sqrt(np.mean(np.square(centred, dtype=float))))
    samples = centred / gain
    prosody = measure_prosody(samples)
    prosody = replace(prosody, intensity_db=prosody.intensity_db + 20 * np.log10(gain))
    return _Heard(utterance, prosody, measure_spectra(samples))


def _row(utterance: Utterance, prosody: Prosody, spectra: Spectra) -> VoiceMeasures:
    cues = measure_cues(prosody, spectra, standard_perturbation(utterance.samples))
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
