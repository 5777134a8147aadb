"""Evidence from each source, pooled over time and summed into one log score for each emotion."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy.special import softmax

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.people.person import row_at
from semo_av.rules.scoring import Scorecard, Term, spread

Modality: TypeAlias = Literal["voice", "face", "both"]
Prior: TypeAlias = Literal["everyday", "balanced"]
_RULED_OUT = 30.0
"""Log units below the rest: a probability of zero in any table, and still a number."""


@dataclass(frozen=True)
class Evidence:
    """What one source says, with a row for each frame or utterance, in time order."""

    source: str
    modality: Modality
    start_s: FloatArray
    end_s: FloatArray
    activations: FloatArray
    """Shape (rows, columns): the truth of each of the card's conditions, or a model's log scores."""
    card: Scorecard
    reliability: FloatArray
    emphasis: FloatArray | float = 1.0
    """How much each second of a row counts when a span is judged at its peak."""

    def over(self, start_s: FloatArray, end_s: FloatArray, *, at_peak: bool | BoolArray) -> "Pooled":
        """The mean of the rows in each span, weighted by time and reliability, and ``at_peak`` by emphasis too."""
        emphasised, peaks = self.reliability * self.emphasis, np.broadcast_to(at_peak, len(start_s))
        activations, reliability = np.zeros((len(start_s), self.activations.shape[1])), np.zeros(len(start_s))
        for span, rows, shared_s in overlaps(self.start_s, self.end_s, start_s, end_s):
            mass = shared_s * (emphasised if peaks[span] else self.reliability)[rows]
            if mass.sum() > 0:
                # A matrix product would first copy the rows in double precision.
                activations[span] = np.einsum("r,rc->c", mass, self.activations[rows]) / mass.sum()
                reliability[span] = shared_s @ self.reliability[rows] / shared_s.sum()
        return Pooled(self.source, self.modality, activations, self.card, reliability)

    def at(self, time_s: FloatArray) -> "Pooled":
        """The row that holds each time."""
        rows = row_at(self.start_s, self.end_s, time_s)
        reliability = np.where(rows < 0, 0, self.reliability[rows])
        return Pooled(self.source, self.modality, self.activations[rows], self.card, reliability)


@dataclass(frozen=True)
class Pooled:
    """What one source says of each span. Its reliability is zero where it has nothing to say."""

    source: str
    modality: Modality
    activations: FloatArray
    card: Scorecard
    reliability: FloatArray

    @property
    def scores(self) -> FloatArray:
        """Shape (spans, emotions): log scores before reliability and the fusion weight."""
        return self.card.scores(self.activations)


@dataclass(frozen=True)
class Judgement:
    """All sources over the same spans."""

    emotions: tuple[str, ...]
    spans: int
    parts: tuple[Pooled, ...]
    weights: Mapping[str, float]
    log_prior: FloatArray | float = 0.0
    """For each emotion, or each span and emotion. Zero is as common as any other."""
    needs_face: BoolArray | bool = False
    """Which emotions no source can hear."""
    rules_alone_weight: float = 0.0
    prior_weight_with_face: float = 1.0
    """These two are the settings of those names."""

    def say(self, part: Pooled) -> FloatArray:
        """The factor on a source's scores in each span."""
        weight = self.weights[part.source]
        if not (part.source == f"{part.modality}_rules" and 0 < weight < self.rules_alone_weight):
            return weight * part.reliability
        models = (one for one in self.parts if one.modality == part.modality and one is not part)
        return np.where(self._best_reliability(models) > 0, weight, self.rules_alone_weight) * part.reliability

    def prior(self, modality: Modality = "both") -> FloatArray:
        """Shape (spans, emotions): what the prior adds."""
        factor = 1 + (self.prior_weight_with_face - 1) * np.minimum(self._seen(modality), 1)
        return factor[:, None] * np.broadcast_to(self.log_prior, (self.spans, len(self.emotions)))

    def _seen(self, modality: Modality) -> FloatArray:
        return self._best_reliability(one for one in self.parts if "voice" not in (modality, one.modality))

    def _best_reliability(self, parts: Iterable[Pooled]) -> FloatArray:
        return np.max([np.zeros(self.spans), *(one.reliability for one in parts if self.weights[one.source])], axis=0)

    @cached_property
    def _contributions(self) -> list[FloatArray]:
        return [self.say(part)[:, None] * part.scores for part in self.parts]

    def scores(self, modality: Modality = "both") -> FloatArray:
        """Shape (spans, emotions). A row is NaN where no source has a say."""
        total = np.zeros((self.spans, len(self.emotions)))
        for part, contribution in zip(self.parts, self._contributions, strict=True):
            if modality in ("both", part.modality):
                total += contribution
        # Rules that all stay silent leave a tie between every emotion, and a tie is no verdict.
        total = np.where(np.ptp(total, axis=1, keepdims=True) > 0, total + self.prior(modality), np.nan)
        if not np.any(self.needs_face):
            return total
        unseen = (self._seen(modality) == 0)[:, None] & self.needs_face
        return np.where(unseen, total.min(axis=1, keepdims=True) - _RULED_OUT, total)

    def probabilities(self, modality: Modality = "both") -> FloatArray:
        return softmax(self.scores(modality), axis=1)

    def only(self, source: str) -> Self:
        """One source by itself, even if the fusion has switched it off."""
        parts = tuple(part for part in self.parts if part.source == source)
        return replace(self, parts=parts, weights={source: self.weights[source] or 1.0})

    def well_founded(self, settings: Mapping[str, float]) -> BoolArray:
        """Where a reliable source has a say, and the evidence would favour the winner without the prior."""
        scores = self.scores()
        alone = softmax(scores - self.prior(), axis=1)[np.arange(self.spans), winners(scores)]
        reliable = self._best_reliability(self.parts) >= settings["certain_reliability"]
        return reliable & (alone * len(self.emotions) >= settings["certain_evidence"])

    def certain(self, settings: Mapping[str, float]) -> FloatArray:
        return certainty(self.probabilities(), self.well_founded(settings), settings)


def certainty(probabilities: FloatArray, well_founded: BoolArray, settings: Mapping[str, float]) -> FloatArray:
    """1 where the verdict is well founded and no close call, else 0. NaN where there is none."""
    ranked = np.sort(np.pad(probabilities, ((0, 0), (1, 0))), axis=1)
    clear = ranked[:, -1] >= settings["certain_odds"] * ranked[:, -2]
    return np.where(np.isnan(ranked[:, -1]), np.nan, clear & well_founded)


def winners(scores: FloatArray) -> IntArray:
    """Each row's best emotion, or -1 where there is no evidence."""
    return np.where(np.isnan(scores[:, 0]), -1, np.nan_to_num(scores).argmax(axis=1))


def time_shares(scores: FloatArray, length_s: FloatArray) -> FloatArray:
    """Of the time that has a verdict, the share for which each emotion wins."""
    seconds = np.bincount(winners(scores) + 1, length_s, scores.shape[1] + 1)[1:]
    return seconds / (seconds.sum() or 1)


def model_card(parts: Sequence[tuple[str, str]], known: Sequence[str], emotions: Sequence[str]) -> Scorecard:
    """A trained source's activations are each part's log scores for the emotions that it knows."""
    lines = [part for part in parts for _ in known]
    terms = tuple(Term("", text, region, column) for column, (text, region) in enumerate(lines))
    return Scorecard(terms, np.tile(spread(np.eye(len(known)), known, emotions), (len(parts), 1)))


def overlaps(
    row_start_s: FloatArray, row_end_s: FloatArray, start_s: FloatArray, end_s: FloatArray
) -> Iterator[tuple[int, slice, FloatArray]]:
    """For each span that meets any row: its index, those rows, and the seconds that each shares with it."""
    # A rounding error's worth of the neighbouring frame is not a meeting.
    firsts, lasts = np.searchsorted(row_end_s, start_s + 1e-5, "right"), np.searchsorted(row_start_s, end_s - 1e-5)
    for span in np.flatnonzero(lasts > firsts).tolist():
        rows = slice(firsts[span], lasts[span])
        yield span, rows, np.minimum(row_end_s[rows], end_s[span]) - np.maximum(row_start_s[rows], start_s[span])
