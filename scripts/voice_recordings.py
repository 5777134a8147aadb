"""The recordings of each speech corpus, with their people and emotions."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.evaluation.corpora import import_corpus, one_per_performance
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe

_INITIALS = {"a": "anger", "f": "fear", "h": "happiness", "n": NEUTRAL, "s": "sadness"}
_BY_NAME = {
    # Neither of these two has emotion labels. All of their speech is taken to be neutral.
    "librispeech": lambda stem: (stem.split("-")[0], NEUTRAL),
    "ami": lambda stem: (stem, NEUTRAL),
    "urdu": lambda stem: (stem.split("_")[0], _INITIALS[stem.split("_")[2][0].lower()]),
    "ased": lambda stem: (stem.split("-")[-1], _INITIALS[stem[0]]),
}
"""For the corpora that `semo-av manifest` does not know: from a file's stem to its person and emotion."""


@dataclass(frozen=True)
class Recording:
    corpus: str
    person: str
    emotion: str
    path: Path

    def samples(self) -> FloatArray:
        return np.concatenate(list(read_samples(probe(self.path))))


@cache
def recordings(data: Path, corpus: str) -> list[Recording]:
    """The spoken recordings of our emotions, less any that the corpus marks as flawed."""
    folder = data / corpus
    if corpus in _BY_NAME:
        paths = [path for path in sorted(folder.rglob("*")) if path.suffix in (".opus", ".flac", ".wav")]
        return [Recording(corpus, *_BY_NAME[corpus](path.stem), path) for path in paths]
    table = import_corpus(corpus, folder)
    if (table["medium"] == "audio").any():
        table = one_per_performance(table[table["medium"] == "audio"])
    rows = table[table["emotion"].isin(EMOTIONS) & (table.get("flaw", "") == "") & (table.get("vocal", "") != "song")]
    return [Recording(corpus, row.person, row.emotion, folder / row.path) for row in rows.itertuples()]
