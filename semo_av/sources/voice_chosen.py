"""The voice classifier on a selection of features, as a source of evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.formats.storage import file_digest
from semo_av.fusion import Modality
from semo_av.models.neural.stored import holds, opened_model, save_model
from semo_av.models.reduction import Reduction
from semo_av.models.voice_classifier import FILE_NAME, PITCH, VOICED_S, Adaptation, VoiceClassifier
from semo_av.people.person import Person
from semo_av.voice.groups import VOICE_GROUPS
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

_NAME, _FOLDER = "chosen_features", "chosen"
_ALWAYS = [PITCH, VOICED_S]


def classifier_input(reduced: FloatArray, features: FloatArray) -> FloatArray:
    """Pitch decides the voice group and voiced time an utterance's weight, so these two keep their usual places."""
    always = np.full((len(features), max(_ALWAYS) + 1), np.nan, np.float32)
    always[:, _ALWAYS] = features[:, _ALWAYS]
    return np.hstack([always, reduced])


@dataclass(frozen=True)
class ChosenClassifier:
    group: str
    reduction: Reduction
    model: VoiceClassifier

    def read(self, voice: VoiceMeasures, encoded: Mapping[str, UtteranceRows]) -> FloatArray:
        return classifier_input(self.reduction(VOICE_GROUPS[self.group].read(voice, encoded)), voice.features)

    @property
    def feature_names(self) -> list[str]:
        return [VOICE_GROUPS[self.group].names[column] for column in self.reduction.columns]

    def save(self, folder: Path) -> None:
        save_model(folder, _NAME, {"group": self.group, "features": self.feature_names}, vars(self.reduction))
        self.model.save(folder / _FOLDER)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with opened_model(folder, _NAME) as (content, arrays):
            chosen = cls(content["group"], Reduction(**arrays), VoiceClassifier.load(folder / _FOLDER))
            if chosen.feature_names != content["features"]:
                raise ValueError("its features are not those of this release")
            chosen.model.projection(chosen.read(VoiceMeasures.concatenate([]), {}))  # The parts must fit one another.
        return chosen


@dataclass(frozen=True)
class ChosenVoiceSource:
    classifier: ChosenClassifier
    fingerprint: str = ""
    name: str = "voice_model"
    modality: Modality = "voice"

    @classmethod
    def find(cls, folder: Path) -> Iterator[Self]:
        if holds(folder, _NAME):
            files = folder / f"{_NAME}.json", folder / f"{_NAME}.npz", folder / _FOLDER / FILE_NAME
            yield cls(ChosenClassifier.load(folder), file_digest(*files))

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.classifier.model.emotions

    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        assert person.voice is not None
        features = self.classifier.read(person.voice, person.encoded)
        return self.classifier.model.log_scores(features, baseline.adapted(self._adapt)) + np.log(len(self.emotions))

    def _adapt(self, baseline: Baseline) -> Adaptation:
        """A saved baseline holds no extra set. Where one is needed, the person's own speech serves instead."""
        chosen, given = self.classifier, baseline.given
        extra = VOICE_GROUPS[chosen.group].extra
        if given and given.voice and (extra is None or extra in given.encoded):
            return chosen.model.adapt(chosen.read(given.voice, given.encoded), neutral=True)
        own = [chosen.read(one.voice, one.encoded) for one in baseline.own if one.voice]
        return chosen.model.adapt(np.vstack(own) if own else chosen.read(VoiceMeasures.concatenate([]), {}))
