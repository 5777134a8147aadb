"""Every group under every selector at every size, with all fitting inside folds that share no person."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from semo_av.arrays import BoolArray, FloatArray
from semo_av.evaluation.folds import Fold
from semo_av.models.reduction import AUTOENCODER, CHI_SQUARE, NONE, RELIEF, SELECTORS, UNITS, Recipe, Reduction
from semo_av.models.selectors import best_first, fit_reduction, merits

SIZES = (10, 30, 100, 300, 1000)
LARGEST_CODE = 300
_PENALTY_C = 20.0
"""Divided by the number of features, so that one setting suits every size."""


@dataclass(frozen=True)
class Comparison:
    labels: np.ndarray
    """Empty for a row that has none."""
    folds: Sequence[Fold]
    answers: dict[Recipe, np.ndarray] = field(default_factory=dict)
    """Each row's answer from the fold that tests it. It is empty where the row has no features of that group."""
    merits: dict[tuple[str, str], list[FloatArray]] = field(default_factory=lambda: defaultdict(list))
    """For a group and a ranking selector, each fold's merits of the group's columns."""

    @property
    def scored(self) -> BoolArray:
        return np.any([fold.test for fold in self.folds], axis=0) & (self.labels != "")

    def uar(self, answers: np.ndarray, rows: BoolArray) -> float:
        emotion = np.unique(self.labels[rows], return_inverse=True)[1]
        return float(np.mean(np.bincount(emotion, answers[rows] == self.labels[rows]) / np.bincount(emotion)))

    def best(self, side: str, rows: BoolArray) -> Recipe | None:
        """For the ``voice`` or the ``face``, by these rows; the smallest of equals. Face rules cannot read a code."""
        fitting = [
            recipe
            for recipe in self.answers
            if (recipe.group == UNITS) == (side == "face") and (side == "voice" or recipe.selector != AUTOENCODER)
        ]
        return max(fitting, key=lambda recipe: (self.uar(self.answers[recipe], rows), -recipe.size), default=None)

    def answers_of_choosing(self, side: str) -> np.ndarray | None:
        """Each fold's answers from the recipe that the other folds favour.

        The best of many scores is partly luck, even on noise. This is what choosing is worth on new people.
        """
        answers = np.zeros_like(self.labels)
        for fold in self.folds:
            others = self.scored & ~fold.test
            if not others.any() or (recipe := self.best(side, others)) is None:
                return None
            answers[fold.test] = self.answers[recipe][fold.test]
        return answers


def compare(
    groups: Mapping[str, FloatArray],
    labels: np.ndarray,
    folds: Sequence[Fold],
    *,
    sizes: Sequence[int] = SIZES,
    selectors: Sequence[str] = SELECTORS,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
) -> Comparison:
    """Each group is a matrix with a row for each label. A row that is all NaN neither trains nor gets an answer."""
    result = Comparison(labels, folds)
    for done, ((group, x), fold) in enumerate(itertools.product(groups.items(), folds), 1):
        usable = np.isfinite(x).any(axis=1) & (labels != "")
        train, test = fold.train & usable, fold.test & usable
        if test.any() and len(set(labels[train])) > 1:
            for selector, reduction, kept in _reductions(
                result, group, x[train], labels[train], sizes, selectors, seed
            ):
                known, new = reduction(x[train]), reduction(x[test])
                for size in kept:
                    answers = result.answers.setdefault(Recipe(group, selector, size), np.zeros_like(labels))
                    answers[test] = classify(known[:, :size], labels[train], new[:, :size])
        if progress:
            progress(done, len(groups) * len(folds))
    return result


def _reductions(
    result: Comparison,
    group: str,
    x: FloatArray,
    labels: np.ndarray,
    sizes: Sequence[int],
    selectors: Sequence[str],
    seed: int,
) -> Iterator[tuple[str, Reduction, Sequence[int]]]:
    """One fit of each selector serves all its sizes. The rankings' merits are kept in ``result``."""
    plain, smaller = Reduction.standardising(x), [size for size in sizes if size < x.shape[1]]
    for selector in (name for name in (RELIEF, CHI_SQUARE) if name in selectors):
        result.merits[group, selector].append(found := merits(selector, plain(x), labels))
        yield selector, plain.keeping(best_first(found)[: max(smaller, default=0)]), smaller
    if AUTOENCODER in selectors and (codes := [size for size in smaller if size <= LARGEST_CODE]):
        yield AUTOENCODER, fit_reduction(AUTOENCODER, max(codes), x, labels, seed), codes
    if NONE in selectors:
        yield NONE, plain, [x.shape[1]]


def classify(known: FloatArray, labels: np.ndarray, new: FloatArray) -> np.ndarray:
    """The one classifier under every recipe: a logistic regression in which each emotion counts the same."""
    scaler = StandardScaler().fit(known)
    model = LogisticRegression(C=_PENALTY_C / known.shape[1], class_weight="balanced", tol=1e-3, max_iter=500)
    return model.fit(scaler.transform(known), labels).predict(scaler.transform(new))
