"""From a face to a place that names it, and back."""

import math
from collections.abc import Sequence

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.track import FaceTrack
from semo_av.formats.face_at import FacePlace

_NEAR_S = 1.0
"""Other settings sample other frames."""


def place_of(time_s: FloatArray, box: FloatArray, start_s: float = 0, end_s: float = math.inf) -> FacePlace:
    """The face's centre, midway through its longest unbroken time on screen in the span, or failing that, at all.

    ``time_s`` and ``box`` are those of the frames in which it was seen.
    """
    within = np.flatnonzero((time_s >= start_s) & (time_s < end_s))
    rows = within if len(within) else np.arange(len(time_s))
    steps_s = np.diff(time_s[rows])
    breaks = np.flatnonzero(steps_s > 1.5 * steps_s.min(initial=math.inf)) + 1
    longest = max(np.split(rows, breaks), key=len)
    row = longest[len(longest) // 2]
    x, y = box[row].clip(0, 1).reshape(2, 2).mean(axis=0).tolist()
    return FacePlace(x, y, float(time_s[row]))


def track_at(tracks: Sequence[FaceTrack], place: FacePlace) -> int | None:
    """The number, from 1, of the face that is at the place nearest to its time. Of two, the more central."""
    point, found = np.array(place[:2]), []
    for number, track in enumerate(tracks, 1):
        apart_s = np.abs(track.time_s - place.time_s)
        row = int(apart_s.argmin())
        corners = track.box[row].reshape(2, 2)
        if apart_s[row] <= _NEAR_S and (corners[0] <= point).all() and (point <= corners[1]).all():
            found.append((apart_s[row], math.dist(corners.mean(axis=0), point), number))
    return min(found)[2] if found else None
