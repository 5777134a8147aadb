"""What was measured in one person's face."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.catalog import SIGHT_NAMES


@dataclass(frozen=True)
class FaceTrack:
    """A row for each sampled frame in which the face was seen, in time order."""

    time_s: FloatArray
    box: FloatArray
    """Shape (frames, 4): left, top, right and bottom, as fractions of the displayed picture."""
    measures: FloatArray
    """Shape (frames, measures), as in `catalog.MEASURES`. What could not be measured is NaN."""
    snapshots: Mapping[float, bytes] = field(default_factory=dict)
    """Small JPEG pictures of the face, by time, for key frames."""
    extracted: Mapping[str, FloatArray] = field(default_factory=dict)
    """The rows of each further frame extractor, by its name. An older session may lack one."""
    is_picture: bool = False
    """A photograph, an avatar or a frozen picture in a video. It keeps its number, and is not scored."""
    former_numbers: tuple[int, ...] = ()
    """What release 0.2.0 numbered this face, at the same settings."""

    def sight(self, name: str) -> FloatArray:
        """One of `catalog.SIGHT_NAMES`. It is NaN in a session that was stored without them."""
        rows = self.extracted.get("sight")
        return np.full(len(self.time_s), np.nan) if rows is None else rows[:, SIGHT_NAMES.index(name)]

    @property
    def tracking_confidence(self) -> FloatArray:
        return self.sight("tracking_confidence")

    @property
    def upper_covered(self) -> BoolArray:
        return self.sight("upper_covered") == 1

    @property
    def lower_covered(self) -> BoolArray:
        return self.sight("lower_covered") == 1

    @property
    def covered(self) -> BoolArray:
        return self.upper_covered | self.lower_covered

    def select(self, frames: BoolArray) -> "FaceTrack":
        rows = {name: getattr(self, name)[frames] for name in ("time_s", "box", "measures")}
        return replace(self, **rows, extracted={name: values[frames] for name, values in self.extracted.items()})


@dataclass(frozen=True)
class FaceChunk:
    """The faces in one chunk of a recording, before identities are linked.

    A tracklet is a face followed without a break. There is a row for each face in each frame, in time order.
    """

    frame_time_s: FloatArray
    """Every sampled frame, with or without a face."""
    time_s: FloatArray
    tracklet: IntArray
    """For each row, its tracklet, numbered from 0."""
    box: FloatArray
    measures: FloatArray
    signature: FloatArray
    """Shape (tracklets, 3, n): what the person looks like at first, on average, and at last."""
    snapshot_row: IntArray
    snapshot: NDArray[np.bytes_]
    """A small JPEG picture of the face in each of those rows."""
    extracted: Mapping[str, FloatArray] = field(default_factory=dict)

    def with_snapshots(self, most: int) -> "FaceChunk":
        """Keep that many at most, spread evenly over the tracklets and their time."""
        if len(self.snapshot_row) <= most:
            return self
        by_tracklet = np.argsort(self.tracklet[self.snapshot_row], kind="stable")
        kept = np.sort(by_tracklet[np.linspace(0, len(by_tracklet) - 1, most).astype(int)])
        return replace(self, snapshot_row=self.snapshot_row[kept], snapshot=self.snapshot[kept])
