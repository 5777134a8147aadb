"""What a person looks like in one recording: the edges in their face, and the colours and grain of
their face, hair and collar.

It tells apart the few people of a recording; it is not face recognition, and says little across recordings.
Each colour is the mean of a left and a right point, which cancels most of a head turn or a light from one side,
and is relative to the skin, which cancels exposure and white balance.
"""

import math
from typing import Any

import cv2
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.distance import EDGES_SHARE, GRAIN_SHARE
from semo_av.face.mesh import Mesh

# fmt: off
_FACE = np.array([  # Mirrored pairs of landmarks, spread evenly.
    (0, 0), (2, 2), (5, 5), (9, 9), (10, 10), (16, 16), (18, 18), (21, 251), (31, 261), (36, 266), (40, 270), (45, 275),
    (46, 276), (49, 279), (50, 280), (56, 286), (66, 296), (67, 297), (68, 298), (69, 299), (75, 305), (100, 329),
    (103, 332), (104, 333), (105, 334), (106, 335), (107, 336), (108, 337), (109, 338), (118, 347), (121, 350),
    (136, 365), (137, 366), (143, 372), (147, 376), (151, 151), (152, 152), (153, 380), (161, 388), (162, 389),
    (165, 391), (167, 393), (168, 168), (170, 395), (172, 397), (176, 400), (180, 404), (186, 410), (192, 416),
    (194, 418), (197, 197), (198, 420), (199, 199), (202, 422), (205, 425), (206, 426), (207, 427), (208, 428),
    (214, 434), (215, 435), (223, 443), (227, 447), (230, 450), (244, 464),
]).T
_OUTLINE = np.array([
    (10, 109, 67, 103, 54, 21, 162, 127, 234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152),
    (10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152),
])
# fmt: on
_FOREHEAD, _CHIN, _LEFT_EDGE, _RIGHT_EDGE = 10, 152, 234, 454
_COLOUR_RINGS = (1.08, 1.2, 1.34, 1.5)
_GRAIN_RINGS = (0.6, 0.9, 1.15, 1.35)
_FACE_HEIGHT_PX = 80
_DARK = 12

_EDGE_POINTS = np.unique(_FACE)
_FAINT_EDGE = 0.06

_SHARES = {  # Each part's share in the distance of two people, and their typical difference in one of its values.
    "face tone": (0.22, 0.117),
    "face hue": (0.13, 0.028),
    "surround tone": (0.15, 0.41),
    "surround hue": (0.05, 0.064),
    "grain": (GRAIN_SHARE, 0.385),
    "edges": (EDGES_SHARE, 0.139),
}


def _sample(image: Any, points: FloatArray) -> Any:
    return cv2.remap(image, points.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _read(image: Any, points: FloatArray, floor: float) -> FloatArray:
    """The log of the picture at (2, n) mirrored points, as the mean of the two sides."""
    return np.log(_sample(image, points) + np.float32(floor)).mean(axis=0)


def _edges(green: Any, points: FloatArray, lean_rad: float) -> FloatArray:
    """Around each point, how much the face brightens toward its right, chin, left and brow, whatever the contrast."""
    slopes = cv2.merge([cv2.Sobel(green, -1, 1, 0, ksize=1), cv2.Sobel(green, -1, 0, 1, ksize=1)])
    angles = lean_rad + np.arange(4) * math.pi / 2
    rises = np.maximum(cv2.transform(slopes, np.column_stack([np.cos(angles), np.sin(angles)])), 0)
    values = _sample(cv2.GaussianBlur(rises, (9, 9), 1.6), points[None] - 0.5)[0]
    return values / (np.linalg.norm(values, axis=1, keepdims=True) + _FAINT_EDGE)


def signature(mesh: Mesh) -> FloatArray:
    """A vector to compare by `face_distance`: the head's turn and tilt in radians, then the parts in `_SHARES`."""
    landmarks = mesh.crop_landmarks
    across, down = landmarks[_RIGHT_EDGE] - landmarks[_LEFT_EDGE], landmarks[_CHIN] - landmarks[_FOREHEAD]
    pose = [math.atan2(axis[2], math.hypot(*axis[:2])) for axis in (across, down)]
    zoom = _FACE_HEIGHT_PX / math.hypot(*down)
    fine = cv2.GaussianBlur(cv2.resize(mesh.crop, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), (3, 3), 0)
    coarse = cv2.GaussianBlur(fine, (9, 9), 1.8)
    green = np.log(fine[:, :, 1] + np.float32(_DARK))
    grain = cv2.blur(np.abs(green - np.log(coarse[:, :, 1] + np.float32(_DARK))), (13, 13))

    points = landmarks[:, :2] * zoom
    centre = (points[_LEFT_EDGE] + points[_RIGHT_EDGE]) / 2
    colour_rings, grain_rings = (
        np.hstack([centre + size * (points[_OUTLINE] - centre) for size in sizes])
        for sizes in (_COLOUR_RINGS, _GRAIN_RINGS)
    )
    face, surround = _read(coarse, points[_FACE], _DARK), _read(coarse, colour_rings, _DARK)
    skin = np.median(face, axis=0)
    parts = []
    for colours in (face - skin, surround - skin):
        tone = colours.mean(axis=1, keepdims=True)
        parts += [tone, colours - tone]
    parts += [_read(grain, grain_rings, 0.005), _edges(green, points[_EDGE_POINTS], mesh.region.lean_rad)]
    weighted = [part * share / (part.size * unit) for part, (share, unit) in zip(parts, _SHARES.values(), strict=True)]
    return np.concatenate([pose, *weighted], axis=None, dtype=np.float32)
