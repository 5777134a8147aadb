"""How fast a face's frames come, and which of its movements are too brief to be expressions."""

from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d, uniform_filter1d

from semo_av.arrays import BoolArray, FloatArray
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.rules.ruleset import RuleSet, Unit

_FEWEST_SPEAKING_FRAMES = 5  # At a frame or two a second, fewer could not tell speech from an open mouth.


class Pace:
    def __init__(self, track: FaceTrack, person: Person, rules: RuleSet) -> None:
        self._settings = rules.settings
        self._opening = track.measures[:, MEASURE_NAMES.index("mouth_opening")]
        self.start_s, self.end_s = track.time_s, person.tick_end_s[person.frame_ticks]
        self.flowing = person.timed or len(self.start_s) > rules.settings["longest_posed_sequence"]
        self._fps = 1 / float(np.median(self.end_s - self.start_s)) if self.flowing else 0.0

    @cached_property
    def speaking(self) -> BoolArray:
        """Where the lips are seen to part and close again and again."""
        seen = ~np.isnan(self._opening)
        speaking = np.zeros(len(seen), bool)
        if self.flowing and seen.any():
            opening = self._opening[seen]
            width = max(self._frames(self._settings["speaking_window_s"]), _FEWEST_SPEAKING_FRAMES)
            waver = np.abs(opening - median_filter(opening, width, mode="nearest"))
            speaking[seen] = uniform_filter1d(waver, width) > self._settings["speaking_motion"]
        return speaking

    def held(self, unit: Unit, values: FloatArray) -> FloatArray:
        """Without the movements that are shorter than the unit asks. Frames run along the last axis."""
        held = _opened(values, self._frames(unit.keys.held_s))
        if unit.keys.held_speaking_s > unit.keys.held_s and self.speaking.any():
            return np.where(self.speaking, _opened(values, self._frames(unit.keys.held_speaking_s)), held)
        return held

    def _frames(self, duration_s: float) -> int:
        return round(duration_s * self._fps) // 2 * 2 + 1


def _opened(values: FloatArray, width: int) -> FloatArray:
    """Cut away peaks narrower than ``width`` frames. A rise at either end is kept: it may go on beyond it."""
    if width == 1:
        return values
    frames = np.arange(-width, values.shape[-1] + width)
    padded = np.fmin(values, 1).take(frames, axis=-1, mode="clip")  # Missing becomes 1.
    return np.minimum(maximum_filter1d(minimum_filter1d(padded, width), width)[..., width:-width], values)
