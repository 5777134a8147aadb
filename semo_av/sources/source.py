"""What every trained source of evidence offers: needs, fit, score, explain, save and load."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.baseline.norms import Norms
from semo_av.baseline.personal import Baseline
from semo_av.extractor import Extractor
from semo_av.fusion import Modality
from semo_av.models.reduction import Choice
from semo_av.people.person import Person

_FEWEST_OF_AN_EMOTION = 2


@dataclass(frozen=True)
class ModelChoice:
    """What the user asked for. The fields down to ``selection`` are the options of those names."""

    model: str | PathLike[str] | None = None
    transcribe: bool = False
    language: str | None = None
    encoder: str | PathLike[str] | None = None
    recognizer: str | PathLike[str] | None = None
    selection: str | PathLike[str] | None = None
    training: bool = False
    """Whether the sources are a starting point, to be fitted anew."""

    @cached_property
    def features(self) -> Choice:
        """What ``semo-av select`` chose."""
        return Choice.load(Path(self.selection)) if self.selection else Choice()


@dataclass(frozen=True)
class Need:
    """Columns of an extractor, by the names that they had in one of its versions."""

    extractor: Extractor
    names: tuple[str, ...]
    version: int

    @classmethod
    def of(cls, extractor: Extractor, names: Iterable[str] | None = None) -> Self:
        """Today's columns, by default all."""
        return cls(extractor, extractor.columns if names is None else tuple(names), extractor.version)

    @cached_property
    def positions(self) -> IntArray:
        return np.array(self.extractor.positions(self.names, self.version), int)


@dataclass(frozen=True)
class Stored:
    """A source's entry in its folder's ``model.json``."""

    folder: Path
    kind: str
    needs: Mapping[str, Any]
    fingerprint: str

    def need(self, extractor: Extractor, names: Iterable[str] = ()) -> Need:
        """``names`` serve where the entry states none, as in releases up to 0.2.0."""
        stated = self.needs.get(extractor.name, {})
        return Need(extractor, tuple(stated.get("columns", names)), stated.get("version", 1))


@dataclass(frozen=True)
class TrainingSet:
    """An entry for each trial. One with an empty label is not learnt from."""

    people: Sequence[Person]
    labels: np.ndarray
    names: np.ndarray
    """Whose each trial is."""
    corpora: np.ndarray
    emotions: tuple[str, ...]
    face_norms: Norms

    @cached_property
    def utterances(self) -> IntArray:
        """For each labelled utterance, its trial. Empty where there is too little speech to fit anything."""
        counts = [len(person.voice.start_s) if person.voice else 0 for person in self.people]
        rows = np.repeat(np.arange(len(counts)), counts * (self.labels != ""))
        each = np.unique(self.labels[rows], return_counts=True)[1]
        enough = len(each) > 1 and each.min() >= _FEWEST_OF_AN_EMOTION and len(set(self.names[rows])) > 1
        return rows if enough else rows[:0]

    @property
    def speakers(self) -> list[Person]:
        """The trials that hold those utterances."""
        return [self.people[at] for at in np.unique(self.utterances)]


@dataclass(frozen=True)
class Ensemble:
    """The sources that a choice stands for."""

    sources: tuple["Source", ...] = ()
    choice: ModelChoice = field(default_factory=ModelChoice)
    asked: tuple[str, ...] = ()
    """The kinds that training fits only because they were asked for."""
    needs: tuple[Extractor, ...] = ()
    """What must be measured, for scoring or else for training, beyond what always is."""


class Part(NamedTuple):
    """A line of a source's explanation."""

    text: str
    region: str = "model"


@dataclass(frozen=True, eq=False)
class Source(ABC):
    kinds: ClassVar[tuple[str, ...]]
    """What ``model.json`` calls it."""
    modality: ClassVar[Modality]

    classifier: Any
    needs: tuple[Need, ...]
    fingerprint: str = field(default="", kw_only=True)

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def name(self) -> str:
        """Its key under ``fusion`` in the rule set."""
        return self.kind

    @property
    def learnt(self) -> tuple[str, ...]:
        return tuple(self.classifier.emotions)

    @property
    def emotions(self) -> tuple[str, ...]:
        """Those that it gives scores for."""
        return self.learnt

    @property
    def parts(self) -> tuple[Part, ...]:
        return (Part(self.name.replace("_", " ")),)

    def among(self, emotions: Sequence[str]) -> Self:
        """The source as it serves beside a rule set that has these emotions."""
        return self

    @abstractmethod
    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        """Log scores of shape (rows, parts, emotions), whose parts add up. With one part, that axis may be left out.

        A row is an utterance or a frame. Zero is chance, and NaN marks a row that the source cannot judge.
        """

    def while_speaking(self, scores: FloatArray) -> FloatArray:
        """A face source's scores as they count in frames in which the lips move as in speech."""
        return scores

    @classmethod
    def training_needs(cls, start: Ensemble) -> Iterable[Extractor]:
        return ()

    @classmethod
    @abstractmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterable["Source"]:
        """Nothing where the source is not wanted, or the trials are too few for it."""

    @abstractmethod
    def save(self, folder: Path) -> Sequence[str]:
        """Returns the files that it wrote, relative to the folder."""

    @classmethod
    @abstractmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self: ...
