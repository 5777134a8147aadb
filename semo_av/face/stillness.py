"""Telling a living face from a picture of one, whose pixels stay fixed however it is moved or lit."""

import math
from typing import Any

import cv2
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.mesh import Mesh

_SIDE = 48
_FOREHEAD, _CHIN, _OUTLINE = 10, 152, [10, 152, 234, 454]
_DOWN, _ACROSS = np.mgrid[-1 : 1 : _SIDE * 1j, -1 : 1 : _SIDE * 1j].astype(np.float32)
_INSIDE = (_ACROSS / 0.72) ** 2 + (_DOWN / 0.9) ** 2 < 1
_SMOOTH = np.stack([np.ones_like(_DOWN), _ACROSS, _DOWN, _ACROSS**2, _ACROSS * _DOWN, _DOWN**2], axis=-1)
"""What a flat picture's motion, and the light on it, can do across the face."""
_ALIGNING_ROUNDS = 3
_NOISE_PEAK, _LEAST_CHANGE, _MOST_NOISE = 2.5, 0.14, 0.7
"""Noise and compression change a face evenly, and its worst spot by under this many times its median. A blink or a
word changes one spot. Changes are measured against the face's edges, roughly as a shift in 48ths of its height."""
_REST_S, _LONG_REST_S = 0.45, 3.0
_LONG_RUN = 5
"""So many changes in a row take longer than anything takes to pass before a picture."""


def _blurred(mesh: Mesh) -> tuple[FloatArray, Any]:
    """The grey crop at one scale, and the landmarks in it as complex numbers."""
    points = mesh.crop_landmarks[:, 0] + 1j * mesh.crop_landmarks[:, 1]
    zoom = 1.5 * _SIDE / abs(points[_CHIN] - points[_FOREHEAD])
    grey = cv2.cvtColor(mesh.crop, cv2.COLOR_RGB2GRAY)
    grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    return np.asarray(cv2.GaussianBlur(grey.astype(np.float32) + 1, (0, 0), 1.5)), points * zoom - (0.5 + 0.5j)


def _sample(grey: FloatArray, at: Any) -> Any:
    grid = at.astype(np.complex64).view(np.float32).reshape(_SIDE, _SIDE, 2)
    return cv2.remap(grey, grid, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


class _Reference:
    """One frame's face, which later ones are laid over by least squares."""

    def __init__(self, mesh: Mesh) -> None:
        grey, points = _blurred(mesh)
        self._shape = points - points.mean()
        self._step = (points[_CHIN] - points[_FOREHEAD]) / (1j * _SIDE)
        self._grid = self._shape[_OUTLINE].mean() + self._step * (_SIDE - 1) / 2 * (_ACROSS + 1j * _DOWN)
        face = _sample(grey, self._grid + points.mean())
        down, across = (slope[_INSIDE, None] for slope in np.gradient(face))
        smooth, focus = _SMOOTH[_INSIDE], cv2.Laplacian(face, -1)[_INSIDE, None]
        self._face = face[_INSIDE]
        self._edges = math.sqrt(np.mean(across**2 + down**2)) + 1e-3
        effects = [across * smooth, down * smooth, self._face[:, None] * smooth[:, :3], smooth, focus]
        self._effects = np.hstack(effects, dtype=float)
        self._inverse = np.linalg.inv(self._effects.T @ self._effects + 1e-3 * np.eye(self._effects.shape[1]))

    def differs(self, mesh: Mesh) -> bool:
        grey, points = _blurred(mesh)
        turn, grid = np.vdot(self._shape, points) / np.vdot(self._shape, self._shape), self._grid
        for _ in range(_ALIGNING_ROUNDS):
            face = _sample(grey, grid * turn + points.mean())[_INSIDE]
            difference = face * (self._face.mean() / face.mean()) - self._face
            amounts = self._inverse @ (difference @ self._effects)
            grid = grid - self._step * (_SMOOTH @ amounts[:6] + 1j * (_SMOOTH @ amounts[6:12]))
        squares = np.zeros((_SIDE, _SIDE), np.float32)
        squares[_INSIDE] = (difference - self._effects @ amounts) ** 2
        change = np.sqrt(cv2.blur(squares, (5, 5))[_INSIDE].clip(0)) / self._edges
        return bool(change.max() > min(_NOISE_PEAK * float(np.median(change)) + _LEAST_CHANGE, _MOST_NOISE))


class Stillness:
    """Watches one face. A fixed one is checked in every frame, lest a blink be missed; a lively one now and then."""

    def __init__(self) -> None:
        self._reference: _Reference | None = None
        self._stirred_s = -math.inf
        self._run = 0

    def stirs(self, mesh: Mesh, time_s: float) -> bool:
        """Whether the face has changed since it last did."""
        if time_s - self._stirred_s < (_LONG_REST_S if self._run >= _LONG_RUN else _REST_S):
            return False
        stirred = self._reference is not None and self._reference.differs(mesh)
        if stirred or self._reference is None:
            self._reference = _Reference(mesh)
        self._run = self._run + 1 if stirred else 0
        if stirred:
            self._stirred_s = time_s
        return stirred
