"""The verdict on a whole trial.

A short trial is one act, judged at its peak. A long one gets the emotion that holds most of its timeline.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple, Self

import numpy as np

from semo_av.analysis.scoring import Scoring
from semo_av.analysis.timeline import find_segments, judge_segments
from semo_av.arrays import BoolArray, FloatArray
from semo_av.fusion import Judgement, Modality, Pooled, time_shares, winners


class Timeline(NamedTuple):
    segments: Judgement
    length_s: FloatArray

    def prevailing(self) -> FloatArray:
        """Each segment's seconds if it shows the emotion that holds most time, and else zero."""
        scores = self.segments.scores()
        return self.length_s * (winners(scores) == time_shares(scores, self.length_s).argmax())

    def probabilities(self, modality: Modality) -> FloatArray:
        """Averaged over time. An emotion that comes second everywhere is not let pass the one that holds most time."""
        each = self.segments.probabilities(modality)
        judged = ~np.isnan(each[:, 0])
        if not judged.any():
            return np.full(each.shape[1], np.nan)
        mean, first = self.length_s[judged] @ each[judged], time_shares(each, self.length_s).argmax()
        capped = np.where(np.arange(len(mean)) == first, mean, np.minimum(mean, 0.999 * mean[first]))
        return capped / capped.sum()


@dataclass(frozen=True)
class Verdicts(Judgement):
    """A span for each trial. A long trial's scores and reasons are the means over its prevailing emotion's segments."""

    timelines: Mapping[int, Timeline] = field(default_factory=dict)
    """Those of the long trials."""

    def probabilities(self, modality: Modality = "both") -> FloatArray:
        found = super().probabilities(modality)
        for trial, timeline in self.timelines.items():
            found[trial] = timeline.probabilities(modality)
        return found

    def well_founded(self, settings: Mapping[str, float]) -> BoolArray:
        found = super().well_founded(settings)
        for trial, timeline in self.timelines.items():
            seconds = timeline.prevailing()
            found[trial] = seconds @ timeline.segments.well_founded(settings) > seconds.sum() / 2
        return found

    def only(self, source: str) -> Self:
        each = {trial: one._replace(segments=one.segments.only(source)) for trial, one in self.timelines.items()}
        return replace(super().only(source), timelines=each)

    @classmethod
    def of(cls, judgement: Judgement, timelines: Mapping[int, Timeline] | None = None) -> Self:
        return cls(**{one.name: getattr(judgement, one.name) for one in fields(Judgement)}, timelines=timelines or {})

    @classmethod
    def joined(cls, trials: Sequence["Verdicts"]) -> Self:
        """From verdicts on one trial each, under one method."""
        log_prior = np.array([np.broadcast_to(one.log_prior, len(one.emotions)) for one in trials])
        timelines = {at: one.timelines[0] for at, one in enumerate(trials) if one.timelines}
        parts = stack([one.parts for one in trials])
        return cls.of(replace(trials[0], spans=len(trials), parts=parts, log_prior=log_prior), timelines)


def judge_trial(scoring: Scoring, timeline: Timeline | None = None) -> Verdicts:
    """``timeline`` is the trial's segments, where they are known already."""
    if not scoring.is_long:
        return Verdicts.of(scoring.verdict())
    if timeline is None:
        start_s, end_s = find_segments(scoring)
        timeline = Timeline(judge_segments(scoring, start_s, end_s), end_s - start_s)
    seconds = timeline.prevailing()
    parts = tuple(_averaged(part, seconds) for part in timeline.segments.parts)
    return Verdicts.of(replace(timeline.segments, spans=1, parts=parts), {0: timeline})


def stack(trials: Sequence[Sequence[Pooled]]) -> tuple[Pooled, ...]:
    """Join each trial's one-span evidence, source by source. A source that a trial lacks has no reliability there."""
    stacked: dict[str, Pooled] = {}
    for row, parts in enumerate(trials):
        for part in parts:
            if part.source not in stacked:
                empty = np.zeros((len(trials), part.activations.shape[1]))
                stacked[part.source] = replace(part, activations=empty, reliability=np.zeros(len(trials)))
            stacked[part.source].activations[row] = part.activations[0]
            stacked[part.source].reliability[row] = part.reliability[0]
    return tuple(stacked.values())


def _averaged(part: Pooled, seconds: FloatArray) -> Pooled:
    mass = seconds * part.reliability
    activations = mass @ part.activations / (mass.sum() or 1)
    return replace(part, activations=activations[None], reliability=np.array([mass.sum() / (seconds.sum() or 1)]))
