"""The head on Whisper's pooled layers: one linear reading for a stranger, and one for a known voice."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.mixes import weigh_mixes
from semo_av.baseline.norms import Norms
from semo_av.models.neural.stored import opened_model, save_model
from semo_av.models.voice_classifier import Projection, trust_from

NAME = "whisper_model"


@dataclass(frozen=True)
class HeadAdaptation:
    centre: FloatArray
    """The person's neutral point."""
    trust: float
    """From 0, to score them as a stranger, to 1, to score them by their distance from that point."""


@dataclass(frozen=True)
class WhisperHead:
    emotions: tuple[str, ...]
    encoder: str
    encoder_fingerprint: str
    layers: tuple[int, ...]
    """The encoder's layers that it reads, from 1."""
    rows: tuple[int, ...]
    """Where those are among an utterance's pooled layers."""
    projection: Projection
    """Onto a stranger's directions, and then a known voice's."""
    norms: Norms
    readouts: FloatArray
    """Shape (2, directions + 1, emotions): each reading's softmax weights, and last its biases."""

    def adapt(
        self, utterances: Sequence[FloatArray | None], lengths_s: FloatArray, assumptions: Assumptions, *, neutral: bool
    ) -> HeadAdaptation:
        """From a person's own utterances, unlabelled or known to be neutral. With none, they are a stranger."""
        points = self._points(utterances)
        read = np.isfinite(points[:, 0])
        points, worth = points[read], np.minimum(lengths_s[read] / 1.5, 1)
        if neutral:
            return HeadAdaptation(self.norms.calibrate(points).centre, trust_from(worth.sum()))
        if worth.sum() <= 1:  # An utterance is no baseline for itself.
            return HeadAdaptation(self.norms.neutral, 0.0)
        mix = weigh_mixes(self.norms, points, worth, assumptions)
        return HeadAdaptation(mix.anchored_centre, mix.anchored * trust_from(worth.sum() - 1))

    def log_scores(self, utterances: Sequence[FloatArray | None], adaptation: HeadAdaptation) -> FloatArray:
        """Log posteriors under equal priors, of shape (utterances, emotions). NaN for one that was not encoded."""
        points = self._points(utterances)
        halves = np.split(points, 2, axis=1)[0], np.split(points - adaptation.centre, 2, axis=1)[1]
        stranger, known = (
            half @ weights[:-1] + weights[-1] for half, weights in zip(halves, self.readouts, strict=True)
        )
        return log_softmax(stranger + adaptation.trust * (known - stranger), axis=1)

    def _points(self, utterances: Sequence[FloatArray | None]) -> FloatArray:
        points = np.full((len(utterances), self.projection.directions.shape[1]), np.nan)
        for at, layers in enumerate(utterances):
            if layers is not None:
                points[at] = self.projection.standardise(layers[[*self.rows]].ravel()) @ self.projection.directions
        return points

    def save(self, folder: Path) -> list[str]:
        content = {
            name: getattr(self, name) for name in ("emotions", "encoder", "encoder_fingerprint", "layers", "rows")
        }
        arrays = vars(self.projection) | {"readouts": self.readouts}
        return save_model(folder, NAME, content | {"norms": self.norms.to_dict()}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with opened_model(folder, NAME) as (content, arrays):
            head = cls(
                emotions=tuple(map(str, content["emotions"])),
                encoder=str(content["encoder"]),
                encoder_fingerprint=str(content["encoder_fingerprint"]),
                layers=tuple(map(int, content["layers"])),
                rows=tuple(map(int, content["rows"])),
                projection=Projection(arrays["centre"], arrays["scale"], arrays["directions"]),
                norms=Norms.from_dict(content["norms"]),
                readouts=arrays["readouts"],
            )
            # Scoring one utterance proves that the parts fit one another.
            average = [np.zeros((max(head.rows) + 1, len(arrays["centre"]) // len(head.layers)), np.float32)]
            scores = head.log_scores(average, HeadAdaptation(head.norms.neutral, 0.0))
            if np.isfinite(scores).sum() != len(head.emotions):
                raise ValueError("no score for some emotion")
            return head
