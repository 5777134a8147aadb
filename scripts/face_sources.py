"""The two sources of the shipped face norms and weights, as face measures: face-shapes and the London set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import pandas as pd

from examples.face_moves import turn
from examples.portrait import Portrait
from semo_av.arrays import BoolArray, FloatArray, Image
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import APPEARANCE_MEASURES
from semo_av.face.geometry import measure_shapes
from semo_av.face.tracker import meshes_in_picture
from semo_av.media.pictures import read_picture

# face-shapes is free of pose, and comes with the mean tilt from rest to peak, in degrees.
PEAK_PITCH = {"anger": 1.2, "disgust": -1.3, "fear": -1.5, "happiness": 0.5, "sadness": -1.1, "surprise": -6.2}


@dataclass(frozen=True)
class FaceShapes:
    """Summary statistics of CK+'s posed expressions (Lucey et al. 2010). They hold no picture and no one's face."""

    arrays: dict[str, FloatArray]

    @classmethod
    def load(cls, data: Path) -> Self:
        with np.load(data / "face-shapes" / "shapes.npz") as file:
            return cls(dict(file))

    @property
    def sequences(self) -> dict[str, int]:
        """How many sequences stand behind each emotion."""
        return dict(zip(self.arrays["emotions"].tolist(), self.arrays["sequences"].tolist(), strict=True))

    def rests(self, count: int, rng: np.random.Generator) -> FloatArray:
        basis = self.arrays["identity_basis"]
        return self.arrays["neutral_mean"] + np.tensordot(rng.normal(size=(count, len(basis))), basis, 1)

    def motions(self, emotion: str, count: int, rng: np.random.Generator) -> FloatArray:
        """Shifts from rest to the emotion's peak, of shape (count, 478, 3)."""
        row = list(self.sequences).index(emotion)
        covariance = self.arrays["motion_covariance"][row].astype(float)
        weights = rng.multivariate_normal(np.zeros(len(covariance)), covariance, count, method="cholesky")
        return self.arrays["motion_mean"][row] + np.tensordot(weights, self.arrays["motion_basis"], 1)

    def measured(self, emotion: str, count: int, rng: np.random.Generator) -> tuple[FloatArray, FloatArray]:
        """The measures of resting faces and of their peaks. With no pixels, those of appearance are missing."""
        rests = self.rests(count, rng)
        peaks = np.array([turn(peak, PEAK_PITCH.get(emotion, 0)) for peak in rests + self.motions(emotion, count, rng)])
        missing = np.full((count, len(APPEARANCE_MEASURES)), np.nan)
        rest, peak = (np.hstack([measure_shapes(shapes, (640, 490)), missing]) for shapes in (rests, peaks))
        return rest, peak


@dataclass(frozen=True)
class London:
    """The Face Research Lab London Set (DeBruine and Jones 2017), a row a person."""

    people: pd.DataFrame
    pictures: dict[str, FloatArray]
    """The measures of ``neutral`` and ``smiling``, and of the neutral picture after each change of camera or pose."""

    @classmethod
    def measure(cls, data: Path) -> Self:
        people = pd.read_csv(data / "london" / "people.csv", dtype=str)
        rows = [_measure_person(data / "london", person) for person in people["face_id"]]
        return cls(people, {name: np.array([row[name] for row in rows]) for name in rows[0]})

    def select(self, mask: BoolArray) -> "London":
        return London(self.people[mask], {name: rows[mask] for name, rows in self.pictures.items()})

    def change(self, name: str) -> FloatArray:
        return self.pictures[name] - self.pictures["neutral"]


def _measure_person(folder: Path, person: str) -> dict[str, FloatArray]:
    neutral, smiling = (read_picture(folder / look / f"{person}.jpg") for look in ("neutral", "smiling"))
    portrait = Portrait(neutral)
    pictures = {
        "neutral": neutral,
        "smiling": smiling,
        "down": portrait.show(pitch=15),
        "up": portrait.show(pitch=-15),
        "aside": portrait.show(yaw=25 * (-1) ** int(person)),
        "blink": portrait.show(blink=1),
        "squeezed": cv2.resize(neutral, None, fx=0.75, fy=1, interpolation=cv2.INTER_AREA),
        "flattened": cv2.resize(neutral, None, fx=1, fy=0.75, interpolation=cv2.INTER_AREA),
        "small": cv2.resize(neutral, None, fx=0.35, fy=0.35, interpolation=cv2.INTER_AREA),
    }
    return {name: _measure(picture) for name, picture in pictures.items()}


def _measure(picture: Image) -> FloatArray:
    mesh = meshes_in_picture(picture)[0]
    shape = measure_shapes(mesh.landmarks[None], (picture.shape[1], picture.shape[0]))[0]
    return np.r_[shape, measure_appearance(mesh.crop, mesh.crop_landmarks)]
