"""A trained face classifier as a source of evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.formats.storage import file_digest
from semo_av.fusion import Modality
from semo_av.models.face_classifier import FILE_NAME, FaceAdaptation, FaceClassifier
from semo_av.people.person import Person


@dataclass(frozen=True)
class FaceModelSource:
    classifier: FaceClassifier
    fingerprint: str = ""
    name: str = "face_model"
    modality: Modality = "face"

    @classmethod
    def find(cls, folder: Path) -> Iterator[Self]:
        """The folder's face model, if it has one."""
        if (folder / FILE_NAME).is_file():
            yield cls(FaceClassifier.load(folder), file_digest(folder / FILE_NAME))

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.classifier.emotions

    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        """It reads movement, so it says nothing of pictures and sequences."""
        assert person.face is not None
        if not person.timed:
            return np.full((len(person.face.time_s), len(self.emotions)), np.nan)
        return self.classifier.log_scores(person.face, baseline.adapted(self._adapt)) + np.log(len(self.emotions))

    def _adapt(self, baseline: Baseline) -> FaceAdaptation:
        return self.classifier.adapt([own.face for own in baseline.own if own.face and own.timed])
