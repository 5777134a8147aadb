"""Every group under every selector at every size, with all fitting inside folds that share no person."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.models.logistic import fit_logistic
from semo_av.models.reduction import AUTOENCODER, CHI_SQUARE, NONE, RELIEF, SELECTORS, UNITS, Recipe, Reduction
from semo_av.models.selectors import best_first, fit_reduction, merits
from semo_av.training.folds import Fold
from semo_av.training.parallel import fit_each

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
    jobs: int | None = 1,
    progress: Callable[[float, float], None] | None = None,
) -> Comparison:
    """Each group is a matrix with a row for each label. A row that is all NaN neither trains nor gets an answer."""
    result, tasks = Comparison(labels, folds), []
    for group, x in groups.items():
        usable = np.isfinite(x).any(axis=1) & (labels != "")
        parts = ((fold.train & usable, fold.test & usable) for fold in folds)
        tasks += [(group, x, train, test) for train, test in parts if test.any() and len(set(labels[train])) > 1]
    fits = fit_each(partial(_test_fold, labels, sizes, selectors, seed), tasks, jobs)
    for done, ((group, _, _, test), (answers, found)) in enumerate(zip(tasks, fits, strict=True), 1):
        for recipe, given in answers.items():
            result.answers.setdefault(recipe, np.zeros_like(labels))[test] = given
        for selector, values in found.items():
            result.merits[group, selector].append(values)
        if progress:
            progress(done, len(tasks))
    return result


def _test_fold(
    labels: np.ndarray,
    sizes: Sequence[int],
    selectors: Sequence[str],
    seed: int,
    group: str,
    x: FloatArray,
    train: BoolArray,
    test: BoolArray,
) -> tuple[dict[Recipe, np.ndarray], dict[str, FloatArray]]:
    """Each recipe's answers to the test rows, and each ranking's merits. One fit of a selector serves all its sizes."""
    known, new, labels = x[train], x[test], labels[train]
    plain, smaller = Reduction.standardising(known), [size for size in sizes if size < x.shape[1]]
    found = {name: merits(name, plain(known), labels) for name in (RELIEF, CHI_SQUARE) if name in selectors}
    fits: dict[str, tuple[Reduction, list[int]]] = {
        name: (plain.keeping(best_first(values)[: max(smaller, default=0)]), smaller) for name, values in found.items()
    }
    if AUTOENCODER in selectors and (codes := [size for size in smaller if size <= LARGEST_CODE]):
        fits[AUTOENCODER] = fit_reduction(AUTOENCODER, max(codes), known, labels, seed), codes
    if NONE in selectors:
        fits[NONE] = plain, [x.shape[1]]
    answers: dict[Recipe, np.ndarray] = {}
    for selector, (reduction, kept) in fits.items():
        taught, asked = reduction(known), reduction(new)
        answers |= {Recipe(group, selector, size): classify(taught[:, :size], labels, asked[:, :size]) for size in kept}
    return answers, found


def classify(known: FloatArray, labels: np.ndarray, new: FloatArray) -> np.ndarray:
    """The one classifier under every recipe: a logistic regression in which each emotion counts the same."""
    centre, spread = known.mean(axis=0), known.std(axis=0)
    spread[spread < 1e-6] = 1
    emotions, classes = np.unique(labels, return_inverse=True)
    weights, biases = fit_logistic((known - centre) / spread, classes, known.shape[1] / _PENALTY_C)
    return emotions[((new - centre) / spread @ weights + biases).argmax(axis=1)]
