"""The skew-mixture voice classifier as a source of evidence."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.models.voice_classifier import FILE_NAME, Adaptation, VoiceClassifier
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Source, Stored, TrainingSet
from semo_av.voice.extractors import VOICE_FEATURES
from semo_av.voice.features import MODEL_FEATURES


class VoiceModelSource(Source):
    kinds, modality = ("voice_model",), "voice"
    classifier: VoiceClassifier

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        assert person.voice is not None
        features = person.voice.features[:, self.needs[0].positions]
        return self.classifier.log_scores(features, baseline.adapted(self._adapt)) + np.log(
            len(self.classifier.emotions)
        )

    def _adapt(self, baseline: Baseline) -> Adaptation:
        features = baseline.utterances.features[:, self.needs[0].positions]
        return self.classifier.adapt(features, baseline.assumptions, neutral=baseline.voice_kind == "given")

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        if len(trials.utterances) and not start.choice.features.voice:
            features = np.vstack([one.voice.features for one in trials.speakers if one.voice])
            yield cls(fit_classifier(features, trials), (Need.of(VOICE_FEATURES),))

    def save(self, folder: Path) -> list[str]:
        self.classifier.save(folder)
        return [FILE_NAME]

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        classifier, need = VoiceClassifier.load(stored.folder), stored.need(VOICE_FEATURES, MODEL_FEATURES)
        if len(need.names) != len(classifier.projection.centre):
            raise ValueError("it does not read as many features as it lists")
        return cls(classifier, (need,))


def fit_classifier(features: FloatArray, trials: TrainingSet) -> VoiceClassifier:
    """From a row for each labelled utterance."""
    from semo_av.models.voice_training import train_voice_classifier

    rows = trials.utterances
    labels, names, corpora = (column[rows].tolist() for column in (trials.labels, trials.names, trials.corpora))
    return train_voice_classifier(features, labels, names, rows.tolist(), corpora)
