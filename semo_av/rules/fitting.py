"""Fitting signed rule weights to labelled recordings, with few enough conditions to read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.rules.checking import source_of
from semo_av.rules.ruleset import LOUDNESS, Condition, Rule, RuleSet, RuleSource
from semo_av.rules.schema import Affect, RuleKeys
from semo_av.rules.scoring import scorecard

FITTED = "fitted weights"
"""The `source` of a rule whose weights come from data."""


def candidates(rules: RuleSet, source: RuleSource, voice_cues: Sequence[str] = ()) -> tuple[Condition, ...]:
    """The source's own conditions, and with them each expressive face unit, or each voice cue high and low."""
    found = list(scorecard(rules, source, ()).conditions)
    if source == "face_rules":
        found += [Condition(key) for key, unit in rules.face_units.items() if unit.keys.expressive]
    if source == "voice_rules":
        cues = (*voice_cues, LOUDNESS.name)
        found += [Condition(cue, rules.terms[term], term) for cue in cues for term in ("high", "low")]
    return tuple(dict.fromkeys(found))


def fit_rules(
    rules: RuleSet,
    source: RuleSource,
    conditions: Sequence[Condition],
    truths: FloatArray,
    labels: Sequence[str],
    *,
    most_conditions: int = 8,
    penalty: float = 0.3,
) -> RuleSet:
    """Replace the source's rules for the labelled emotions by one fitted rule each.

    ``truths`` has a row a recording and a column a condition. The fit is a multinomial logistic regression with
    balanced classes, drawn toward the set's present weights by ``penalty`` and pruned step by step. Emotions without
    a labelled recording keep their rules.
    """
    emotions, classes = np.unique(np.asarray(labels), return_inverse=True)
    names = [str(emotion) for emotion in emotions]
    design = np.hstack([truths, np.ones((len(truths), 1))])
    present = _present_weights(rules, source, conditions, names)
    kept = np.ones(present.shape, bool)
    weights = _regress(design, classes, present, kept, penalty, present)
    while (count := int(kept[:-1].sum(axis=0).max())) > most_conditions:
        importance = np.where(kept[:-1], np.abs(weights[:-1]) * truths.std(axis=0)[:, None], -1)
        ranks = (-importance).argsort(axis=0, kind="stable").argsort(axis=0)
        kept[:-1] = ranks < max(most_conditions, count * 3 // 4)
        weights = _regress(design, classes, present, kept, penalty, weights)
    weights = np.round(weights, 2)
    fitted = []
    for emotion, column in zip(names, weights.T, strict=True):
        order = [row for row in np.argsort(-column[:-1], kind="stable") if column[row]] or [0]
        when = tuple(replace(conditions[row], weight=float(column[row])) for row in order)
        rule_id = f"{source.removesuffix('_rules')}-{emotion}"
        keys = RuleKeys(id=rule_id, source=FITTED, emotion=[emotion], base=float(column[-1]))
        fitted.append(Rule(keys, when, source_of(when, rules.units)))
    known = {name: Affect() for name in names if name not in rules.emotions}
    return replace(rules, emotions={**rules.emotions, **known}, rules=(*_untouched(rules, source, names), *fitted))


def _untouched(rules: RuleSet, source: RuleSource, fitted: Sequence[str]) -> list[Rule]:
    kept = []
    for rule in rules.rules:
        emotions = [name for name in rule.keys.emotion if rule.source != source or name not in fitted]
        if emotions:
            kept.append(replace(rule, keys=rule.keys.model_copy(update={"emotion": emotions})))
    return kept


def _present_weights(
    rules: RuleSet, source: RuleSource, conditions: Sequence[Condition], emotions: Sequence[str]
) -> FloatArray:
    """Shape (conditions + 1, emotions); the last row is the base."""
    card = scorecard(rules, source, emotions)
    weights = card.weights(len(card.conditions))
    by_condition = dict(zip(card.conditions, weights, strict=False))
    return np.array([*(by_condition.get(condition, np.zeros(len(emotions))) for condition in conditions), weights[-1]])


def _regress(
    design: FloatArray, classes: IntArray, prior: FloatArray, kept: BoolArray, penalty: float, start: FloatArray
) -> FloatArray:
    targets = np.eye(prior.shape[1])[classes]
    balance = (targets / targets.mean(axis=0)).mean(axis=1, keepdims=True)

    def loss(free: FloatArray) -> tuple[float, FloatArray]:
        weights = np.zeros(prior.shape)
        weights[kept] = free
        log_p = log_softmax(design @ weights, axis=1)
        drift = free - prior[kept]
        gradient = (design.T @ (balance * (np.exp(log_p) - targets)))[kept] + penalty * drift
        return -(balance * targets * log_p).sum() + penalty * drift @ drift / 2, gradient

    weights = np.zeros(prior.shape)
    weights[kept] = minimize(loss, start[kept], jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    return weights
