"""How well the data bear out each rule, and each condition in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from semo_av.analysis.resampling import interval, resample
from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.evaluation.metrics import number, number_people, ratio
from semo_av.fusion import Judgement, Pooled
from semo_av.rules.ruleset import Rule, RuleSet, shares
from semo_av.training.dataset import Dataset

FIRES_FROM = 0.5


@dataclass(frozen=True)
class _Trials:
    """The labelled trials on which a rule's source has evidence."""

    target: BoolArray
    """Whether the label is one of the rule's emotions."""
    person: IntArray
    n_people: int


def rule_support(dataset: Dataset, judgement: Judgement, rules: RuleSet, *, seed: int = 0) -> list[dict[str, Any]]:
    """A line for each rule whose emotion the data have, then a line for each of its conditions."""
    lines: list[dict[str, Any]] = []
    for part in judgement.parts:
        rows = (part.reliability > 0) & (dataset.labels != "")
        people = pd.DataFrame({"row": dataset.positions, "person": dataset.people}).replace("", None)
        person, n_people = number_people(people[rows])
        for rule in (rule for rule in rules.rules if rule.source == part.source):
            target = np.isin(dataset.labels[rows], rule.keys.emotion)
            if target.any() and not target.all():
                lines += _rule_lines(rule, rules, part, rows, _Trials(target, person, n_people), seed)
    return lines


def _rule_lines(
    rule: Rule, rules: RuleSet, part: Pooled, rows: BoolArray, trials: _Trials, seed: int
) -> Iterator[dict[str, Any]]:
    truths = part.activations[rows][:, [part.card.conditions.index(one.unweighted()) for one in rule.when]]
    weights = np.array(shares(rule)) * rule.keys.weight
    whole = truths @ weights
    values = np.c_[whole, truths]
    fires = np.c_[(whole >= FIRES_FROM * weights.clip(0).sum()) & (whole >= 0), truths >= FIRES_FROM]
    moments = _moments(values, trials)
    sizes, resampled = _cohens_d(moments.sum(axis=0, keepdims=True))[0], _cohens_d(resample(moments, seed))
    for column, (phrase, weight) in enumerate([(None, 1.0), *zip(map(rules.phrase, rule.when), weights, strict=True)]):
        bounds, fired = interval(resampled[:, column], trials.n_people), fires[:, column]
        yield {
            "rule": rule.keys.id,
            "source": rule.source,
            "emotion": ", ".join(rule.keys.emotion),
            "condition": phrase,
            "weight": float(weight) if phrase else None,
            "trials": len(fired),
            "fires": float(fired.mean()),
            "recall": float(fired[trials.target].mean()),
            "precision": float(trials.target[fired].mean()) if fired.any() else None,
            "base_rate": float(trials.target.mean()),
            "effect_size": number(sizes[column]),
            "interval": bounds,
            "claim": _claim(bounds, weight),
        }


def _moments(values: FloatArray, trials: _Trials) -> FloatArray:
    """Shape (people, 2, 3, columns): off and on target, the count, the sum and the sum of squares."""
    moments = np.zeros((trials.n_people, 2, 3, values.shape[1]))
    np.add.at(moments, (trials.person, trials.target.astype(int)), values[:, None] ** np.arange(3)[:, None])
    return moments


def _cohens_d(moments: FloatArray) -> FloatArray:
    counts, sums, squares = moments.transpose(2, 1, 0, 3)
    means = ratio(sums, counts)
    variance = ratio((squares - sums * means).sum(axis=0), counts.sum(axis=0) - 2)
    # A condition that separates the groups perfectly has no spread; the floor keeps its effect finite.
    return (means[1] - means[0]) / np.sqrt(np.maximum(variance, 1e-4))


def _claim(bounds: list[float] | None, weight: float) -> str:
    if bounds is None or bounds[0] <= 0 <= bounds[1] or not weight:
        return "unclear"
    return "supported" if bounds[0] * weight > 0 else "contradicted"
