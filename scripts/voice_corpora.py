"""The speech that may train the shipped voice model, measured as recorded and again as simulated copies."""

import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from scripts import simulated_setup
from scripts.corpus_listings import SCRATCH
from semo_av.emotions import EMOTIONS
from semo_av.evaluation.corpora import import_corpus, one_per_performance
from semo_av.formats.storage import whole_file
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.voice.extract import measure_voice
from semo_av.voice.extractors import VOICE_CUES, VOICE_FEATURES
from semo_av.voice.measures import VoiceMeasures

CORPORA = ("emodb", "crema-d", "banglaser")
"""Those whose licences allow it."""
SETUPS = RECORDED, SIMULATED, RESAVED = ("recorded", "simulated", "resaved")
_ROWS = ("start_s", "end_s", "cues", "features")


@dataclass(frozen=True)
class Take:
    corpus: str
    person: str
    recording: str
    emotion: str
    setup: str
    voice: VoiceMeasures

    @property
    def speaker(self) -> str:
        """The person at one set-up, which is what a baseline belongs to."""
        return f"{self.corpus} {self.person} {self.setup}"


def measure_takes(data: Path, corpus: str, jobs: int | None = None) -> list[Take]:
    """The corpus's sound recordings of our emotions, less the flawed ones and any in which no voice is found.

    The result is kept on disk until the measuring or the simulation changes. It has no contours.
    """
    table = import_corpus(corpus, data / corpus)
    table = one_per_performance(table[table["medium"] == "audio"])
    rows = table[table["emotion"].isin(EMOTIONS) & (table.get("flaw", "") == "")]
    paths, rooms = [data / corpus / path for path in rows["path"]], [f"{corpus} {name}" for name in rows["person"]]
    key = zlib.crc32(
        repr([VOICE_CUES.cache_key, VOICE_FEATURES.cache_key, simulated_setup.VERSION, *rows["path"]]).encode()
    )
    kept = SCRATCH / f"takes-{corpus}-{key:08x}.npz"
    if not kept.is_file():
        with ProcessPoolExecutor(jobs, get_context("spawn"), threadpool_limits, (1,)) as pool:
            _keep([voice for each in pool.map(_measure, paths, rooms, chunksize=20) for voice in each], kept)
    labels = product(zip(rows["person"], (path.stem for path in paths), rows["emotion"], strict=True), SETUPS)
    return [
        Take(corpus, *label, setup, voice)
        for (label, setup), voice in zip(labels, _kept(kept), strict=True)
        if len(voice.start_s)
    ]


def _measure(path: Path, room: str) -> list[VoiceMeasures]:
    """One for each of `SETUPS`."""
    samples = np.concatenate(list(read_samples(probe(path))))
    # Half of a person's takes are enough to learn what a set-up does to their voice.
    simulated = [simulated_setup.rerecord(samples, room, path.stem)] if zlib.crc32(path.stem.encode()) % 2 else []
    return [measure_voice(blocks) for blocks in ([samples], simulated, [simulated_setup.resave(samples, path.stem)])]


def _keep(voices: list[VoiceMeasures], path: Path) -> None:
    rows = {name: np.concatenate([getattr(voice, name) for voice in voices]) for name in _ROWS}
    with whole_file(path) as partial, partial.open("wb") as file:
        np.savez(file, counts=[len(voice.start_s) for voice in voices], **rows)


def _kept(path: Path) -> list[VoiceMeasures]:
    with np.load(path) as stored:
        columns = [np.split(stored[name], stored["counts"].cumsum()[:-1]) for name in _ROWS]
    none = VoiceMeasures.concatenate([])
    return [replace(none, **dict(zip(_ROWS, values, strict=True))) for values in zip(*columns, strict=True)]
