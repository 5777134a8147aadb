"""Everything that turns measurements into scores: rules, norms and trained models."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Protocol

from semo_av.analysis.neural_choice import NEURAL_MODELS, NeuralChoice, load_neural
from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.baseline.personal import Baseline
from semo_av.errors import UsageError, unknown
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.fusion import Modality
from semo_av.measuring.listening import Listening
from semo_av.models.reduction import Choice
from semo_av.people.person import Person
from semo_av.rules.loading import load_rules
from semo_av.rules.ruleset import RULE_SOURCES, RuleSet
from semo_av.rules.scoring import Scorecard, scorecard
from semo_av.rules.writing import fingerprint
from semo_av.sources.face_model import FaceModelSource
from semo_av.sources.voice_chosen import ChosenVoiceSource
from semo_av.sources.voice_general import GeneralVoiceSource
from semo_av.sources.voice_model import VoiceModelSource
from semo_av.voice import smile
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.groups import VOICE_GROUPS

_PACKAGE = Path(__file__).parents[1]
SHIPPED_MODEL = _PACKAGE / "models" / "shipped" / "voice"


class TrainedSource(Protocol):
    """A model as a source of evidence. Its name is its key under ``fusion`` in the rule set."""

    @property
    def name(self) -> str: ...
    @property
    def modality(self) -> Modality: ...
    @property
    def emotions(self) -> tuple[str, ...]: ...
    @property
    def fingerprint(self) -> str: ...
    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        """A row for each utterance (voice) or frame (face), and a column for each emotion. Zero is chance."""


@dataclass(frozen=True)
class Method:
    rules: RuleSet
    face_norms: Norms
    voice_norms: Norms
    models: tuple[TrainedSource, ...] = ()
    listening: Listening = field(default_factory=Listening)
    """What the neural models need measured."""
    to_train: tuple[str, ...] = ()
    """The neural sources that training is to fit."""
    choice: Choice = field(default_factory=Choice)
    """The features that training is to select."""
    stale_norms: bool = False
    """Whether the voice norms were made from the people in hand, so that training must replace them."""

    @cached_property
    def emotions(self) -> tuple[str, ...]:
        """The rule set's emotions, then any that only a model knows."""
        return tuple(dict.fromkeys([*self.rules.emotions, *(name for model in self.models for name in model.emotions)]))

    @cached_property
    def cards(self) -> dict[str, Scorecard]:
        return {source: scorecard(self.rules, source, self.emotions) for source in RULE_SOURCES}

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return {"rules": fingerprint(self.rules)} | {model.name: model.fingerprint for model in self.models}


def load_method(
    rules: str | PathLike[str] | None = None,
    model: str | PathLike[str] | None = None,
    neural: NeuralChoice | None = None,
) -> Method:
    """``model`` is ``default``, ``none``, a neural model's name, or a folder from ``semo-av train``.

    A folder may bring norms and rules. Without a choice of rules, they are the folder's, or else ``default``.
    """
    folder = _model_folder(model)
    own_rules = folder / "rules" if folder and (folder / "rules").is_dir() else "default"
    norms = [
        Norms.load((folder if folder and (folder / name).is_file() else _PACKAGE / "baseline") / name, measures)
        for name, measures in (("face_norms.json", MEASURE_NAMES), ("voice_norms.json", CUE_NAMES))
    ]
    rule_set = load_rules(rules or own_rules)
    models = _models_in(folder) if folder else ()
    extra = load_neural(str(model or "default"), folder, neural or NeuralChoice())
    rule_set = rule_set.spelt_as(name for source in (*models, *extra.sources) for name in source.emotions)
    models += tuple(GeneralVoiceSource.find(folder, tuple(rule_set.emotions))) if folder else ()
    groups = [model.classifier.group for model in models if isinstance(model, ChosenVoiceSource)]
    listening = _also_measuring(extra.listening, groups)
    return Method(rule_set, norms[0], norms[1], (*models, *extra.sources), listening, extra.to_train)


def with_selection(method: Method, selection: Path | None) -> Method:
    """A starting point for training on what ``semo-av select`` chose."""
    choice = Choice.load(selection) if selection else Choice()
    listening = _also_measuring(method.listening, [choice.voice.group] if choice.voice else [])
    return replace(method, choice=choice, listening=listening)


def _also_measuring(listening: Listening, groups: list[str]) -> Listening:
    sets = {*listening.sets, *(extra for group in groups if (extra := VOICE_GROUPS[group].extra))}
    if sets & smile.SETS.keys():
        smile.installed_version()
    return replace(listening, sets=tuple(sorted(sets)))


def _models_in(folder: Path) -> tuple[TrainedSource, ...]:
    return *VoiceModelSource.find(folder), *ChosenVoiceSource.find(folder), *FaceModelSource.find(folder)


def _model_folder(model: str | PathLike[str] | None) -> Path | None:
    named = {"none": None} | dict.fromkeys(("default", *NEURAL_MODELS), SHIPPED_MODEL)
    if model is None or model in named:
        return named[str(model or "default")]
    folder = Path(model)
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such folder, and {unknown('model', str(model), named)}")
    if not any(folder.glob("*.json")):
        raise UsageError(f"{folder}: the folder holds no model; make one with 'semo-av train'")
    return folder
