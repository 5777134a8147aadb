"""Comparing the vectors of `signature.signature`. Linking runs from the cache, so this loads no picture library."""

import numpy as np

from semo_av.arrays import BoolArray, FloatArray

SAME_FACE = 0.5
"""The distance up to which one frame's face carries on from the one before."""
GRAIN_SHARE, EDGES_SHARE = 0.05, 0.4

_POSE, _LOOK, _GRAIN, _EDGES = slice(2), slice(2, None), slice(562, 638), slice(638, None)
"""The edges come last, because the signatures in some stored sessions end without them."""
_POSE_ALLOWANCE, _MOST_TURN_RAD = 0.45, 0.6
"""For each radian between two poses, and up to how many."""
_OTHER_EDGES, _EDGES_POSE_ALLOWANCE = 0.72, 0.9
_TEXTURE_EDGES, _TEXTURE_POSE_ALLOWANCE = 0.55, 0.75


def _turn_rad(difference: FloatArray) -> FloatArray:
    return np.linalg.norm(difference[..., _POSE], axis=-1)


def face_distance(first: FloatArray, second: FloatArray) -> FloatArray:
    """About 0.3 for one person, and 1 for two."""
    difference = np.abs(first - second)
    return difference[..., _LOOK].sum(axis=-1) - _POSE_ALLOWANCE * np.minimum(_turn_rad(difference), _MOST_TURN_RAD)


def is_another_face(first: FloatArray, second: FloatArray) -> BoolArray:
    """Whether the edges in the face itself differ by more than light, background and pose can explain."""
    difference = np.abs(first - second)
    edges = difference[..., _EDGES].sum(axis=-1) / EDGES_SHARE
    return np.asarray(edges > _OTHER_EDGES + _EDGES_POSE_ALLOWANCE * _turn_rad(difference))


def texture_distance(first: FloatArray, second: FloatArray) -> FloatArray:
    """By the grain of skin and hair and the face's edges alone, which tell portraits apart in grey as in colour."""
    difference = np.abs(first - second)
    grain, edges = (
        difference[..., _GRAIN].sum(axis=-1) / GRAIN_SHARE,
        difference[..., _EDGES].sum(axis=-1) / EDGES_SHARE,
    )
    return grain + _TEXTURE_EDGES * edges - _TEXTURE_POSE_ALLOWANCE * _turn_rad(difference)
