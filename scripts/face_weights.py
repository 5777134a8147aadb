"""The default set's face weights, with every sign held to what FACS and the thesis say of each emotion."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

from scripts.face_corpora import LOOKS, London, Photographs
from scripts.face_norms import LINES, measured
from scripts.face_signs import AGAINST, SIGNS
from semo_av.arrays import FloatArray
from semo_av.baseline.face import population_centres
from semo_av.baseline.norms import Norms
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.rules.fitting import FITTED
from semo_av.rules.ruleset import RAW, SPEAKING, Condition, Rule, RuleSet
from semo_av.rules.schema import RuleKeys
from semo_av.rules.scoring import Readings

_SAMPLES = 1000
_SMALLEST_WEIGHT = 0.6
_LASSO, _RIDGE = 4e-5, 1e-6
_SHARES = {"known": 1.0, "stranger": 0.1, "unposed": 0.1, "london": 0.06}
"""What each kind of material counts for, in each emotion."""
_POSED_WORTH = {"anger": 1.4}
"""Posed anger moves the face least, and with equal worth a quarter of it goes to disgust."""


class LabelledFaces(NamedTuple):
    changes: FloatArray
    """Shape (faces, measures): from each person's rest, known or guessed."""
    raw: FloatArray
    targets: FloatArray
    """Shape (faces, emotions): how much each face counts for each."""


def truths(rules: RuleSet, norms: Norms, faces: LabelledFaces, conditions: tuple[Condition, ...]) -> FloatArray:
    cues = dict(zip(norms.names, faces.changes.T, strict=True))
    cues |= {RAW + name: values for name, values in zip(norms.names, faces.raw.T, strict=True)}
    cues[SPEAKING.name] = np.zeros(len(faces.raw))
    return Readings(rules, cues.__getitem__).truths(conditions, len(faces.raw))


def strangers(norms: Norms, faces: FloatArray, targets: FloatArray) -> LabelledFaces:
    """Faces whose rest must be guessed from the population."""
    return LabelledFaces(faces - population_centres(norms, faces, still=True), faces, targets)


def _all(emotion: str, count: int, share: float) -> FloatArray:
    return np.tile((np.array(EMOTIONS) == emotion) * share / count, (count, 1))


def _photographed(norms: Norms, faces: Photographs, london: London) -> Iterator[LabelledFaces]:
    votes, count = faces.votes**2 / (faces.votes**2).sum(axis=1, keepdims=True), len(london.people)
    yield strangers(norms, measured(faces.measures), _SHARES["unposed"] * votes / votes.sum(axis=0))
    for look, emotion in LOOKS.items():
        yield strangers(norms, measured(london.measures[look]), _all(emotion, count, 2 * _SHARES["london"]))
    smiles = _all("happiness", count, _SHARES["london"])
    yield LabelledFaces(measured(london.change("smiling")), measured(london.measures["smiling"]), smiles)


def _posed(norms: Norms, resting: FloatArray) -> Iterator[LabelledFaces]:
    """Only face-shapes has a person's own rest beside all six emotions. These are samples of its moves."""
    rng = np.random.default_rng(0)
    for emotion in EMOTIONS:
        at = norms.states.index(emotion if emotion == NEUTRAL else f"{emotion}, posed")
        moves = rng.multivariate_normal(norms.shifts[at], norms.within[at], _SAMPLES)
        # Smooth skin, blur and flat light hide the lines of many faces altogether.
        moves[: _SAMPLES // 2, LINES] = rng.normal(0, 0.8, (_SAMPLES // 2, len(LINES)))
        targets = _all(emotion, _SAMPLES, _POSED_WORTH.get(emotion, 1))
        yield LabelledFaces(moves, norms.neutral + moves, _SHARES["known"] * targets)
        yield strangers(norms, rng.choice(resting, _SAMPLES) + moves, _SHARES["stranger"] * targets)


def _regress(table: FloatArray, targets: FloatArray, signs: FloatArray) -> FloatArray:
    """A lasso whose weights keep their signs, or are zero where the sign is. The last row is the free base."""

    def loss(flat: FloatArray) -> tuple[float, FloatArray]:
        weights = flat.reshape(signs.shape)
        log_p = log_softmax(table @ weights.astype(table.dtype), axis=1)
        slope = table.T @ (np.exp(log_p) * targets.sum(axis=1, keepdims=True) - targets)
        cost = _LASSO * signs * weights + _RIDGE * weights**2
        return cost.sum() - (targets * log_p).sum(dtype=float), (slope + _LASSO * signs + 2 * _RIDGE * weights).ravel()

    lowest, highest = np.where(signs < 0, -np.inf, 0), np.where(signs > 0, np.inf, 0)
    lowest[-1], highest[-1] = -np.inf, np.inf
    bounds = Bounds(lowest.ravel(), highest.ravel())
    best = minimize(loss, np.zeros(signs.size), jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-7})
    return best.x.reshape(signs.shape)


def fit_weights(faces: Photographs, london: London, norms: Norms, rules: RuleSet) -> RuleSet:
    """Replace the set's fitted face rules."""
    keys = {unit.name: key for key, unit in rules.face_units.items()}
    names = list(dict.fromkeys(name for listed in (*SIGNS.values(), *AGAINST.values()) for name in listed))
    conditions = tuple(Condition(keys[name]) for name in names)
    resting = measured(np.vstack([london.measures["neutral"], faces.measures[faces.voted(NEUTRAL, 9)][:200]]))
    lessons = [*_photographed(norms, faces, london), *_posed(norms, resting)]
    table = np.vstack([truths(rules, norms, lesson, conditions) for lesson in lessons])
    table = np.hstack([table, np.ones_like(table[:, :1])])
    targets = np.vstack([lesson.targets for lesson in lessons], dtype=np.float32)
    targets /= targets.sum()
    signs = np.array([[(name in SIGNS[one]) - (name in AGAINST[one]) for one in EMOTIONS] for name in (*names, "")])
    kept = np.abs(_regress(table, targets, signs)) >= _SMALLEST_WEIGHT
    weights = _regress(table, targets, signs * kept).round(1)
    fitted = [
        Rule(
            RuleKeys(id=f"face-{emotion}", source=FITTED, emotion=[emotion], base=float(column[-1])),
            tuple(
                replace(conditions[row], weight=float(column[row])) for row in np.argsort(-column[:-1]) if column[row]
            ),
            "face_rules",
        )
        for emotion, column in zip(EMOTIONS, weights.T, strict=True)
    ]
    replaced = {rule.keys.id for rule in fitted}
    return replace(rules, rules=(*(rule for rule in rules.rules if rule.keys.id not in replaced), *fitted))
