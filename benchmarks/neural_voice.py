"""Rebuild the accuracy tables of docs/methods/neural.md: python -m benchmarks.neural_voice DATA [SECTION...]"""

from pathlib import Path

import pandas as pd

from benchmarks.accuracy_scoring import ece, predictions_of, scores_of, uar
from benchmarks.accuracy_sections import NAMES, unseen_javanese
from benchmarks.pages import markdown, rebuild
from scripts.build_whisper_head import fit_head, untrained
from scripts.corpus_listings import ROOT, corpus_listing, in_each_mode
from scripts.held_out_voice import unseen_by_whisper
from semo_av.analysis.method import load_method
from semo_av.batch.options import Options
from semo_av.evaluation.evaluate import run_experiment
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.report import percent
from semo_av.sources.source import ModelChoice
from semo_av.sources.whisper import WHISPER_MODEL
from semo_av.training.dataset import Dataset, Listing, measure
from semo_av.training.folds import person_folds

_TARGETS = {"emodb": (95, 96), "ravdess": (82, 86), "crema-d": (76, 80), "javanese": (78, 89)}
"""Single and adapted."""
_SMALL_CORPORA = ("emodb", "ravdess", "javanese")
_HEAD = ("Corpus, emotions", "Baseline", "Target", "All sources", "The head alone", "ECE")


def trained(data: Path) -> str:
    rows = []
    for corpus, targets in _TARGETS.items():
        plan = Plan(corpus_listing(data, corpus, None), choice=ModelChoice("whisper"), train=True)
        for dataset, target in zip(_measured(plan.listing), targets, strict=True):
            rows.append(_row(plan, dataset, target, run_experiment(plan, dataset).predictions))
    return markdown(_HEAD, rows)


def shipped(data: Path) -> str:
    plan, folds, rows = Plan(corpus_listing(data, "crema-d")), list(unseen_by_whisper(data, "crema-d")), []
    for mode, target in enumerate(_TARGETS["crema-d"]):
        parts = [(in_each_mode(dataset)[mode], method) for dataset, method in folds]
        rows.append(_row(plan, parts[0][0], target, predictions_of(plan, parts)))
    for plan in map(Plan, (corpus_listing(data, "ravdess"), unseen_javanese(data))):
        for dataset in _measured(plan.listing):
            rows.append(_row(plan, dataset, "", predictions_of(plan, [(dataset, load_method(model="whisper"))])))
    return markdown(_HEAD, rows)


def sizes(data: Path) -> str:
    encoders = [f"openai/whisper-{size}" for size in ("tiny", "base", "small")]
    rows = [
        (f"`{encoder}`", *(_head_alone(data, corpus, encoder) for corpus in _SMALL_CORPORA)) for encoder in encoders
    ]
    return markdown(("Encoder", *map(NAMES.get, _SMALL_CORPORA)), rows)


def _head_alone(data: Path, corpus: str, encoder: str) -> str:
    """Nothing else is fitted, and each fold's head serves both baselines."""
    start, plan = untrained(encoder), Plan(corpus_listing(data, corpus, None))
    dataset = measure(plan.listing, Options("voice", needs=start.ensemble.needs))
    folds = [
        (in_each_mode(test), start.with_models([fit_head([train], start)]))
        for train, test in dataset.split(person_folds(plan.listing.named_people()))
    ]
    found = (predictions_of(plan, [(tests[mode], method) for tests, method in folds]) for mode in range(2))
    return " / ".join(percent(scores_of(each, WHISPER_MODEL)["uar"]) for each in found)


def _measured(listing: Listing) -> list[Dataset]:
    return in_each_mode(measure(listing, Options(needs=untrained().ensemble.needs)))


def _row(plan: Plan, dataset: Dataset, target: object, found: pd.DataFrame) -> tuple[object, ...]:
    name = f"{NAMES[plan.listing.path.stem]}, {found['emotion'].nunique()}"
    return name, dataset.options.baseline, target, uar(found, "fused"), uar(found, WHISPER_MODEL), ece(found, "fused")


if __name__ == "__main__":
    rebuild(ROOT / "docs" / "methods" / "neural.md", (trained, shipped, sizes), __doc__)
