"""How well a face is seen: whether its mesh lies on an upright face, and whether its eyes or its mouth are covered.

The mesh puts a mouth on a mask as readily as on a face, so a small network of its own looks at the pixels.
`scripts/build_sight_model.py` trains it, and shipped/README.md is its card.
"""

import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image

MODEL = Path(__file__).with_name("shipped") / "sight.onnx"
VIEW_PX = 48
EYES = np.array([[33, 133, 159, 145], [263, 362, 386, 374]])
MOUTH = np.array([61, 291, 0, 17, 13, 14, 39, 269, 181, 405])

_MARGIN = 1.125
_COVERED, _STILL_COVERED = 0.0, -4.0
"""The log odds at which a part becomes covered, and above which it stays so in the next frame."""
_RUNNING = threading.Lock()


class Sight(NamedTuple):
    upper_covered: bool
    lower_covered: bool
    fit: float
    """The log odds that the mesh lies the right way up on a whole face."""


def upright_view(crop: Image, landmarks: FloatArray) -> tuple[Image, Any]:
    """The face in grey, at twice `VIEW_PX`, and its landmarks there as complex numbers."""
    points = landmarks[:, 0] + 1j * landmarks[:, 1]
    across = points[EYES[1, 0]] - points[EYES[0, 0]]
    across /= abs(across)
    level = points / across
    low, high = complex(level.real.min(), level.imag.min()), complex(level.real.max(), level.imag.max())
    step = across * _MARGIN * max((high - low).real, (high - low).imag) / (2 * VIEW_PX)
    corner = across * (low + high) / 2 - step * VIEW_PX * (1 + 1j)
    first = corner + (step - 1) * (0.5 + 0.5j)  # A landmark counts from a pixel's edge, and OpenCV from its centre.
    matrix = np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
    grey, flags = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(grey, matrix, (2 * VIEW_PX, 2 * VIEW_PX), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(view, np.uint8), (points - corner) / step


def network_input(view: Any) -> FloatArray:
    """An upright view at `VIEW_PX`, free of brightness and of all but the faintest contrast."""
    small = cv2.resize(view, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_AREA).astype(np.float32)
    mean, deviation = (value.item() for value in cv2.meanStdDev(small))
    return (small - mean) / (deviation**2 + 8**2) ** 0.5


@cache
def _network() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.fromfile(MODEL, np.uint8))


def look_at(crop: Image, landmarks: FloatArray, before: Sight | None = None) -> Sight:
    """Judge a face whose landmarks are in the pixels of ``crop``. A part beyond the picture's edge is covered too."""
    picture = network_input(upright_view(crop, landmarks)[0])
    with _RUNNING:
        _network().setInput(picture[None, None])
        upper, lower, fit = _network().forward()[0].tolist()
    x, y, (height, width) = landmarks[:, 0], landmarks[:, 1], crop.shape[:2]
    outside = (x < 0) | (y < 0) | (x > width) | (y > height)
    upper_limit, lower_limit = (_STILL_COVERED if was else _COVERED for was in (before or (False, False))[:2])
    return Sight(
        upper > upper_limit or bool(outside[EYES].all(axis=1).any()),
        lower > lower_limit or bool(outside[MOUTH].mean() > 0.65),
        fit,
    )
