"""Fitting a whole method to labelled trials: norms, rule weights, classifiers and the fusion."""

from dataclasses import replace

import numpy as np

from semo_av.analysis.method import Method, TrainedSource
from semo_av.arrays import BoolArray
from semo_av.errors import InputError
from semo_av.models.face_classifier import FaceClassifier
from semo_av.models.voice_training import fit_voice_norms, train_voice_classifier
from semo_av.paths import short_name
from semo_av.rules.ruleset import RuleSet
from semo_av.sources.face_model import FaceModelSource
from semo_av.sources.voice_general import GeneralVoiceSource
from semo_av.sources.voice_model import VoiceModelSource
from semo_av.training.chosen_training import chosen_units, train_chosen_voice
from semo_av.training.dataset import Dataset
from semo_av.training.folds import person_folds
from semo_av.training.fusion_weights import Lesson, fit_weights, lessons_of
from semo_av.training.neural_training import check_neural, train_neural
from semo_av.training.provenance import forgetting, identities
from semo_av.training.rule_weights import MOST_CONDITIONS, candidate_truths, fitted_rules
from semo_av.training.verdicts import judge, with_faces_read
from semo_av.voice.measures import VoiceMeasures

INNER_FOLDS = 3
_ENOUGH_HELD_OUT = 600
"""Trials. So few weights gain nothing from more, and each inner fold fits everything again."""
_UNPROVEN_WEIGHT = 0.1
"""For a classifier that the inner folds were too small to fit, and so to test."""
_FEWEST_OF_AN_EMOTION = 2
_FEWEST_FOR_NORMS = 5
"""People. Fewer cannot show how voices differ, and the starting norms serve better."""


def train_method(dataset: Dataset, start: Method, *, classifiers: bool = True, seed: int = 0) -> Method:
    """A method for the dataset's emotions. What the data cannot teach, such as an absent modality, stays as it starts.

    The fusion weights are chosen on people whom the other parts have not seen. On their own training trials the
    most flexible source would look best, and every source would look surer than it is.
    """
    _check_emotions(dataset)
    check_neural(dataset, start, utterance_rows(dataset, dataset.labels))
    dataset, start = with_faces_read(dataset, start), forgetting(dataset, start)
    rules = start.rules.spelt_as(dataset.emotions).with_emotions({name: name for name in dataset.emotions})
    start = replace(start, rules=rules)
    lessons: list[Lesson] = []
    for test in _inner_tests(dataset, seed):
        held_out, inner = dataset.select(test), _fit_parts(dataset.select(~test), start, classifiers)
        lessons += lessons_of(judge(held_out, inner), held_out.labels, dataset.emotions)
    method = _fit_parts(dataset, start, classifiers)
    weights = {model.name: _UNPROVEN_WEIGHT for model in method.models} | fit_weights(lessons)
    fusion = {**method.rules.fusion, **weights}
    return replace(method, rules=replace(method.rules, description=_description(dataset, start), fusion=fusion))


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


def train_sources(dataset: Dataset, labels: np.ndarray, start: Method) -> tuple[TrainedSource, ...]:
    """Each classifier that these labels are enough for. A case with an empty label is not used."""
    emotions = tuple(start.rules.emotions)
    sources: list[TrainedSource] = [
        GeneralVoiceSource(model, emotions)
        for model in start.models
        if isinstance(model, VoiceModelSource) and len({*model.emotions} & {*emotions}) > 1
    ]
    if len(rows := utterance_rows(dataset, labels)):
        corpora = np.array(identities([case.trial for case in dataset.cases]))[:, 0]
        facts = [one[rows].tolist() for one in (labels, dataset.people, dataset.positions, corpora)]
        if start.choice.voice:
            sources.append(train_chosen_voice(start.choice.voice, dataset, rows, facts))
        else:
            features = np.vstack([voice.features for voice in _voices(dataset, rows)])
            sources.append(VoiceModelSource(train_voice_classifier(features, *facts)))
    videos = {
        at: case.person.face
        for at, case in enumerate(dataset.cases)
        if labels[at] and case.person.face and case.person.timed
    }
    columns = (labels[[*videos]].tolist(), dataset.people[[*videos]].tolist())
    if videos and (face := FaceClassifier.train([*videos.values()], *columns, start.face_norms)):
        sources.append(FaceModelSource(face))
    return (*sources, *train_neural(dataset, labels, rows, start))


def _check_emotions(dataset: Dataset) -> None:
    shown = {case.trial.label for case in dataset.cases if case.person.voice or case.person.face} - {""}
    if len(shown) < 2:
        raise InputError(f"training needs speech or a face in trials of at least two emotions, and found {len(shown)}")


def _fit_parts(dataset: Dataset, start: Method, classifiers: bool) -> Method:
    """Everything but the fusion weights."""
    rows = utterance_rows(dataset, dataset.labels)
    if len(rows) and (len(set(dataset.people[rows])) >= _FEWEST_FOR_NORMS or start.stale_norms):
        cues = np.vstack([voice.cues for voice in _voices(dataset, rows)])
        norms = fit_voice_norms(cues, dataset.labels[rows].tolist(), dataset.people[rows].tolist())
        start = replace(start, voice_norms=norms)
    truths = candidate_truths(dataset, start, chosen_units(dataset, start))
    rules = fitted_rules(start.rules, truths, dataset.labels)
    return replace(start, rules=rules, models=train_sources(dataset, dataset.labels, start) if classifiers else ())


def utterance_rows(dataset: Dataset, labels: np.ndarray) -> np.ndarray:
    """For each labelled utterance, its case. Empty where there is too little speech to fit anything."""
    counts = [len(case.person.voice.start_s) if case.person.voice else 0 for case in dataset.cases]
    rows = np.repeat(np.arange(len(counts)), counts * (labels != ""))
    each = np.unique(labels[rows], return_counts=True)[1]
    enough = len(each) > 1 and each.min() >= _FEWEST_OF_AN_EMOTION and len(set(dataset.people[rows])) > 1
    return rows if enough else rows[:0]


def _voices(dataset: Dataset, rows: np.ndarray) -> list[VoiceMeasures]:
    return [voice for at in np.unique(rows) if (voice := dataset.cases[at].person.voice)]


def _inner_tests(dataset: Dataset, seed: int) -> list[BoolArray]:
    """The cases of each inner fold. One person's own model can only hold out trials."""
    labelled = dataset.labels != ""
    units = dataset.people if len(set(dataset.people[labelled])) > 1 else dataset.positions.astype(str)
    among = units[labelled].tolist()
    folds = person_folds(units.tolist(), min(INNER_FOLDS, len(set(among))), among=among, seed=seed)
    tests = [fold.test for fold in folds]
    return tests[: 1 + np.searchsorted(np.cumsum(np.sum(tests, axis=1)), _ENOUGH_HELD_OUT)]
