"""What the FACS units are fitted and checked on, as face measures: simulated coded faces, and real photographs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import pandas as pd
from scipy.special import softmax

from examples.portrait import Portrait
from semo_av.arrays import BoolArray, FloatArray, Image
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import APPEARANCE_MEASURES, MEASURE_NAMES
from semo_av.face.geometry import measure_shapes
from semo_av.face.mesh import Mesh, Region, fit_mesh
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
    shapes: dict[str, FloatArray]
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
        with np.load(data / "face-shapes" / "shapes.npz") as file:
            shapes = dict(file)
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
        sizes = self.rng.multinomial(count, (posed := self.shapes["sequences"] * ~self._neutral) / posed.sum())
        moves = np.vstack([self._moves(row, size) for row, size in enumerate(sizes) if size])[:, self.columns]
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
        moves = self._moves(int(self._neutral.argmax()), count)
        moves[:, SKIN] = self.rng.normal(0, _SKIN_NOISE, (count, len(SKIN)))
        return moves

    def alone(self, unit: int, count: int) -> FloatArray:
        """One unit's effect without the units that it is usually posed with."""
        moves = self.drift(count) / 2
        moves[:, self.columns] += self.coded["effect"][self.units.index(unit)]
        return moves

    def rests(self, count: int) -> FloatArray:
        """Resting faces, as measured rather than as changes. Their skin's lines are missing."""
        return _measured(self._rest_shapes(count))

    @property
    def _neutral(self) -> BoolArray:
        return self.shapes["emotions"] == "neutral"

    def _normal(self, covariance: FloatArray, count: int) -> FloatArray:
        """Some measures are sums of others, so a rounded covariance may be a little short of positive."""
        return self.rng.multivariate_normal(np.zeros(len(covariance)), covariance, count, check_valid="ignore")

    def _rest_shapes(self, count: int) -> FloatArray:
        basis = self.shapes["identity_basis"]
        return self.shapes["neutral_mean"] + np.tensordot(self.rng.normal(size=(count, len(basis))), basis, 1)

    def _moves(self, emotion: int, count: int) -> FloatArray:
        weights = self._normal(self.shapes["motion_covariance"][emotion], count)
        rests = self._rest_shapes(count)
        peaks = rests + self.shapes["motion_mean"][emotion] + np.tensordot(weights, self.shapes["motion_basis"], 1)
        return _measured(peaks) - _measured(rests)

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


def _measured(shapes: FloatArray) -> FloatArray:
    return np.hstack([measure_shapes(shapes, (640, 490)), np.full((len(shapes), len(SKIN)), np.nan)])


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
    """For each emotion, the first faces of a split that take a mesh and that most of the ten voters gave it."""
    votes = pd.read_csv(data / "ferplus" / "votes.csv")
    sheets = [np.asarray(cv2.imread(str(path))) for path in sorted((data / "ferplus").glob("faces-*.jpg"))]
    found = {}
    for emotion in emotions:
        rows = []
        for number in np.flatnonzero((votes["split"] == split) & (votes[emotion] > 5))[:most]:
            top, left = (48 * place for place in divmod(number % 2000, 50))
            tile = np.pad(sheets[number // 2000][top : top + 48, left : left + 48], ((12,), (12,), (0,)), "edge")
            picture = np.asarray(cv2.resize(tile, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC), np.uint8)
            if mesh := fit_mesh(frame_from_array(picture, 0), Region(108, 114, 198, 0), tolerance=0.02):
                rows.append(_row(mesh, picture))
        found[emotion] = np.array(rows)
    return found
