"""A manifest's trials, scored as ``semo-av evaluate`` scores them. Some people are kept out of sight."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from semo_av.analysis.method import Method
from semo_av.analysis.verdict import Verdicts
from semo_av.batch.gathering import Progress
from semo_av.errors import UsageError
from semo_av.evaluation.metrics import NO_ANSWER, Tally, number
from semo_av.formats.manifest import Trial, person_key
from semo_av.rules.ruleset import RuleSet
from semo_av.selection.pool import identity
from semo_av.studio.bench import Bench, Conditions
from semo_av.studio.held_out import count_look, split_people
from semo_av.training.dataset import Listing, measure
from semo_av.training.provenance import overlaps
from semo_av.training.verdicts import answers, judge


class LabelledBench(Bench):
    def __init__(self, listing: Listing, conditions: Conditions, progress: Progress) -> None:
        self._dataset = measure(listing, conditions.measuring, progress)
        super().__init__(self._dataset.cases, conditions)
        self._trials = [trial for trial in listing.trials if trial.label]
        self._emotions = sorted({trial.label for trial in self._trials})
        self._pooled: dict[bool, tuple[object, Verdicts]] = {}
        self._cautions: dict[tuple[str, bool], list[str]] = {}
        stretches = defaultdict(set)
        for trial in self._trials:
            stretches[_owner(trial)].add(" ".join(map(str, (trial.name, *identity(trial)[1:]))))
        self._file = listing.path.with_name(f"{listing.path.stem}-held-out.json")
        self._split = split_people(self._file, stretches)

    def describe(self) -> dict[str, Any]:
        def group(*, hidden: bool) -> dict[str, list[str]]:
            return {"names": sorted({trial.person or trial.name for trial in self._group(hidden)})}

        return super().describe() | {
            "groups": {"in_sight": group(hidden=False), "held_out": group(hidden=True)},
            "looks": self._split.looks,
            "named": all(trial.person for trial in self._trials),
            "failures": self._dataset.failures,
        }

    def look(self, before: RuleSet, after: RuleSet) -> dict[str, Any]:
        """The held-out people's figures under both. There is no other way to them, so every look is counted."""
        if not self._group(hidden=True):
            raise UsageError("nobody is held out, because the manifest has no person who has not been tuned on")
        scores = {"before": self.score(before, hidden=True), "after": self.score(after, hidden=True)}
        return scores | {"looks": count_look(self._file, self._split)}

    def score(self, rules: RuleSet, *, hidden: bool = False) -> dict[str, Any]:
        """The confusion matrix of the people in sight, with each trial's answer; or that of the others, alone."""
        trials, indices = self._group(hidden), self._indices(hidden)
        judgement = self._judge(self.method(rules), hidden)
        log_probabilities = np.log(judgement.probabilities() + np.finfo(float).tiny)
        given = answers(log_probabilities, judgement.emotions, self._emotions)
        given = given.assign(case=indices).set_axis([self.cases[index].trial.row for index in indices])
        labels = pd.DataFrame({"emotion": [trial.label for trial in trials]}, [trial.row for trial in trials])
        table = labels.join(given)
        tally = Tally.count(table, self._emotions, np.zeros(len(table), int), 1)
        rows = table[table["case"].notna()].fillna({"predicted": NO_ANSWER}).astype({"case": int})
        if (key := (rules.name, hidden)) not in self._cautions:
            found = overlaps(trials, rules.name, str(self.conditions.ensemble.choice.model), refitted=False)
            self._cautions[key] = [text.partition(" Add --")[0] for text in found]
        return {
            **{name: number(tally.figures()[name][0]) for name in ("uar", "accuracy")},
            "labels": self._emotions,
            "counts": np.delete(tally.confusion[0], -2, axis=1).astype(int).tolist(),
            "trials": [] if hidden else rows[["case", "emotion", "predicted"]].to_dict("records"),
            "cautions": self._cautions[key],
        }

    def answers(self, method: Method) -> Sequence[str]:
        return self._emotions

    @cached_property
    def visible(self) -> list[int]:
        return self._indices(hidden=False)

    def _judge(self, method: Method, hidden: bool) -> Verdicts:
        """An edit of weights alone leaves every condition as true as it was, so the pooled evidence is kept.

        That does not hold for long trials, whose segments move.
        """
        rules = method.rules
        conditions = [(card.conditions, bool(card.terms)) for card in method.cards.values()]
        basis = (rules.format, rules.units, rules.reliability, rules.settings, rules.prior, method.emotions, conditions)
        known, judgement = self._pooled.get(hidden, (None, None))
        if judgement is None or known != basis or judgement.timelines:
            indices, baselines = self._indices(hidden), self.baselines(method)
            dataset = self._dataset.select(np.isin(np.arange(len(self.cases)), indices))
            judgement = judge(dataset, method, [baselines[index] for index in indices])
            self._pooled[hidden] = basis, judgement
        parts = tuple(replace(part, card=method.cards.get(part.source, part.card)) for part in judgement.parts)
        return replace(judgement, parts=parts, weights=method.weights)

    def _is_in(self, trial: Trial, hidden: bool) -> bool:
        return bool(trial.label) and (_owner(trial) in self._split.held_out) == hidden

    def _group(self, hidden: bool) -> list[Trial]:
        return [trial for trial in self._trials if self._is_in(trial, hidden)]

    def _indices(self, hidden: bool) -> list[int]:
        return [index for index, case in enumerate(self.cases) if self._is_in(case.trial, hidden)]


def _owner(trial: Trial) -> str:
    """A recording whose person is not named stands for one."""
    return f"person {person_key(trial.person)}" if trial.person else f"file {trial.name}"
