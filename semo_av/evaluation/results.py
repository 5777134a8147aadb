"""From a predictions table to the content of metrics.json."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from semo_av.analysis.resampling import FEWEST_FOR_INTERVAL, RESAMPLES
from semo_av.evaluation.comparisons import PERMUTATIONS, compare_conditions, compare_groups
from semo_av.evaluation.metrics import CONFIDENCE_BINS, number_people, score


@dataclass(frozen=True)
class Experiment:
    """What a run did and what came of it."""

    title: str
    predictions: pd.DataFrame
    """As `metrics` describes it, with the manifest's other columns."""
    pairs: Sequence[tuple[str, str]]
    """The conditions to test against one another."""
    method: str
    """Sentences that say how the predictions were made."""
    run: Mapping[str, Any]
    """Settings, versions and hashes."""
    warnings: Sequence[str] = ()
    rule_support: Sequence[Mapping[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Evaluation:
    """What `semo_av.evaluate` returns."""

    metrics: Mapping[str, Any] = field(repr=False)
    """The content of metrics.json."""
    predictions: pd.DataFrame = field(repr=False)
    """A row for each trial and condition."""
    notes: Sequence[str]
    failures: Sequence[str]
    """Why some trials could not be read. They count as wrong."""
    action_units: pd.DataFrame | None = field(default=None, repr=False)
    """Each FACS unit's agreement with the manifest's codes, if it has any. Without emotions, all else is empty."""

    @property
    def scores(self) -> pd.DataFrame:
        """The headline figures, with a row for each condition."""
        columns = ["uar", "accuracy", "f1", "ece", "coverage", "false_alarms", "emotions_found", "trials", "people"]
        return pd.DataFrame.from_dict(self.metrics.get("conditions", {}), orient="index").reindex(columns=columns)


def summarise(experiment: Experiment, by: Sequence[str] = (), *, seed: int = 0) -> dict[str, Any]:
    predictions = experiment.predictions
    emotions = sorted(predictions["emotion"].unique())
    conditions = dict(iter(predictions.groupby("condition", sort=False)))
    return {
        "title": experiment.title,
        "conditions": {name: score(table, emotions, seed=seed) for name, table in conditions.items()},
        "emotions": emotions,
        "comparisons": compare_conditions(predictions, emotions, experiment.pairs, seed=seed),
        "groups": {
            column: {name: compare_groups(table, emotions, column, seed=seed) for name, table in conditions.items()}
            for column in by
        },
        "rule_support": list(experiment.rule_support),
        "warnings": list(experiment.warnings),
        "methods": " ".join([_describe_data(predictions), experiment.method, _describe_statistics(experiment)]),
        "run": dict(experiment.run) | {"seed": seed},
    }


def in_words(items: Sequence[str]) -> str:
    """A list as a sentence has it.

    >>> in_words(["anger", "fear", "sadness"])
    'anger, fear and sadness'
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _describe_data(predictions: pd.DataFrame) -> str:
    trials = predictions.drop_duplicates("row")
    counts = trials["emotion"].value_counts().sort_index()
    people = f" from {n} {'person' if n == 1 else 'people'}" if (n := trials["person"].nunique()) else ""
    listed = in_words([f"{emotion} ({count})" for emotion, count in counts.items()])
    return f"We scored {len(trials)} trials{people}, labelled {listed}."


def _describe_statistics(experiment: Experiment) -> str:
    named = experiment.predictions["person"].notna()
    unit = "people" if named.all() else "people and unnamed trials" if named.any() else "trials"
    intervals = f", with 95% expanded percentile intervals from {RESAMPLES:,} bootstrap resamples of {unit}"
    sentences = [
        "A trial with no answer counted as wrong. We report unweighted average recall (UAR), accuracy, macro F1, "
        f"coverage (the share of trials answered) and expected calibration error ({CONFIDENCE_BINS} equal-width bins)"
        f"{intervals if number_people(experiment.predictions)[1] >= FEWEST_FOR_INTERVAL else ''}."
    ]
    if experiment.pairs:
        sentences.append(
            f"Differences in UAR were tested by a two-sided paired permutation test over {unit} (exact, or "
            f"{PERMUTATIONS:,} permutations where there are more), with Holm's correction."
        )
    return " ".join(sentences)
