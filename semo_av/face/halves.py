"""The two small grey pictures that the face network reads: the eyes and brows, and the mouth.

A place on a face is given in eye distances from the point between the eyes, x to the right and y down.
"""

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image

HALF_SHAPE = (24, 40)
WINDOWS = ((-1.0, -0.68, 1.0, 0.52), (-1.0, -0.25, 1.0, 0.95))
"""Left, top, right and bottom: of the upper half, and of the lower half, which counts from the base of the nose."""

_LEFT_EYE, _RIGHT_EYE, _NOSE_BASE, _FOREHEAD = [33, 133], [263, 362], [2, 97, 326], 10
_FOREHEAD_TO_NOSE = 1.56
_FINER = 3
"""A half is cut out this many times larger and then averaged down, so that fine lines do not alias."""
FLAT_LEVELS = 2.55
"""Added to a half's deviation, so that a blank one is not blown up into noise."""


def face_axes(landmarks: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The map of shape (2, 3) from a place on the face to the landmarks' pixels, and the place of the nose's base.

    Width and height are scaled apart, which undoes a squeezed picture and the narrowing of a turned face. The height
    is taken from the forehead to the nose: they stand out equally, so a nod hardly changes it.
    """
    left, right, nose = (
        complex(*landmarks[points, :2].sum(axis=0)) / len(points) for points in (_LEFT_EYE, _RIGHT_EYE, _NOSE_BASE)
    )
    origin, across = (left + right) / 2, right - left
    height = ((nose - complex(*landmarks[_FOREHEAD, :2])) / across).imag / _FOREHEAD_TO_NOSE
    place = (nose - origin) / across
    columns = np.array([across, 1j * height * across, origin])
    return np.array([columns.real, columns.imag]), np.array([place.real, place.imag / height])


def cut_halves(picture: Image, axes: FloatArray, nose: FloatArray) -> FloatArray:
    """Shape (2, rows, columns), each half with zero mean and unit deviation. It takes RGB, and the `face_axes`."""
    grey, (rows, columns) = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), HALF_SHAPE
    halves = np.empty((2, rows, columns), np.float32)
    for half, (left, top, right, bottom), (x, y) in zip(halves, WINDOWS, np.array([(0, 0), nose]), strict=True):
        across, down = (right - left) / (columns * _FINER), (bottom - top) / (rows * _FINER)
        to_picture = axes @ np.array([[across, 0, x + left + across / 2], [0, down, y + top + down / 2], [0, 0, 1]])
        to_picture[:, 2] -= 0.5  # A landmark counts from a pixel's edge, and OpenCV from its centre.
        size, flags = (columns * _FINER, rows * _FINER), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(grey, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        small = cv2.resize(fine, (columns, rows), interpolation=cv2.INTER_AREA)
        mean, deviation = (value.item() for value in cv2.meanStdDev(small))
        half[:] = (small - mean) / (deviation + FLAT_LEVELS)
    return halves
