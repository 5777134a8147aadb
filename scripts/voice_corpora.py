"""The speech that may train the shipped voice model, measured as recorded and again through simulated set-ups."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from scripts.simulated_setup import rerecord
from semo_av.emotions import EMOTIONS
from semo_av.evaluation.corpora import import_corpus, one_per_performance
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.voice.extract import measure_voice
from semo_av.voice.measures import VoiceMeasures

CORPORA = ("emodb", "crema-d", "banglaser")
"""Those whose licences allow it."""
SETUPS = ("recorded", "simulated")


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


def measure_takes(data: Path, corpus: str) -> list[Take]:
    """The corpus's sound recordings of our emotions, less the flawed ones and any in which no voice is found."""
    table = import_corpus(corpus, data / corpus)
    table = one_per_performance(table[table["medium"] == "audio"])
    rows = table[table["emotion"].isin(EMOTIONS) & (table.get("flaw", "") == "")]
    paths = [data / corpus / path for path in rows["path"]]
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=threadpool_limits, initargs=(1,)) as pool:
        voices = list(pool.map(_measure, paths, [f"{corpus} {person}" for person in rows["person"]], chunksize=20))
    return [
        Take(corpus, person, path.stem, emotion, setup, voice)
        for path, person, emotion, heard in zip(paths, rows["person"], rows["emotion"], voices, strict=True)
        for setup, voice in zip(SETUPS, heard, strict=True)
        if len(voice.start_s)
    ]


def _measure(path: Path, room: str) -> tuple[VoiceMeasures, VoiceMeasures]:
    samples = np.concatenate(list(read_samples(probe(path))))
    return measure_voice([samples]), measure_voice([rerecord(samples, room, path.stem)])
