"""Choosing each source's weight, so that the summed log scores are honest probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.fusion import Judgement, Modality

_USUAL_WEIGHT = 0.5
_PULL = 1.0
"""How hard a weight is drawn to the usual one. It matters only where there are a few dozen trials."""
_LEAST_WEIGHT = 0.01
"""A source with no say at all would give no answer where it is the only one."""


@dataclass(frozen=True)
class Lesson:
    """Labelled trials, scored by sources that were not fitted on them."""

    sources: tuple[str, ...]
    votes: FloatArray
    """Shape (trials, emotions, sources): log scores times reliability."""
    targets: FloatArray
    """Shape (trials, emotions): the trial's worth under its label, else zero."""

    @classmethod
    def of(
        cls, judgement: Judgement, labels: np.ndarray, emotions: Sequence[str], modality: Modality, worth: float = 1.0
    ) -> Self | None:
        """Emotions count equally, as they do in UAR. `None` where the modality has nothing to say."""
        parts = [part for part in judgement.parts if modality in ("both", part.modality)]
        emotions = [emotion for emotion in emotions if emotion in judgement.emotions]
        targets = labels[:, None] == np.array(emotions)
        rows = targets.any(axis=1) & np.any([part.reliability > 0 for part in parts], axis=0)
        if not rows.any():
            return None
        columns = [judgement.emotions.index(emotion) for emotion in emotions]
        votes = np.stack([part.reliability[:, None] * part.scores[:, columns] for part in parts], axis=2)
        balanced = targets[rows] / np.maximum(targets[rows].sum(axis=0), 1)
        return cls(tuple(part.source for part in parts), votes[rows], balanced * (worth * rows.sum() / balanced.sum()))


def lessons_of(judgement: Judgement, labels: np.ndarray, emotions: Sequence[str], worth: float = 1.0) -> list[Lesson]:
    """The same weights serve each modality alone and both together, so each of those is a lesson."""
    modalities = sorted({part.modality for part in judgement.parts} - {"both"})
    wanted: list[Modality] = [*modalities, "both"] if len(modalities) > 1 else [*modalities]
    return list(filter(None, (Lesson.of(judgement, labels, emotions, modality, worth) for modality in wanted)))


def fit_weights(lessons: Sequence[Lesson]) -> dict[str, float]:
    """The weights of least log loss, for the sources that the lessons hold."""
    sources = sorted({source for lesson in lessons for source in lesson.sources})
    if not sources:
        return {}

    def loss(weights: FloatArray) -> tuple[float, FloatArray]:
        total, gradient = _PULL * np.sum((weights - _USUAL_WEIGHT) ** 2) / 2, _PULL * (weights - _USUAL_WEIGHT)
        for lesson in lessons:
            columns = [sources.index(source) for source in lesson.sources]
            log_p = log_softmax(lesson.votes @ weights[columns], axis=1)
            total -= np.sum(lesson.targets * log_p)
            errors = lesson.targets.sum(axis=1, keepdims=True) * np.exp(log_p) - lesson.targets
            gradient[columns] += np.tensordot(errors, lesson.votes, 2)
        return float(total), gradient

    bounds = [(_LEAST_WEIGHT, None)] * len(sources)
    best = minimize(loss, np.full(len(sources), _USUAL_WEIGHT), jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(sources, best.round(2).tolist(), strict=True))
