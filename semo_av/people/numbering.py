"""The numbers of a recording's faces, and which faces a number that was written down earlier may mean.

A face's number is its place in the recording's tracks, from 1. Pictures keep theirs, though they are left out.
"""

from collections.abc import Sequence

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack

_ROUNDING_S = 0.001
_FEWEST_SECONDS = 2
_SAME_COLUMN = 0.05
"""In face widths: left edges this close could change places from one frame rate to another."""
_ROLL, _TURNED_DEGREES = MEASURE_NAMES.index("head_roll"), 60
_RIVALRY_S = 1.0
_FIRST_FRAME_S = 0.01


def in_order(tracks: Sequence[FaceTrack], frame_time_s: FloatArray) -> tuple[FaceTrack, ...]:
    """By the whole second in which each face is first there, then from left to right; then glimpses and turned faces.

    Only the first frame of each second decides, since every frame rate samples those.
    """
    seconds_s = frame_time_s[np.diff(np.floor(frame_time_s + _ROUNDING_S), prepend=-1) > 0]
    places = []
    for number, track in enumerate(tracks):
        rows = np.flatnonzero(np.isin(track.time_s, seconds_s))
        # Release 0.2.0 missed most turned faces, which must not take a number that it gave to another.
        turned = bool(np.median(np.abs(track.measures[:, _ROLL])) > _TURNED_DEGREES)
        entry = (turned, len(rows) < _FEWEST_SECONDS, int(np.searchsorted(seconds_s, track.time_s[0])))
        left, top, right, _ = track.box[rows[0] if len(rows) else 0].tolist()
        places.append((entry, left, top, right, number))
    keys, column_entry, column = [], None, 0.0
    for entry, left, top, right, number in sorted(places):
        if entry != column_entry or left - column > _SAME_COLUMN * (right - left):
            column_entry, column = entry, left
        keys.append((entry, column, top, number))
    return tuple(tracks[number] for *_, number in sorted(keys))


def candidates(tracks: Sequence[FaceTrack], number: int) -> list[int]:
    """Today's numbers for the face that has this number, and for the one that had it in 0.2.0 at these settings."""
    return [now for now, track in enumerate(tracks, 1) if number in (now, *track.former_numbers)]


def rivals(tracks: Sequence[FaceTrack], number: int) -> list[int]:
    """The other faces that release 0.2.0 may have given this number at another frame rate.

    It went by the first sampled frame, so faces that enter within moments of each other could change places, unless
    one is there from the very first frame, or is both earlier and further left.
    """

    def is_rival(track: FaceTrack) -> bool:
        first, second = sorted((track, tracks[number - 1]), key=lambda one: (one.time_s[0], -one.box[0, 0]))
        close = second.time_s[0] - first.time_s[0] < _RIVALRY_S
        return bool(close and first.time_s[0] > _FIRST_FRAME_S and first.box[0, 0] > second.box[0, 0])

    return [now for now, track in enumerate(tracks, 1) if number <= len(tracks) and now != number and is_rival(track)]


def describe(track: FaceTrack) -> str:
    """Such as "on the left, from 0.2 s"."""
    left, _, right, _ = np.median(track.box, axis=0)
    place = ("on the left", "in the middle", "on the right")[np.digitize((left + right) / 2, (0.4, 0.6))]
    return f"{place}, from {track.time_s[0]:.1f} s"


def left_out_notes(tracks: Sequence[FaceTrack]) -> list[str]:
    return [
        f"face {number} ({describe(track)}) never moves, so it is taken for a photograph, an avatar or a frozen "
        "picture, and is left out"
        for number, track in enumerate(tracks, 1)
        if track.is_picture
    ]
