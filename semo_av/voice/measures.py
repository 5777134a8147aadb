"""What was measured in the speech of one recording."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.voice.catalog import CUES
from semo_av.voice.features import FEATURE_NAMES


@dataclass(frozen=True)
class VoiceMeasures:
    """A row for each utterance, in time order, and the contours. What could not be measured is NaN."""

    start_s: FloatArray
    end_s: FloatArray
    cues: FloatArray
    """Shape (utterances, cues), as in `catalog.CUES`."""
    features: FloatArray
    """Shape (utterances, features), as in `features.FEATURE_NAMES`: what the voice model reads."""
    contour_time_s: FloatArray
    """Times inside utterances."""
    pitch_st: FloatArray
    intensity_db: FloatArray
    openness_db: FloatArray
    """How open the mouth sounds, from the spectrum. Only its changes within an utterance mean anything."""

    def select(self, mask: BoolArray) -> "VoiceMeasures":
        """The utterances that ``mask`` marks, with their contours."""
        inside = mask[np.searchsorted(self.start_s, self.contour_time_s, side="right") - 1]
        rows = (self.start_s, self.end_s, self.cues, self.features)
        contours = (self.contour_time_s, self.pitch_st, self.intensity_db, self.openness_db)
        return VoiceMeasures(*(values[mask] for values in rows), *(values[inside] for values in contours))

    @classmethod
    def concatenate(cls, parts: Sequence["VoiceMeasures"]) -> "VoiceMeasures":
        """Join parts that follow one another in time. No parts give no utterances."""
        if not parts:
            none = np.empty(0)
            features = np.empty((0, len(FEATURE_NAMES)), np.float32)
            return cls(none, none, np.empty((0, len(CUES))), features, none, none, none, none)
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))
