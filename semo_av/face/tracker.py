"""Following faces from frame to frame, and measuring them."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.extractor import Extractor
from semo_av.face.detection import Lookout, ticked, views
from semo_av.face.distance import SAME_FACE, face_distance, is_another_face
from semo_av.face.extractors import SIGHT
from semo_av.face.mesh import Mesh, Region, fit_mesh
from semo_av.face.recorder import Recorder
from semo_av.face.search import MISFIT, SAME_FACE_APART, apart, detections, is_among, new_meshes, search_picture
from semo_av.face.seats import Seats
from semo_av.face.signature import signature
from semo_av.face.stillness import Stillness
from semo_av.face.track import FaceChunk
from semo_av.media.frame import Frame
from semo_av.media.video import frame_from_array

_FOLLOWED = 0.05
_OVERLAPPING_APART, _CROWDED_APART = 0.45, 0.7
_LOOK_EVERY_S = 0.38
_JOLT_LEVELS, _UNCHANGED_LEVELS = 8.0, 24
"""Changes in the thumbnail: the mean over its cells, and the largest in any."""
_STRAYED = 0.7
_FRONTAL_RAD = 0.4


@dataclass
class Face:
    """A face that is followed without a break. The tracker updates it in place."""

    tracklet: int
    mesh: Mesh
    first_look: FloatArray = field(repr=False)
    looked_s: float = -math.inf
    _look_sum: FloatArray | float = 0.0
    _look_weight: float = 0.0
    _last_look: FloatArray | None = field(default=None, repr=False)
    _judged: Image = field(init=False, repr=False)
    _stillness: Stillness = field(default_factory=Stillness, repr=False)

    def remember(self, look: FloatArray, time_s: float) -> None:
        weight = math.exp(-((look[0] / _FRONTAL_RAD) ** 2))
        self._look_sum = self._look_sum + weight * look
        self._look_weight += weight
        self.looked_s = time_s

    @property
    def usual_look(self) -> FloatArray:
        return np.asarray(self._look_sum / self._look_weight)

    @property
    def last_look(self) -> FloatArray:
        return signature(self.mesh) if self._last_look is None else self._last_look

    def take_still(self, mesh: Mesh, time_s: float) -> None:
        self.mesh, self._last_look = mesh, signature(mesh)
        self.remember(self._last_look, time_s)

    def carry_on(self, mesh: Mesh, time_s: float, *, crowded: bool) -> bool:
        """Take up the next frame's mesh, unless a cut, a dissolve or a crossing has put someone else there."""
        due = time_s - self.looked_s > _LOOK_EVERY_S
        if not self.mesh.unchanged:
            self._judged = self.mesh.thumbnail
        unchanged = cv2.norm(mesh.thumbnail, self._judged, cv2.NORM_INF) < _UNCHANGED_LEVELS
        stirred = self._stillness.stirs(mesh, time_s)
        mesh = replace(mesh, sight_before=self.mesh.sight, unchanged=unchanged and not due, stirred=stirred)
        if mesh.sight.fit < MISFIT:
            return False
        jolted = cv2.norm(mesh.thumbnail, self.mesh.thumbnail, cv2.NORM_L1) > _JOLT_LEVELS * mesh.thumbnail.size
        look = signature(mesh) if jolted or crowded or due else None
        if look is not None:
            cut = jolted and face_distance(look, self.last_look) > SAME_FACE
            strayed = crowded and face_distance(look, self.usual_look) > _STRAYED
            if cut or strayed or is_another_face(look, self.usual_look):
                return False
            if due:
                self.remember(look, time_s)
        self.mesh, self._last_look = mesh, look
        return True


class Tracker:
    """Feed it frames in time order. With ``stills``, frames may lie far apart, so each is searched anew."""

    def __init__(self, *, stills: bool = False) -> None:
        self._stills = stills
        self._faces: list[Face] = []
        self._lookout: Lookout | None = None
        self._seats = Seats()
        self._sought_s = -math.inf
        self._numbers = itertools.count()

    def step(self, frame: Frame) -> list[Face]:
        """The faces in this frame."""
        return self._step_still(frame) if self._stills else self._step_video(frame)

    def _begin(self, mesh: Mesh, time_s: float) -> Face:
        look = signature(mesh)
        face = Face(next(self._numbers), mesh, look, _last_look=look)
        face.remember(look, time_s)
        return face

    def _step_video(self, frame: Frame) -> list[Face]:
        fits = [(face, fit_mesh(frame, face.mesh.region, tolerance=_FOLLOWED)) for face in self._faces]
        faces, replaced = [], []
        for face, mesh, crowded in _untangle([(face, mesh) for face, mesh in fits if mesh is not None]):
            if face.carry_on(mesh, frame.time_s, crowded=crowded):
                faces.append(face)
            else:
                replaced.append(mesh.region)
        if self._lookout is None or len(faces) < len(self._faces) or self._lookout.size != (frame.width, frame.height):
            self._lookout = Lookout(frame.width, frame.height)
        faces += [self._begin(mesh, frame.time_s) for mesh in self._newcomers(frame, self._lookout, faces, replaced)]
        self._faces = [face for face in faces if not any(_is_shadow(face.mesh, other.mesh) for other in faces)]
        self._seats.note(frame, {face.tracklet: face.mesh for face in self._faces})
        return list(self._faces)

    def _newcomers(self, frame: Frame, lookout: Lookout, faces: list[Face], replaced: list[Region]) -> list[Mesh]:
        known, hints = [face.mesh for face in faces], replaced + self._seats.vacated(frame.time_s)
        due = lookout.due(frame, [mesh.region for mesh in known])
        # The detector has the first say, since a mesh that starts from another's face may settle on half of this one.
        if due and not known and ticked(self._sought_s, frame.time_s, 1):
            self._sought_s = frame.time_s
            meshes = search_picture(frame, due, hints, thorough=False)
        else:
            meshes = new_meshes(frame, detections(frame, due) + hints, known)
        return [replace(mesh, stirred=False, seat_change=self._seats.change(frame, mesh.region)) for mesh in meshes]

    def _step_still(self, frame: Frame) -> list[Face]:
        meshes = search_picture(frame, views(frame.width, frame.height), [face.mesh.region for face in self._faces])
        lone = len(meshes) == len(self._faces) == 1
        waiting, faces = list(self._faces), []
        for mesh in meshes:
            face = min(waiting, key=lambda face: apart(face.mesh.region, mesh.region), default=None)
            if face is not None and (lone or is_among(mesh.region, [face.mesh])):
                waiting = [other for other in waiting if other is not face]
                face.take_still(mesh, frame.time_s)
            else:
                face = self._begin(mesh, frame.time_s)
            faces.append(face)
        self._faces = faces or self._faces
        return faces


def _is_shadow(mesh: Mesh, other: Mesh) -> bool:
    """A hand can draw a mesh half off its face, which is then found a second time."""
    covered = mesh.sight.upper_covered or mesh.sight.lower_covered
    return covered and mesh.presence < other.presence and apart(mesh.region, other.region) < _OVERLAPPING_APART


def _untangle(held: list[tuple[Face, Mesh]]) -> list[tuple[Face, Mesh, bool]]:
    """Say which meshes are near another. Of two that have slid onto one face, keep the one that it is most like."""

    def is_near(mesh: Mesh, within: float) -> bool:
        return any(other is not mesh and apart(other.region, mesh.region) < within for _, other in held)

    def doubt(pair: tuple[Face, Mesh]) -> float:
        face, mesh = pair
        return float(face_distance(signature(mesh), face.usual_look)) if is_near(mesh, SAME_FACE_APART) else -math.inf

    kept: list[tuple[Face, Mesh, bool]] = []
    for face, mesh in sorted(held, key=doubt):
        if not is_among(mesh.region, (other for _, other, _ in kept)):
            kept.append((face, mesh, is_near(mesh, _CROWDED_APART)))
    return kept


def meshes_in_picture(image: Image) -> list[Mesh]:
    """The settled mesh of each face in an RGB picture, the largest first."""
    frame = frame_from_array(image, 0.0)
    meshes = search_picture(frame, views(frame.width, frame.height))
    return sorted(meshes, key=lambda mesh: -mesh.region.side)


def measure_faces(
    frames: Iterable[Frame], extractors: Iterable[Extractor] = (SIGHT,), *, stills: bool = False
) -> FaceChunk:
    """Follow and measure every face in one chunk of a recording. The result depends on these frames alone."""
    tracker, recorder = Tracker(stills=stills), Recorder(extractors, stills=stills)
    faces: dict[int, Face] = {}
    for frame in frames:
        seen = {face.tracklet: face for face in tracker.step(frame)}
        recorder.add(frame, {number: face.mesh for number, face in seen.items()})
        faces.update(seen)
    return recorder.finish([(face.first_look, face.usual_look, face.last_look) for _, face in sorted(faces.items())])
