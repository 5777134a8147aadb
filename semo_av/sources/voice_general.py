"""The voice model that training started from, kept beside the new one.

A study of ten people teaches little about voices. What a hundred other people taught still helps, as far as the
fusion finds on held-out people.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.fusion import Modality
from semo_av.people.person import Person
from semo_av.sources.voice_model import VoiceModelSource

FOLDER = "general"


@dataclass(frozen=True)
class GeneralVoiceSource:
    source: VoiceModelSource
    emotions: tuple[str, ...]
    """The study's. One that the model does not know scores as chance."""
    name: str = "general_voice_model"
    modality: Modality = "voice"

    @classmethod
    def find(cls, folder: Path, emotions: Sequence[str]) -> Iterator[Self]:
        return (cls(source, tuple(emotions)) for source in VoiceModelSource.find(folder / FOLDER))

    @property
    def fingerprint(self) -> str:
        return self.source.fingerprint

    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        scores, known = self.source.log_scores(person, baseline), self.source.emotions
        return np.pad(scores, ((0, 0), (0, 1)))[:, [known.index(one) if one in known else -1 for one in self.emotions]]
