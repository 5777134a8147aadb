"""The skew-mixture voice classifier as a source of evidence."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.baseline.personal import Baseline
from semo_av.models.voice_classifier import Adaptation, VoiceClassifier
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Part, Source, Stored, TrainingSet
from semo_av.voice.extractors import VOICE_FEATURES
from semo_av.voice.families import WORDING, family_shares
from semo_av.voice.features import MODEL_FEATURES
from semo_av.voice.measures import VoiceMeasures

PARTS = tuple(map(Part, (*WORDING, "the rest of this person's speech")))


class VoiceModelSource(Source):
    kinds, modality = ("voice_model",), "voice"
    classifier: VoiceClassifier

    @property
    def parts(self) -> tuple[Part, ...]:
        return PARTS

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        assert person.voice is not None
        return self.classifier.shared_scores(self._read(person.voice), baseline.adapted(self._adapt), self._families)

    def _read(self, voice: VoiceMeasures) -> FloatArray:
        return voice.features[:, self._columns]

    @cached_property
    def _columns(self) -> slice | IntArray:
        """A slice where one serves, since an hour's features are too large to copy."""
        positions = self.needs[0].positions
        return slice(len(positions)) if np.array_equal(positions, np.arange(len(positions))) else positions

    @cached_property
    def _families(self) -> FloatArray:
        return family_shares(self.needs[0].names)

    def _adapt(self, baseline: Baseline) -> Adaptation:
        features = self._read(baseline.utterances)
        return self.classifier.adapt(features, baseline.assumptions, neutral=baseline.voice_kind == "given")

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        if len(trials.utterances) and not start.choice.features.voice:
            features = np.vstack([one.voice.features for one in trials.speakers if one.voice])
            yield cls(fit_classifier(features, trials), (Need.of(VOICE_FEATURES),))

    def save(self, folder: Path) -> list[str]:
        return self.classifier.save(folder)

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
