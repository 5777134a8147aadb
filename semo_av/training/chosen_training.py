"""Training on a choice from `semo-av select`. The features are selected anew from each fit's own trials."""

import numpy as np

from semo_av.analysis.method import Method
from semo_av.analysis.unit_features import STATISTICS, unit_features
from semo_av.arrays import IntArray
from semo_av.models.reduction import NONE, Recipe
from semo_av.models.selectors import fit_reduction
from semo_av.models.voice_training import train_voice_classifier
from semo_av.rules.ruleset import Condition
from semo_av.sources.voice_chosen import ChosenClassifier, ChosenVoiceSource, classifier_input
from semo_av.training.dataset import Dataset
from semo_av.voice.groups import VOICE_GROUPS


def train_chosen_voice(recipe: Recipe, dataset: Dataset, rows: IntArray, columns: list[list]) -> ChosenVoiceSource:
    """``rows`` has the case of each labelled utterance, and ``columns`` its emotion, person, recording and corpus."""
    heard = [(one.voice, one.encoded) for at in np.unique(rows) if (one := dataset.cases[at].person).voice]
    x = np.vstack([VOICE_GROUPS[recipe.group].read(*one) for one in heard])
    reduction = fit_reduction(recipe.selector, recipe.size, x, np.array(columns[0]))
    features = classifier_input(reduction(x), np.vstack([voice.features for voice, _ in heard]))
    return ChosenVoiceSource(ChosenClassifier(recipe.group, reduction, train_voice_classifier(features, *columns)))


def chosen_units(dataset: Dataset, start: Method) -> tuple[Condition, ...]:
    """The units that own a selected column. Empty where nothing is to be selected."""
    recipe, units = start.choice.face, list(start.rules.face_units)
    rows = [at for at, face in enumerate(dataset.faces) if face and dataset.labels[at]]
    if recipe is None or recipe.selector == NONE or len(set(dataset.labels[rows])) < 2:
        return ()
    x = np.array([unit_features(dataset.faces[at], start.rules) for at in rows])
    columns = fit_reduction(recipe.selector, recipe.size, x, dataset.labels[rows]).columns
    return tuple(dict.fromkeys(Condition(units[column // len(STATISTICS)]) for column in columns))
