"""The face norms: how resting faces differ, and how each state moves them, in FER+, London and face-shapes."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from scripts.face_corpora import PEAK_PITCH, FaceShapes, London, Photographs
from semo_av.arrays import BoolArray, FloatArray
from semo_av.baseline.norms import Norms, fill_missing
from semo_av.emotions import NEUTRAL
from semo_av.face.catalog import MEASURE_NAMES

NAMES = tuple(name for name in MEASURE_NAMES if name != "face_width")
COLUMNS = [MEASURE_NAMES.index(name) for name in NAMES]

_OPENING, _EYES, _TEETH, _PITCH, _YAW = map(
    NAMES.index, ("mouth_opening", "eye_opening", "teeth", "head_pitch", "head_yaw")
)
_LINE_NAMES = ("nose_wrinkles", "brow_furrows", "smile_lines")
LINES = [NAMES.index(name) for name in _LINE_NAMES]
_SHAPE = np.array([not name.startswith(("head_", "gaze_")) for name in NAMES])
_MOUTH = ("mouth", "lip", "upper_lip", "lower_lip", "jaw", "teeth", "nose_width", "smile")
_BY_SPEECH = np.array([name.startswith(_MOUTH) for name in NAMES])
_SAMPLES = 1500
# Deviations, each in its measure's unit, that still portraits cannot show: between settings, and from moment to moment.
_SETTING = {"head_yaw": 10, "head_nearness": 60, "gaze_yaw": 8, "gaze_pitch": 4} | dict.fromkeys(_LINE_NAMES, 2)
_SWAY = {"head_roll": 2, "head_nearness": 2, "gaze_yaw": 2, "gaze_pitch": 1.5} | dict.fromkeys(_LINE_NAMES, 0.6)
_TURNS = (3.5, 8.0)
"""Of the head's pitch and yaw."""
_DRIFT = 0.01
"""Of the variance between people: what one person's rest differs by from one picture to the next."""
_JITTER, _UNSEEN_PEOPLE = 0.4, 0.8
"""Deviations of the landmarks, and of the ways in which faces differ that these corpora do not show."""


class Move(NamedTuple):
    """A normal distribution of changes from rest."""

    mean: FloatArray
    covariance: FloatArray

    @classmethod
    def of(cls, changes: FloatArray) -> "Move":
        return cls(changes.mean(axis=0), np.cov(changes.T))

    def scaled(self, weakest: float, strongest: float) -> "Move":
        """At a strength that is drawn evenly from the range."""
        usual, variance = (weakest + strongest) / 2, (strongest - weakest) ** 2 / 12
        return Move(
            usual * self.mean, (usual**2 + variance) * self.covariance + variance * np.outer(self.mean, self.mean)
        )

    def times(self, factors: FloatArray | BoolArray) -> "Move":
        return Move(self.mean * factors, self.covariance * np.outer(factors, factors))

    def beyond(self, rest: "Move") -> "Move":
        """The move that leads from ``rest`` to this. It adds no spread in directions where this has less."""
        ratios, directions = eigh(self.covariance, rest.covariance)
        back = rest.covariance @ directions
        return Move(self.mean - rest.mean, (back * (ratios - 1).clip(0)) @ back.T)

    def plus(self, other: "Move") -> "Move":
        return Move(self.mean + other.mean, self.covariance + other.covariance)


def measured(measures: FloatArray) -> FloatArray:
    """The norms' columns. Shut eyes get the usual gaze."""
    return fill_missing(measures[:, COLUMNS], np.zeros(len(NAMES)))


def _variances(deviations: dict[str, float]) -> FloatArray:
    return np.diag([deviations.get(name, 0) ** 2 for name in NAMES])


class UnposedFaces:
    """FER+ has one picture of each person, so a state's move is what sets its faces apart from the resting ones."""

    def __init__(self, faces: Photographs) -> None:
        self.rows, self.voted = measured(faces.measures), faces.voted
        self.resting = self.rows[faces.voted(NEUTRAL, 7) & (self.rows[:, _OPENING] < 3) & (self.rows[:, _EYES] > 9)]

    def move(self, chosen: BoolArray) -> Move:
        return Move.of(self.rows[chosen]).beyond(Move.of(self.resting)).times(_SHAPE)

    def turning(self) -> FloatArray:
        """The covariance of a head that nods and turns, with what that does to the other measures."""
        rest = self.resting - self.resting.mean(axis=0)
        effects = np.linalg.lstsq(rest[:, [_PITCH, _YAW]], rest)[0] * np.array(_TURNS)[:, None]
        return effects.T @ effects

    def posed(self, shapes: FaceShapes, emotion: str, rng: np.random.Generator) -> Move:
        """face-shapes has no pixels, so the teeth and the lines in the skin are those of this emotion in FER+."""
        rest, peak = shapes.measured(emotion, _SAMPLES, rng)
        changes = np.nan_to_num(peak - rest)[:, COLUMNS]
        faces = self.rows[self.voted(emotion)]
        opened = faces[faces[:, _OPENING] > 8]
        changes[:, _TEETH] = changes[:, _OPENING].clip(0) * rng.choice(
            opened[:, _TEETH] / opened[:, _OPENING], _SAMPLES
        )
        if emotion != NEUTRAL:
            # Sharper pictures show deeper lines, and smooth skin or flat light none.
            alike = faces[(faces[:, _OPENING] > 8) == (changes[:, _OPENING].mean() > 8)]
            lines = (alike.mean(axis=0) - self.resting.mean(axis=0))[LINES].clip(0)
            changes[:, LINES] = lines * rng.exponential(1, (_SAMPLES, 1)) + rng.normal(0, 1.2, (_SAMPLES, 3))
        return Move.of(changes)


def _people(unposed: UnposedFaces, london: London, shapes: FaceShapes, rng: np.random.Generator) -> Move:
    """Resting faces of all three sources, in pictures of any aspect."""
    portraits, rests = measured(london.measures["neutral"]), shapes.measured(NEUTRAL, _SAMPLES, rng)[0][:, COLUMNS]
    rests = np.where(np.isnan(rests), rng.choice(portraits, _SAMPLES), rests)
    # London's portraits, measured as they are and as tiles, show what a tile's size and tight frame do to a measure.
    tile_bias = measured(london.small["neutral"].measures).mean(axis=0) - portraits.mean(axis=0)
    unposed_faces = rng.choice(unposed.resting, _SAMPLES) - tile_bias
    faces = Move.of(np.vstack([rng.choice(portraits, _SAMPLES), rests, unposed_faces]))
    aspects = np.vstack([measured(london.change(name)) for name in ("squeezed", "flattened")])
    cameras = 0.2 * aspects.T @ aspects / len(aspects) + _variances(_SETTING)
    return Move(faces.mean, faces.covariance + cameras + _UNSEEN_PEOPLE**2 * np.eye(len(NAMES)))


def _states(
    unposed: UnposedFaces, london: London, shapes: FaceShapes, rng: np.random.Generator
) -> dict[str, tuple[float, Move]]:
    """For each state, how much it is expected, and its move."""
    calm, nowhere = unposed.voted(NEUTRAL), np.zeros(len(NAMES))
    # Talkers are the faces with parted lips that were voted neutral. Photographers seldom keep the widest moments.
    speech = unposed.move(calm & (unposed.rows[:, _OPENING] > 6)).scaled(0.3, 2.1).times(_BY_SPEECH)
    lids = unposed.move(calm & (unposed.rows[:, _EYES] < 8))
    states = {NEUTRAL: (2.0, Move(nowhere, np.diag(nowhere))), "speaking": (1.0, speech)}
    posed = {emotion: unposed.posed(shapes, emotion, rng) for emotion in PEAK_PITCH}
    any_way = np.mean([move.covariance + np.outer(move.mean, move.mean) for move in posed.values()], axis=0)
    # The few people behind face-shapes do not show every way to pose an emotion.
    doubt = Move(nowhere, 0.01 * np.diag(np.mean([np.diag(move.covariance) for move in posed.values()], axis=0)))
    for emotion, move in posed.items():
        expected = 0.6 if emotion == "happiness" else 0.15
        states[f"{emotion}, posed"] = (expected / 3, move.scaled(0.75, 1.15).plus(doubt))
        states[f"{emotion}, speaking"] = (expected, move.scaled(0.3, 0.7).plus(speech))
        states[f"{emotion}, unposed"] = (0.05, unposed.move(unposed.voted(emotion)).plus(doubt))
    # Much of what a talker's face does is no emotion's pattern. Without a state that spreads evenly around rest, the
    # widest emotion would claim it all and drag the neutral face along.
    states["lively, speaking"] = (0.5, Move(nowhere, 0.1 * any_way).plus(speech))
    states |= {"lids low": (0.15, lids), "lids low, speaking": (0.15, lids.plus(speech))}
    smiles = measured(london.change("smiling"))
    parted = smiles[:, _TEETH] > 1.5
    return states | {"closed smile": (0.7, Move.of(smiles[~parted])), "open smile": (0.5, Move.of(smiles[parted]))}


def fit_norms(faces: Photographs, london: London, shapes: FaceShapes) -> Norms:
    rng, unposed = np.random.default_rng(0), UnposedFaces(faces)
    people, states = _people(unposed, london, shapes, rng), _states(unposed, london, shapes, rng)
    at_rest = unposed.posed(shapes, NEUTRAL, rng).covariance + unposed.turning() + _variances(_SWAY)
    at_rest += _DRIFT * np.cov(unposed.resting.T) + _JITTER**2 * np.eye(len(NAMES))
    return Norms(
        names=NAMES,
        neutral=people.mean.round(2),
        scale=np.ones(len(NAMES)),
        between=people.covariance.round(3),
        states=tuple(states),
        shifts=np.round([move.mean for _, move in states.values()], 2),
        within=np.round([move.covariance + at_rest for _, move in states.values()], 3),
        prior=np.array([prior for prior, _ in states.values()]),
    )
