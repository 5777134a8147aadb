"""Turning the meshes of a chunk's frames into rows of measures, and keeping a few small pictures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.extractor import Extractor
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import LOWER_MEASURES, MEASURE_NAMES, MEASURES, UPPER_MEASURES
from semo_av.face.geometry import measure_shapes
from semo_av.face.mesh import Mesh
from semo_av.face.track import FaceChunk
from semo_av.media.frame import Frame

_BATCH_ROWS = 256
_SNAPSHOT_PX = 128
_SNAPSHOT_EVERY_S = (0.5, 4.0)
"""Close together in a recording's first seconds, which are all that a short clip has."""
_STILL_SNAPSHOT_EVERY_S = 0.1
_HALVES = np.array([np.isin(MEASURE_NAMES, half) for half in (UPPER_MEASURES, LOWER_MEASURES)])
_PRESENCE_SCALE = 4.0
"""The mesh's own log odds are overconfident: a clear face has 20 to 30, and a doubtful one 5."""


def sight_row(mesh: Mesh) -> FloatArray:
    """The `catalog.SIGHT_NAMES` of one face."""
    upper, lower, fit = mesh.sight
    confidence = (1 + math.tanh(min(mesh.presence / _PRESENCE_SCALE, fit) / 2)) / 2
    return np.array([confidence, upper, lower, mesh.stirred, mesh.seat_change], np.float32)


def _jpeg(crop: Image) -> bytes:
    zoom = _SNAPSHOT_PX / max(crop.shape)
    small = cv2.resize(crop, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if zoom < 1 else crop
    return cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()


class _Held(NamedTuple):
    row: FloatArray
    until_s: float
    covered: tuple[bool, bool]


class Recorder:
    def __init__(self, extractors: Iterable[Extractor], *, stills: bool, snapshots: bool = True) -> None:
        self._extractors = {one: partial(one.load(), **dict(one.settings)) for one in extractors if one.function}
        self._extracted: dict[str, list[FloatArray]] = {one.name: [] for one in self._extractors}
        self._held: dict[tuple[str, int], _Held] = {}
        self._stills, self._snapping = stills, snapshots
        self._size = (1, 1)
        self._frame_time_s: list[float] = []
        self._rows: list[tuple[float, ...]] = []
        self._waiting: list[tuple[FloatArray, FloatArray, tuple[bool, bool]]] = []
        self._measures: list[FloatArray] = [np.empty((0, len(MEASURES)))]
        self._snapshots: dict[int, bytes] = {}
        self._snapped_s: dict[int, float] = {}
        self._latest: dict[int, tuple[int, Image]] = {}

    def add(self, frame: Frame, meshes: Mapping[int, Mesh]) -> None:
        """Record one frame's meshes, by tracklet."""
        time_s, self._size = frame.time_s, (frame.width, frame.height)
        self._frame_time_s.append(time_s)
        shortest_s, longest_s = _SNAPSHOT_EVERY_S
        every_s = _STILL_SNAPSHOT_EVERY_S if self._stills else min(max(time_s / 30, shortest_s), longest_s)
        for tracklet, mesh in meshes.items():
            row = len(self._rows)
            self._rows.append((time_s, tracklet, *mesh.box))
            self._waiting.append((mesh.landmarks, measure_appearance(mesh.crop, mesh.crop_landmarks), mesh.sight[:2]))
            for extractor in self._extractors:
                self._extracted[extractor.name].append(self._extract(extractor, tracklet, mesh, time_s))
            if not self._snapping:
                continue
            self._latest[tracklet] = (row, mesh.crop)
            if time_s - self._snapped_s.get(tracklet, -math.inf) >= every_s:
                self._snapshots[row], self._snapped_s[tracklet] = _jpeg(mesh.crop), time_s
        if len(self._waiting) >= _BATCH_ROWS:
            self._measure_waiting()

    def _extract(self, extractor: Extractor, tracklet: int, mesh: Mesh, time_s: float) -> FloatArray:
        key, covered = (extractor.name, tracklet), mesh.sight[:2]
        held = self._held.get(key)
        if self._stills or held is None or time_s >= held.until_s or covered != held.covered:
            held = self._held[key] = _Held(self._extractors[extractor](mesh), time_s + extractor.held_s, covered)
        return held.row

    def _measure_waiting(self) -> None:
        if self._waiting:
            landmarks, pixels, covered = map(np.array, zip(*self._waiting, strict=True))
            measures = np.hstack([measure_shapes(landmarks, self._size), pixels])
            self._measures.append(np.where(covered @ _HALVES, np.nan, measures))
            self._waiting.clear()

    def finish(self, signature: Sequence[Sequence[FloatArray]]) -> FaceChunk:
        self._measure_waiting()
        snapshots = {row: _jpeg(crop) for row, crop in self._latest.values()} | self._snapshots
        rows = np.reshape(self._rows, (-1, 6))
        return FaceChunk(
            frame_time_s=np.array(self._frame_time_s),
            time_s=rows[:, 0].copy(),
            tracklet=rows[:, 1].astype(np.int32),
            box=(rows[:, 2:] / (self._size * 2)).astype(np.float32),
            measures=np.vstack(self._measures, dtype=np.float32),
            signature=np.array(signature, np.float32),
            snapshot_row=np.array(sorted(snapshots), np.int32),
            snapshot=np.array([snapshots[row] for row in sorted(snapshots)], np.bytes_),
            extracted={name: np.array(found) for name, found in self._extracted.items() if found},
        )
