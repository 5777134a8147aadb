"""The voice model that training started from, kept beside the new one.

A study of ten people teaches little about voices. What a hundred other people taught still helps, as far as the
fusion finds on held-out people.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Source, Stored, TrainingSet
from semo_av.sources.voice_model import VoiceModelSource

_FOLDER = "general"


@dataclass(frozen=True, eq=False)
class GeneralVoiceSource(VoiceModelSource):
    kinds = ("general_voice_model",)
    studied: tuple[str, ...] = ()
    """The study's emotions. One that the model does not know scores as chance."""

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.studied

    def among(self, emotions: Sequence[str]) -> Self:
        return replace(self, studied=tuple(emotions))

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        scores, known = super().score(person, baseline), self.classifier.emotions
        padded = np.concatenate([scores, np.zeros_like(scores[..., :1])], axis=-1)
        return padded[..., [known.index(one) if one in known else -1 for one in self.studied]]

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        for source in start.sources:
            if source.kind == "voice_model" and len({*source.emotions} & {*trials.emotions}) > 1:
                yield cls(source.classifier, source.needs, trials.emotions, fingerprint=source.fingerprint)

    def save(self, folder: Path) -> list[str]:
        return [f"{_FOLDER}/{name}" for name in super().save(folder / _FOLDER)]

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        return super().load(replace(stored, folder=stored.folder / _FOLDER), choice)
