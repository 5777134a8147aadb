"""Evidence from each source, pooled over time and summed into one log score for each emotion."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import softmax

from semo_av.arrays import BoolArray, FloatArray
from semo_av.people.person import row_at
from semo_av.rules.scoring import Scorecard, Term, spread

Modality: TypeAlias = Literal["voice", "face", "both"]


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

    def say(self, part: Pooled) -> FloatArray:
        """The factor on a source's scores in each span."""
        return self.weights[part.source] * part.reliability

    def scores(self, modality: Modality = "both") -> FloatArray:
        """Shape (spans, emotions). A row is NaN where no source has a say."""
        total, heard = np.zeros((self.spans, len(self.emotions))), np.zeros(self.spans, bool)
        for part in self.parts:
            if modality in ("both", part.modality):
                total += self.say(part)[:, None] * part.scores
                heard |= self.say(part) > 0
        # Rules that all stay silent leave a tie between every emotion, and a tie is no verdict.
        return np.where((heard & (np.ptp(total, axis=1) > 0))[:, None], total, np.nan)

    def probabilities(self, modality: Modality = "both") -> FloatArray:
        return softmax(self.scores(modality), axis=1)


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
