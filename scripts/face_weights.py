"""The default set's face weights, from simulated clips."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from scripts.face_clips import blinking, held, posed, speaking, truths, without_baseline
from scripts.face_simulation import Simulator
from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.rules.fitting import FITTED
from semo_av.rules.ruleset import Condition, Rule, RuleSet
from semo_av.rules.schema import RuleKeys

_CLIPS = 3000
_INVERSE_PENALTY = 0.25
_SMALLEST_WEIGHT = 1.0
_SMILES = 0.25
# Units that only repeat others, and those of the head and gaze, which the simulation moves at random.
_LEFT_OUT = {"su0", "su1", "su2", "su13", "su16", "su17", "su27", "moved", "blink", "averted", "steady"}


def _lessons(simulator: Simulator, norms: Norms, emotion: str) -> Iterator[FloatArray]:
    """The clips that teach one emotion. Their shares set its place against the others."""

    def some(share: float, strength: tuple[float, float] = (1, 1), pose: float = 0.5) -> FloatArray:
        return posed(simulator, emotion, round(share * _CLIPS), strength, pose=pose)

    def strangers(clips: FloatArray) -> FloatArray:
        return without_baseline(simulator, norms, clips)

    if emotion == NEUTRAL:
        yield from (some(0.5), some(0.5, pose=2), blinking(simulator, some(0.1)), strangers(some(0.1)))
        yield from (speaking(simulator, some(0.7, pose=1.5)), strangers(speaking(simulator, some(0.2))))
        return
    yield from (some(0.65), some(0.1, (0.5, 0.9)), strangers(some(0.05)))
    yield from (speaking(simulator, some(0.15, (0.2, 0.8), 1)), strangers(speaking(simulator, some(0.05, (0.4, 0.8)))))
    if emotion == "happiness":
        smiles = held(simulator.smiles(round(_SMILES * _CLIPS)))
        talking = speaking(simulator, smiles[::2])
        yield from (smiles, strangers(smiles), talking, strangers(talking))


def fit_weights(simulator: Simulator, norms: Norms, rules: RuleSet) -> RuleSet:
    """Replace the set's fitted face rules. The lasso keeps them short, and their scores a little modest."""
    units = {key: unit for key, unit in rules.face_units.items() if not key.endswith("_face")}
    keys = [key for key, unit in units.items() if key not in _LEFT_OUT and unit.keys.region != "head"]
    conditions = tuple(Condition(key) for key in (*keys, "speaking"))
    lessons = [(emotion, clips) for emotion in EMOTIONS for clips in _lessons(simulator, norms, emotion)]
    table = np.vstack([truths(rules, norms, clips, conditions) for _, clips in lessons])
    labels = [emotion for emotion, clips in lessons for _ in clips]
    model = LogisticRegression(C=_INVERSE_PENALTY, l1_ratio=1, solver="saga", tol=1e-3, random_state=0)
    model.fit(table, labels)
    weights = np.where(np.abs(model.coef_) < _SMALLEST_WEIGHT, 0, model.coef_).astype(float).round(1)
    bases = model.intercept_ + (model.coef_ - weights) @ table.mean(axis=0)
    fitted = [
        Rule(
            RuleKeys(id=f"face-{emotion}", source=FITTED, emotion=[emotion], base=round(float(base), 1)),
            tuple(replace(conditions[column], weight=float(row[column])) for column in np.argsort(-row) if row[column]),
            "face_rules",
        )
        for emotion, base, row in zip(model.classes_.tolist(), bases, weights, strict=True)
    ]
    replaced = {rule.keys.id for rule in fitted}
    return replace(rules, rules=(*(rule for rule in rules.rules if rule.keys.id not in replaced), *fitted))
