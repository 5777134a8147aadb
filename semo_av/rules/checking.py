"""From merged files to a rule set in which every name is known."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any

from semo_av.emotions import canonical_emotion
from semo_av.errors import RuleError, unknown
from semo_av.rules.conditions import GROUPS, Vocabulary, subjects_of
from semo_av.rules.documents import Place, key_form
from semo_av.rules.ruleset import FACE_CUES, SIDED_UNITS, SIDES, VOICE_CUES, Condition, Rule, RuleSet, RuleSource, Unit
from semo_av.rules.schema import FORMAT_VERSION, Affect, Ramp, RuleKeys, UnitKeys

MAX_UNIT_DEPTH = 16


@dataclass(frozen=True)
class Entry:
    """A unit's or a rule's keys, and where each was last set."""

    keys: dict[str, Any]
    places: dict[str, Place]

    def place(self, key: str) -> Place:
        return self.places.get(key, self.places["id"])


@dataclass
class Draft:
    format: int | None = None
    """The first that a file states, from the set at the top of the chain down."""
    description: str = ""
    emotions: dict[str, Affect] = field(default_factory=dict)
    removed_emotions: set[str] = field(default_factory=set)
    """Inherited ones that the set has only if one of its rules names them."""
    terms: dict[str, Ramp] = field(default_factory=dict)
    units: dict[str, Entry] = field(default_factory=dict)
    rules: dict[str, Entry] = field(default_factory=dict)
    fusion: dict[str, float] = field(default_factory=dict)
    prior: dict[str, tuple[float, Place]] = field(default_factory=dict)
    reliability: dict[str, tuple[Any, Place]] = field(default_factory=dict)
    settings: dict[str, float] = field(default_factory=dict)


def check(name: str, draft: Draft, facs_units: Mapping[str, Unit]) -> RuleSet:
    facs = facs_subjects(facs_units)
    vocabulary = Vocabulary(draft.terms, _unit_names(draft.units), facs.keys())
    mistakes: list[str] = []
    conditions = {}
    for section, entries in (("units", draft.units), ("rules", draft.rules)):
        for key, entry in entries.items():
            with _noting(mistakes):
                conditions[section, key] = vocabulary.parse(entry.keys.get("when"), entry.place("when"))
    emotions = {}
    for key, entry in draft.rules.items():
        with _noting(mistakes):
            emotions[key] = _emotions(entry, draft.emotions)
    if mistakes:
        raise RuleError("\n".join(mistakes))
    units = _units(draft.units, {key: conditions["units", key] for key in draft.units})
    rules = tuple(
        Rule(
            RuleKeys.model_validate(entry.keys | {"emotion": emotions[key], "when": None}),
            conditions["rules", key],
            source_of(conditions["rules", key], units),
        )
        for key, entry in draft.rules.items()
    )
    reliability = {}
    for modality, (when, place) in draft.reliability.items():
        reliability[modality] = vocabulary.parse(when, place)
        if _reads(reliability[modality], units) != {modality}:
            raise place.error(f"the reliability of the {modality} can use only cues of the {modality}")
    absent = draft.removed_emotions.difference(*emotions.values())
    known = {emotion: affect for emotion, affect in draft.emotions.items() if emotion not in absent}
    for emotion, (_, place) in draft.prior.items():
        if emotion not in draft.emotions:
            raise place.error(unknown("emotion", emotion, known))
    prior = {emotion: share for emotion, (share, _) in draft.prior.items() if emotion in known}
    return RuleSet(
        name,
        draft.description,
        known,
        draft.terms,
        units,
        rules,
        draft.fusion,
        reliability,
        draft.settings,
        draft.format or FORMAT_VERSION,
        prior,
        facs,
    )


def facs_subjects(units: Mapping[str, Unit]) -> dict[str, Unit]:
    """The numbered units in their order, and then the sides of those that have them."""
    keys = sorted((key for key in units if key.startswith("au")), key=lambda key: int(key[2:]))
    sided = {f"{key.upper()}_{side}": units[key] for key in keys if key in SIDED_UNITS for side in SIDES}
    return {key.upper(): units[key] for key in keys} | sided


def source_of(conditions: Sequence[Condition], units: Mapping[str, Unit]) -> RuleSource:
    """A rule belongs to the voice, the face or both, by the cues that it reads."""
    reads = _reads(conditions, units)
    return "hybrid_rules" if len(reads) > 1 else "voice_rules" if "voice" in reads else "face_rules"


@contextmanager
def _noting(mistakes: list[str]) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        mistakes.append(str(error))


def _unit_names(entries: Mapping[str, Entry]) -> dict[str, str]:
    names: dict[str, str] = {}
    for key, entry in entries.items():
        for label in ("id", "name"):
            name = key_form(entry.keys.get(label) or key)
            if names.setdefault(name, key) != key or name in {*VOICE_CUES, *FACE_CUES, *GROUPS, "weight", "of"}:
                raise entry.place(label).error(f"'{name}' already names a cue or another unit; choose another {label}")
    return names


def _emotions(entry: Entry, known: Mapping[str, Affect]) -> list[str]:
    emotions = [canonical_emotion(key_form(name)) for name in entry.keys.get("emotion", [])]
    if not emotions:
        raise entry.place("emotion").error(f"rule '{entry.keys['id']}' names no 'emotion'")
    for emotion in emotions:
        if emotion not in known:
            cause = unknown("emotion", emotion, known)
            raise entry.place("emotion").error(f"{cause} A new emotion is listed under 'emotions' first.")
    return emotions


def _units(entries: Mapping[str, Entry], conditions: Mapping[str, tuple[Condition, ...]]) -> dict[str, Unit]:
    needs = {key: sorted(subjects_of(when) & entries.keys()) for key, when in conditions.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        circle = error.args[1]
        raise entries[circle[0]].place("when").error(f"units defined in a circle: {' → '.join(circle)}") from error
    units: dict[str, Unit] = {}
    depths: dict[str, int] = {}
    for key in order:
        depths[key] = 1 + max((depths[other] for other in needs[key]), default=0)
        if depths[key] > MAX_UNIT_DEPTH:
            raise entries[key].place("when").error(f"units refer to one another more than {MAX_UNIT_DEPTH} deep")
        keys = UnitKeys.model_validate(entries[key].keys | {"when": None})
        units[key] = Unit(keys, conditions[key], _reads(conditions[key], units))
        if keys.episodes and len(units[key].reads) > 1:
            raise entries[key].place("episodes").error("a unit with episodes reads the face or the voice, not both")
    return {key: units[key] for key in entries}


def _reads(conditions: Sequence[Condition], units: Mapping[str, Unit]) -> frozenset[str]:
    return frozenset().union(
        *(
            units[subject].reads if subject in units else {"voice" if subject in VOICE_CUES else "face"}
            for subject in subjects_of(conditions)
        )
    )
