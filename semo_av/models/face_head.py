"""From the face network's embedding to log scores, for each half of the face and from the person's own rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.mixes import weigh_mixes
from semo_av.baseline.norms import Norms
from semo_av.models.neural.stored import opened_model, save_model

_NAME = "face_head"
_ARRAYS = ("weights", "speech_shares", "speech_shifts")
_NORMS = ("neutral", "scale", "between", "shifts", "within", "prior")


def half_scores(embeddings: FloatArray, weights: FloatArray) -> FloatArray:
    """From shape (frames, halves, numbers) to (frames, halves, emotions). A missing half stays missing."""
    return (embeddings.swapaxes(0, 1) @ weights[:, :-1] + weights[:, -1:]).swapaxes(0, 1)


def score_names(emotions: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{half} {emotion}" for half in ("upper", "lower") for emotion in emotions)


@dataclass(frozen=True)
class FaceHead:
    emotions: tuple[str, ...]
    weights: FloatArray
    """Shape (halves, numbers + 1, emotions), the last row being the bias. Each row sums to zero, so zero is chance."""
    norms: Norms
    """How people and expressions differ in the scores of both halves, side by side. Its states are the emotions."""
    speech_shares: FloatArray
    """What each half counts for while the person speaks."""
    speech_shifts: FloatArray
    """Shape (halves, emotions): what is added then."""

    def scores(self, embeddings: FloatArray) -> FloatArray:
        """For a stranger."""
        return half_scores(embeddings, self.weights)

    def given_offset(self, rest: FloatArray) -> FloatArray:
        """How far a person's scores lie from the population's, from one embedding that is known to be neutral."""
        return self._offset(self.norms.calibrate(self._rows(rest[None])).centre)

    def estimated_offset(self, moments: FloatArray, assumptions: Assumptions) -> FloatArray:
        """The same from unlabelled moments. It is taken only as far as they look varied or mostly neutral."""
        mix = weigh_mixes(self.norms, self._rows(moments), np.ones(len(moments)), assumptions)
        return np.float32(mix.anchored) * self._offset(mix.anchored_centre)

    def while_speaking(self, scores: FloatArray) -> FloatArray:
        return scores * self.speech_shares[:, None] + self.speech_shifts

    def among(self, emotions: Sequence[str]) -> Self:
        """With only those of its emotions."""
        kept = np.isin(self.emotions, emotions)
        names, both, norms = tuple(np.array(self.emotions)[kept].tolist()), np.tile(kept, 2), self.norms
        norms = Norms(
            score_names(names),
            norms.neutral[both],
            norms.scale[both],
            norms.between[both][:, both],
            names,
            norms.shifts[kept][:, both],
            norms.within[kept][:, both][:, :, both],
            norms.prior[kept],
        )
        return type(self)(names, self.weights[:, :, kept], norms, self.speech_shares, self.speech_shifts[:, kept])

    def _rows(self, embeddings: FloatArray) -> FloatArray:
        return self.scores(embeddings).reshape(len(embeddings), -1)

    def _offset(self, centre: FloatArray) -> FloatArray:
        return (centre - self.norms.neutral).reshape(len(self.weights), -1).astype(np.float32)

    def save(self, folder: Path) -> list[str]:
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {name: getattr(self.norms, name) for name in _NORMS}
        return save_model(folder, _NAME, {"emotions": self.emotions}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with opened_model(folder, _NAME) as (content, arrays):
            emotions = tuple(map(str, content["emotions"]))
            weights, *speech = (arrays[name].astype(np.float32) for name in _ARRAYS)
            norms = Norms.from_dict({**arrays, "names": score_names(emotions), "states": emotions})
            head = cls(emotions, weights, norms, *speech).among(emotions)
            # Scoring one face proves that the parts fit one another.
            face = np.zeros((1, 2, weights.shape[1] - 1))
            if not np.isfinite(head.while_speaking(head.scores(face) - head.given_offset(face[0]))).all():
                raise ValueError("no score for some emotion")
            return head
