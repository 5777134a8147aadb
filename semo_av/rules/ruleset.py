"""A checked rule set, as plain frozen data."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.quantity import Quantity
from semo_av.rules.documents import key_form
from semo_av.rules.schema import Affect, Ramp, RuleKeys, UnitKeys
from semo_av.voice.catalog import CUE_NAMES

RuleSource = Literal["voice_rules", "face_rules", "hybrid_rules"]
RULE_SOURCES: tuple[RuleSource, ...] = ("voice_rules", "face_rules", "hybrid_rules")

RAW = "raw_"
"""Prefix of a cue as measured. Without it, a cue is relative to the person's baseline."""
LOUDNESS = Quantity("loudness", "SD", "vocal effort; also decibels, where the baseline is from the same recording")
SPEAKING = Quantity("speaking", "0 or 1", "whether the lips move as in speech")
VOICE_CUES = frozenset({*CUE_NAMES, *(RAW + name for name in CUE_NAMES), LOUDNESS.name})
COVERED = ("upper_covered", "lower_covered")
"""1 where that half of the face is hidden, else 0."""
FACE_CUES = frozenset({*MEASURE_NAMES, *(RAW + name for name in MEASURE_NAMES), SPEAKING.name, *COVERED})
SIDES = ("left", "right")
SIDED_UNITS = ("au1", "au2", "au6", "au12", "au14")
"""The FACS units that are also read on each side of the face."""
_IMPLIED = {"present": "", "shown": "", "absent": "not "}
"""A unit's name already says what is present."""


@dataclass(frozen=True)
class Condition:
    """A cue or a unit with a graded term, or ``all``, ``any`` or ``not`` with parts."""

    subject: str
    ramp: Ramp | None = None
    term: str | None = None
    """The ramp's name, where it has one."""
    parts: tuple["Condition", ...] = ()
    weight: float = 1.0

    def unweighted(self) -> "Condition":
        return replace(self, weight=1.0)

    def leaves(self) -> Iterator["Condition"]:
        """The conditions on single cues and units that make up this one."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()


@dataclass(frozen=True)
class Unit:
    keys: UnitKeys
    when: tuple[Condition, ...]
    reads: frozenset[str]
    """``voice``, ``face`` or both."""

    @property
    def name(self) -> str:
        return self.keys.name or self.keys.id


@dataclass(frozen=True)
class Rule:
    keys: RuleKeys
    when: tuple[Condition, ...]
    source: RuleSource


def shares(item: Unit | Rule) -> list[float]:
    """Each condition's weight, once `combine` is applied."""
    total = sum(abs(condition.weight) for condition in item.when) if item.keys.combine == "mean" else 1
    return [condition.weight / (total or 1) for condition in item.when]


@dataclass(frozen=True)
class RuleSet:
    name: str
    description: str
    emotions: Mapping[str, Affect]
    terms: Mapping[str, Ramp]
    units: Mapping[str, Unit]
    """By id, in key form."""
    rules: tuple[Rule, ...]
    fusion: Mapping[str, float]
    reliability: Mapping[str, tuple[Condition, ...]]
    settings: Mapping[str, float]
    format: int
    prior: Mapping[str, float]
    """How common each emotion is in everyday life, in any unit. Empty where the set does not say."""
    facs: Mapping[str, Unit] = field(repr=False)
    """The FACS units, as conditions name them: ``AU12``, ``AU12_left``. No key has capitals, so none clashes."""

    @cached_property
    def face_units(self) -> dict[str, Unit]:
        return {key: unit for key, unit in self.units.items() if unit.reads == {"face"}}

    def with_emotions(self, names: Mapping[str, str]) -> "RuleSet":
        """The set with only these of its emotions, each under the name that it maps to."""
        rules = (
            replace(rule, keys=rule.keys.model_copy(update={"emotion": kept}))
            for rule in self.rules
            if (kept := [names[name] for name in rule.keys.emotion if name in names])
        )
        emotions = {new: self.emotions.get(old, Affect()) for old, new in names.items()}
        prior = {new: self.prior[old] for old, new in names.items() if old in self.prior}
        return replace(self, rules=tuple(rules), emotions=emotions, prior=prior)

    def spelt_as(self, emotions: Iterable[str]) -> "RuleSet":
        """A rule file reads ``mild joy`` as ``mild_joy``. This gives such names a model's or a manifest's spelling."""
        spellings = {key_form(name): name for name in emotions}
        return self.with_emotions({name: spellings.get(key_form(name), name) for name in self.emotions})

    def phrase(self, condition: Condition) -> str:
        """The condition in plain words: "lip corners raised", "pitch level lowest"."""
        if condition.parts:
            phrases = [f"({self.phrase(part)})" if part.parts[1:] else self.phrase(part) for part in condition.parts]
            if condition.subject == "not":
                return "not " + " nor ".join(phrases)
            return (" and " if condition.subject == "all" else " or ").join(phrases)
        unit = self.units.get(condition.subject)
        words = unit.name if unit else condition.subject.replace("_", " ")
        if condition.subject in self.facs:
            words += f" ({self.facs[condition.subject].name})"
        if condition.term in _IMPLIED:
            return _IMPLIED[condition.term] + words
        if condition.term:
            return f"{words} {condition.term.replace('_', ' ')}"
        if ramp := condition.ramp:
            return f"{words} {'above' if ramp.to > ramp.start else 'below'} {ramp.start:g}"
        return words

    def region(self, condition: Condition) -> str:
        subject = next(condition.leaves()).subject
        unit = self.units.get(subject) or self.facs.get(subject)
        return unit.keys.region if unit else "voice" if subject in VOICE_CUES else "other"
