"""The voice classifier as a source of evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.formats.storage import file_digest
from semo_av.fusion import Modality
from semo_av.models.voice_classifier import FILE_NAME, Adaptation, VoiceClassifier
from semo_av.people.person import Person


@dataclass(frozen=True)
class VoiceModelSource:
    classifier: VoiceClassifier
    fingerprint: str = ""
    name: str = "voice_model"
    modality: Modality = "voice"

    @classmethod
    def find(cls, folder: Path) -> Iterator[Self]:
        """The folder's voice model, if it has one."""
        if (folder / FILE_NAME).is_file():
            yield cls(VoiceClassifier.load(folder), file_digest(folder / FILE_NAME))

    @property
    def emotions(self) -> tuple[str, ...]:
        return tuple(self.classifier.emotions)

    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        assert person.voice is not None
        scores = self.classifier.log_scores(person.voice.features, baseline.adapted(self._adapt))
        return scores + np.log(len(self.emotions))

    def _adapt(self, baseline: Baseline) -> Adaptation:
        return self.classifier.adapt(baseline.utterances.features, neutral=baseline.voice_kind == "given")
