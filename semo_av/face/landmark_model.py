"""MediaPipe's refined face mesh (Grishchenko et al. 2020, "Attention Mesh") on an upright picture of a face.

A first network gives 468 rough landmarks and a map of features. Three windows of that map, around the lips and
each eye, go through a second network that refines those landmarks and adds the irises. The model file joins the
two with operators that only MediaPipe has, so it is cut there, and the windows are sampled here.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.face.network import cut_model, operator_options, read_model
from semo_av.litert import Network

MODEL_PX = 192

# Numbers of tensors and operators in the model file of the pinned MediaPipe release.
_PICTURE, _ROUGH, _FEATURES, _PRESENCE = 0, 186, 35, 710
_WINDOWS = (199, 200, 201)
_REFINED = (684, 687, 693, 690, 696)
"""Lips, the two eyes, and the two irises."""
_WINDOW_OPERATORS = (192, 193, 194)

_MAP_CELLS, _WINDOW_CELLS = 48, 16
_CELL_PX = MODEL_PX / _MAP_CELLS
_IRIS_POINTS, _LID_POINTS = 5, 16


class LandmarkModel:
    """Points in the plane are complex numbers here, so that a turn is a product."""

    def __init__(self) -> None:
        model = read_model("face_landmark/face_landmark_with_attention.tflite")
        self._rough = Network(cut_model(model, [_PICTURE], [_ROUGH, _FEATURES, _PRESENCE]))
        self._refine = Network(cut_model(model, _WINDOWS, _REFINED))
        windows = operator_options(model, _WINDOW_OPERATORS)
        members = [window["subset_idxs"] for window in windows]
        self._members = np.array([np.resize(points, len(members[0])) for points in members])
        self._ends = np.array([[window[f"{side}_rotation_idx"] for window in windows] for side in ("left", "right")])
        self._margin = windows[0]["scale_x"]
        self._lids = self._members[1:, :_LID_POINTS]
        self._targets = np.concatenate([*members, 468 + np.arange(2 * _IRIS_POINTS)])
        self._window_of_target = np.repeat([0, 1, 2, 1, 2], [*map(len, members), _IRIS_POINTS, _IRIS_POINTS])
        self._steps = np.arange(_WINDOW_CELLS, dtype=np.float32) + 0.5

    def __call__(self, picture: Image) -> tuple[FloatArray, float]:
        """Landmarks of shape (478, 3) in the picture's pixels, and the log odds that it shows a face."""
        rough, features, presence = self._rough(cv2.addWeighted(picture, 1 / 255, picture, 0, 0, dtype=cv2.CV_32F))
        landmarks = np.empty((478, 3), np.float32)
        landmarks[:468] = rough.reshape(468, 3)
        plane = landmarks[:, :2].view(np.complex64)[:, 0]
        corner, across, down = self._place_windows(plane)
        cells = corner[:, None, None] + across[:, None, None] * self._steps + down[:, None, None] * self._steps[:, None]
        parts = self._refine(*_sample(features, cells / _CELL_PX - (0.5 + 0.5j)))
        refined, window = np.concatenate(parts, axis=None).reshape(-1, 2) / _CELL_PX, self._window_of_target
        plane[self._targets] = corner[window] + across[window] * refined[:, 0] + down[window] * refined[:, 1]
        landmarks[468:, 2] = np.repeat(landmarks[self._lids, 2].sum(axis=1) / _LID_POINTS, _IRIS_POINTS)
        return landmarks, presence.item()

    def _place_windows(self, plane: Any) -> tuple[Any, Any, Any]:
        """Each window's corner, and the steps from one of its cells to the next: a box that leans with its part."""
        first, last = plane[self._ends]
        turn = (last - first) / np.maximum(abs(last - first), 1e-6)
        upright = plane[self._members] * turn.conj()[:, None]
        left, right = upright.real.min(axis=1), upright.real.max(axis=1)
        top, bottom = upright.imag.min(axis=1), upright.imag.max(axis=1)
        across = (right - left) * (self._margin / _WINDOW_CELLS) * turn
        down = (bottom - top) * (1j * self._margin / _WINDOW_CELLS) * turn
        centre = (left + right + 1j * (top + bottom)) / 2 * turn
        return centre - (across + down) * (_WINDOW_CELLS / 2), across, down


def _sample(features: FloatArray, at: Any) -> FloatArray:
    """Interpolate the map of features between its four nearest cells; it is zero outside."""
    x, y = at.real.ravel(), at.imag.ravel()
    inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) <= _MAP_CELLS - 1)
    column, row = np.floor(x), np.floor(y)
    right, lower = x - column, (y - row) * inside
    left, upper = 1 - right, inside - lower
    weights = np.array([upper * left, upper * right, lower * left, lower * right]).T
    nearest = (row * _MAP_CELLS + column).astype(np.intp)[:, None] + (0, 1, _MAP_CELLS, _MAP_CELLS + 1)
    cells = features.reshape(_MAP_CELLS**2, -1).take(nearest, axis=0, mode="clip")
    return (weights[:, None, :] @ cells).reshape(*at.shape, -1)


landmark_model = cache(LandmarkModel)
