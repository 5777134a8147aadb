"""Which of the faces in view is the participant's."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.distance import face_distance
from semo_av.face.mesh import Region
from semo_av.face.tracker import Face

_CHOOSING_S = 1.0
"""Faces are found a few frames apart, so the first choice stays open for this long."""
_ALIKE, _ALIKE_AFTER_A_MOMENT = 0.68, 0.9
"""Nobody else takes a seat within a moment, so a face that is back by then may be half hidden and still be theirs."""
_MOMENT_S, _SEAT_SIDES = 2.0, 0.5
_MOST_REMEMBERED = 32


class Participant:
    """The largest face at the start, and from then on that person, however long they are out of sight.

    A face that is seen beside theirs is someone else's. One that turns up while they are lost must look like them,
    and more like them than like anyone who was seen beside them.
    """

    def __init__(self) -> None:
        self._face: Face | None = None
        self._chosen_s, self._seen_s = np.inf, 0.0
        self._earlier: deque[Face] = deque(maxlen=_MOST_REMEMBERED)
        self._others: dict[int, Face] = {}

    def find(self, faces: Sequence[Face], time_s: float) -> Face | None:
        if not faces:
            return None
        held = next((face for face in faces if self._face and face.tracklet == self._face.tracklet), None)
        if self._face is None or (held and time_s < self._chosen_s + _CHOOSING_S):
            held = max(faces, key=lambda face: face.mesh.region.side * (1.2 if face is held else 1))
            self._chosen_s = min(self._chosen_s, time_s)
        elif held is None and (held := self._returned(faces, self._face, time_s - self._seen_s)):
            self._earlier.append(self._face)
        if held:
            self._face, self._seen_s = held, time_s
            self._others |= {face.tracklet: face for face in faces}
            del self._others[held.tracklet]
            self._others = dict(list(self._others.items())[-_MOST_REMEMBERED:])
        return held

    def forget(self) -> None:
        """Take the next face for theirs, as at the start."""
        self._chosen_s, self._others, self._face = np.inf, {}, None

    def _returned(self, faces: Sequence[Face], lost: Face, away_s: float) -> Face | None:
        best, least = None, np.inf
        for face in (face for face in faces if face.tracklet not in self._others):
            distance = _nearest(face.usual_look, [lost, *self._earlier])
            stayed = away_s < _MOMENT_S and _is_near(face.mesh.region, lost.mesh.region)
            limit = _ALIKE_AFTER_A_MOMENT if stayed else _ALIKE
            if distance < min(limit, least, _nearest(face.usual_look, list(self._others.values()))):
                best, least = face, distance
        return best


def _nearest(look: FloatArray, faces: Sequence[Face]) -> float:
    return min((float(face_distance(look, face.usual_look)) for face in faces), default=np.inf)


def _is_near(first: Region, second: Region) -> bool:
    return bool(np.hypot(first.x - second.x, first.y - second.y) < _SEAT_SIDES * max(first.side, second.side))
