"""Clips of simulated faces, and what a rule set reads in them.

Clips have the shape (clips, frames, measures) and hold changes from rest. Each is judged at its middle frame.
"""

import numpy as np

from scripts.face_norms import COLUMNS
from scripts.face_simulation import COLUMN, Simulator
from semo_av.analysis.face_evidence import FaceReading
from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.calibration import Calibration
from semo_av.baseline.face import population_centres
from semo_av.baseline.norms import Norms
from semo_av.baseline.personal import Baseline
from semo_av.emotions import NEUTRAL
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.rules.ruleset import Condition, RuleSet
from semo_av.rules.scoring import scorecard

FPS = 10
FRAMES = 11


def held(moves: FloatArray) -> FloatArray:
    return np.repeat(moves[:, None], FRAMES, axis=1)


def posed(
    simulator: Simulator, emotion: str, count: int, strength: tuple[float, float] = (1, 1), *, pose: float = 0.5
) -> FloatArray:
    """People who hold an expression, at a strength drawn from the range."""
    moves = simulator.expression(emotion, count, doubt=0.3) * simulator.rng.uniform(*strength, (count, 1))
    if emotion != NEUTRAL:
        moves += (1 - np.mean(strength)) * simulator.expression(NEUTRAL, count)
    return held(moves + simulator.pose(count, pose))


def speaking(simulator: Simulator, clips: FloatArray) -> FloatArray:
    return clips + simulator.speech(len(clips), FRAMES)


def blinking(simulator: Simulator, clips: FloatArray) -> FloatArray:
    shut = np.abs(np.arange(FRAMES) - FRAMES // 2) <= 1
    return clips + simulator.blinks(len(clips))[:, None] * shut[:, None]


def without_baseline(simulator: Simulator, norms: Norms, clips: FloatArray) -> FloatArray:
    """The changes as they seem on strangers, whose rest must be guessed from the population."""
    frames = (clips + held(simulator.people(len(clips)))).reshape(-1, len(COLUMN))
    changes = np.zeros_like(frames)
    changes[:, COLUMNS] = frames[:, COLUMNS] - population_centres(norms, frames[:, COLUMNS])
    return changes.reshape(clips.shape)


def truths(rules: RuleSet, norms: Norms, clips: FloatArray, conditions: tuple[Condition, ...]) -> FloatArray:
    """Shape (clips, conditions). The clips are read end to end, on the population's mean face."""
    rest = np.zeros(len(COLUMN))
    rest[COLUMNS] = norms.neutral
    frames = (rest + clips).reshape(-1, len(COLUMN))
    time_s = np.arange(len(frames)) / FPS
    track = FaceTrack(time_s, np.zeros((len(frames), 4)), frames)
    person = Person(0, len(frames) / FPS, time_s, time_s + 1 / FPS, track, None)
    reading = FaceReading(
        track, person, Baseline(norms, norms, Assumptions.of(rules.settings), Calibration(rest, None)), rules
    )
    return reading.readings.truths(conditions, len(frames))[FRAMES // 2 :: FRAMES]


def scores(rules: RuleSet, norms: Norms, clips: FloatArray, emotions: tuple[str, ...]) -> FloatArray:
    card = scorecard(rules, "face_rules", emotions)
    return card.scores(truths(rules, norms, clips, card.conditions))
