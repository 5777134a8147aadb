"""What the benchmarks behind docs/reference/selection.md and docs/guide/labelling.md share."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from scripts.corpus_listings import ROOT
from scripts.voice_corpora import CORPORA, RECORDED, Take, measure_takes
from semo_av.baseline.assumptions import Assumptions
from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.models.voice_classifier import VoiceClassifier
from semo_av.rules.loading import load_rules
from semo_av.selection.table import mean_by_length
from semo_av.training.dataset import Listing, measure, read_listing

_ASSUMED = Assumptions.of(load_rules().settings)
DOCS = ROOT / "docs"
TITLES = {
    "emodb": "EmoDB",
    "speech": "RAVDESS speech",
    "song": "RAVDESS song",
    "javanese": "Javanese",
    "crema-d": "CREMA-D",
    "banglaser": "BanglaSER",
}


def listing_of(data: Path, name: str) -> Listing:
    corpus, where = ("ravdess", [f"vocal={name}"]) if name in ("speech", "song") else (name, [])
    return read_listing(ROOT / "data_manifests" / f"{corpus}.csv", Scope(root=data / corpus), where)


@cache
def takes_of(data: Path, name: str) -> list[Take]:
    """The recordings in which a voice is found."""
    if name in CORPORA:
        return [take for take in measure_takes(data, name) if take.setup == RECORDED]
    listing = listing_of(data, name)
    return [
        Take(listing.path.stem, case.trial.person, case.trial.name, case.trial.label, RECORDED, case.person.voice)
        for case in measure(listing, Options("voice")).cases
        if case.person.voice
    ]


def log_scores(model: VoiceClassifier, takes: Sequence[Take], *, adapted: bool) -> np.ndarray:
    """Shape (takes, the model's emotions). Adapting reads all of a speaker's takes, without their labels."""
    pools: dict[object, list[int]] = {}
    for row, take in enumerate(takes):
        pools.setdefault(take.speaker if adapted else row, []).append(row)
    scores = np.empty((len(takes), len(model.emotions)))
    for rows in pools.values():
        voices = [takes[row].voice for row in rows]
        features = np.vstack([voice.features for voice in voices])
        found = model.log_scores(features, model.adapt(features if adapted else features[:0], _ASSUMED))
        parts = np.split(found, np.cumsum([len(voice.start_s) for voice in voices[:-1]], dtype=int))
        scores[rows] = list(map(mean_by_length, parts, voices))
    return scores
