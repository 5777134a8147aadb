"""Whether a face in a video is only a picture of one: a photograph, an avatar, or a camera that has frozen."""

import numpy as np

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack

_SHORTEST_S = 2.0
"""A living face may show no change for about this long."""
_DISTURBED_S = 0.7
_LEAST_CALM_SHARE = 0.5
_SHAPE = [MEASURE_NAMES.index(name) for name in ("mouth_opening", "mouth_width", "inner_brow_height", "eye_opening")]
_SAME_SHAPE = 8.0


def is_picture(track: FaceTrack, frame_s: float) -> bool:
    """Its pixels never change, except while something passes before it."""
    time_s, stirred = track.time_s, track.sight("stirred") != 0
    if len(time_s) < 3 or len(time_s) * frame_s < _SHORTEST_S:
        return False
    breaks = (np.diff(time_s) > 2.5 * frame_s) | np.diff(track.upper_covered) | np.diff(track.lower_covered)
    breaks_s = np.r_[np.sort(np.r_[time_s[:-1][breaks], time_s[1:][breaks]]), np.inf]
    calm = breaks_s[np.searchsorted(breaks_s, time_s - _DISTURBED_S)] > time_s + _DISTURBED_S
    if calm.mean() < _LEAST_CALM_SHARE or stirred[calm].any():
        return False
    # Pixels are compared only while a face is followed, so a change at a break shows in the measures alone.
    shapes = track.measures[calm][:, _SHAPE]
    return not (np.fmax.reduce(shapes) - np.fmin.reduce(shapes) > _SAME_SHAPE).any()
