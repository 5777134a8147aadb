"""What was measured in one person's face."""

from dataclasses import dataclass

from semo_av.arrays import FloatArray


@dataclass(frozen=True)
class FaceTrack:
    """A row for each sampled frame in which the face was seen, in time order."""

    time_s: FloatArray
    box: FloatArray
    """Shape (frames, 4): left, top, right and bottom, as fractions of the displayed picture."""
    measures: FloatArray
    """Shape (frames, measures), as in `catalog.MEASURES`. What could not be measured is NaN."""
