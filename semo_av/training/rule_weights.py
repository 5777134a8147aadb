"""From labelled trials to fitted rule weights."""

from collections.abc import Mapping

import numpy as np

from semo_av.analysis.method import Method
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.unit_features import STATISTICS, unit_features
from semo_av.analysis.verdict import stack
from semo_av.fusion import Pooled
from semo_av.models.reduction import NONE
from semo_av.rules.fitting import candidates, fit_rules
from semo_av.rules.ruleset import Condition, RuleSet, RuleSource
from semo_av.rules.scoring import Scorecard
from semo_av.training.dataset import Dataset
from semo_av.training.verdicts import scorings

MOST_CONDITIONS = 10
_FITTED: tuple[RuleSource, ...] = ("voice_rules", "face_rules")


def candidate_truths(dataset: Dataset, method: Method, units: tuple[Condition, ...] = ()) -> dict[RuleSource, Pooled]:
    """How true each condition that a fitted rule could use is in each case, pooled as a verdict pools it.

    Where ``units`` are given, face rules may use those alone.
    """
    usable = {source: candidates(method.rules, source, method.voice_norms.names) for source in _FITTED}
    usable["face_rules"] = units or usable["face_rules"]
    cards = {source: Scorecard((), np.empty((0, 0)), conditions) for source, conditions in usable.items()}

    def pooled(scoring: Scoring) -> list[Pooled]:
        span = np.array([scoring.person.start_s]), np.array([scoring.person.end_s])
        found = (scoring.rule_evidence(source, card) for source, card in cards.items())
        return [evidence.over(*span, at_peak=True) for evidence in found if evidence]

    parts = {part.source: part for part in stack([*map(pooled, scorings(dataset, method))])}
    return {source: parts[source] for source in _FITTED if source in parts}


def fitted_rules(
    rules: RuleSet, truths: Mapping[RuleSource, Pooled], labels: np.ndarray, most_conditions: int = MOST_CONDITIONS
) -> RuleSet:
    """Fit each source that has evidence on two emotions or more. A case with an empty label is not used."""
    for source, part in truths.items():
        rows = (part.reliability > 0) & (labels != "")
        if len(set(labels[rows])) > 1:
            conditions, names = part.card.conditions, labels[rows].tolist()
            rules = fit_rules(rules, source, conditions, part.activations[rows], names, most_conditions=most_conditions)
    return rules


def chosen_units(dataset: Dataset, start: Method) -> tuple[Condition, ...]:
    """The units that own a selected column. Empty where nothing is to be selected."""
    recipe, units = start.ensemble.choice.features.face, list(start.rules.face_units)
    rows = [at for at, face in enumerate(dataset.faces) if face and dataset.labels[at]]
    if recipe is None or recipe.selector == NONE or len(set(dataset.labels[rows])) < 2:
        return ()
    from semo_av.models.selectors import fit_reduction

    x = np.array([unit_features(dataset.faces[at], start.rules) for at in rows])
    columns = fit_reduction(recipe.selector, recipe.size, x, dataset.labels[rows]).columns
    return tuple(dict.fromkeys(Condition(units[column // len(STATISTICS)]) for column in columns))
