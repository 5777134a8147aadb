"""Speech corpora measured as recorded and, those that train the shipped voice model, again as simulated copies.

Acted and ordinary speech go through the same simulations, so that no microphone, codec or length of utterance comes
to mean neutral.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from scripts import simulated_setup
from scripts.corpus_listings import SCRATCH
from scripts.voice_recordings import Recording, recordings
from semo_av.arrays import FloatArray
from semo_av.emotions import NEUTRAL
from semo_av.formats.storage import whole_file
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.training.folds import person_folds
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extract import measure_voice
from semo_av.voice.extractors import VOICE_CUES, VOICE_FEATURES
from semo_av.voice.measures import VoiceMeasures

CORPORA = ("emodb", "crema-d", "banglaser")
"""The acted ones whose licences allow training."""
ORDINARY = "librispeech"
CORPUS_WEIGHTS = {"emodb": 2.0, "crema-d": 1.0, "banglaser": 1.5, ORDINARY: 1.0}
"""CREMA-D has three quarters of the acted clips, and would otherwise decide what each emotion sounds like."""
FOLDS = 5
RECORDED, RESAVED = "recorded", "resaved"
_ROWS = ("start_s", "end_s", "cues", "features")


class Setup(NamedTuple):
    """One recording in so many is copied, or none where that is zero. The salt decides which."""

    salt: str
    acted: int
    ordinary: int
    is_new: bool = True
    """Whether the copies sound like another person or microphone."""


SETUPS = {
    RECORDED: Setup("", 1, 1, is_new=False),
    "room": Setup("a", 2, 1),
    "other room": Setup("b", 0, 1),
    "pieces": Setup("p", 5, 1, is_new=False),
    "joined": Setup("j", 10, 0, is_new=False),
    "talker": Setup("t", 10, 4),
    "child": Setup("c", 12, 4),
    RESAVED: Setup("r", 4, 3),
}


@dataclass(frozen=True)
class Take:
    corpus: str
    person: str
    recording: str
    emotion: str
    setup: str
    voice: VoiceMeasures
    layers: FloatArray | None = None
    """Whisper's pooled layers for each utterance, where they were asked for."""

    @property
    def microphone(self) -> str:
        return self.setup if SETUPS[self.setup].is_new else RECORDED

    @property
    def speaker(self) -> str:
        """The person at one microphone, which is what a baseline belongs to."""
        return f"{self.corpus} {self.person} {self.microphone}"


def measure_takes(data: Path, corpus: str, setups: Sequence[str] = tuple(SETUPS)) -> list[Take]:
    """Those in which a voice is found. They have no contours."""
    return [take for setup in setups for take in _takes(data, corpus, setup)]


def training_takes(data: Path) -> list[Take]:
    return [take for corpus in (*CORPORA, ORDINARY) for take in measure_takes(data, corpus)]


@cache
def fold_of(data: Path, corpus: str) -> dict[str, int]:
    """For each person, which of the `FOLDS` leaves them out."""
    people = sorted({one.person for one in recordings(data, corpus)})
    folds = person_folds(people, FOLDS)
    return {person: number for number, fold in enumerate(folds) for person in compress(people, fold.test)}


def sound_of(data: Path, one: Recording, setup: str) -> FloatArray:
    samples, person, take = one.samples(), f"{one.corpus} {one.person}", one.path.stem
    if setup == RECORDED:
        return samples
    if setup == RESAVED:
        return simulated_setup.resave(samples, take) if _draw("k" + take, 3) else simulated_setup.encode(samples, take)
    if setup == "child":
        return simulated_setup.as_child(samples, _usual_hz(data, one.corpus)[one.person], person)
    if setup == "pieces":
        return np.concatenate([np.zeros(SAMPLE_RATE_HZ // 2), *_pieces(samples, one)])
    if setup == "joined":
        alike = [it for it in recordings(data, one.corpus) if (it.person, it.emotion) == (one.person, one.emotion)]
        following = alike[(alike.index(one) + 1) % len(alike)].samples()
        return np.concatenate([np.zeros(SAMPLE_RATE_HZ // 10), _speech_in(samples), _speech_in(following)])
    readers = recordings(data, ORDINARY)
    other = readers[_draw("o" + take, len(readers))].samples()
    if setup == "talker":
        return simulated_setup.with_talker(samples, other, take)
    return simulated_setup.in_use(samples, other, f"{person} {int(setup == 'other room')}", take)


def chosen(data: Path, corpus: str, setup: str) -> list[Recording]:
    """The recordings that are copied in this set-up."""
    salt, acted, ordinary, _ = SETUPS[setup]
    one_in = ordinary if corpus == ORDINARY else acted
    return [one for one in recordings(data, corpus) if one_in and not _draw(salt + one.path.stem, one_in)]


def kept_at(data: Path, corpus: str, setup: str) -> Path:
    """Measurements are kept on disk until the measuring or the simulation changes."""
    names = [one.path.stem for one in chosen(data, corpus, setup)]
    key = zlib.crc32(repr([VOICE_CUES.cache_key, VOICE_FEATURES.cache_key, simulated_setup.VERSION, *names]).encode())
    return SCRATCH / f"takes-{corpus}-{setup}-{key:08x}.npz"


@cache
def _takes(data: Path, corpus: str, setup: str) -> list[Take]:
    if not (listed := chosen(data, corpus, setup)):
        return []
    if not (kept := kept_at(data, corpus, setup)).is_file():
        with ProcessPoolExecutor(None, get_context("spawn"), threadpool_limits, (1,)) as pool:
            _keep(list(pool.map(partial(_measure, data, setup), listed, chunksize=20)), kept)
    return [
        Take(corpus, one.person, one.path.stem, one.emotion, setup, voice)
        for one, voice in zip(listed, _kept(kept), strict=True)
        if len(voice.start_s)
    ]


def _measure(data: Path, setup: str, one: Recording) -> VoiceMeasures:
    return measure_voice([sound_of(data, one, setup)])


def _draw(name: str, count: int) -> int:
    # The multiplication mixes the checksum's bits, which are too regular over similar names.
    return zlib.crc32(name.encode()) * 2654435761 // 65536 % count


@cache
def _usual_hz(data: Path, corpus: str) -> dict[str, float]:
    pitches_st = defaultdict(list)
    for take in _takes(data, corpus, RECORDED):
        if take.emotion == NEUTRAL:
            pitches_st[take.person].extend(take.voice.cues[:, CUE_NAMES.index("pitch_level")])
    return {person: 100 * 2 ** (np.median(values) / 12) for person, values in pitches_st.items()}


def _speech_in(samples: FloatArray) -> FloatArray:
    """From the first utterance to the last, at one level."""
    voice = measure_voice([samples])
    if not len(voice.start_s):
        return samples[:0]
    speech = samples[int(voice.start_s[0] * SAMPLE_RATE_HZ) : int(voice.end_s[-1] * SAMPLE_RATE_HZ)]
    return 0.05 * speech / speech.std()


def _pieces(samples: FloatArray, one: Recording) -> Iterator[FloatArray]:
    """A few words at a time, with pauses, as people speak in conversation. An acted sentence gives one piece."""
    random, voice = simulated_setup.seeded("e" + one.path.stem), measure_voice([samples])
    is_read, ramp = one.corpus == ORDINARY, np.linspace(0, 1, 480)
    for from_s, end_s in zip(voice.start_s, voice.end_s, strict=True):
        while end_s - from_s > 0.5:
            length_s = min(random.uniform(0.4, 2.2 if is_read else 1.2), end_s - from_s)
            start_s = from_s if is_read else from_s + random.random() * (end_s - from_s - length_s)
            piece = samples[int(start_s * SAMPLE_RATE_HZ) : int((start_s + length_s) * SAMPLE_RATE_HZ)]
            yield piece * np.r_[ramp, np.ones(len(piece) - 2 * len(ramp)), ramp[::-1]]
            yield np.zeros(SAMPLE_RATE_HZ // 2)
            from_s = start_s + length_s if is_read else end_s


def _keep(voices: list[VoiceMeasures], path: Path) -> None:
    rows = {name: np.concatenate([getattr(voice, name) for voice in voices]) for name in _ROWS}
    with whole_file(path) as partial_file, partial_file.open("wb") as file:
        np.savez(file, counts=[len(voice.start_s) for voice in voices], **rows)


def _kept(path: Path) -> list[VoiceMeasures]:
    with np.load(path) as stored:
        columns = [np.split(stored[name], stored["counts"].cumsum()[:-1]) for name in _ROWS]
    none = VoiceMeasures.concatenate([])
    return [replace(none, **dict(zip(_ROWS, values, strict=True))) for values in zip(*columns, strict=True)]
