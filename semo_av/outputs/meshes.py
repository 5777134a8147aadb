"""The face mesh, fitted again where the analysis found each face. It is too large to keep for every recording."""

import math

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.mesh import REGION_MARGIN, Region, fit_mesh
from semo_av.media.frame import Frame
from semo_av.people.person import Person

_SETTLED = 0.02
_ROUNDING_S = 1e-3


def sample_at(person: Person, time_s: float) -> int | None:
    """The face's row that holds at a time. The face is taken to stay until the next sampled frame."""
    track = person.face
    if track is None or (row := int(np.searchsorted(track.time_s, time_s + _ROUNDING_S)) - 1) < 0:
        return None
    return row if time_s < _until_s(person, track.time_s[row]) - 1e-6 else None


def box_at(person: Person, time_s: float) -> FloatArray | None:
    """In fractions of the picture. Between two sampled frames, the box moves evenly."""
    track, row = person.face, sample_at(person, time_s)
    if track is None or row is None:
        return None
    follows = row + 1 < len(track.time_s) and track.time_s[row + 1] <= _until_s(person, track.time_s[row]) + 1e-6
    rows = slice(row, row + 1 + int(follows))
    return np.array([np.interp(time_s, track.time_s[rows], edge) for edge in track.box[rows].T])


def landmarks_at(person: Person, frame: Frame) -> FloatArray | None:
    """Shape (478, 3), in the picture's pixels."""
    if person.face is None or (box := box_at(person, frame.time_s)) is None:
        return None
    left, top, right, bottom = (box * ((frame.width, frame.height) * 2)).tolist()
    lean_deg = person.face.measures[sample_at(person, frame.time_s), MEASURE_NAMES.index("head_roll")]
    side = REGION_MARGIN * max(right - left, bottom - top)
    region = Region((left + right) / 2, (top + bottom) / 2, side, math.radians(lean_deg))
    mesh = fit_mesh(frame, region, tolerance=_SETTLED)
    return mesh.landmarks if mesh else None


def _until_s(person: Person, sample_s: float) -> float:
    return float(person.tick_end_s[np.searchsorted(person.tick_s, sample_s - 1e-6)])
