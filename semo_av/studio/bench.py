"""Measured recordings on which rule edits are tried. Only the interpreting stage runs again."""

import hashlib
import math
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from semo_av.analysis.case import Case, Failure
from semo_av.analysis.method import Method, load_method
from semo_av.analysis.reasons import explain
from semo_av.analysis.result import CaseResult
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.timeline import smoothed_probabilities, winners
from semo_av.batch.gathering import Progress, gather
from semo_av.batch.inputs import Scope, collect_trials
from semo_av.batch.options import Options
from semo_av.batch.run import baselines_of
from semo_av.errors import InputError, UsageError
from semo_av.evaluation.metrics import NO_ANSWER, Tally, number
from semo_av.formats.manifest import Trial, person_key
from semo_av.fusion import Judgement
from semo_av.outputs.palette import emotion_colours
from semo_av.people.person import row_at
from semo_av.rules.ruleset import RuleSet
from semo_av.studio.routing import numbers
from semo_av.training.dataset import Dataset, Listing, measure, read_listing
from semo_av.training.provenance import overlaps
from semo_av.training.verdicts import answers, judge

HELD_OUT_SHARE = 1 / 3
_MOST_POINTS = 3000


class Bench:
    """The faces of one recording."""

    def __init__(self, cases: tuple[Case, ...], options: Options) -> None:
        self.cases, self._method = cases, load_method()
        self._baselines = baselines_of(cases, self._method, options.baseline)

    @classmethod
    def of_recording(cls, path: Path, scope: Scope, options: Options, progress: Progress) -> "Bench":
        [trial, *_] = collect_trials([path], scope)
        items = [trial] if isinstance(trial, Failure) else next(gather([trial], options, progress))
        if isinstance(items[0], Failure):
            raise InputError(items[0].message)
        return Bench(tuple(item for item in items if isinstance(item, Case)), options)

    def describe(self) -> dict[str, Any]:
        return {"cases": {index: self._title(self.cases[index]) for index in self._visible}}

    def timeline(self, rules: RuleSet, index: int, at_s: float | None) -> dict[str, Any]:
        """One case's segments and scores, and the reasons for the segment at ``at_s``."""
        if index not in self._visible:
            raise UsageError("that recording is not among those shown")
        case, method = self.cases[index], replace(self._method, rules=rules)
        result = CaseResult(case, Scoring(case.person, self._baselines[index], method))
        rows = slice(None, None, math.ceil(len(case.person.tick_s) / _MOST_POINTS) or 1)
        probabilities, names = smoothed_probabilities(result.scoring)[rows], [*method.emotions, None]
        spans = zip(*(times.tolist() for times in result.spans), winners(result.judgement.scores()), strict=True)
        return {
            "start_s": case.person.start_s,
            "end_s": case.person.end_s,
            "colours": emotion_colours(method.emotions),
            "segments": [{"start_s": start, "end_s": end, "emotion": names[best]} for start, end, best in spans],
            "frames": {
                "time_s": numbers(case.person.tick_s[rows], 2),
                "p": dict(zip(method.emotions, numbers(probabilities.T, 2), strict=True)),
            },
            "chosen": None if at_s is None else _explained(result, at_s),
        }

    @cached_property
    def _visible(self) -> list[int]:
        return list(range(len(self.cases)))

    def _title(self, case: Case) -> str:
        return case.trial.path.name + (f", face {case.track}" if len(self.cases) > 1 else "")


def _explained(result: CaseResult, at_s: float) -> dict[str, Any] | None:
    [row] = row_at(*result.spans, np.array([at_s]))
    if row < 0:
        return None
    whole = result.judgement
    parts = (
        replace(one, activations=one.activations[[row]], reliability=one.reliability[[row]]) for one in whole.parts
    )
    judgement = replace(whole, spans=1, parts=tuple(parts))
    [scores], [best] = judgement.scores(), winners(judgement.scores())
    if best < 0:
        return None
    return {
        "start_s": float(result.spans[0][row]),
        "end_s": float(result.spans[1][row]),
        "emotion": judgement.emotions[best],
        "scores": dict(zip(judgement.emotions, scores.tolist(), strict=True)),
        "reasons": [vars(reason) for reason in explain(judgement)[0]],
    }


class LabelledBench(Bench):
    """A manifest's trials, scored as ``semo-av evaluate`` scores them. Some people are kept out of sight."""

    def __init__(self, listing: Listing, dataset: Dataset) -> None:
        super().__init__(dataset.cases, dataset.options)
        self._dataset = dataset
        self._trials = [trial for trial in listing.trials if trial.label]
        self._emotions = sorted({trial.label for trial in self._trials})
        self._held_out = held_out({_owner(trial) for trial in self._trials})
        self._pooled: dict[bool, tuple[object, Judgement]] = {}

    @classmethod
    def of_manifest(cls, path: Path, root: Path | None, options: Options, progress: Progress) -> Self:
        listing = read_listing(path, Scope(root=root))
        return cls(listing, measure(listing, options, progress))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {
            "people": len({_owner(trial) for trial in self._trials}),
            "held_out": len(self._held_out),
            "named": all(trial.person for trial in self._trials),
            "failures": self._dataset.failures,
            "cautions": [
                text.partition(" Add --")[0] for text in overlaps(self._trials, "default", "default", refitted=False)
            ],
        }

    def score(self, rules: RuleSet, *, hidden: bool) -> dict[str, Any]:
        """The confusion matrix of the people in sight, with each trial's answer; or that of the others, alone."""
        import pandas as pd

        trials = [trial for trial in self._trials if (_owner(trial) in self._held_out) == hidden]
        if not trials:
            raise UsageError("nobody is held out, because the manifest has only one person")
        indices, judgement = self._indices(hidden), self._judge(replace(self._method, rules=rules), hidden)
        given = answers(judgement.scores(), judgement.emotions, self._emotions)
        given = given.assign(case=indices).set_axis([self.cases[index].trial.row for index in indices])
        table = pd.DataFrame({"emotion": [trial.label for trial in trials]}, [trial.row for trial in trials]).join(
            given
        )
        tally = Tally.count(table, self._emotions, np.zeros(len(table), int), 1)
        rows = table[table["case"].notna()].fillna({"predicted": NO_ANSWER}).astype({"case": int})
        return {
            **{name: number(tally.figures()[name][0]) for name in ("uar", "accuracy")},
            "labels": self._emotions,
            "counts": np.delete(tally.confusion[0], -2, axis=1).astype(int).tolist(),
            "trials": [] if hidden else rows[["case", "emotion", "predicted"]].to_dict("records"),
        }

    def _judge(self, method: Method, hidden: bool) -> Judgement:
        """An edit of weights alone leaves every condition as true as it was, so the pooled evidence is kept."""
        rules = method.rules
        conditions = [(card.conditions, bool(card.terms)) for card in method.cards.values()]
        basis = (rules.units, rules.reliability, rules.settings, method.emotions, conditions)
        known, judgement = self._pooled.get(hidden, (None, None))
        if judgement is None or known != basis:
            indices = self._indices(hidden)
            dataset = self._dataset.select(np.isin(np.arange(len(self.cases)), indices))
            judgement = judge(dataset, method, [self._baselines[index] for index in indices])
            self._pooled[hidden] = basis, judgement
        parts = tuple(replace(part, card=method.cards.get(part.source, part.card)) for part in judgement.parts)
        return replace(judgement, parts=parts, weights=rules.fusion)

    def _indices(self, hidden: bool) -> list[int]:
        trials = (case.trial for case in self.cases)
        return [at for at, trial in enumerate(trials) if trial.label and (_owner(trial) in self._held_out) == hidden]

    @cached_property
    def _visible(self) -> list[int]:
        return self._indices(hidden=False)

    def _title(self, case: Case) -> str:
        trial = case.trial
        return trial.path.name + (f", {trial.start_s:g}–{trial.end_s:g} s" if trial.end_s < math.inf else "")


def _owner(trial: Trial) -> str:
    """A recording whose person is not named stands for one."""
    return f"person {person_key(trial.person)}" if trial.person else f"file {trial.name}"


def held_out(people: set[str]) -> set[str]:
    """A third of them, by their names alone: the same on every day, and in whatever order the rows are."""
    ranked = sorted(people, key=lambda name: hashlib.sha256(name.encode()).digest())
    return set(ranked[: round(len(ranked) * HELD_OUT_SHARE)])
