"""Differences in UAR between conditions and between groups. The person is the unit of every test."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from semo_av.analysis.resampling import interval
from semo_av.arrays import FloatArray
from semo_av.evaluation.metrics import Tally, number, number_people, score

PERMUTATIONS = 10_000
EMPTY_GROUP = "(empty)"
_PERMUTATIONS_AT_ONCE = 100


def compare_conditions(
    predictions: pd.DataFrame, emotions: Sequence[str], pairs: Iterable[tuple[str, str]], *, seed: int = 0
) -> list[dict[str, Any]]:
    """A paired test for each pair of conditions, with Holm's correction over all the pairs."""
    person, n_people = number_people(predictions)
    tallies = {
        name: Tally.count(predictions.iloc[rows], emotions, person[rows], n_people)
        for name, rows in predictions.groupby("condition").indices.items()
    }
    trials = {name: table.set_index("row") for name, table in predictions.groupby("condition")}
    tests: list[dict[str, Any]] = [
        {"first": a, "second": b} | _paired_test(tallies[a], tallies[b], seed) | _changes(trials[a], trials[b])
        for a, b in pairs
    ]
    for test, adjusted in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["p_holm"] = adjusted
    return tests


def compare_groups(
    table: pd.DataFrame, emotions: Sequence[str], column: str, *, seed: int = 0
) -> dict[str, dict[str, Any]]:
    """One condition's figures in each group of a column, and each group's gap in UAR to all the others."""
    person, n_people = number_people(table)
    values = table[column].fillna(EMPTY_GROUP).to_numpy(dtype=str)
    groups = {}
    for value in np.unique(values):
        inside = values == value
        own, rest = (Tally.count(table[rows], emotions, person[rows], n_people) for rows in (inside, ~inside))
        fewest = min(len(np.unique(person[rows])) for rows in (inside, ~inside))
        groups[str(value)] = score(table[inside], emotions, seed=seed) | {
            "uar_gap": number(_uar_difference(own.total(), rest.total())[0]),
            "uar_gap_interval": interval(_uar_difference(own.resampled(seed), rest.resampled(seed)), fewest),
        }
    return groups


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)].tolist()


def _paired_test(first: Tally, second: Tally, seed: int) -> dict[str, Any]:
    support = first.support.sum(axis=0)
    gains = ((first.hits - second.hits)[:, support > 0] / support[support > 0]).mean(axis=1)
    resampled = _uar_difference(first.resampled(seed), second.resampled(seed))
    return {
        "uar_difference": float(gains.sum()),
        "interval": interval(resampled, len(gains)),
        "p": _sign_flip_p(gains[gains != 0], seed),
    }


def _changes(first: pd.DataFrame, second: pd.DataFrame) -> dict[str, int]:
    """How many trials get different answers, and in how many of those each condition is the right one."""
    ours, theirs = first["predicted"].fillna(""), second["predicted"].reindex(first.index).fillna("")
    differ = ours != theirs
    return {
        "answers_differing": int(differ.sum()),
        "only_first_right": int((ours == first["emotion"])[differ].sum()),
        "only_second_right": int((theirs == first["emotion"])[differ].sum()),
    }


def _sign_flip_p(gains: FloatArray, seed: int) -> float:
    """Two-sided: how often swapping the two conditions within people gives as large a difference."""
    observed = abs(gains.sum()) - 1e-12
    if 2 ** len(gains) <= PERMUTATIONS:
        signs = np.array(list(itertools.product((-1, 1), repeat=len(gains))))
        return float(np.mean(np.abs(signs @ gains) >= observed))
    random = np.random.default_rng(seed)
    batches = range(PERMUTATIONS // _PERMUTATIONS_AT_ONCE)
    sums = np.concatenate([random.choice((-1, 1), (_PERMUTATIONS_AT_ONCE, len(gains))) @ gains for _ in batches])
    return float((np.sum(np.abs(sums) >= observed) + 1) / (PERMUTATIONS + 1))


def _uar_difference(first: Tally, second: Tally) -> FloatArray:
    """Over the emotions that both have, since a group with easier emotions is not a better recognised group."""
    gaps = first.by_emotion()["recall"] - second.by_emotion()["recall"]
    return np.ma.masked_invalid(gaps).mean(axis=1).filled(np.nan)
