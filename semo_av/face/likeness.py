"""What a person looks like in this recording: the colours of their face, hair and collar, coarsely."""

import cv2
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.mesh import Mesh

_CELLS = 12


def sketch(mesh: Mesh) -> FloatArray:
    """A tiny upright picture of the head, cheap enough to take in every frame."""
    points = mesh.crop_landmarks[:, :2]
    across, down = 1.4 * (points[454] - points[234]), 1.4 * (points[152] - points[10])
    origin = (points[10] + points[152] - across - down) / 2
    fine = 4 * _CELLS
    to_crop = np.array([across / fine, down / fine, origin]).T
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    head = cv2.warpAffine(mesh.crop, to_crop, (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    cells = np.log(cv2.resize(head, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA).ravel() + np.float32(16))
    return cells - cells.mean()


def unlikeness(first: FloatArray, second: FloatArray) -> FloatArray:
    return np.abs(first - second).mean(axis=-1)
