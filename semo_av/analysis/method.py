"""Everything that turns measurements into scores: rules, norms and trained sources."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.calibration import Calibration
from semo_av.baseline.norms import Norms
from semo_av.baseline.personal import Baseline
from semo_av.emotions import NEUTRAL
from semo_av.errors import UsageError, unknown
from semo_av.face.extractors import FACE_MEASURES
from semo_av.fusion import Judgement, Pooled, Prior, model_card
from semo_av.people.person import Person
from semo_av.rules.loading import load_rules
from semo_av.rules.ruleset import RULE_SOURCES, RuleSet
from semo_av.rules.scoring import Scorecard, scorecard
from semo_av.rules.writing import fingerprint, write_rules
from semo_av.sources.registry import load_ensemble, model_folder, save_sources
from semo_av.sources.source import Ensemble, ModelChoice, Source
from semo_av.voice.extractors import VOICE_CUES

_SHIPPED_NORMS = Path(__file__).parents[1] / "baseline"
_NORMS = {"face_norms": FACE_MEASURES, "voice_norms": VOICE_CUES}


@dataclass(frozen=True)
class Method:
    rules: RuleSet
    face_norms: Norms
    voice_norms: Norms
    ensemble: Ensemble = field(default_factory=Ensemble)
    stale_norms: bool = False
    """Whether the voice norms were made from the people in hand, so that training must replace them."""
    asked_prior: Prior | None = None
    """By default, the rule set decides."""

    @property
    def prior(self) -> Prior:
        return self.asked_prior or ("everyday" if self.rules.prior else "balanced")

    @cached_property
    def prior_shares(self) -> FloatArray:
        """How common each emotion is taken to be. One without a number is as common as the usual one but neutral."""
        stated = {} if self.prior == "balanced" else self.rules.prior or load_rules("default").prior
        usual = np.mean([share for name, share in stated.items() if name != NEUTRAL] or [1.0])
        shares = np.array([stated.get(name, usual) for name in self.emotions], float)
        return shares / shares.sum()

    @cached_property
    def _needs_face(self) -> BoolArray:
        by_rules = {(rule.source == "voice_rules", name) for rule in self.rules.rules for name in rule.keys.emotion}
        heard = {name for model in self.models if model.modality == "voice" for name in model.learnt}
        heard |= {name for is_voice, name in by_rules if is_voice} | {NEUTRAL}
        return np.array([(False, name) in by_rules and name not in heard for name in self.emotions])

    @cached_property
    def weights(self) -> dict[str, float]:
        """The rule set's `fusion`, less what the voice model yields to a Whisper head."""
        weights = dict(self.rules.fusion)
        if any(model.name == "whisper_model" for model in self.models):
            weights["voice_model"] *= self.rules.settings["voice_model_beside_whisper"]
        return weights

    def judgement(self, spans: int, parts: Sequence[Pooled], shares: FloatArray | None = None) -> Judgement:
        """``shares`` take the place of `prior_shares`."""
        shares = self.prior_shares if shares is None else shares
        log_prior = 0.0 if self.prior == "balanced" else np.log(shares * len(shares))
        stated = {name: self.rules.settings[name] for name in ("rules_alone_weight", "prior_weight_with_face")}
        return Judgement(self.emotions, spans, tuple(parts), self.weights, log_prior, self._needs_face, **stated)

    @property
    def models(self) -> tuple[Source, ...]:
        return self.ensemble.sources

    def with_models(self, models: Sequence[Source]) -> "Method":
        return replace(self, ensemble=replace(self.ensemble, sources=tuple(models)))

    @cached_property
    def emotions(self) -> tuple[str, ...]:
        """The rule set's emotions, then any that only a model knows."""
        return tuple(dict.fromkeys([*self.rules.emotions, *(name for model in self.models for name in model.emotions)]))

    @cached_property
    def cards(self) -> dict[str, Scorecard]:
        """How each source's activations add up to scores."""
        rules = {str(source): scorecard(self.rules, source, self.emotions) for source in RULE_SOURCES}
        return rules | {model.name: model_card(model.parts, model.emotions, self.emotions) for model in self.models}

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return {"rules": fingerprint(self.rules)} | {model.name: model.fingerprint for model in self.models}

    def baseline(self, given: Calibration | None = None, own: Sequence[Person] = ()) -> Baseline:
        return Baseline(self.face_norms, self.voice_norms, Assumptions.of(self.rules.settings), given, own)

    def save(self, folder: Path) -> None:
        for name, extractor in _NORMS.items():
            getattr(self, name).save(folder / f"{name}.json", extractor)
        write_rules(self.rules, folder / "rules")
        save_sources(self.models, folder)


def load_method(
    rules: str | PathLike[str] | None = None,
    model: str | PathLike[str] | ModelChoice | None = None,
    prior: Prior | None = None,
    **options: Any,
) -> Method:
    """``model`` is a name, a folder from ``semo-av train``, or a whole choice. ``options`` are its other fields.

    A folder may bring norms and rules. Without a choice of rules, they are the folder's, or else ``default``.
    """
    if prior not in (None, *get_args(Prior)):
        raise UsageError(unknown("prior", str(prior), get_args(Prior)))
    choice = replace(model if isinstance(model, ModelChoice) else ModelChoice(model), **options)
    choice = replace(choice, language=choice.language and choice.language.strip().casefold())
    folder = model_folder(choice)
    rule_set = load_rules(rules or (folder / "rules" if folder and (folder / "rules").is_dir() else "default"))
    return method_of(rule_set, load_ensemble(choice), prior)


def method_of(rule_set: RuleSet, ensemble: Ensemble, prior: Prior | None = None) -> Method:
    folder = model_folder(ensemble.choice)
    # A rule's ramps and weights count in the norms that it was written for.
    shipped = _SHIPPED_NORMS / "rule-format-1" if rule_set.format == 1 else _SHIPPED_NORMS
    face_norms, voice_norms = (
        Norms.load((folder if folder and (folder / f"{name}.json").is_file() else shipped) / f"{name}.json", extractor)
        for name, extractor in _NORMS.items()
    )
    rule_set = rule_set.spelt_as(name for source in ensemble.sources for name in source.emotions)
    sources = [source.among(tuple(rule_set.emotions)) for source in ensemble.sources]
    return Method(rule_set, face_norms, voice_norms, ensemble, asked_prior=prior).with_models(sources)
