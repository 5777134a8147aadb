"""The real faces behind the shipped face network, norms and rule weights: FER+, the London set and face-shapes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import cv2
import numpy as np
import pandas as pd

from examples.face_moves import turn
from semo_av.arrays import BoolArray, FloatArray, Image
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import APPEARANCE_MEASURES, MEASURE_NAMES
from semo_av.face.geometry import measure_shapes
from semo_av.face.halves import face_axes
from semo_av.face.mesh import Mesh, Region, fit_mesh
from semo_av.face.tracker import meshes_in_picture
from semo_av.media.pictures import read_picture
from semo_av.media.video import frame_from_array

WORK = Path(__file__).parents[1] / "build" / "faces"
"""Keeps the measures of FER+, which take five minutes. Delete it after a change to the mesh or the measures."""
TILE_PX = 48
LOOKS = {"neutral": NEUTRAL, "smiling": "happiness"}
# face-shapes is free of pose, and comes with the mean tilt from rest to peak, in degrees.
PEAK_PITCH = {"anger": 1.2, "disgust": -1.3, "fear": -1.5, "happiness": 0.5, "sadness": -1.1, "surprise": -6.2}

_PADDING_PX, _ZOOM = 12, 3
_USUAL_REGION = Region(108, 114, 198, 0)
_SAME_PICTURE = 0.97
"""The correlation of two thumbnails."""


class Photographs(NamedTuple):
    """Small grey pictures of faces. All that comes from the mesh is NaN where none fits."""

    tiles: Image
    axes: FloatArray
    noses: FloatArray
    """With `axes`, what `face_axes` gives."""
    measures: FloatArray
    votes: FloatArray
    """Shape (faces, emotions), out of ten. The rest went to contempt, or to nothing."""

    @classmethod
    def measure(cls, tiles: Image, votes: FloatArray) -> Self:
        axes, noses, measures = map(np.array, zip(*map(_measure_tile, tiles), strict=True))
        return cls(tiles, axes, noses, measures, votes)

    def take(self, rows: BoolArray) -> "Photographs":
        return Photographs._make(column[rows] for column in self)

    def voted(self, emotion: str, least: int = 5) -> BoolArray:
        """Voters seldom agree on disgust, so it needs one vote less."""
        return self.votes[:, EMOTIONS.index(emotion)] >= least - (emotion == "disgust")

    def usable(self) -> "Photographs":
        """Those with a mesh that fills the tile, and with most votes for the seven emotions."""
        return self.take((np.linalg.norm(self.axes[:, :, 0], axis=1) > 8) & (self.votes.sum(axis=1) > 5))


def _measures(mesh: Mesh, picture: Image) -> FloatArray:
    shape = measure_shapes(mesh.landmarks[None], (picture.shape[1], picture.shape[0]))[0]
    return np.r_[shape, measure_appearance(mesh.crop, mesh.crop_landmarks)]


def _measure_tile(tile: Image) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Enlarged, so that the lines in the skin are measured too."""
    padded = cv2.cvtColor(np.pad(tile, _PADDING_PX, mode="edge"), cv2.COLOR_GRAY2RGB)
    picture = np.asarray(cv2.resize(padded, None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_CUBIC), np.uint8)
    mesh = fit_mesh(frame_from_array(picture, 0), _USUAL_REGION, tolerance=0.02)
    if (mesh := mesh or next(iter(meshes_in_picture(picture)), None)) is None:
        return np.full((2, 3), np.nan), np.full(2, np.nan), np.full(len(MEASURE_NAMES), np.nan)
    return *face_axes(mesh.landmarks / _ZOOM - _PADDING_PX), _measures(mesh, picture)


def _thumbnails(tiles: Image) -> FloatArray:
    small = tiles.reshape(-1, 16, 3, 16, 3).mean(axis=(2, 4), dtype=np.float32).reshape(len(tiles), -1)
    small -= small.mean(axis=1, keepdims=True)
    return small / (np.linalg.norm(small, axis=1, keepdims=True) + 1e-6)


def ferplus_tiles(data: Path, split: str) -> tuple[Image, FloatArray]:
    """The pictures and votes of ``train``, ``validation`` or ``test``. Training lacks any that the others have."""
    table = pd.read_csv(data / "ferplus" / "votes.csv")
    sheets = np.array([read_picture(path)[:, :, 0] for path in sorted((data / "ferplus").glob("faces-*.jpg"))])
    tiles = sheets.reshape(-1, TILE_PX, 50, TILE_PX).swapaxes(1, 2).reshape(-1, TILE_PX, TILE_PX)[: len(table)]
    rows = np.flatnonzero(table["split"] == split)
    if split == "train":
        others = _thumbnails(np.delete(tiles, rows, axis=0))
        nearest = [(_thumbnails(tiles[some]) @ others.T).max(axis=1) for some in np.array_split(rows, 20)]
        rows = rows[np.concatenate(nearest) <= _SAME_PICTURE]
    return tiles[rows], table[list(EMOTIONS)].to_numpy(float)[rows]


def ferplus(data: Path, split: str) -> Photographs:
    """FER2013 (Goodfellow et al. 2013) with the FER+ votes (Barsoum et al. 2016)."""
    if not (kept := WORK / f"ferplus-{split}.npz").exists():
        WORK.mkdir(parents=True, exist_ok=True)
        np.savez(kept, **Photographs.measure(*ferplus_tiles(data, split))._asdict())
    with np.load(kept) as file:
        return Photographs(**file)


@dataclass(frozen=True)
class London:
    """The Face Research Lab London Set (DeBruine and Jones 2017). Each array has a row a person."""

    people: pd.DataFrame
    measures: dict[str, FloatArray]
    """Of ``neutral`` and ``smiling``, and of the neutral picture ``squeezed`` sideways and ``flattened``."""
    small: dict[str, Photographs]
    """Both looks, reduced to tiles like those of FER+."""

    @classmethod
    def measure(cls, data: Path) -> Self:
        people = pd.read_csv(data / "london" / "people.csv", dtype=str)
        measures, small = {}, {}
        for look, emotion in LOOKS.items():
            measures[look], tiles = _portraits(cls.pictures(data, look))
            small[look] = Photographs.measure(tiles, np.tile(10.0 * (np.array(EMOTIONS) == emotion), (len(tiles), 1)))
        for name, (across, down) in {"squeezed": (0.75, 1), "flattened": (1, 0.75)}.items():
            measures[name], _ = _portraits(
                np.asarray(cv2.resize(picture, None, fx=across, fy=down, interpolation=cv2.INTER_AREA), np.uint8)
                for picture in cls.pictures(data, "neutral")
            )
        return cls(people, measures, small)

    @staticmethod
    def pictures(data: Path, look: str) -> Iterator[Image]:
        for person in pd.read_csv(data / "london" / "people.csv", dtype=str)["face_id"]:
            yield read_picture(data / "london" / look / f"{person}.jpg")

    @property
    def training(self) -> "London":
        """Every other person. The rest are kept for testing."""
        return self.take(np.arange(len(self.people)) % 2 == 0)

    def take(self, rows: BoolArray) -> "London":
        measures = {name: values[rows] for name, values in self.measures.items()}
        return London(self.people[rows], measures, {look: faces.take(rows) for look, faces in self.small.items()})

    def change(self, name: str) -> FloatArray:
        return self.measures[name] - self.measures["neutral"]


def _portraits(pictures: Iterable[Image]) -> tuple[FloatArray, Image]:
    """Each picture's measures, and its face as a tile with the eyes 18 pixels apart."""
    measures, tiles = [], []
    for picture in pictures:
        mesh = meshes_in_picture(picture)[0]
        axes, _ = face_axes(mesh.landmarks)
        side = np.linalg.norm(axes[:, 0]) * TILE_PX / 18
        centre = axes[:, 2] + [0, side / 6]
        face = cv2.getRectSubPix(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (round(side),) * 2, centre.tolist())
        measures.append(_measures(mesh, picture))
        tiles.append(cv2.resize(face, (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA))
    return np.array(measures), np.array(tiles)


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
