"""A classifier of a face's posture and movement as a source of evidence."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.face.extractors import FACE_MEASURES
from semo_av.models.face_classifier import FILE_NAME, FaceAdaptation, FaceClassifier
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Source, Stored, TrainingSet


class FaceModelSource(Source):
    kinds, modality = ("face_model",), "face"
    classifier: FaceClassifier

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        """It reads movement, so it says nothing of pictures and sequences."""
        assert person.face is not None
        if not person.timed:
            return np.full((len(person.face.time_s), len(self.emotions)), np.nan)
        return self.classifier.log_scores(person.face, baseline.adapted(self._adapt)) + np.log(len(self.emotions))

    def _adapt(self, baseline: Baseline) -> FaceAdaptation:
        return self.classifier.adapt([own.face for own in baseline.own if own.face and own.timed], baseline.assumptions)

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        videos = {at: one.face for at, one in enumerate(trials.people) if trials.labels[at] and one.face and one.timed}
        columns, norms = (trials.labels[[*videos]].tolist(), trials.names[[*videos]].tolist()), trials.face_norms
        if videos and (classifier := FaceClassifier.train([*videos.values()], *columns, norms)):
            yield cls(classifier, (Need(FACE_MEASURES, norms.names, norms.version or FACE_MEASURES.version),))

    def save(self, folder: Path) -> list[str]:
        self.classifier.save(folder)
        return [FILE_NAME]

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        classifier = FaceClassifier.load(stored.folder)
        need = stored.need(FACE_MEASURES, classifier.face_norms.names)
        return cls(replace(classifier, face_norms=replace(classifier.face_norms, version=need.version)), (need,))
