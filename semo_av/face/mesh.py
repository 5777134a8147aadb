"""The 478 refined landmarks of one face, found in a region of a frame."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.face.landmark_model import MODEL_PX, landmark_model
from semo_av.face.sight import Sight, look_at
from semo_av.media.frame import Frame

REGION_MARGIN = 1.5
"""The model is trained on a square this many times the size of the face."""

_CROP_PX = 256
_LEFT_EYE_CORNER, _RIGHT_EYE_CORNER = 33, 263
_MIDDLE = slice(32, 160, 2)
_MOST_PASSES = 6


class Region(NamedTuple):
    """A leaning square around a face, in displayed pixels."""

    x: float
    y: float
    side: float
    lean_rad: float

    def distance(self, other: "Region") -> float:
        """Roughly how far the face moves in the model's view, as a share of the side."""
        shift = math.hypot(self.x - other.x, self.y - other.y) + abs(self.side - other.side) / 3
        return shift / self.side + abs(math.remainder(self.lean_rad - other.lean_rad, math.tau)) / 3


@dataclass(frozen=True)
class Mesh:
    landmarks: FloatArray
    """Shape (478, 3), in displayed pixels, depth included."""
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in displayed pixels."""
    presence: float
    """The model's log odds that this is a face."""
    crop: Image
    """The part of the frame around the face, scaled down where the face is large."""
    crop_landmarks: FloatArray
    thumbnail: Image
    """The model's view, tiny: a sudden change in it may be a cut."""
    region: Region
    """Where to look for this face next."""
    sight_before: Sight | None = None
    """That of the same face in the frame before. The tracker sets this field and those below."""
    unchanged: bool = False
    """Whether it looks so like then that its sight need not be judged again."""
    stirred: bool = True
    """False while no change in the face has been seen."""
    seat_change: float = math.nan
    """Where a face is newly found in another's place, the share of the picture there that has suddenly changed."""

    @cached_property
    def sight(self) -> Sight:
        if self.unchanged and self.sight_before:
            return self.sight_before
        return look_at(self.crop, self.crop_landmarks, self.sight_before)


def _cut_out(frame: Frame, region: Region) -> tuple[Image, FloatArray, FloatArray] | None:
    """The pixels that ``region`` covers, their corner in the frame, and their scale; `None` outside the frame."""
    reach = region.side / 2 * (abs(math.cos(region.lean_rad)) + abs(math.sin(region.lean_rad)))
    # Even edges fall on whole samples of the colour planes.
    left, top = (max(0, 2 * math.floor((centre - reach) / 2)) for centre in region[:2])
    right = min(frame.width, 2 * math.ceil((region.x + reach) / 2))
    bottom = min(frame.height, 2 * math.ceil((region.y + reach) / 2))
    shrink = min(1.0, _CROP_PX / region.side)
    width, height = (2 * round(shrink * length / 2) for length in (right - left, bottom - top))
    if min(width, height) < 8:
        return None
    crop = frame.rgb((left, top, right, bottom), (width, height))
    return crop, np.array([left, top, 0]), np.array([width / (right - left), height / (bottom - top), shrink])


def _fit_once(frame: Frame, region: Region) -> Mesh | None:
    if (cut := _cut_out(frame, region)) is None:
        return None
    crop, corner, scale = cut
    cos, sin = region.side * math.cos(region.lean_rad), region.side * math.sin(region.lean_rad)
    axes = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, region.side]]) / MODEL_PX
    origin = np.array([region.x - (cos - sin) / 2, region.y - (sin + cos) / 2, 0])
    to_crop = (np.array([axes[0], axes[1], origin - corner]) * scale).T[:2]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    picture = cv2.warpAffine(crop, to_crop, (MODEL_PX, MODEL_PX), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    points, presence = landmark_model()(np.asarray(picture, np.uint8))
    landmarks = points @ axes + origin
    x, y = landmarks[:, 0], landmarks[:, 1]
    box = left, top, right, bottom = float(x.min()), float(y.min()), float(x.max()), float(y.max())
    across = landmarks[_RIGHT_EYE_CORNER] - landmarks[_LEFT_EYE_CORNER]
    side = REGION_MARGIN * max(right - left, bottom - top)
    found = Region((left + right) / 2, (top + bottom) / 2, side, math.atan2(across[1], across[0]))
    thumbnail = np.asarray(cv2.resize(picture[_MIDDLE, _MIDDLE], (16, 16), interpolation=cv2.INTER_AREA), np.uint8)
    return Mesh(landmarks, box, presence, crop, (landmarks - corner) * scale, thumbnail, found)


def fit_mesh(frame: Frame, region: Region, *, tolerance: float) -> Mesh | None:
    """Fit the mesh, and fit it again where the face lies until that moves by less than ``tolerance``.

    The landmarks depend on how the face is framed: from a detector's box they are off by 2 to 4% of the eye
    distance. `None` means that the region holds no face.
    """
    for _ in range(_MOST_PASSES):
        mesh = _fit_once(frame, region)
        if mesh is None or mesh.presence < 0:
            return None
        previous, region = region, mesh.region
        if previous.distance(region) < tolerance:
            break
    return mesh
