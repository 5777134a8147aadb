"""The face network as a source of evidence: the eyes and brows, and the mouth, each with a say of its own."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.face.embedding_extractor import FACE_EMBEDDING, HALVES
from semo_av.face.track import FaceTrack
from semo_av.models.face_head import FaceHead
from semo_av.models.neural.stored import SHIPPED
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Part, Source, Stored, TrainingSet

_MOMENT_S = 3.0
_MOST_MOMENTS = 300


def embeddings_of(track: FaceTrack) -> FloatArray:
    """Shape (frames, halves, numbers). A covered half is missing, and so is all of a session stored without them."""
    rows = track.extracted.get(FACE_EMBEDDING.name)
    if rows is None:
        rows = np.full((len(track.time_s), len(FACE_EMBEDDING.columns)), np.nan, np.float16)
    return rows.reshape(len(rows), len(HALVES), -1)


def _mean(embeddings: FloatArray) -> FloatArray:
    """Of each half, over the frames in which it is seen."""
    frames = (~np.isnan(embeddings)).sum(axis=0)
    return np.nansum(embeddings, axis=0, dtype=np.float32) / np.where(frames, frames, np.nan)


def _shown(track: FaceTrack, *, timed: bool) -> FloatArray:
    """What a trial teaches. A sequence of pictures is taken to build to its expression, so its last third counts."""
    embeddings = embeddings_of(track)
    return _mean(embeddings if timed else embeddings[2 * len(embeddings) // 3 :])


def _moments(track: FaceTrack, *, timed: bool) -> list[FloatArray]:
    """Stretches of the track that are long enough to be nearly independent."""
    count = round((track.time_s[-1] - track.time_s[0]) / _MOMENT_S) if timed else 1
    return np.array_split(embeddings_of(track), np.clip(count, 1, len(track.time_s)))


class FaceNetworkSource(Source):
    kinds, modality = ("face_network",), "face"
    classifier: FaceHead

    @property
    def parts(self) -> tuple[Part, ...]:
        return Part("look of the eyes and brows", "eyes"), Part("look of the mouth", "mouth")

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        assert person.face is not None
        scores = self.classifier.scores(embeddings_of(person.face)) - baseline.adapted(self._offset)
        return np.where(np.isnan(scores).all(axis=1, keepdims=True), np.nan, np.nan_to_num(scores))

    def while_speaking(self, scores: FloatArray) -> FloatArray:
        # A covered half scores zero throughout, and must go on doing so.
        return self.classifier.while_speaking(scores) * scores.any(axis=2, keepdims=True)

    def _offset(self, baseline: Baseline) -> FloatArray | float:
        if baseline.given and (rest := baseline.given.face_extracted.get(FACE_EMBEDDING.name)) is not None:
            return self.classifier.given_offset(rest.reshape(len(HALVES), -1))
        moments = [moment for own in baseline.own if own.face for moment in _moments(own.face, timed=own.timed)]
        if len(moments) < 2:  # A moment is no baseline for itself, and the network allows for a stranger's build.
            return 0.0
        some = moments[:: -(-len(moments) // _MOST_MOMENTS)]
        return self.classifier.estimated_offset(np.array([_mean(rows) for rows in some]), baseline.assumptions)

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        """It always starts from the shipped head, which has seen none of a study's people."""
        from semo_av.models.face_head_training import refit_head

        head = FaceHead.load(SHIPPED / "face")
        seen = {
            at: embedding
            for at, one in enumerate(trials.people)
            if trials.labels[at] and one.face and not np.isnan(embedding := _shown(one.face, timed=one.timed)).all()
        }
        labels, names = (column[[*seen]].tolist() for column in (trials.labels, trials.names))
        if refitted := refit_head(head, np.array([*seen.values()]), labels, names):
            yield cls(refitted, (Need.of(FACE_EMBEDDING),))
        elif len({*head.emotions} & {*trials.emotions}) > 1:
            yield cls(head.among(trials.emotions), (Need.of(FACE_EMBEDDING),))

    def save(self, folder: Path) -> list[str]:
        return self.classifier.save(folder)

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        head, need = FaceHead.load(stored.folder), stored.need(FACE_EMBEDDING)
        if len(need.names) != head.weights[:, :-1, 0].size:
            raise ValueError("it does not read as many numbers as it lists")
        return cls(head, (need,))
