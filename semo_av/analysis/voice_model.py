"""The voice classifier as a source of evidence."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.material import Material
from semo_av.baseline.person import Baseline
from semo_av.fusion import Modality
from semo_av.models.voice_classifier import FILE_NAME, Adaptation, VoiceClassifier


@dataclass(frozen=True)
class VoiceModelSource:
    classifier: VoiceClassifier
    fingerprint: str = ""
    name: str = "voice_model"
    modality: Modality = "voice"
    _adaptations: WeakKeyDictionary[Baseline, Adaptation] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False
    )

    @classmethod
    def find(cls, folder: Path) -> Iterator[Self]:
        """The folder's voice model, if it has one."""
        if (folder / FILE_NAME).is_file():
            yield cls(VoiceClassifier.load(folder), hashlib.sha256((folder / FILE_NAME).read_bytes()).hexdigest())

    @property
    def emotions(self) -> tuple[str, ...]:
        return tuple(self.classifier.emotions)

    def log_scores(self, material: Material, baseline: Baseline) -> FloatArray:
        assert material.voice is not None
        if baseline not in self._adaptations:
            neutral = baseline.voice_kind == "given"
            self._adaptations[baseline] = self.classifier.adapt(baseline.utterances.features, neutral=neutral)
        scores = self.classifier.log_scores(material.voice.features, self._adaptations[baseline])
        return scores + np.log(len(self.emotions))
