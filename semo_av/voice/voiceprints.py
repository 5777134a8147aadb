"""What each second or so of speech sounds like, as a vector that is alike for the same voice.

The network is Resemblyzer's (three LSTM layers, trained as in Wan et al. 2018), one time step at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.extractor import Extractor
from semo_av.litert import Network
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.frames import FRAMES_PER_S, HOP, decibels, magnitudes, smooth, windows

if TYPE_CHECKING:
    from semo_av.voice.segmenter import Utterance

VOICEPRINTS = Extractor("voiceprints", 2, "utterance", (), ("ai-edge-litert",), "semo_av.voice.voiceprints:measure")
SHIPPED = Path(__file__).parent.parent / "models" / "shipped" / "speakers"
WIDTH, BANDS, LAYERS = 256, 40, 3
LANES = 16
"""How many stretches the network takes at once."""
_WINDOW = np.hanning(401)[:-1].astype(np.float32)
_POWER = 10 ** (-23 / 10)
"""The network reads power, not its logarithm, so every stretch is brought to one level."""
_SHORTEST, _LONGEST = 40, 170
"""A stretch's length in frames. The network was trained on 160."""
_PAUSE_DB, _SILENCE_DB = 25, 35


@dataclass(frozen=True)
class Voiceprints:
    """A row for each stretch of an utterance, in time order. A speaker can change only between stretches."""

    start_s: FloatArray
    end_s: FloatArray
    vectors: FloatArray
    """Shape (stretches, `WIDTH`), each of length 1."""

    def select(self, mask: BoolArray) -> Self:
        return type(self)(self.start_s[mask], self.end_s[mask], self.vectors[mask])

    @classmethod
    def concatenate(cls, parts: Sequence["Voiceprints"]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def measure(utterances: Iterable["Utterance"]) -> Voiceprints:
    found = [stretch for utterance in utterances for stretch in _stretches(utterance)]
    start_s, end_s = np.array([stretch[:2] for stretch in found], float).reshape(-1, 2).T
    return Voiceprints(start_s, end_s, embed([mel for *_, mel in found]).astype(np.float16))


def _stretches(utterance: "Utterance") -> Iterator[tuple[float, float, FloatArray]]:
    samples = utterance.samples - utterance.samples.mean()
    mel = magnitudes(windows(samples, len(_WINDOW)), _WINDOW, len(_WINDOW)) ** 2 @ _mel_filters()
    level_db = decibels(mel.sum(axis=1))
    for first, last in _split(smooth(level_db, 13), 0, len(mel)):
        audible = level_db[first:last] > level_db[first:last].max() - _SILENCE_DB
        gain = _POWER / (np.mean(samples[first * HOP : last * HOP] ** 2) + 1e-20)
        start_s, end_s = (round(utterance.start_s + frame / FRAMES_PER_S, 2) for frame in (first, last))
        yield start_s, end_s, gain * mel[first:last][audible]


def _split(level_db: FloatArray, first: int, last: int) -> list[tuple[int, int]]:
    """Cut at every pause, and at the deepest dips of what is still too long: that is where people take over."""
    if last - first <= 2 * _SHORTEST:
        return [(first, last)]
    dip = first + _SHORTEST + int(np.argmin(level_db[first + _SHORTEST : last - _SHORTEST]))
    depth_db = min(level_db[first:dip].max(), level_db[dip:last].max()) - level_db[dip]
    if last - first <= _LONGEST and depth_db < _PAUSE_DB:
        return [(first, last)]
    return _split(level_db, first, dip) + _split(level_db, dip, last)


@cache
def _mel_filters() -> FloatArray:
    """Slaney's, which the network was trained on: even steps up to 1 kHz and even ratios above, of equal area."""
    ratio = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE_HZ / 2000) / ratio, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * ratio))
    hz = np.fft.rfftfreq(len(_WINDOW), 1 / SAMPLE_RATE_HZ)
    bands = [np.interp(hz, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0]) for n in range(BANDS)]
    return np.column_stack(bands).astype(np.float32)


@cache
def _network() -> Network:
    """From a frame, and each layer's output and cell, to the voiceprint so far and the new outputs and cells."""
    return Network((SHIPPED / "encoder.tflite").read_bytes())


def embed(mels: Sequence[FloatArray]) -> FloatArray:
    """A vector for each spectrogram of shape (frames, `BANDS`). Those of like length run side by side."""
    vectors, order = np.zeros((len(mels), WIDTH), np.float32), np.argsort([len(mel) for mel in mels], kind="stable")
    for some in (order[first : first + LANES] for first in range(0, len(order), LANES)):
        lengths = np.array([len(mels[index]) for index in some])
        steps = np.zeros((lengths.max(), LANES, BANDS), np.float32)
        for lane, index in enumerate(some):
            steps[: lengths[lane], lane] = mels[index]
        memory = [np.zeros((LANES, WIDTH), np.float32)] * 2 * LAYERS
        for step, frames in enumerate(steps, 1):
            so_far, *memory = _network()(frames, *memory)
            ending = np.flatnonzero(lengths == step)
            vectors[some[ending]] = so_far[ending]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
