"""Fitting a whole method to labelled trials: norms, rule weights, classifiers and the fusion."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from semo_av.analysis.method import Method
from semo_av.analysis.voice_evidence import VoiceReading
from semo_av.arrays import BoolArray
from semo_av.errors import InputError
from semo_av.fusion import Pooled
from semo_av.models.voice_training import fit_voice_norms
from semo_av.paths import short_name
from semo_av.rules.ruleset import RuleSet, RuleSource
from semo_av.sources.registry import fit_sources
from semo_av.sources.source import TrainingSet
from semo_av.training.dataset import Dataset
from semo_av.training.folds import person_folds
from semo_av.training.fusion_weights import fit_weights, lessons_of
from semo_av.training.provenance import forgetting, identities
from semo_av.training.rule_weights import MOST_CONDITIONS, candidate_truths, chosen_units, fitted_rules
from semo_av.training.verdicts import judge, scorings, with_faces_read

INNER_FOLDS = 3
_ENOUGH_HELD_OUT = 600
"""Trials. So few weights gain nothing from more, and each inner fold fits everything again."""
_UNPROVEN_WEIGHT = 0.1
"""For a classifier that the inner folds were too small to fit, and so to test."""
_FEWEST_FOR_NORMS = 5
"""People. Fewer cannot show how voices differ, and the starting norms serve better."""


def train_method(dataset: Dataset, start: Method, *, seed: int = 0) -> Method:
    """A method for the dataset's emotions. What the data cannot teach, such as an absent modality, stays as it starts.

    The fusion weights are chosen on people whom the other parts have not seen. On their own training trials the
    most flexible source would look best, and every source would look surer than it is.
    """
    _check_emotions(dataset)
    if start.ensemble.asked and not len(training_set(dataset, start).utterances):
        raise InputError("a neural model needs speech from two people or more, and two utterances of each emotion")
    dataset, start = with_faces_read(dataset, start), forgetting(dataset, start)
    rules = start.rules.spelt_as(dataset.emotions).with_emotions({name: name for name in dataset.emotions})
    start, tests = replace(start, rules=rules), _inner_tests(dataset, seed)
    inner = [_with_norms(dataset.select(~test), start) for test in tests]
    start, unseen = _with_norms(dataset, start), _read_unseen(dataset, tests, inner)
    truths, lessons = candidate_truths(unseen, start), []
    for test, method in islice(zip(tests, inner, strict=True), _folds_needed(tests)):
        held_out = unseen.select(test)
        lessons += lessons_of(
            judge(held_out, _fitted(unseen, ~test, method, truths)), held_out.labels, dataset.emotions
        )
    everyone = np.ones(len(dataset.cases), bool)
    if len({id(one.voice_norms) for one in (start, *inner)}) not in (1, len(inner) + 1):
        # Only some folds had people enough for norms of their own, so their readings are not on the final scale.
        unseen, truths = dataset, candidate_truths(dataset, start)
    method = _fitted(unseen, everyone, start, truths)
    weights = {model.name: _UNPROVEN_WEIGHT for model in method.models} | fit_weights(lessons)
    fusion, settings = dict(method.rules.fusion), dict(method.rules.settings)
    settings["voice_model_beside_whisper"] = 1  # The weights are fitted together.
    if not method.models:  # The weights that are fitted here are those of rules alone.
        fusion |= {
            name: fusion[name] and max(fusion[name], settings["rules_alone_weight"])
            for name in ("voice_rules", "face_rules")
        }
        settings["rules_alone_weight"] = 0
    return replace(
        method,
        rules=replace(
            method.rules, description=_description(dataset, start), fusion=fusion | weights, settings=settings
        ),
    )


def train_rules(dataset: Dataset, start: Method, most_conditions: int = MOST_CONDITIONS) -> RuleSet:
    """A rule set alone. It keeps its other emotions and its fusion weights, and goes with the same norms as before."""
    _check_emotions(dataset)
    start = replace(start, rules=start.rules.spelt_as(dataset.emotions))
    rules = fitted_rules(start.rules, candidate_truths(dataset, start), dataset.labels, most_conditions)
    if rules is start.rules:
        raise InputError("no rule can be fitted: neither speech nor a face was found in trials of two emotions")
    return replace(rules, description=_description(dataset, start))


def _description(dataset: Dataset, start: Method) -> str:
    return f"Weights fitted to {np.sum(dataset.labels != '')} trials, from '{short_name(start.rules.name)}'."


def training_set(dataset: Dataset, start: Method) -> TrainingSet:
    corpora = np.array([corpus for corpus, _ in identities([case.trial for case in dataset.cases])])
    people = [case.person for case in dataset.cases]
    return TrainingSet(people, dataset.labels, dataset.people, corpora, tuple(start.rules.emotions), start.face_norms)


def _check_emotions(dataset: Dataset) -> None:
    shown = {case.trial.label for case in dataset.cases if case.person.voice or case.person.face} - {""}
    if len(shown) < 2:
        raise InputError(f"training needs speech or a face in trials of at least two emotions, and found {len(shown)}")


def _with_norms(dataset: Dataset, start: Method) -> Method:
    trials = training_set(dataset, start)
    rows = trials.utterances
    if len(rows) and (len(set(dataset.people[rows])) >= _FEWEST_FOR_NORMS or start.stale_norms):
        cues = np.vstack([one.voice.cues for one in trials.speakers if one.voice])
        norms = fit_voice_norms(cues, dataset.labels[rows].tolist(), dataset.people[rows].tolist())
        start = replace(start, voice_norms=norms)
    return start


def _read_unseen(dataset: Dataset, tests: Sequence[BoolArray], methods: Sequence[Method]) -> Dataset:
    """Each voice read against norms that were fitted without it, as a new person's will be."""
    voices: list[VoiceReading | None] = [None] * len(dataset.cases)
    for test, method in zip(tests, methods, strict=True):
        for at, scoring in zip(np.flatnonzero(test), scorings(dataset.select(test), method), strict=True):
            voices[at] = scoring.voice
    return replace(dataset, voices=tuple(voices))


def _fitted(dataset: Dataset, rows: BoolArray, start: Method, truths: Mapping[RuleSource, Pooled]) -> Method:
    """Rules and sources from some of the cases. ``truths`` are those of all, for every candidate condition."""
    part = dataset.select(rows)
    if units := chosen_units(part, start):
        truths = candidate_truths(dataset, start, units)
    rules = fitted_rules(start.rules, truths, np.where(rows, dataset.labels, ""))
    return replace(start, rules=rules, ensemble=fit_sources(training_set(part, start), start.ensemble))


def _folds_needed(tests: Sequence[BoolArray]) -> int:
    return 1 + int(np.searchsorted(np.cumsum(np.sum(tests, axis=1)), _ENOUGH_HELD_OUT))


def _inner_tests(dataset: Dataset, seed: int) -> list[BoolArray]:
    """The cases of each inner fold. One person's own model can only hold out trials."""
    labelled = dataset.labels != ""
    units = dataset.people if len(set(dataset.people[labelled])) > 1 else dataset.positions.astype(str)
    among = units[labelled].tolist()
    folds = person_folds(units.tolist(), min(INNER_FOLDS, len(set(among))), among=among, seed=seed)
    return [fold.test for fold in folds]
