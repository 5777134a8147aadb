"""Adaptation on material that is mostly neutral, or all of one emotion. Balanced corpora flatter it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy_scoring import predictions_of, scores_of
from benchmarks.accuracy_sections import NAMES, unseen_javanese
from benchmarks.pages import markdown
from scripts.corpus_listings import corpus_listing, in_each_mode
from scripts.held_out_voice import as_recorded, unseen_actors
from semo_av.analysis.method import Method, load_method
from semo_av.batch.options import Options
from semo_av.emotions import NEUTRAL
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.report import percent
from semo_av.training.dataset import Dataset, Listing, measure

_MOST_SESSIONS = 20

Sessions = Callable[[np.ndarray], Iterator[np.ndarray]]
"""From one person's labels to the indices of each made-up session, which gets a baseline of its own."""


def mostly_neutral(labels: np.ndarray) -> Iterator[np.ndarray]:
    """All of the person's neutral trials, and a quarter as many others."""
    neutral = np.flatnonzero(labels == NEUTRAL)
    others = np.random.default_rng(0).permutation(np.flatnonzero(labels != NEUTRAL))
    size = max(1, round(len(neutral) / 4))
    for start in range(0, min(len(others), _MOST_SESSIONS * size), size):
        yield np.r_[neutral, others[start : start + size]]


def one_emotion(labels: np.ndarray) -> Iterator[np.ndarray]:
    return (np.flatnonzero(labels == emotion) for emotion in np.unique(labels))


def unbalanced(data: Path) -> str:
    crema_d, ravdess, javanese = corpus_listing(data, "crema-d"), corpus_listing(data, "ravdess"), unseen_javanese(data)
    test, refitted = next(unseen_actors(data, crema_d))
    heard = as_recorded(data, crema_d)
    works = [
        (crema_d, heard.select(test[heard.positions]), refitted),
        *((listing, measure(listing, Options()), load_method()) for listing in (ravdess, javanese)),
    ]
    rows = [
        (NAMES[listing.path.stem], mix, *_cells(listing, dataset, method, sessions))
        for listing, dataset, method in works
        for mix, sessions in (("80% neutral", mostly_neutral), ("one emotion", one_emotion))
    ]
    head = ("Corpus", "Material", "UAR, single", "UAR, adapted", "Accuracy, single", "Accuracy, adapted")
    return markdown(head, rows)


def _cells(listing: Listing, dataset: Dataset, method: Method, sessions: Sessions) -> Sequence[str]:
    cases = []
    for person in np.unique(dataset.people):
        own = dataset.select(dataset.people == person)
        for number, rows in enumerate(sessions(own.labels)):
            chosen = (own.cases[row] for row in rows)
            cases += [replace(case, trial=replace(case.trial, person=f"{person} {number}")) for case in chosen]
    plan = Plan(Listing(listing.path, tuple(case.trial for case in cases)))
    regrouped = in_each_mode(Dataset(tuple(cases), np.arange(len(cases)), dataset.options))
    condition = "fused" if cases[0].info.width else "voice"
    scores = [scores_of(predictions_of(plan, [(part, method)]), condition) for part in regrouped]
    return [percent(each[figure]) for figure in ("uar", "accuracy") for each in scores]
