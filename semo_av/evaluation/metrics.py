"""Figures of merit for one condition's predictions, with intervals from resampling people.

A predictions table has a row for each trial and condition: ``row`` (the trial), ``person``, ``emotion`` (the
label), ``condition``, ``predicted`` (missing where there was no answer) and ``confidence``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from semo_av.analysis.resampling import interval, resample
from semo_av.arrays import FloatArray, IntArray
from semo_av.emotions import NEUTRAL

CONFIDENCE_BINS = 10
EVERYDAY = "predicted_everyday"
"""The column of answers under the everyday prior, among all emotions: those that `analyze` gives."""
OTHER, NO_ANSWER = "other", "no answer"


@dataclass(frozen=True)
class Tally:
    """Counts that add up over people. The first axis is a person, or a resample of people."""

    confusion: FloatArray
    """Shape (n, emotions, emotions + 2): label by answer. The last answers are `OTHER` and `NO_ANSWER`."""
    bins: FloatArray
    """Shape (n, bins, 3): in each bin of confidence, the answers, the right ones, and their summed confidence."""

    @classmethod
    def count(cls, table: pd.DataFrame, emotions: Sequence[str], person: IntArray, n_people: int) -> Self:
        names = pd.Index(emotions)
        truth, answer = names.get_indexer(table["emotion"]), names.get_indexer(table["predicted"])
        answered = table["predicted"].notna().to_numpy()
        answer = np.where(answer >= 0, answer, np.where(answered, len(names), len(names) + 1))
        confusion = np.zeros((n_people, len(names), len(names) + 2))
        np.add.at(confusion, (person, truth, answer), 1)

        confidence = table["confidence"].to_numpy(dtype=float)
        rated = answered & np.isfinite(confidence)
        index = np.minimum(confidence[rated] * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
        bins = np.zeros((n_people, CONFIDENCE_BINS, 3))
        np.add.at(bins, (person[rated], index), np.c_[np.ones(len(table)), truth == answer, confidence][rated])
        return cls(confusion, bins)

    def total(self) -> "Tally":
        return Tally(self.confusion.sum(axis=0, keepdims=True), self.bins.sum(axis=0, keepdims=True))

    def resampled(self, seed: int) -> "Tally":
        return Tally(resample(self.confusion, seed), resample(self.bins, seed))

    @property
    def hits(self) -> FloatArray:
        return np.diagonal(self.confusion, axis1=1, axis2=2)

    @property
    def support(self) -> FloatArray:
        return self.confusion.sum(axis=2)

    def by_emotion(self) -> dict[str, FloatArray]:
        """Recall, precision and F1, each of shape (n, emotions). An emotion with no trial has no recall or F1."""
        answers = self.confusion.sum(axis=1)[:, :-2]
        f1 = ratio(2 * self.hits, np.where(self.support > 0, self.support + answers, 0))
        return {"recall": ratio(self.hits, self.support), "precision": ratio(self.hits, answers), "f1": f1}

    def figures(self) -> dict[str, FloatArray]:
        """The headline figures, each of shape (n,). A trial with no answer counts as wrong."""
        each, trials, present = self.by_emotion(), self.support.sum(axis=1), (self.support > 0).sum(axis=1)
        answers, right, confidence = self.bins.transpose(2, 0, 1)
        return {
            "uar": ratio(np.nansum(each["recall"], axis=1), present),
            "accuracy": ratio(self.hits.sum(axis=1), trials),
            "f1": ratio(np.nansum(each["f1"], axis=1), present),
            "ece": ratio(np.abs(right - confidence).sum(axis=1), answers.sum(axis=1)),
            "coverage": 1 - ratio(self.confusion[:, :, -1].sum(axis=1), trials),
        }


def number_people(table: pd.DataFrame) -> tuple[IntArray, int]:
    """Each row's person as a number, and how many there are. A trial with no person is a person of its own."""
    named, names = pd.factorize(table["person"], sort=True)
    unnamed, rows = pd.factorize(table["row"].where(named < 0), sort=True)
    return np.where(named >= 0, named, len(names) + unnamed), len(names) + len(rows)


def score(table: pd.DataFrame, emotions: Sequence[str], *, seed: int = 0) -> dict[str, Any]:
    """Everything that metrics.json says of one condition."""
    person, n_people = number_people(table)
    tally = Tally.count(table, emotions, person, n_people)
    total = tally.total()
    each = total.by_emotion()
    return {
        **{name: number(values[0]) for name, values in total.figures().items()},
        "intervals": {name: interval(values, n_people) for name, values in tally.resampled(seed).figures().items()},
        **_in_everyday_use(table),
        "trials": len(table),
        "people": n_people,
        "emotions": {
            emotion: {"trials": int(total.support[0, k])} | {name: number(each[name][0, k]) for name in each}
            for k, emotion in enumerate(emotions)
        },
        "confusion": {
            "labels": list(emotions),
            "answers": [*emotions, OTHER, NO_ANSWER],
            "counts": total.confusion[0].astype(int).tolist(),
        },
        "reliability": [
            {"answers": int(answers), "confidence": confidence / answers, "accuracy": right / answers}
            for answers, right, confidence in total.bins[0].tolist()
            if answers
        ],
    }


def _in_everyday_use(table: pd.DataFrame) -> dict[str, float | None]:
    """Of neutral trials, the share taken for an emotion; and the mean recall of the other emotions."""
    if EVERYDAY not in table or table[EVERYDAY].isna().all():
        return {"false_alarms": None, "emotions_found": None}
    answer, neutral = table[EVERYDAY], table["emotion"] == NEUTRAL
    recalls = (answer == table["emotion"])[~neutral].groupby(table["emotion"]).mean()
    alarms = (answer.notna() & (answer != NEUTRAL))[neutral]
    return {"false_alarms": number(alarms.mean()), "emotions_found": number(recalls.mean())}


def number(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if np.isfinite(value) else None


def ratio(numerator: FloatArray, denominator: FloatArray) -> FloatArray:
    return np.divide(numerator, denominator, out=np.full(numerator.shape, np.nan), where=denominator > 0)
