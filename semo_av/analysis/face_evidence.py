"""A face's frames as units, and as the face rules' evidence. Nothing here listens to the sound."""

from functools import cached_property

import numpy as np

from semo_av.analysis.action_units import STRONGEST, ActionUnits
from semo_av.analysis.pace import Pace
from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.rules.ruleset import COVERED, RAW, SPEAKING, RuleSet
from semo_av.rules.scoring import Readings


class FaceReading:
    """A row for each frame of the track."""

    def __init__(self, track: FaceTrack, person: Person, baseline: Baseline, rules: RuleSet) -> None:
        self._rules, self.pace = rules, Pace(track, person, rules)
        self.start_s, self.end_s, self.speaking = self.pace.start_s, self.pace.end_s, self.pace.speaking
        self.raw = dict(zip(MEASURE_NAMES, track.measures.T, strict=True))
        self.relative = baseline.relative_face(track.measures)
        self.facs = facs = ActionUnits(track, person, baseline, self.relative)
        cues = self.relative | {RAW + name: values for name, values in self.raw.items()}
        cues[SPEAKING.name] = self.speaking.astype(np.float32)
        cues |= {name: getattr(track, name).astype(np.float32) for name in COVERED}
        self.readings = Readings(
            rules, lambda name: facs[name] / STRONGEST if name in rules.facs else cues[name], self.pace.held
        )
        self.reliability = self.readings.reliability("face")

    @cached_property
    def emphasis(self) -> FloatArray:
        """Strong expressions outweigh rest, so a sequence that builds to a peak is judged there."""
        shown = [self.readings[key] for key, unit in self._rules.face_units.items() if unit.keys.expressive]
        strength = np.sqrt(sum((np.nan_to_num(values) ** 2 for values in shown), np.zeros(len(self.start_s))))
        settings = self._rules.settings
        power = settings["peak_power" if self.pace.flowing else "sequence_peak_power"]
        return ((settings["peak_floor"] + strength) / (1 + strength.max())) ** power
