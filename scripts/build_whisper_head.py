"""Train the shipped head on Whisper's encoder, from the corpora whose licences allow it.

python -m scripts.build_whisper_head DATA
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from scripts.voice_corpora import CORPORA, ORDINARY, RECORDED, Take, kept_at, measure_takes, sound_of
from scripts.voice_recordings import recordings
from semo_av.arrays import FloatArray
from semo_av.formats.storage import whole_file
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.models.neural.head_training import Takes, train_head
from semo_av.models.neural.stored import SHIPPED
from semo_av.sources.registry import save_sources
from semo_av.sources.source import Need
from semo_av.sources.whisper import DEFAULT_ENCODER, WhisperSource
from semo_av.voice.extractors import WHISPER
from semo_av.voice.neural.checkpoints import find_checkpoint

_DEPTH = 6
"""Given all the middle layers, training on these corpora chooses the fifth and sixth."""


def encoded_takes(data: Path, corpus: str, setups: Sequence[str]) -> list[Take]:
    """`measure_takes`, with their layers."""
    return [take for setup in setups for take in _encoded(data, corpus, setup, 1)]


@cache
def _encoded(data: Path, corpus: str, setup: str, one_in: int) -> list[Take]:
    """The result is kept on disk beside the takes."""
    takes, measured = measure_takes(data, corpus, [setup])[::one_in], kept_at(data, corpus, setup)
    kept = measured.with_name(f"whisper-{WHISPER.version}-{one_in}-{measured.stem}.npy")
    if not kept.is_file():
        by_name = {one.path.stem: one for one in recordings(data, corpus)}
        layers = [_pooled(sound_of(data, by_name[take.recording], setup), take) for take in takes]
        with whole_file(kept) as partial, partial.open("wb") as file:
            np.save(file, np.concatenate(layers))
    ends = np.cumsum([len(take.voice.start_s) for take in takes])
    return [replace(take, layers=rows) for take, rows in zip(takes, np.split(np.load(kept), ends[:-1]), strict=True)]


def _pooled(samples: FloatArray, take: Take) -> FloatArray:
    from semo_av.voice.neural.encoder import load_encoder

    spans = np.rint(np.c_[take.voice.start_s, take.voice.end_s] * SAMPLE_RATE_HZ).astype(int)
    return np.array([load_encoder(DEFAULT_ENCODER, _DEPTH).pooled(samples[a:b]) for a, b in spans], np.float16)


def training_speech(data: Path) -> list[Take]:
    """Every recording, and some again in simulated rooms. The work grows with the cube of their number."""
    rooms = dict.fromkeys(CORPORA, 4) | {ORDINARY: 2}
    bodies = [body for name in rooms for body in ((name, RECORDED, 1), (name, "room", rooms[name]))]
    return [take for body in bodies for take in _encoded(data, *body)]


def fit_head(speech: Sequence[Take]) -> WhisperSource:
    each = [(take.emotion, f"{take.corpus} {take.person}", take.corpus) for take in speech]
    numbers = np.repeat(np.arange(len(speech)), [len(take.voice.start_s) for take in speech])
    emotions, people, corpora = np.array(each)[numbers].T
    lengths_s = np.concatenate([take.voice.end_s - take.voice.start_s for take in speech])
    takes = Takes.of([row for take in speech for row in take.layers], lengths_s, emotions, people, numbers, corpora)
    return WhisperSource(train_head(takes, find_checkpoint(DEFAULT_ENCODER)), (Need.of(WHISPER),))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(CORPORA)} and {ORDINARY}")
    save_sources([fit_head(training_speech(parser.parse_args().data))], SHIPPED / "whisper")
