"""The stretches in which faces were followed without a break, gathered from all of a recording's chunks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.track import FaceChunk, FaceTrack

_EDGE_S = 0.35


def same_seat(first: FloatArray, second: FloatArray, reach: FloatArray | float = 0.0) -> BoolArray:
    """Whether two boxes overlap by about half or more, once one has moved by up to ``reach`` times its size."""
    size = np.maximum(first[..., 2:] - first[..., :2], second[..., 2:] - second[..., :2])
    return np.asarray((np.abs(first - second) / np.concatenate([size, size], axis=-1)).max(axis=-1) < 0.5 + reach)


def _track(rows: Sequence[tuple[FaceChunk, IntArray]]) -> FaceTrack:
    time_s, box, measures = (
        np.concatenate([getattr(chunk, name)[own] for chunk, own in rows]) for name in ("time_s", "box", "measures")
    )
    snapshots = {
        float(chunk.time_s[chunk.snapshot_row[index]]): bytes(chunk.snapshot[index])
        for chunk, own in rows
        for index in np.flatnonzero(chunk.tracklet[chunk.snapshot_row] == chunk.tracklet[own[0]])
    }
    extracted = {
        name: np.concatenate([chunk.extracted[name][own] for chunk, own in rows]) for name in rows[0][0].extracted
    }
    return FaceTrack(time_s, box, measures, snapshots, extracted)


def _sight(track: FaceTrack) -> tuple[float, ...]:
    covered = track.covered
    edges = (np.abs(track.time_s - track.time_s[end]) < _EDGE_S for end in (0, -1))
    frozen = (track.sight("stirred") == 0).all()
    return 1 - covered.mean(), track.sight("seat_change")[0], frozen, *(covered[edge].any() for edge in edges)


@dataclass(frozen=True)
class Tracklets:
    """A row for each tracklet of a recording."""

    rows: Sequence[tuple[FaceChunk, IntArray]]
    span_s: FloatArray
    end_boxes: FloatArray
    """Shape (tracklets, 2, 4): the first and the last."""
    signature: FloatArray
    clear_share: FloatArray
    """Of its frames, those in which no part is covered."""
    seat_change: FloatArray
    """As in `Mesh`, at its first frame."""
    frozen: BoolArray
    """Whether no change was seen in it."""
    end_covered: BoolArray
    """Shape (tracklets, 2): whether a part is covered as it begins, and as it ends."""

    @classmethod
    def of(cls, chunks: Sequence[FaceChunk]) -> Self:
        rows = [(chunk, np.flatnonzero(chunk.tracklet == n)) for chunk in chunks for n in range(len(chunk.signature))]
        sights = np.array([_sight(_track([row])) for row in rows], float)
        return cls(
            rows,
            np.array([chunk.time_s[own[[0, -1]]] for chunk, own in rows]),
            np.array([chunk.box[own[[0, -1]]] for chunk, own in rows]),
            np.concatenate([chunk.signature for chunk in chunks]),
            sights[:, 0],
            sights[:, 1],
            sights[:, 2] > 0,
            sights[:, 3:] > 0,
        )

    def without_sight(self) -> Self:
        unknown, never = np.full(len(self.rows), np.nan), np.zeros_like(self.end_covered)
        return replace(
            self, clear_share=np.ones_like(unknown), seat_change=unknown, frozen=never[:, 0], end_covered=never
        )

    def track(self, members: IntArray) -> FaceTrack:
        return _track([self.rows[member] for member in members[np.argsort(self.span_s[members, 0])]])
