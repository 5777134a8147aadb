"""A face's frames as units, and as the face rules' evidence. Nothing here listens to the sound."""

from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d, uniform_filter1d

from semo_av.arrays import BoolArray, FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.rules.ruleset import RAW, SPEAKING, RuleSet, Unit
from semo_av.rules.scoring import Readings

_FEWEST_SPEAKING_FRAMES = 5  # At a frame or two a second, fewer could not tell speech from an open mouth.


class FaceReading:
    """A row for each frame of the track."""

    def __init__(self, track: FaceTrack, person: Person, baseline: Baseline, rules: RuleSet) -> None:
        self._rules = rules
        self.start_s, self.end_s = track.time_s, person.tick_end_s[person.frame_ticks]
        self._flowing = person.timed or len(self.start_s) > rules.settings["longest_posed_sequence"]
        self._fps = 1 / float(np.median(self.end_s - self.start_s)) if self._flowing else 0.0
        self.raw = dict(zip(MEASURE_NAMES, track.measures.T, strict=True))
        self.relative = baseline.relative_face(track.measures)
        cues = self.relative | {RAW + name: values for name, values in self.raw.items()}
        self.readings = Readings(
            rules, (cues | {SPEAKING.name: self.speaking.astype(np.float32)}).__getitem__, self._held
        )
        self.reliability = self.readings.reliability("face")

    @cached_property
    def speaking(self) -> BoolArray:
        """Where the lips part and close again and again."""
        if not self._flowing:
            return np.zeros(len(self.start_s), bool)
        opening = self.raw["mouth_opening"]
        width = max(self._frames(self._rules.settings["speaking_window_s"]), _FEWEST_SPEAKING_FRAMES)
        waver = np.abs(opening - median_filter(opening, width, mode="nearest"))
        return uniform_filter1d(waver, width) > self._rules.settings["speaking_motion"]

    @cached_property
    def emphasis(self) -> FloatArray:
        """Strong expressions outweigh rest, so a sequence that builds to a peak is judged there."""
        shown = [self.readings[key] for key, unit in self._rules.face_units.items() if unit.keys.expressive]
        strength = np.sqrt(sum((np.nan_to_num(values) ** 2 for values in shown), np.zeros(len(self.start_s))))
        settings = self._rules.settings
        power = settings["peak_power" if self._flowing else "sequence_peak_power"]
        return ((settings["peak_floor"] + strength) / (1 + strength.max())) ** power

    def _frames(self, duration_s: float) -> int:
        return round(duration_s * self._fps) // 2 * 2 + 1

    def _held(self, unit: Unit, values: FloatArray) -> FloatArray:
        held = _opened(values, self._frames(unit.keys.held_s))
        if unit.keys.held_speaking_s > unit.keys.held_s and self.speaking.any():
            return np.where(self.speaking, _opened(values, self._frames(unit.keys.held_speaking_s)), held)
        return held


def _opened(values: FloatArray, width: int) -> FloatArray:
    """Cut away peaks narrower than ``width`` frames. A rise at either end is kept: it may go on beyond it."""
    if width == 1:
        return values
    padded = np.fmin(values, 1).take(np.arange(-width, len(values) + width), mode="clip")  # Missing becomes 1.
    return np.minimum(maximum_filter1d(minimum_filter1d(padded, width), width)[width:-width], values)
