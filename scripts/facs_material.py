"""What the FACS units are fitted and checked on, as face measures: simulated coded faces, and real photographs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from examples.portrait import Portrait
from scripts.face_corpora import FaceShapes, Photographs, ferplus_tiles
from semo_av.arrays import BoolArray, FloatArray, Image
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import APPEARANCE_MEASURES, MEASURE_NAMES
from semo_av.face.geometry import measure_shapes
from semo_av.face.mesh import Mesh, fit_mesh
from semo_av.face.tracker import meshes_in_picture
from semo_av.media.pictures import read_picture
from semo_av.media.video import frame_from_array

COLUMN = {name: column for column, name in enumerate(MEASURE_NAMES)}
SKIN = [COLUMN[measure.name] for measure in APPEARANCE_MEASURES]
POSES = {
    "turned 15": {"yaw": 15},
    "turned 30": {"yaw": 30},
    "turned 42": {"yaw": 42},
    "lowered 10": {"pitch": 10},
    "lowered 20": {"pitch": 20},
    "raised 10": {"pitch": -10},
    "raised 20": {"pitch": -20},
}
_LIPS_PART = 25
_SKIN_NOISE, _SHUT_LIPS_NOISE = 0.5, 1.2
_PITCH_NOISE_DEG = 3


@dataclass(frozen=True)
class CodedFaces:
    """Samples from summary statistics of CK+ (Lucey et al. 2010). A row is a change of every measure from rest."""

    coded: dict[str, FloatArray]
    """facs.json: what coders' units do to the measures."""
    shapes: FaceShapes
    """shapes.npz: how the landmarks move in each emotion."""
    units: list[int]
    columns: list[int]
    combinations: BoolArray
    shares: FloatArray
    rng: np.random.Generator

    @classmethod
    def load(cls, data: Path, seed: int) -> Self:
        stored = json.loads((data / "face-shapes" / "facs.json").read_text("utf-8"))
        coded = {name: np.array(stored[name]) for name in ("intercept", "effect", "residual_covariance")}
        units, counts = stored["units"], np.array(list(stored["combinations"].values()))
        combinations = np.array([[str(unit) in codes.split("+") for unit in units] for codes in stored["combinations"]])
        shapes = FaceShapes.load(data)
        columns = [COLUMN[name] for name in stored["measures"]]
        return cls(coded, shapes, units, columns, combinations, counts / counts.sum(), np.random.default_rng(seed))

    @property
    def _means(self) -> FloatArray:
        return self.coded["intercept"] + self.combinations @ self.coded["effect"]

    def from_codes(self, count: int) -> tuple[FloatArray, BoolArray]:
        """Posed peaks and their units, drawn from the units' effects."""
        drawn = self.rng.choice(len(self.shares), count, p=self.shares)
        noise = self._normal(self.coded["residual_covariance"], count)
        return self._finished(self._means[drawn] + noise, self.combinations[drawn])

    def from_emotions(self, count: int) -> tuple[FloatArray, BoolArray]:
        """The same, drawn from the emotions' landmarks, whose spread is truer. Units are drawn to fit each face."""
        posed = {emotion: number for emotion, number in self.shapes.sequences.items() if emotion != NEUTRAL}
        sizes = self.rng.multinomial(count, np.array(list(posed.values())) / sum(posed.values()))
        moves = np.vstack([self._moves(*drawn) for drawn in zip(posed, sizes, strict=True)])[:, self.columns]
        shape, noise = np.isfinite(moves[0]), self.coded["residual_covariance"]
        precision = np.linalg.inv(noise[shape][:, shape] + 0.05 * np.eye(shape.sum()))
        misfits = moves[:, None, shape] - self._means[:, shape]
        belief = softmax(np.log(self.shares) - (misfits @ precision * misfits).sum(axis=2) / 2, axis=1)
        drawn = (belief.cumsum(axis=1) > self.rng.random((count, 1))).argmax(axis=1)
        gain = precision @ noise[shape][:, ~shape]
        left = noise[~shape][:, ~shape] - noise[~shape][:, shape] @ gain
        moves[:, ~shape] = self._means[drawn][:, ~shape] + misfits[np.arange(count), drawn] @ gain
        moves[:, ~shape] += self._normal(left, count)
        return self._finished(moves, self.combinations[drawn])

    def drift(self, count: int) -> FloatArray:
        """The difference between two resting frames of one person, from different takes."""
        moves = self._moves(NEUTRAL, count)
        moves[:, SKIN] = self.rng.normal(0, _SKIN_NOISE, (count, len(SKIN)))
        return moves

    def alone(self, unit: int, count: int) -> FloatArray:
        """One unit's effect without the units that it is usually posed with."""
        moves = self.drift(count) / 2
        moves[:, self.columns] += self.coded["effect"][self.units.index(unit)]
        return moves

    def rests(self, count: int) -> FloatArray:
        """Resting faces, as measured rather than as changes. Their skin's lines are missing."""
        return self.shapes.measured(NEUTRAL, count, self.rng)[0]

    def _normal(self, covariance: FloatArray, count: int) -> FloatArray:
        """Some measures are sums of others, so a rounded covariance may be a little short of positive."""
        return self.rng.multivariate_normal(np.zeros(len(covariance)), covariance, count, check_valid="ignore")

    def _moves(self, emotion: str, count: int) -> FloatArray:
        rests, peaks = self.shapes.measured(emotion, count, self.rng)
        return peaks - rests

    def _finished(self, moves: FloatArray, present: BoolArray) -> tuple[FloatArray, BoolArray]:
        """Lips that are not coded as parted are shut, which a normal distribution does not know."""
        opening, teeth = (self.columns.index(COLUMN[name]) for name in ("mouth_opening", "teeth"))
        shut, follows = ~present[:, self.units.index(_LIPS_PART)], self.coded["residual_covariance"][opening]
        closing = self.rng.normal(0, _SHUT_LIPS_NOISE, shut.sum()) - moves[shut, opening]
        moves[shut] += np.outer(closing, follows / follows[opening])
        moves[shut, teeth] = self.rng.normal(0, _SKIN_NOISE, shut.sum())
        changes = np.zeros((len(moves), len(COLUMN)))
        changes[:, self.columns] = moves
        changes[:, COLUMN["head_pitch"]] = self.rng.normal(-1, _PITCH_NOISE_DEG, len(moves))
        return changes, present


def _row(mesh: Mesh | None, picture: Image) -> FloatArray:
    if mesh is None:
        return np.full(len(COLUMN), np.nan)
    [shape] = measure_shapes(mesh.landmarks[None], (picture.shape[1], picture.shape[0]))
    return np.r_[shape, measure_appearance(mesh.crop, mesh.crop_landmarks)]


def london(data: Path, *, held_out: bool) -> dict[str, FloatArray]:
    """Half of the London Set's people: ``neutral``, ``smiling``, and the neutral picture warped into each pose."""
    looks: dict[str, list[FloatArray]] = {}
    for at, path in enumerate(sorted((data / "london" / "neutral").glob("*.jpg"))[int(held_out) :: 2]):
        portrait, smiling = Portrait(read_picture(path)), read_picture(path.parents[1] / "smiling" / path.name)
        region = meshes_in_picture(portrait.image)[0].region
        pictures = {"neutral": portrait.image, "smiling": smiling, "blink": portrait.show(blink=1)}
        for name, angles in POSES.items():
            pictures[name] = portrait.show(**angles | {"yaw": angles.get("yaw", 0) * (-1) ** at})
        for name, picture in pictures.items():
            mesh = fit_mesh(frame_from_array(picture, 0), region, tolerance=0.006)
            looks.setdefault(name, []).append(_row(mesh, picture))
    return {name: np.array(rows) for name, rows in looks.items()}


def ferplus(data: Path, split: str, emotions: tuple[str, ...], most: int) -> dict[str, FloatArray]:
    """For each emotion, those that take a mesh among a split's first faces that most of the ten voters gave it."""
    tiles, votes = ferplus_tiles(data, split)
    chosen = {emotion: np.flatnonzero(votes[:, EMOTIONS.index(emotion)] > 5)[:most] for emotion in emotions}
    return {name: Photographs.measure(tiles[rows], votes[rows]).usable().measures for name, rows in chosen.items()}
