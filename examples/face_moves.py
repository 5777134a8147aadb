"""Made-up moves of a face's landmarks: a few expressions, the mouth shapes of speech, and a blink.

Each gives the shift of some landmarks on the picture's right; the left mirrors it and the rest follow smoothly.
Shifts are (outward, down, back), in % of the eye distance.
"""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial.transform import Rotation

from semo_av.arrays import FloatArray

UPPER_INNER_LIP = (78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308)
LOWER_INNER_LIP = (78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308)

_PLACES = {
    "forehead": (10, 10),
    "inner brow": (107, 336),
    "mid brow": (105, 334),
    "outer brow": (70, 300),
    "upper lid": (159, 386),
    "lower lid": (145, 374),
    "inner eye": (133, 362),
    "outer eye": (33, 263),
    "temple": (234, 454),
    "bridge": (168, 168),
    "cheek": (101, 330),
    "nose wing": (129, 358),
    "nose base": (2, 2),
    "upper lip": (0, 0),
    "corner": (61, 291),
    "lower lip": (17, 17),
    "jaw": (172, 397),
    "chin": (152, 152),
}
# For each move: how far the lips part, and the shifts. The lips' shifts are those of a shut mouth.
_MOVES: dict[str, tuple[float, dict[str, tuple[float, float, float]]]] = {
    "happiness": (14, {
        "upper lid": (0, 1.3, 0), "lower lid": (0, -2, 0), "cheek": (3, -5, -1), "nose wing": (5, -5, -1),
        "nose base": (0, -2, -1), "upper lip": (0, -8, 2), "corner": (10, -19, 7), "lower lip": (0, -8, 0),
        "chin": (0, -6, 0), "jaw": (2, -2, 0),
    }),
    "surprise": (32, {
        "forehead": (0, -2, 0), "inner brow": (1, -13, 1), "mid brow": (2, -13, 0), "outer brow": (1, -9, 0),
        "upper lid": (0, -3, 0), "lower lid": (0, 2.5, 0), "cheek": (0, 2, 0), "nose wing": (0, 3, 0),
        "nose base": (0, 3, 2), "upper lip": (0, 2, 2), "corner": (-4, 2, 0), "lower lip": (0, 3, 3), "chin": (0, 4, 3),
    }),
    "anger": (0, {
        "forehead": (0, 2, 0), "inner brow": (-3, 8, 0), "mid brow": (-3, 6, 0), "outer brow": (-1, 3, 0),
        "upper lid": (0, 1.5, 0), "lower lid": (-1, -2, 0), "cheek": (0, -1, 0), "upper lip": (0, -1, 1),
        "corner": (-2, -3, 0), "lower lip": (0, -8, 0),
    }),
    "sadness": (0, {
        "inner brow": (-2, -10, 0), "outer brow": (0, 2, 0), "cheek": (0, 1.5, 0), "nose wing": (0, 2, 0),
        "nose base": (0, 2, 0), "upper lip": (0, 2, 0), "corner": (1, 11, 0), "chin": (0, 4, 0),
        "mid brow": (-1, -2, 0),
    }),
    "open": (20, {"corner": (-1, 0, 0), "upper lip": (0, -1, 0)}),
    "spread": (4, {"corner": (4, -1.5, 2), "upper lip": (0, -1, 1), "cheek": (0.5, -0.5, 0)}),
    "round": (4, {"corner": (-7, 0.5, -5), "upper lip": (0, -0.5, -4), "lower lip": (0, 0, -4)}),
    "press": (0, {"upper lip": (0, 2, 1), "lower lip": (0, -3, 1)}),
}  # fmt: skip
_LIDS = {
    246: 7, 161: 163, 160: 144, 159: 145, 158: 153, 157: 154, 173: 155,
    466: 249, 388: 390, 387: 373, 386: 374, 385: 380, 384: 381, 398: 382,
}  # fmt: skip
_LOWER_LIP_RINGS = (
    *LOWER_INNER_LIP[1:-1], 96, 89, 179, 86, 15, 316, 403, 319, 325, 77, 90, 180, 85, 16, 315, 404, 320, 307,
)  # fmt: skip
_UPPER_LIP_RINGS = (*UPPER_INNER_LIP[1:-1], 183, 42, 41, 38, 12, 268, 271, 272, 407)


def face_moves(shape: FloatArray) -> dict[str, FloatArray]:
    """Every move, as shifts of shape (478, 3), for an upright face whose eyes are 100 apart."""
    moves = {name: _follow(shape, shifts) + parting * _jaw(shape) for name, (parting, shifts) in _MOVES.items()}
    moves["blink"] = np.zeros_like(shape)
    moves["blink"][list(_LIDS)] = 0.9 * (shape[list(_LIDS.values())] - shape[list(_LIDS)])
    return moves


def turn(shape: FloatArray, pitch: float = 0, yaw: float = 0, roll: float = 0) -> FloatArray:
    """Turn a face about the middle of its head, by degrees with the signs of the measures."""
    centre = (shape[234] + shape[454]) / 2
    return Rotation.from_euler("xyz", [pitch, -yaw, roll], degrees=True).apply(shape - centre) + centre


def _follow(shape: FloatArray, shifts: dict[str, tuple[float, float, float]]) -> FloatArray:
    known = {}
    for place, (left, right) in _PLACES.items():
        outward, down, back = shifts.get(place, (0, 0, 0))
        known |= {left: (-outward, down, back), right: (outward, down, back)}
    return RBFInterpolator(shape[list(known), :2], list(known.values()))(shape[:, :2])


def _jaw(shape: FloatArray) -> FloatArray:
    """The shifts that part the lips by 1: the lower lip goes all the way, the corners and the chin part of it."""
    corners = shape[[78, 308]]
    aside = np.abs(shape[:, 0] - corners[:, 0].mean()) / (np.ptp(corners[:, 0]) / 2)
    lip_line = np.interp(shape[:, 0], *shape[list(LOWER_INNER_LIP), :2].T)
    below = shape[:, 1] - lip_line
    side = np.tanh(below / (1 + 15 * np.clip(aside - 0.9, 0, None)))
    side[list(_LOWER_LIP_RINGS)], side[list(_UPPER_LIP_RINGS)] = 1, -1
    arch = np.sqrt(np.clip(1 - aside**2, 0, None))
    lower = (0.4 + 0.6 * arch) * np.interp(below, [20, 60], [1, 0.62])
    upper = 0.4 * (1 - arch) * np.interp(below, [-40, 0], [0, 1])
    share = (upper + (lower - upper) * (side + 1) / 2) * np.interp(aside, [1.2, 3], [1, 0.2])
    return share[:, None] * [0, 1, 0.5]
