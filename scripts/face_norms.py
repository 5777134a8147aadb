"""The face norms, from simulated people."""

import numpy as np

from scripts.face_simulation import COLUMN, Simulator
from scripts.face_sources import PEAK_PITCH
from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.emotions import NEUTRAL

NAMES = tuple(name for name in COLUMN if name != "face_width")
COLUMNS = [COLUMN[name] for name in NAMES]

_SAMPLES = 4000
_UNSEEN_PEOPLE = 1.1
"""Deviation of the ways in which faces differ that a hundred people do not show, in each measure's unit."""
_JITTER = 0.4


def _states(simulator: Simulator) -> dict[str, tuple[float, FloatArray]]:
    """For each state, how much it is expected, and samples of its move from rest."""

    def posed(emotion: str, weakest: float, strongest: float) -> FloatArray:
        strength = simulator.rng.uniform(weakest, strongest, (_SAMPLES, 1))
        return strength * simulator.expression(emotion, _SAMPLES, doubt=0.3)

    def speech() -> FloatArray:
        return simulator.speech(_SAMPLES, 2).mean(axis=1)

    states = {NEUTRAL: (2.0, posed(NEUTRAL, 0.5, 1)), "speaking": (1.0, posed(NEUTRAL, 0.5, 1) + speech())}
    for emotion in PEAK_PITCH:
        expected = 0.6 if emotion == "happiness" else 0.15
        states[emotion] = (expected, posed(emotion, 0.7, 1.1))
        states[f"{emotion}, speaking"] = (expected, posed(emotion, 0.3, 0.7) + speech())
    # Much of what a talker's face does is no emotion's pattern. Without a state that spreads evenly around rest, the
    # widest emotion would claim it all and drag the neutral face along.
    either_way = np.vstack([posed(emotion, -0.4, 0.4) for emotion in PEAK_PITCH])[:: len(PEAK_PITCH)]
    states["lively, speaking"] = (0.5, either_way + posed(NEUTRAL, 1.5, 2.5) + speech())
    lids = simulator.blinks(_SAMPLES) * simulator.rng.uniform(0.3, 1, (_SAMPLES, 1))
    states["lids low"] = (0.15, lids + posed(NEUTRAL, 1, 2))
    states["lids low, speaking"] = (0.15, lids + posed(NEUTRAL, 1, 2) + speech())
    smiles = simulator.smiles(2 * _SAMPLES) + simulator.expression(NEUTRAL, 2 * _SAMPLES) / 2
    parted = smiles[:, COLUMN["teeth"]] > 1.5
    return states | {"closed smile": (0.7, smiles[~parted]), "open smile": (0.5, smiles[parted])}


def _covariance(rows: FloatArray, floor: float) -> FloatArray:
    return np.round(np.cov(rows[:, COLUMNS].T) + floor**2 * np.eye(len(NAMES)), 3)


def fit_norms(simulator: Simulator) -> Norms:
    people, states = simulator.people(4 * _SAMPLES), _states(simulator)
    moves = [rows + simulator.pose(len(rows), 0.7) for _, rows in states.values()]
    means = np.array([rows[:, COLUMNS].mean(axis=0) for rows in moves])
    return Norms(
        names=NAMES,
        neutral=np.round(people[:, COLUMNS].mean(axis=0), 2),
        scale=np.ones(len(NAMES)),
        between=_covariance(people, _UNSEEN_PEOPLE),
        states=tuple(states),
        shifts=np.round(means - means[0], 2),
        within=np.array([_covariance(rows, _JITTER) for rows in moves]),
        prior=np.array([prior for prior, _ in states.values()]),
    )
