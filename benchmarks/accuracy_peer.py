"""The baseline that runs beside us: openSMILE's ComParE functionals and a linear classifier.

Its figures do not depend on our code, so each is measured once and kept in peer_results.json.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy_scoring import PEER, uar
from scripts.corpus_listings import SCRATCH
from semo_av.arrays import FloatArray
from semo_av.formats.storage import whole_file, write_text
from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe
from semo_av.training.dataset import Listing
from semo_av.training.folds import person_folds
from semo_av.training.verdicts import answers, predictions_table

_PENALTY_C = 0.003
"""The better of 0.003 and 0.03 on EmoDB."""


_RESULTS = Path(__file__).with_name("peer_results.json")


def cross_validated(listing: Listing, mode: str) -> str:
    """UAR and its interval, in the folds that `semo-av evaluate --train` uses."""

    def predict() -> pd.DataFrame:
        x, labels, folds = _features(listing, mode), listing.table["emotion"], person_folds(listing.named_people())
        return pd.concat(_predict(x[fold.train], labels[fold.train], x, fold.test) for fold in folds)

    return _kept(f"{listing.path.stem}, folds, {mode}", listing, predict)


def transferred(sources: Sequence[Listing], listing: Listing, mode: str) -> str:
    """The same after training on other corpora."""

    def predict() -> pd.DataFrame:
        x = np.vstack([_features(source, mode) for source in sources])
        labels = pd.concat([source.table["emotion"] for source in sources])
        return _predict(x, labels, _features(listing, mode), np.ones(len(listing.trials), bool))

    return _kept(f"{listing.path.stem}, transfer, {mode}", listing, predict)


def _kept(name: str, listing: Listing, predict: Callable[[], pd.DataFrame]) -> str:
    known = json.loads(_RESULTS.read_bytes()) if _RESULTS.exists() else {}
    if name not in known:
        chances, scored = predict(), listing.scored()
        given = answers(np.log(chances.to_numpy()), list(chances), scored["emotion"].unique()).set_axis(chances.index)
        known[name] = uar(predictions_table(scored, {PEER: given}), PEER)
        write_text(_RESULTS, json.dumps(known, indent=1, ensure_ascii=False) + "\n")
    return known[name]


def _predict(x: FloatArray, labels: pd.Series, everyone: FloatArray, test: np.ndarray) -> pd.DataFrame:
    classifier = LogisticRegression(C=_PENALTY_C, class_weight="balanced", tol=1e-3, max_iter=300)
    model = make_pipeline(StandardScaler(), classifier).fit(x, labels)
    return pd.DataFrame(model.predict_proba(everyone[test]), np.flatnonzero(test), model.classes_)


def _features(listing: Listing, mode: str) -> FloatArray:
    """The usual adaptation makes each feature a z-score within its person, without labels."""
    x = _functionals(listing.path.stem, [trial.path for trial in listing.trials])
    for rows in listing.table.groupby("person").indices.values() if mode == "adapted" else ():
        x[rows] = StandardScaler().fit_transform(x[rows])
    return x


def _functionals(corpus: str, paths: Sequence[Path]) -> FloatArray:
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
