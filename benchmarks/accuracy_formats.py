"""How often a recording keeps its verdict when its sound is saved in another format."""

import tempfile
from pathlib import Path

import av
import numpy as np
import pandas as pd

import semo_av
from benchmarks.pages import markdown
from scripts.corpus_listings import corpus_listing
from semo_av.arrays import FloatArray
from semo_av.evaluation.report import percent
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe

_RATE_HZ = 48_000
_PEAK = 0.7
"""Of full scale. RAVDESS is so quiet that 8 bits at its own level would hold little of it."""
_RECORDINGS_A_CORPUS = 120
_SURE = 0.4
FORMATS = {
    "96 kHz, 24 bits": ("wav", "pcm_s24le", 96_000),
    "16 kHz": ("wav", "pcm_s16le", 16_000),
    "Opus": ("opus", "libopus", 48_000),
    "11 kHz": ("wav", "pcm_s16le", 11_025),
    "8 kHz": ("wav", "pcm_s16le", 8000),
    "8 bits at 48 kHz": ("wav", "pcm_u8", 48_000),
    "8 bits at 16 kHz": ("wav", "pcm_u8", 16_000),
}


def formats(data: Path) -> str:
    listings = (corpus_listing(data, corpus).trials for corpus in ("ravdess", "javanese"))
    random = np.random.default_rng(0)
    trials = [trials[at] for trials in listings for at in random.permutation(len(trials))[:_RECORDINGS_A_CORPUS]]
    sounds = [np.concatenate(list(read_samples(probe(trial.path), rate_hz=_RATE_HZ))) for trial in trials]
    labels, clean = [trial.label for trial in trials], _verdicts(sounds, "wav", "pcm_s16le", _RATE_HZ)
    sure = clean["confidence"] >= _SURE
    rows = [("48 kHz, 16 bits", "", "", percent(np.mean(clean["emotion"] == labels)))]
    for name, form in FORMATS.items():
        found = _verdicts(sounds, *form)["emotion"]
        same = found == clean["emotion"]
        rows.append((name, *(percent(hits.mean()) for hits in (same, same[sure], found == labels))))
    return markdown(
        ("Format", "Same verdict", f"Of the {sure.sum()} with a confidence of {_SURE} or more", "Right"), rows
    )


def _verdicts(sounds: list[FloatArray], suffix: str, codec: str, rate_hz: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.{suffix}") for number in range(len(sounds))]
        for path, samples in zip(paths, sounds, strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None] * (_PEAK / np.abs(samples).max()), "flt", "mono")
            frame.rate = _RATE_HZ
            with av.open(path, "w") as output:
                stream = output.add_stream(codec, rate=rate_hz, layout="mono")
                output.mux([*stream.encode(frame), *stream.encode()])
        return semo_av.analyze(paths, prior="balanced", cache=False).summary
