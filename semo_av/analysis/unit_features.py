"""A trial's action units as one row of numbers."""

import numpy as np

from semo_av.analysis.columns import unit_column
from semo_av.analysis.face_evidence import FaceReading
from semo_av.arrays import FloatArray
from semo_av.rules.ruleset import RuleSet

STATISTICS = ("mean", "deviation", "peak")


def unit_names(rules: RuleSet) -> tuple[str, ...]:
    return tuple(f"{unit_column(key)}_{statistic}" for key in rules.face_units for statistic in STATISTICS)


def unit_features(face: FaceReading | None, rules: RuleSet) -> FloatArray:
    """As in `unit_names`, over the frames in which each unit could be read."""
    row = np.full((len(rules.face_units), len(STATISTICS)), np.nan, np.float32)
    for at, values in enumerate(face.readings[key] for key in rules.face_units) if face else ():
        if len(seen := values[~np.isnan(values)]):
            row[at] = seen.mean(), seen.std(), seen.max()
    return row.ravel()
