"""Whether the picture was cut where one face was lost and another found. A passing hand changes far less of it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import cv2

from semo_av.face.mesh import Mesh, Region
from semo_av.face.search import apart
from semo_av.media.frame import Frame

_KEPT_S, _MOST_KEPT = 10.0, 8
_AWAITED_S = 2.0
_SAME_SEAT_APART = 0.5
_CELLS = 24
_CHANGED_LEVELS = 14
_MOST_MOTION = 0.25


class _Sighting(NamedTuple):
    region: Region
    frame: Frame
    frame_before: Frame


def _changed_share(first: Frame, second: Frame, region: Region) -> float:
    """Of the head, the shoulders and what lies just around them."""
    x, y, reach = region.x, region.y + region.side / 10, 0.8 * region.side
    box = (max(x - reach, 0), max(y - reach, 0), min(x + reach, first.width), min(y + reach, first.height))
    change = cv2.absdiff(first.rgb(box, (_CELLS, _CELLS)), second.rgb(box, (_CELLS, _CELLS)))
    return float((change.max(axis=2) > _CHANGED_LEVELS).mean())


class Seats:
    """Remembers where each face was last seen."""

    def __init__(self) -> None:
        self._latest: dict[int, _Sighting] = {}
        self._frame: Frame | None = None

    def note(self, frame: Frame, meshes: Mapping[int, Mesh]) -> None:
        seen = {number: _Sighting(mesh.region, frame, self._frame or frame) for number, mesh in meshes.items()}
        lost = [
            (n, old) for n, old in self._latest.items() if n not in seen and frame.time_s - old.frame.time_s < _KEPT_S
        ]
        self._latest, self._frame = dict(lost[-_MOST_KEPT:]) | seen, frame

    def vacated(self, time_s: float) -> list[Region]:
        """Where faces were a moment ago. One that a hand has hidden is found there again sooner than by searching."""
        return [old.region for old in self._latest.values() if time_s - old.frame.time_s < _AWAITED_S]

    def change(self, frame: Frame, region: Region) -> float:
        """Since a face was last in this place, beyond what was changing there anyway. NaN where none was."""
        there = [old for old in self._latest.values() if apart(old.region, region) < _SAME_SEAT_APART]
        if not there:
            return math.nan
        seat, last, before = max(there, key=lambda old: old.frame.time_s)
        return _changed_share(last, frame, seat) - min(_changed_share(before, last, seat), _MOST_MOTION)
