"""Rebuild the accuracy tables of docs/methods/neural.md: python -m benchmarks.neural_voice DATA [SECTION...]"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy_scoring import ece, predictions_of, scores_of, uar
from benchmarks.accuracy_sections import NAMES
from benchmarks.pages import markdown, rebuild
from scripts.build_whisper_head import encoded_takes
from scripts.corpus_listings import ROOT, corpus_listing, in_each_mode
from scripts.held_out_voice import as_recorded, with_whisper
from scripts.voice_corpora import FOLDS, fold_of
from semo_av.analysis.method import Method, load_method
from semo_av.batch.options import Options
from semo_av.evaluation.evaluate import run_experiment
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.report import percent
from semo_av.sources.source import ModelChoice
from semo_av.sources.whisper import WHISPER_MODEL, WhisperSource
from semo_av.training.dataset import Dataset, measure
from semo_av.training.fitting import training_set
from semo_av.training.folds import person_folds

_SMALL_CORPORA = ("emodb", "ravdess", "javanese")
_HEAD = ("Corpus, emotions", "Baseline", "All sources", "The head alone", "ECE")


def trained(data: Path) -> str:
    rows = []
    for corpus in ("emodb", "ravdess", "crema-d", "javanese"):
        plan = Plan(corpus_listing(data, corpus, None), choice=ModelChoice("whisper"), train=True)
        for dataset in in_each_mode(measure(plan.listing, Options(needs=_untrained().ensemble.needs))):
            rows.append(_row(plan, dataset, run_experiment(plan, dataset).predictions))
    return markdown(_HEAD, rows)


def shipped(data: Path) -> str:
    rows = []
    for corpus in ("crema-d", "ravdess", "javanese"):
        plan = Plan(corpus_listing(data, corpus))
        for dataset in in_each_mode(as_recorded(data, plan.listing, encoded_takes)):
            parts = [(dataset, load_method(model="whisper"))]
            if corpus == "crema-d":
                folds = np.array([fold_of(data, corpus)[case.trial.person] for case in dataset.cases])
                parts = [(dataset.select(folds == fold), with_whisper(data, fold)) for fold in range(FOLDS)]
            rows.append(_row(plan, dataset, predictions_of(plan, parts)))
    return markdown(_HEAD, rows)


def sizes(data: Path) -> str:
    encoders = [f"openai/whisper-{size}" for size in ("tiny", "base", "small")]
    rows = [
        (f"`{encoder}`", *(_head_alone(data, corpus, encoder) for corpus in _SMALL_CORPORA)) for encoder in encoders
    ]
    return markdown(("Encoder", *map(NAMES.get, _SMALL_CORPORA)), rows)


def _head_alone(data: Path, corpus: str, encoder: str) -> str:
    """Nothing else is fitted, and each fold's head serves both baselines."""
    start, plan = _untrained(encoder), Plan(corpus_listing(data, corpus, None))
    dataset = measure(plan.listing, Options("voice", needs=start.ensemble.needs))
    folds = [
        (in_each_mode(test), start.with_models(list(WhisperSource.fit(training_set(train, start), start.ensemble))))
        for train, test in dataset.split(person_folds(plan.listing.named_people()))
    ]
    found = (predictions_of(plan, [(tests[mode], method) for tests, method in folds]) for mode in range(2))
    return " / ".join(percent(scores_of(each, WHISPER_MODEL)["uar"]) for each in found)


def _untrained(encoder: str | None = None) -> Method:
    return load_method(model="whisper", encoder=encoder, training=True)


def _row(plan: Plan, dataset: Dataset, found: pd.DataFrame) -> tuple[object, ...]:
    name = f"{NAMES[plan.listing.path.stem]}, {found['emotion'].nunique()}"
    every = "voice" if dataset.options.modality == "voice" else "fused"
    return name, dataset.options.baseline, uar(found, every), uar(found, WHISPER_MODEL), ece(found, every)


if __name__ == "__main__":
    rebuild(ROOT / "docs" / "methods" / "neural.md", (trained, shipped, sizes), __doc__)
