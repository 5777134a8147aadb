"""The voice classifier on a selection of features, as a source of evidence. Each fit selects anew."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.extractor import Extractor
from semo_av.models.neural.stored import opened_model, save_model
from semo_av.models.reduction import Reduction
from semo_av.models.voice_classifier import FILE_NAME, PITCH, VOICED_S, Adaptation, VoiceClassifier
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Part, Source, Stored, TrainingSet
from semo_av.sources.voice_model import PARTS, fit_classifier
from semo_av.voice import smile
from semo_av.voice.extractors import SMILE, VOICE_FEATURES
from semo_av.voice.families import family_shares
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


@dataclass(frozen=True, eq=False)
class ChosenVoiceSource(Source):
    kinds, modality = ("chosen_voice_model",), "voice"
    classifier: VoiceClassifier
    group: str
    reduction: Reduction

    @property
    def name(self) -> str:
        return "voice_model"

    @property
    def parts(self) -> tuple[Part, ...]:
        return PARTS

    @property
    def feature_names(self) -> list[str]:
        return [VOICE_GROUPS[self.group].names[column] for column in self.reduction.columns]

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        assert person.voice is not None
        features = self._read(person.voice, person.extracted)
        return self.classifier.shared_scores(features, baseline.adapted(self._adapt), self._families)

    @cached_property
    def _families(self) -> FloatArray:
        """An autoencoder's unit belongs to the families of the features that drive it."""
        shares, drives = family_shares(tuple(self.feature_names)), self.reduction.weights.T**2
        if len(drives):
            shares = drives @ shares / drives.sum(axis=1, keepdims=True)
        always = np.zeros((max(_ALWAYS) + 1, shares.shape[1]))
        always[_ALWAYS] = family_shares(VOICE_FEATURES.columns)[_ALWAYS]
        return np.vstack([always, shares])

    def _read(self, voice: VoiceMeasures, extracted: Mapping[str, UtteranceRows]) -> FloatArray:
        return classifier_input(self.reduction(VOICE_GROUPS[self.group].read(voice, extracted)), voice.features)

    def _adapt(self, baseline: Baseline) -> Adaptation:
        """A saved baseline holds no further extractor's rows. Where they are needed, the person's own speech serves."""
        given, extra = baseline.given, VOICE_GROUPS[self.group].extra
        if given and given.voice and (extra is None or extra.name in given.extracted):
            return self.classifier.adapt(self._read(given.voice, given.extracted), baseline.assumptions, neutral=True)
        own = [self._read(one.voice, one.extracted) for one in baseline.own if one.voice]
        features = np.vstack(own) if own else self._read(VoiceMeasures.concatenate([]), {})
        return self.classifier.adapt(features, baseline.assumptions)

    @classmethod
    def training_needs(cls, start: Ensemble) -> list[Extractor]:
        recipe = start.choice.features.voice
        return list(_needs(recipe.group, ())) if recipe else []

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        if not (len(trials.utterances) and (recipe := start.choice.features.voice)):
            return
        from semo_av.models.selectors import fit_reduction

        heard, group = [(one.voice, one.extracted) for one in trials.speakers if one.voice], VOICE_GROUPS[recipe.group]
        x = np.vstack([group.read(*one) for one in heard])
        reduction = fit_reduction(recipe.selector, recipe.size, x, trials.labels[trials.utterances])
        features = classifier_input(reduction(x), np.vstack([voice.features for voice, _ in heard]))
        needs = _needs(recipe.group, [group.names[column] for column in reduction.columns])
        yield cls(fit_classifier(features, trials), tuple(map(Need.of, needs, needs.values())), recipe.group, reduction)

    def save(self, folder: Path) -> list[str]:
        files = save_model(folder, _NAME, {"group": self.group, "features": self.feature_names}, vars(self.reduction))
        self.classifier.save(folder / _FOLDER)
        return [*files, f"{_FOLDER}/{FILE_NAME}"]

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        with opened_model(stored.folder, _NAME) as (content, arrays):
            group, names = content["group"], content["features"]
            needs = tuple(stored.need(*wanted) for wanted in _needs(group, names).items())
            today = {
                old: one.extractor.columns[at]
                for one in needs
                for old, at in zip(one.names, one.positions, strict=True)
            }
            position = {name: at for at, name in enumerate(VOICE_GROUPS[group].names)}
            columns = np.array([position[today.get(name, name)] for name in names])
            reduction = replace(Reduction(**arrays), columns=columns)
            source = cls(VoiceClassifier.load(stored.folder / _FOLDER), needs, group, reduction)
            source.classifier.projection(source._read(VoiceMeasures.concatenate([]), {}))  # The parts must fit.
        return source


def _needs(group: str, names: Iterable[str]) -> dict[Extractor, list[str]]:
    extra, wanted = VOICE_GROUPS[group].extra, set(names)
    if extra in SMILE.values():
        smile.installed_version()
    return {one: [name for name in one.columns if name in wanted] for one in filter(None, (VOICE_FEATURES, extra))}
