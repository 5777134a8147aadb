"""Measured recordings on which rule edits are tried. Only the interpreting stage runs again."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from semo_av.analysis.case import Case, Failure
from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.method import Method, Prior, method_of
from semo_av.analysis.reasons import explain
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.timeline import smoothed_probabilities
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.personal import Baseline
from semo_av.batch.gathering import Progress, gather
from semo_av.batch.options import Options
from semo_av.batch.run import baselines_of
from semo_av.errors import InputError, UsageError
from semo_av.formats.manifest import Trial
from semo_av.fusion import Judgement, winners
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.wording import clock
from semo_av.people.person import row_at
from semo_av.rules.ruleset import RuleSet
from semo_av.sources.source import Ensemble
from semo_av.studio.routing import numbers

_MOST_POINTS = 3000


@dataclass(frozen=True)
class Conditions:
    """All that decides the scores, but for the rules."""

    options: Options
    ensemble: Ensemble
    prior: Prior | None

    @property
    def measuring(self) -> Options:
        return replace(self.options, needs=self.ensemble.needs)


@dataclass
class Bench:
    """The cases of the first recording are shown. Any others are there for the baselines that they share."""

    cases: Sequence[Case]
    conditions: Conditions
    _baselines: tuple[Hashable, list[Baseline]] | None = field(default=None, init=False)

    @staticmethod
    def measure(trials: Sequence[Trial], conditions: Conditions, progress: Progress) -> tuple["Bench", list[str]]:
        """With what went wrong in any trial but the first, which must be readable."""
        items = [item for group in gather(trials, conditions.measuring, progress) for item in group]
        items.sort(key=lambda item: item.trial.row)
        if isinstance(items[0], Failure):
            raise InputError(items[0].message)
        cases = [item for item in items if isinstance(item, Case)]
        return Bench(cases, conditions), [item.message for item in items if isinstance(item, Failure)]

    def describe(self) -> dict[str, Any]:
        return {"cases": {index: self._title(self.cases[index]) for index in self.visible}}

    def timeline(self, rules: RuleSet, index: int, at_s: float | None) -> dict[str, Any]:
        """One case's verdict, segments and scores, and the reasons for the segment at ``at_s``."""
        if index not in self.visible:
            raise UsageError("that recording is not among those shown")
        case, method = self.cases[index], self.method(rules)
        result = CaseResult(case, Scoring(case.person, self.baselines(method)[index], method))
        rows = slice(None, None, math.ceil(len(case.person.tick_s) / _MOST_POINTS) or 1)
        probabilities, names = smoothed_probabilities(result.scoring)[rows], [*method.emotions, None]
        columns = *result.spans, winners(result.judgement.scores()), result.judgement.certain(rules.settings) == 1
        segments = [
            {"start_s": start_s, "end_s": end_s, "emotion": names[best], "certain": certain}
            for start_s, end_s, best, certain in zip(*(values.tolist() for values in columns), strict=True)
        ]
        [row] = row_at(*result.spans, np.array([-1 if at_s is None else at_s]))
        chosen = None if row < 0 else segments[row] | _explained(_span(result.judgement, row), method.emotions, rules)
        return {
            "start_s": case.person.start_s,
            "end_s": case.person.end_s,
            "colours": emotion_colours([*dict.fromkeys([*method.emotions, *filter(None, [case.trial.label])])]),
            "label": case.trial.label,
            "verdict": _explained(result.verdict, self.answers(method), rules),
            "segments": segments,
            "frames": {
                "time_s": numbers(case.person.tick_s[rows], 2),
                "p": dict(zip(method.emotions, numbers(probabilities.T, 2), strict=True)),
            },
            "chosen": chosen,
        }

    def method(self, rules: RuleSet) -> Method:
        return method_of(rules, self.conditions.ensemble, self.conditions.prior)

    def baselines(self, method: Method) -> list[Baseline]:
        """Most edits leave them as they were. The rules' format decides which norms they count from."""
        basis, known = (method.rules.format, Assumptions.of(method.rules.settings)), self._baselines
        if known is None or known[0] != basis:
            self._baselines = known = basis, baselines_of(self.cases, method, self.conditions.options.baseline)
        return known[1]

    def answers(self, method: Method) -> Sequence[str]:
        """The emotions among which a verdict chooses."""
        return method.emotions

    @cached_property
    def visible(self) -> list[int]:
        return [index for index, case in enumerate(self.cases) if case.trial.path == self.cases[0].trial.path]

    def _title(self, case: Case) -> str:
        trial = case.trial
        is_shared = any(other is not case and other.trial.row == trial.row for other in self._of_file[trial.path])
        words = [
            trial.path.name,
            case.name,
            (f"face {case.track}" if case.track else f"voice {case.speaker}") if is_shared else "",
            f"{clock(case.person.start_s)}–{clock(case.person.end_s)}"
            if trial.start_s or trial.end_s < math.inf
            else "",
        ]
        return ", ".join(filter(None, words))

    @cached_property
    def _of_file(self) -> dict[Hashable, list[Case]]:
        files: dict[Hashable, list[Case]] = {}
        for case in self.cases:
            files.setdefault(case.trial.path, []).append(case)
        return files


def _span(whole: Judgement, row: int) -> Judgement:
    parts = (
        replace(one, activations=one.activations[[row]], reliability=one.reliability[[row]]) for one in whole.parts
    )
    log_prior = np.broadcast_to(whole.log_prior, (whole.spans, len(whole.emotions)))[row]
    return replace(whole, spans=1, parts=tuple(parts), log_prior=log_prior)


def _explained(judgement: Judgement, allowed: Sequence[str], rules: RuleSet) -> dict[str, Any]:
    """Of a judgement of one span. An answer that wins only because a likelier one is not allowed is uncertain."""
    [probabilities] = judgement.probabilities()
    among = np.where(np.isin(judgement.emotions, allowed), probabilities, 0)
    if not among.sum() > 0:
        return {"emotion": None}
    best = int(among.argmax())
    return {
        "emotion": judgement.emotions[best],
        "confidence": among[best] / among.sum(),
        "certain": bool(judgement.certain(rules.settings)[0] == 1 and best == probabilities.argmax()),
        "reasons": [vars(reason) for reason in explain(judgement, judgement.emotions[best])[0]],
    }
