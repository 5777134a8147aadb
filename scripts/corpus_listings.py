"""The committed manifests, read against a folder of corpora."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import platformdirs

from semo_av.batch.inputs import Scope
from semo_av.emotions import EMOTIONS
from semo_av.training.dataset import Dataset, Listing, read_listing

ROOT = Path(__file__).parent.parent
SCRATCH = platformdirs.user_cache_path("semo-av-benchmarks")


def corpus_listing(data: Path, corpus: str, emotions: Sequence[str] | None = EMOTIONS) -> Listing:
    """The corpus's spoken trials of these emotions, or of all of its own."""
    where = ["vocal=speech"] if corpus == "ravdess" else []
    listing = read_listing(ROOT / "data_manifests" / f"{corpus}.csv", Scope(root=data / corpus), where)
    return Listing(listing.path, tuple(trial for trial in listing.trials if not emotions or trial.label in emotions))


def in_each_mode(dataset: Dataset) -> list[Dataset]:
    """The same measurements with the single baseline, then the adapted one."""
    return [replace(dataset, options=replace(dataset.options, baseline=mode)) for mode in ("single", "adapted")]
