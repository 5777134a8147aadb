"""What landmarks cannot show: teeth, and lines in the skin.

Each is read in a small patch that is pinned to landmarks, as a ratio to the brightness of the skin, so that the
light, the skin's tone and the face's size drop out. Only green is read: lips and tongue are dark in it, and a grey
picture has it too.
"""

import math

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.face.catalog import APPEARANCE_MEASURES

_SMALLEST_EYE_DISTANCE_PX = 24
_DARKEST_SKIN = 12
_SIDE = 16
_SMOOTH_SKIN = 0.02  # Lines fainter than this share of the brightness are lost in a camera's noise.

# The corners of each patch: the ends of its first row, then those of its last. The lines sought run along the rows.
_PATCHES = {
    "nose": (193, 417, 217, 437),
    "between the brows": (107, 193, 336, 417),
    "left fold": (203, 186, 205, 214),
    "right fold": (423, 410, 425, 434),
    "mouth": (81, 311, 178, 402),
}
_CORNERS = np.array(list(_PATCHES.values()))
_STEPS = np.linspace([1, 0], [0, 1], 2 * _SIDE + 1)[1::2]
_GRID = np.kron(_STEPS, _STEPS)


def _line_filter() -> FloatArray:
    """A matrix that takes a patch to its curvature across the rows, blurred so that sharpness matters little."""
    rows = np.array([np.convolve(row, [1, 2, -1, -4, -1, 2, 1], "valid") / 8 for row in np.eye(_SIDE)])
    return np.ascontiguousarray(rows.T, dtype=np.float32)


_ACROSS_ROWS = _line_filter()
_ALONG_ROWS = np.repeat(np.eye(_SIDE // 2, dtype=np.float32) / 2, 2, axis=0)


def measure_appearance(crop: Image, landmarks: FloatArray) -> FloatArray:
    """The `catalog.APPEARANCE_MEASURES` of one face, whose (478, 3) landmarks are in the pixels of ``crop``.

    They are NaN where the face is too small or too dark to show them.
    """
    # A landmark counts from a pixel's edge, and OpenCV from its centre.
    grid = (_GRID @ landmarks[_CORNERS, :2] - 0.5).astype(np.float32)
    green = cv2.remap(crop, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[:, :, 1].astype(np.float32)
    brightness = green.sum(axis=1) / _SIDE**2 + 1
    skin = float(brightness[:-1].sum()) / (len(_PATCHES) - 1)
    eye_distance = math.dist(landmarks[33].tolist(), landmarks[362].tolist())
    if eye_distance < _SMALLEST_EYE_DISTANCE_PX or skin < _DARKEST_SKIN:
        return np.full(len(APPEARANCE_MEASURES), np.nan)
    lines = _ACROSS_ROWS @ green.reshape(-1, _SIDE, _SIDE) @ _ALONG_ROWS
    depth = np.sqrt(np.square(lines).sum(axis=(1, 2)) / lines[0].size) / brightness
    nose, brows, left, right, _ = (20 * np.log10(1 + depth / _SMOOTH_SKIN)).tolist()
    pale = float((green[-1] / skin - 0.5).clip(0, 0.3).sum()) / (0.3 * _SIDE**2)
    gap = math.dist(landmarks[81].tolist(), landmarks[178].tolist())
    return np.array([100 * pale * gap / eye_distance, nose, brows, (left + right) / 2])
