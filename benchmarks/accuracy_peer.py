"""The baseline that runs beside us: openSMILE's ComParE functionals and a linear classifier."""

from pathlib import Path

import numpy as np
import platformdirs

from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe
from semo_av.storage import whole_file

SCRATCH = platformdirs.user_cache_path("semo-av-benchmarks")


def compare_features(corpus: str, paths: list[Path]) -> np.ndarray:
    """The 6,373 functionals of each file. They are extracted once and kept outside the repository."""
    store = SCRATCH / f"compare-{corpus}.npz"
    known = {}
    if store.exists():
        with np.load(store) as stored:
            known = dict(zip(stored["names"].tolist(), stored["features"], strict=True))
    if new := [path for path in paths if path.name not in known]:
        import opensmile

        smile = opensmile.Smile(opensmile.FeatureSet.ComParE_2016, opensmile.FeatureLevel.Functionals)
        for path in new:
            known[path.name] = smile(np.concatenate(list(read_samples(probe(path)))), SAMPLE_RATE_HZ).ravel()
        with whole_file(store) as partial, partial.open("wb") as file:
            np.savez(file, names=list(known), features=list(known.values()))
    return np.nan_to_num([known[path.name] for path in paths])
