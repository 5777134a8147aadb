"""The grammar of ``when``: from YAML to conditions, and back."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from semo_av.errors import unknown
from semo_av.rules.documents import Place, key_form
from semo_av.rules.ruleset import FACE_CUES, SPEAKING, VOICE_CUES, Condition, RuleSet
from semo_av.rules.schema import Ramp, RuleKeys, UnitKeys, Weighted, validate

GROUPS = {"all": "all", "and": "all", "any": "any", "or": "any", "not": "not"}
_RAMP_KEYS = ("from", "to", "fade_from", "fade_to")
_ITEM_KEYS = {*RuleKeys.model_fields, *UnitKeys.model_fields}
_FACS_NAME = re.compile(r"au_?0*(\d+)(_left|_right)?")


@dataclass(frozen=True)
class Vocabulary:
    """The names that a condition may use."""

    terms: Mapping[str, Ramp]
    units: Mapping[str, str]
    """From each unit's id, and from its name, to its id."""
    facs: Collection[str]

    def parse(self, when: Any, place: Place, *, grouped: bool = False) -> tuple[Condition, ...]:
        """A mapping of conditions, a list of such mappings, or the name of a unit."""
        if not when:
            raise place.error(f"conditions are missing; {_advice(place)}")
        if isinstance(when, str):
            return (self._condition(key_form(when), {}, place, grouped),)
        if isinstance(when, list):
            return tuple(one for at, item in enumerate(when) for one in self.parse(item, place[at], grouped=grouped))
        conditions = tuple(self._condition(key, value, place[key], grouped) for key, value in when.items())
        if grouped and any(condition.weight != 1 for condition in conditions):
            raise place.error("a condition inside all, any or not has no weight; give the weight to the group")
        return conditions

    def _condition(self, key: str, value: Any, place: Place, grouped: bool) -> Condition:
        if key in GROUPS:
            return self._group(GROUPS[key], value, place)
        subject = self._subject(key, place, grouped)
        graded = subject == SPEAKING.name or subject not in VOICE_CUES | FACE_CUES
        if isinstance(value, str):
            value = {"weight" if value[:1] in set("+-−.0123456789") else "is": value} if value else {}
        if not isinstance(value, dict):
            raise place.error(f"'{key}' takes one term, such as 'high'; for several, use 'any' with a list")
        for name in value.keys() - {*_RAMP_KEYS, "is", "weight"}:
            raise place[name].error(unknown("key", name, [*_RAMP_KEYS, "is", "weight"]))
        keys = validate(Weighted, {name: item for name, item in value.items() if name not in _RAMP_KEYS}, place)
        ramp_keys = {name: item for name, item in value.items() if name in _RAMP_KEYS}
        if keys.term is None:
            if not ramp_keys and not graded:
                raise place.error(f"'{key}' needs a term, such as 'high', or a ramp, such as {{from: 1, to: 3}}")
            return Condition(subject, validate(Ramp, ramp_keys, place) if ramp_keys else None, weight=keys.weight)
        if ramp_keys:
            raise place.error("give a term with 'is', or a ramp with 'from' and 'to', but not both")
        term = key_form(keys.term)
        if term not in self.terms:
            raise place["is"].error(unknown("term", keys.term, [name.replace("_", " ") for name in self.terms]))
        return Condition(subject, self.terms[term], term, weight=keys.weight)

    def _subject(self, key: str, place: Place, grouped: bool) -> str:
        """A set's own unit called AU12 takes the place of the FACS unit, under every spelling."""
        if key in self.units or key in VOICE_CUES | FACE_CUES:
            return self.units.get(key, key)
        if subject := _facs_subject(key):
            own = (unit for name, unit in self.units.items() if _facs_subject(name) == subject)
            if (found := next(own, subject)) != subject or subject in self.facs:
                return found
            alike = [name.replace("_", " ") for name in self.facs if ("_" in name) == ("_" in subject)]
            raise place.error(f"{subject.replace('_', ' ')} is not measured; there are {', '.join(alike)}")
        if key in _ITEM_KEYS:
            raise place.error(f"'{key}' is no condition; indent it as far as 'when', and no further")
        names = {*VOICE_CUES, *FACE_CUES, *self.units, *GROUPS, *(["weight"] if grouped else [])}
        raise place.error(unknown("cue", key, sorted(names)))

    def _group(self, kind: str, value: Any, place: Place) -> Condition:
        weight = 1.0
        if isinstance(value, dict) and "weight" in value:
            weight = validate(Weighted, {"weight": value["weight"]}, place).weight
            value = {key: item for key, item in value.items() if key != "weight"}
        if isinstance(value, dict) and list(value) == ["of"]:
            value, place = value["of"], place["of"]
        return Condition(kind, parts=self.parse(value, place, grouped=True), weight=weight)


def _facs_subject(key: str) -> str | None:
    found = _FACS_NAME.fullmatch(key)
    return found and f"AU{found[1]}{found[2] or ''}"


def _advice(place: Place) -> str:
    owner = next((key for key in place.keys[-1:] if key in GROUPS), "when")
    return f"write lines such as 'pitch_level: high' under '{owner}', indented further than it"


def to_when(conditions: Sequence[Condition], rules: RuleSet) -> Any:
    """The shortest YAML data that `Vocabulary.parse` reads back as these conditions."""
    entries = [_entry(condition, rules) for condition in conditions]
    return dict(entries) if len(dict(entries)) == len(entries) else [{key: value} for key, value in entries]


def ramp_keys(ramp: Ramp) -> dict[str, float]:
    return ramp.model_dump(by_alias=True, exclude_none=True)


def subjects_of(conditions: Iterable[Condition]) -> set[str]:
    return {leaf.subject for condition in conditions for leaf in condition.leaves()}


def _entry(condition: Condition, rules: RuleSet) -> tuple[str, Any]:
    weight = {} if condition.weight == 1 else {"weight": condition.weight}
    if condition.parts:
        parts = to_when(condition.parts, rules)
        if isinstance(parts, list):
            return condition.subject, ({"of": parts} | weight if weight else parts)
        return condition.subject, parts | weight
    name = rules.units[condition.subject].name if condition.subject in rules.units else condition.subject
    if condition.term:
        term = condition.term.replace("_", " ")
        return name, ({"is": term} | weight if weight else term)
    return name, (ramp_keys(condition.ramp) | weight if condition.ramp else condition.weight)
