"""Head pose, gaze, and lengths on the face that do not depend on pose, from MediaPipe's 478 landmarks."""

from typing import NamedTuple

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.catalog import SHAPE_MEASURES

_X, _Y, _JAW_Y = range(3)  # Right, down, and down for the mouth and jaw.

# Landmarks that expression hardly moves, on the picture's left and right, and where the right one lies on the mean
# resting face: x to the right, y down, z away from the camera, eye centres 100 apart.
_ANCHOR_PAIRS = {
    (33, 263): (73.1, -1.9, 4.4),
    (133, 362): (26.9, 1.9, -4.4),
    (127, 356): (115.0, -2.6, 89.6),
    (234, 454): (114.0, 20.0, 99.6),
    (10, 10): (0.0, -84.3, -33.7),
    (168, 168): (0.0, -4.6, -33.5),
    (197, 197): (0.0, 20.2, -46.6),
    (5, 5): (0.0, 44.4, -62.8),
}
_ANCHORS = [index for pair in _ANCHOR_PAIRS for index in pair]
_TEMPLATE = np.array([(side * x, y, z) for x, y, z in _ANCHOR_PAIRS.values() for side in (-1, 1)])
_TEMPLATE -= _TEMPLATE.mean(axis=0)

_INNER_CORNERS, _OUTER_CORNERS = (133, 362), (33, 263)
_EYE_CORNERS = _INNER_CORNERS + _OUTER_CORNERS
_IRISES = (468, 473)
_UPPER_LIDS, _LOWER_LIDS = (158, 159, 160, 385, 386, 387), (144, 145, 153, 373, 374, 380)
_INNER_BROWS, _OUTER_BROWS = (55, 107, 285, 336), (46, 53, 63, 70, 276, 283, 293, 300)
_NOSE_BASE = (2, 97, 326)
_LIP_CORNERS = (61, 291)
_UPPER_LIP_TOP, _UPPER_LIP_BOTTOM = (0, 37, 267), (13, 82, 312)
_LOWER_LIP_TOP, _LOWER_LIP_BOTTOM = (14, 87, 317), (17, 84, 314)
_CHIN = (148, 152, 377)

# Below the nose the head tilts further than the mesh's depth shows, by this share. Left in, it would lift the lip
# corners and shorten the jaw of anyone who looks down.
_HIDDEN_TILT = 0.6
_EYEBALL_RADIUS = 19.0  # 12 mm, with the eyes 63 mm apart.
_SHUT_EYE_OPENING = 6.0


class _Span(NamedTuple):
    """The way along one axis of the upright face, from the middle of some landmarks to the middle of others."""

    axis: int
    start: tuple[int, ...]
    end: tuple[int, ...]


_SPANS = {
    "inner_brow_height": _Span(_Y, _INNER_BROWS, _INNER_CORNERS),
    "mid_brow_height": _Span(_Y, (52, 65, 66, 105, 282, 295, 296, 334), _EYE_CORNERS),
    "outer_brow_height": _Span(_Y, _OUTER_BROWS, _OUTER_CORNERS),
    "brow_slant": _Span(_Y, _INNER_BROWS, _OUTER_BROWS),
    "brow_gap": _Span(_X, (55, 107), (285, 336)),
    "eye_opening": _Span(_Y, _UPPER_LIDS, _LOWER_LIDS),
    "upper_lid_height": _Span(_Y, _UPPER_LIDS, _EYE_CORNERS),
    "lower_lid_height": _Span(_Y, _LOWER_LIDS, _EYE_CORNERS),
    "cheek_height": _Span(_Y, (50, 101, 118, 280, 330, 347), _EYE_CORNERS),
    "nose_length": _Span(_Y, _INNER_CORNERS, (64, 98, 129, 294, 327, 358)),
    "nose_width": _Span(_X, (64, 129), (294, 358)),
    "mouth_opening": _Span(_Y, _UPPER_LIP_BOTTOM, _LOWER_LIP_TOP),
    "mouth_width": _Span(_X, (61,), (291,)),
    "lip_corner_height": _Span(_JAW_Y, _LIP_CORNERS, _NOSE_BASE),
    # An opening jaw takes the corners two fifths of the way with it, and so it does the middle of these five.
    "lip_curve": _Span(_JAW_Y, _LIP_CORNERS, (*_UPPER_LIP_BOTTOM, 87, 317)),
    "lip_corner_tilt": _Span(_Y, (291,), (61,)),
    "upper_lip_height": _Span(_Y, _UPPER_LIP_TOP, _NOSE_BASE),
    "lower_lip_height": _Span(_JAW_Y, _LOWER_LIP_BOTTOM, _CHIN),
    "upper_lip_thickness": _Span(_Y, _UPPER_LIP_TOP, _UPPER_LIP_BOTTOM),
    "lower_lip_thickness": _Span(_Y, _LOWER_LIP_TOP, _LOWER_LIP_BOTTOM),
    "jaw_drop": _Span(_JAW_Y, _NOSE_BASE, _CHIN),
    "iris_right": _Span(_X, _EYE_CORNERS, _IRISES),
    "iris_down": _Span(_Y, _EYE_CORNERS, _IRISES),
    "eye_distance": _Span(_X, (33, 133), (263, 362)),
    "face_width": _Span(_X, (234,), (454,)),
    "face_height": _Span(_Y, (10,), (58, 288)),
}


def _span_weights() -> FloatArray:
    weights = np.zeros((len(_SPANS), 478))
    for row, span in zip(weights, _SPANS.values(), strict=True):
        row[list(span.start)] -= 1 / len(span.start)
        row[list(span.end)] += 1 / len(span.end)
    return weights


_SPAN_WEIGHTS = _span_weights()
_SPAN_AXES = [span.axis for span in _SPANS.values()]


def head_axes(landmarks: FloatArray) -> FloatArray:
    """The head's right, down and back directions in the picture: the rows of a rotation, shape (frames, 3, 3)."""
    left, _, right = np.linalg.svd(_TEMPLATE.T @ landmarks[:, _ANCHORS])
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return left @ right


def _pose(axes: FloatArray) -> dict[str, FloatArray]:
    """Angles for a head that is first tilted, then turned, then leant in the picture's plane."""
    return {
        "head_pitch": np.degrees(np.arctan2(axes[:, 1, 2], axes[:, 2, 2])),
        "head_yaw": np.degrees(np.arcsin(np.clip(axes[:, 0, 2], -1, 1))),
        "head_roll": np.degrees(np.arctan2(axes[:, 0, 1], axes[:, 0, 0])),
    }


def _eye_turn(iris_offset: FloatArray, eye_opening: FloatArray) -> FloatArray:
    degrees = np.degrees(np.arcsin(np.clip(iris_offset / _EYEBALL_RADIUS, -1, 1)))
    return np.where(eye_opening < _SHUT_EYE_OPENING, np.nan, degrees)


def measure_shapes(landmarks: FloatArray, size: tuple[int, int]) -> FloatArray:
    """Measure faces of shape (frames, 478, 3), in the pixels of a picture whose width and height are ``size``.

    The result has a row a frame and the columns of `catalog.SHAPE_MEASURES`. Shut eyes have no gaze.
    """
    axes = head_axes(landmarks)
    pose = _pose(axes)
    axes[:, _JAW_Y] = axes[:, _Y] + np.radians(_HIDDEN_TILT * pose["head_pitch"][:, None]) * axes[:, 2]
    spans_px = dict(zip(_SPANS, ((_SPAN_WEIGHTS @ landmarks) * axes[:, _SPAN_AXES]).sum(axis=2).T, strict=True))
    measures = {name: 100 * span / spans_px["eye_distance"] for name, span in spans_px.items()} | pose
    measures["face_width"] = spans_px["face_width"]
    measures["head_nearness"] = 100 * np.log(spans_px["eye_distance"] / min(size))
    measures["gaze_yaw"] = measures["head_yaw"] + _eye_turn(measures["iris_right"], measures["eye_opening"])
    measures["gaze_pitch"] = measures["head_pitch"] + _eye_turn(measures["iris_down"], measures["eye_opening"])
    return np.stack([measures[measure.name] for measure in SHAPE_MEASURES], axis=1)
