"""Following faces from frame to frame, and measuring them."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.face import appearance, geometry
from semo_av.face.catalog import MEASURES
from semo_av.face.detection import Lookout, View, detect, views
from semo_av.face.identity import SAME_FACE, unlikeness
from semo_av.face.likeness import likeness
from semo_av.face.mesh import Mesh, Region, fit_mesh
from semo_av.face.track import FaceChunk
from semo_av.media.video import Frame, frame_from_array

VERSION = 3

_SETTLED, _FOLLOWED = 0.006, 0.05
_SAME_FACE_APART, _CROWDED_APART = 0.22, 0.7
"""Between two faces' centres, in sides of the larger one's region."""
_SURE_PRESENCE = 5.0
_SMALLEST_REGION_PX = 40
_LOOK_EVERY_S = 0.38
_JOLT_LEVELS = 7.0
_STRAYED = 0.7
_FRONTAL_RAD = 0.4
_BATCH_ROWS = 256


@dataclass
class Face:
    """A face that is followed without a break. The tracker updates it in place."""

    tracklet: int
    mesh: Mesh
    first_look: FloatArray = field(repr=False)
    looked_s: float = -math.inf
    _look_sum: FloatArray | float = 0.0
    _look_weight: float = 0.0

    def remember(self, look: FloatArray, time_s: float) -> None:
        weight = math.exp(-((look[0] / _FRONTAL_RAD) ** 2))
        self._look_sum = self._look_sum + weight * look
        self._look_weight += weight
        self.looked_s = time_s

    @property
    def usual_look(self) -> FloatArray:
        return np.asarray(self._look_sum / self._look_weight)


def _apart(first: Region, second: Region) -> float:
    return math.hypot(first.x - second.x, first.y - second.y) / max(first.side, second.side)


def _is_among(region: Region, meshes: Iterable[Mesh]) -> bool:
    return any(_apart(region, mesh.region) < _SAME_FACE_APART for mesh in meshes)


def _new_meshes(frame: Frame, regions: Iterable[Region], known: list[Mesh]) -> list[Mesh]:
    """Settled meshes for those regions that surely hold a face, and not a known one."""
    meshes = list(known)
    for region in regions:
        mesh = None if _is_among(region, meshes) else fit_mesh(frame, region, tolerance=_SETTLED)
        sure = mesh and mesh.presence > _SURE_PRESENCE and mesh.region.side >= _SMALLEST_REGION_PX
        if mesh and sure and not _is_among(mesh.region, meshes):
            meshes.append(mesh)
    return meshes[len(known) :]


def _detections(frame: Frame, due: Iterable[View]) -> list[Region]:
    return [region for view in due for region in detect(frame, view)]


class Tracker:
    """Feed it frames in time order. With ``stills``, frames may lie far apart, so each is searched anew."""

    def __init__(self, *, stills: bool = False) -> None:
        self._stills = stills
        self._faces: list[Face] = []
        self._lookout: Lookout | None = None
        self._numbers = itertools.count()

    def step(self, frame: Frame) -> list[Face]:
        """The faces in this frame."""
        return self._step_still(frame) if self._stills else self._step_video(frame)

    def _begin(self, mesh: Mesh, time_s: float) -> Face:
        face = Face(next(self._numbers), mesh, likeness(mesh))
        face.remember(face.first_look, time_s)
        return face

    def _step_video(self, frame: Frame) -> list[Face]:
        fits = [(face, fit_mesh(frame, face.mesh.region, tolerance=_FOLLOWED)) for face in self._faces]
        held = [(face, mesh) for face, mesh in fits if mesh is not None]
        faces: list[Face] = []
        for face, mesh, crowded in _untangle(held):
            faces.append(self._carry_on(face, mesh, frame.time_s, crowded=crowded))
        if self._lookout is None or len(faces) < len(self._faces) or self._lookout.size != (frame.width, frame.height):
            self._lookout = Lookout(frame.width, frame.height)
        known = [face.mesh for face in faces]
        regions = _detections(frame, self._lookout.due(frame, [mesh.region for mesh in known]))
        self._faces = faces + [self._begin(mesh, frame.time_s) for mesh in _new_meshes(frame, regions, known)]
        return list(self._faces)

    def _carry_on(self, face: Face, mesh: Mesh, time_s: float, *, crowded: bool) -> Face:
        """The same face with its new mesh, or a new one if a cut or a crossing has put someone else there."""
        jolted = cv2.norm(mesh.thumbnail, face.mesh.thumbnail, cv2.NORM_L1) > _JOLT_LEVELS * mesh.thumbnail.size
        due = time_s - face.looked_s > _LOOK_EVERY_S
        if jolted or crowded or due:
            look = likeness(mesh)
            cut = jolted and unlikeness(look, likeness(face.mesh)) > SAME_FACE
            if cut or (crowded and unlikeness(look, face.usual_look) > _STRAYED):
                return self._begin(mesh, time_s)
            if due:
                face.remember(look, time_s)
        face.mesh = mesh
        return face

    def _step_still(self, frame: Frame) -> list[Face]:
        regions = _detections(frame, views(frame.width, frame.height)) + [face.mesh.region for face in self._faces]
        meshes = _new_meshes(frame, regions, [])
        lone = len(meshes) == len(self._faces) == 1
        waiting, faces = list(self._faces), []
        for mesh in meshes:
            face = min(waiting, key=lambda face: _apart(face.mesh.region, mesh.region), default=None)
            if face is not None and (lone or _is_among(mesh.region, [face.mesh])):
                waiting = [other for other in waiting if other is not face]
                face.mesh = mesh
                face.remember(likeness(mesh), frame.time_s)
            else:
                face = self._begin(mesh, frame.time_s)
            faces.append(face)
        self._faces = faces or self._faces
        return faces


def _untangle(held: list[tuple[Face, Mesh]]) -> list[tuple[Face, Mesh, bool]]:
    """Say which meshes are near another. Of two that have slid onto one face, keep the one that it is most like."""

    def is_near(mesh: Mesh, apart: float) -> bool:
        return any(other is not mesh and _apart(other.region, mesh.region) < apart for _, other in held)

    def doubt(pair: tuple[Face, Mesh]) -> float:
        face, mesh = pair
        return float(unlikeness(likeness(mesh), face.usual_look)) if is_near(mesh, _SAME_FACE_APART) else -math.inf

    kept: list[tuple[Face, Mesh, bool]] = []
    for face, mesh in sorted(held, key=doubt):
        if not _is_among(mesh.region, (other for _, other, _ in kept)):
            kept.append((face, mesh, is_near(mesh, _CROWDED_APART)))
    return kept


def meshes_in_picture(image: Image) -> list[Mesh]:
    """The settled mesh of each face in an RGB picture, the largest first."""
    frame = frame_from_array(image, 0.0)
    meshes = _new_meshes(frame, _detections(frame, views(frame.width, frame.height)), [])
    return sorted(meshes, key=lambda mesh: -mesh.region.side)


def measure_faces(frames: Iterable[Frame], *, stills: bool = False) -> FaceChunk:
    """Follow and measure every face in one chunk of a recording. The result depends on these frames alone."""
    tracker = Tracker(stills=stills)
    frame_time_s, time_s, tracklet, box, pixels, shapes = [], [], [], [], [], []
    landmarks: list[FloatArray] = []
    faces: dict[int, Face] = {}
    size = (1, 1)
    for frame in frames:
        frame_time_s.append(frame.time_s)
        size = (frame.width, frame.height)
        for face in tracker.step(frame):
            faces[face.tracklet] = face
            time_s.append(frame.time_s)
            tracklet.append(face.tracklet)
            box.append(face.mesh.box)
            landmarks.append(face.mesh.landmarks)
            pixels.append(appearance.measure_appearance(face.mesh.crop, face.mesh.crop_landmarks))
        if len(landmarks) >= _BATCH_ROWS:
            shapes.append(geometry.measure_shapes(np.array(landmarks), size))
            landmarks.clear()
    if landmarks:
        shapes.append(geometry.measure_shapes(np.array(landmarks), size))
    looks = [(face.first_look, face.usual_look, likeness(face.mesh)) for _, face in sorted(faces.items())]
    return FaceChunk(
        frame_time_s=np.array(frame_time_s),
        time_s=np.array(time_s),
        tracklet=np.array(tracklet, np.int32),
        box=(np.reshape(box, (-1, 4)) / (size * 2)).astype(np.float32),
        measures=(np.hstack([np.vstack(shapes), pixels]) if shapes else np.empty((0, len(MEASURES)))).astype(
            np.float32
        ),
        likeness=np.array(looks, np.float32),
    )
