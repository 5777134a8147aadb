"""Whom a model or a rule set was fitted on, so that a score on those people says so."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from semo_av.analysis.method import Method, load_method
from semo_av.errors import InputError
from semo_av.formats.manifest import Trial, person_key
from semo_av.formats.storage import read_document
from semo_av.paths import short_name
from semo_av.rules.fitting import FITTED
from semo_av.rules.loading import SHIPPED, load_rules
from semo_av.sources.registry import NEURAL_MODELS
from semo_av.training.corpus_names import recognise
from semo_av.training.dataset import Dataset, corpus_of

FORMAT_VERSION = 1
RECORD = "training.json"
FUSION_PEOPLE = ("01", "03", "05", "07", "09")
"""The Javanese people on whom the default fusion weights were chosen."""
CAUTION = "so these figures are too good to expect on new people"

_ALIKE = ("ravdess", "banglaser")
"""Their file names can be the same, so here the manifest knows better."""

People: TypeAlias = Mapping[str, Sequence[str]]
"""From a corpus's name, which may be empty, to people in it."""


def identities(trials: Sequence[Trial]) -> list[tuple[str, str]]:
    """Each trial's corpus and person. A public corpus is known by its file names, whatever the manifest calls it."""
    found = recognise([trial.path for trial in trials])
    stated = [(corpus := corpus_of(trial), trial.person.removeprefix(f"{corpus}:")) for trial in trials]
    return [
        own if not named or (own[0] in _ALIKE and own[1]) else named for own, named in zip(stated, found, strict=True)
    ]


def people_of(trials: Sequence[Trial]) -> dict[str, list[str]]:
    people: dict[str, list[str]] = {}
    for corpus, person in sorted(set(identities(trials))):
        people.setdefault(corpus, []).append(person)
    return people


def forgetting(dataset: Dataset, start: Method) -> Method:
    """A starting point for training, without what was fitted on these people.

    Fitted weights are drawn toward the starting ones, so those count too, in a copy or an extension of a set as well.
    Rules of a modality that the data lack stay, since nothing would take their place.
    """
    trials, rules = [case.trial for case in dataset.cases], start.rules
    spoken, seen = (any(getattr(case.person, part) for case in dataset.cases) for part in ("voice", "face"))
    heard = [
        model for model in start.models if model.kind == "voice_model" and _shared(trials, model.classifier.trained_on)
    ]
    met = bool(_shared(trials, _recorded(rules.name)))
    shipped = bool(_shared(trials, _shipped_voice_people()))
    stale = {"voice_rules": spoken and (met or shipped), "face_rules": seen and met}
    kept = tuple(rule for rule in rules.rules if not (stale.get(rule.source) and rule.keys.source == FITTED))
    return replace(
        start.with_models([model for model in start.models if model not in heard]),
        rules=replace(rules, rules=kept),
        stale_norms=start.stale_norms or stale["voice_rules"] or bool(heard),
    )


def overlaps(trials: Sequence[Trial], rules: str, model: str, *, refitted: bool) -> Iterator[str]:
    """A sentence for each part of the method that has seen these people. ``refitted`` is for ``--train``."""
    # The shipped Whisper head learnt from the same people as the shipped voice model.
    model = "default" if model in NEURAL_MODELS else model
    for folder in () if refitted else dict.fromkeys((model, rules)):
        if count := _shared(trials, _recorded(folder)):
            yield f"{short_name(folder)} was trained on {count} of the people being scored, {CAUTION}."
    corpora = {corpus for corpus, _ in identities(trials)}
    if "london" in corpora:
        yield f"The shipped face network, face norms and default face rules were fitted with the London Set, {CAUTION}."
    if "ckplus" in corpora and rules != "thesis":
        yield f"The default face rules were fitted to summary statistics of 55 of CK+'s people, {CAUTION}."
    if refitted:
        return
    if model in ("default", "none") and (count := _shared(trials, _shipped_voice_people())):
        parts = "model was" if model == "default" else "voice norms and default voice rules were"
        yield f"The shipped {parts} trained on {count} of the people being scored, {CAUTION}. Add --train."
    count = _shared(trials, {"javanese": FUSION_PEOPLE})
    if count and load_rules(rules).fusion == load_rules("default").fusion:
        yield f"The default fusion weights were chosen on {count} of the people being scored, {CAUTION}."


@cache
def _shipped_voice_people() -> People:
    """The shipped voice model, voice norms and default voice rules all come from the same people."""
    return next(source.classifier.trained_on for source in load_method().models if source.kind == "voice_model")


def _recorded(name: str) -> People:
    """The people behind a folder from `train` or `rules fit`, or behind the rules inside one."""
    if name in (*SHIPPED, "none"):
        return {}
    folder = Path(name)
    path = next((path for path in (folder / RECORD, folder.parent / RECORD) if path.is_file()), None)
    people = read_document(path, "training", FORMAT_VERSION).get("people") if path else {}
    if not isinstance(people, dict) or not all(isinstance(names, list) for names in people.values()):
        raise InputError(f"{path}: the list of people is damaged")
    return people


def _shared(trials: Sequence[Trial], trained_on: People) -> int:
    known = {(corpus, person_key(str(person))) for corpus, people in trained_on.items() for person in people if person}
    return len({(corpus, person_key(person)) for corpus, person in identities(trials) if person} & known)
