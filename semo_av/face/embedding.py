"""The face network's reading of each half of a face. It knows no emotion: `models.face_head` turns it into scores."""

import threading
from functools import cache

import cv2
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.embedding_extractor import HALVES, NETWORK_FILE
from semo_av.face.halves import cut_halves, face_axes
from semo_av.face.mesh import Mesh


class EmbeddingNetwork:
    """It keeps nothing between calls, so it serves every face and thread of a process."""

    def __init__(self, model: bytes) -> None:
        self._network = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
        self._lock = threading.Lock()

    def __call__(self, halves: FloatArray) -> FloatArray:
        """From what `cut_halves` gives to shape (2, numbers), in half precision."""
        with self._lock:
            for name, half in zip(HALVES, halves, strict=True):
                self._network.setInput(half[None, None], name)
            return self._network.forward().reshape(len(HALVES), -1).astype(np.float16)


@cache
def _shipped() -> EmbeddingNetwork:
    return EmbeddingNetwork(NETWORK_FILE.read_bytes())


def embed(mesh: Mesh) -> FloatArray:
    """One row of `FACE_EMBEDDING`. A covered half is missing."""
    halves = cut_halves(mesh.crop, *face_axes(mesh.crop_landmarks))
    embedding = _shipped()(halves)
    if mesh.sight_before is None:  # A still picture has no neighbouring frames to steady it, so its mirror image does.
        embedding = (embedding + _shipped()(halves[:, :, ::-1].copy())) / 2
    embedding[[mesh.sight.upper_covered, mesh.sight.lower_covered]] = np.nan
    return embedding.ravel()
