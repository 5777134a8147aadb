"""What was measured in the speech of one recording."""

from dataclasses import dataclass

from semo_av.arrays import FloatArray


@dataclass(frozen=True)
class VoiceMeasures:
    """A row for each utterance, in time order, and the contours. What could not be measured is NaN."""

    start_s: FloatArray
    end_s: FloatArray
    cues: FloatArray
    """Shape (utterances, cues), as in `catalog.CUES`."""
    features: FloatArray
    """Shape (utterances, features): what the voice model reads."""
    contour_time_s: FloatArray
    """Times inside utterances."""
    pitch_st: FloatArray
    intensity_db: FloatArray
