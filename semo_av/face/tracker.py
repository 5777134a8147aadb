"""Following faces from frame to frame, and measuring them."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from semo_av.arrays import FloatArray, Image
from semo_av.face import appearance, geometry
from semo_av.face.catalog import MEASURES
from semo_av.face.detection import Lookout, detect, views
from semo_av.face.likeness import sketch, unlikeness
from semo_av.face.mesh import Mesh, Region, fit_mesh
from semo_av.face.track import FaceChunk
from semo_av.media.video import Frame, frame_from_array

VERSION = 2

_SETTLED = 0.004
_FOLLOWED = 0.05
_SAME_PLACE = 0.2
_SURE_PRESENCE = 3.0
_CUT_UNLIKENESS = 0.12


@dataclass(frozen=True)
class Face:
    """A face in one frame."""

    tracklet: int
    """The same number for as long as the face is followed without a break."""
    mesh: Mesh
    sketch: FloatArray


def _same_place(first: Region, second: Region) -> bool:
    return math.hypot(first.x - second.x, first.y - second.y) < _SAME_PLACE * max(first.side, second.side)


class Tracker:
    """Feed it frames in time order. With ``stills``, frames may lie far apart: each is searched and settled."""

    def __init__(self, *, stills: bool = False) -> None:
        self._stills = stills
        self._faces: list[Face] = []
        self._lookout: Lookout | None = None
        self._numbers = itertools.count()

    def step(self, frame: Frame) -> list[Face]:
        faces: list[Face] = []
        broken = False
        for before in self._faces:
            mesh = fit_mesh(frame, before.mesh.region, tolerance=_SETTLED if self._stills else _FOLLOWED)
            if mesh is None or any(_same_place(mesh.region, face.mesh.region) for face in faces):
                broken = True
                continue
            look = sketch(mesh)
            cut = not self._stills and unlikeness(look, before.sketch) > _CUT_UNLIKENESS
            faces.append(Face(next(self._numbers) if cut else before.tracklet, mesh, look))
        self._faces = faces
        self._search(frame, urgent=broken)
        return list(self._faces)

    def _search(self, frame: Frame, *, urgent: bool) -> None:
        followed = [face.mesh.region for face in self._faces]
        if self._lookout is None or self._lookout.size != (frame.width, frame.height):
            self._lookout, urgent = Lookout(frame.width, frame.height), True
        due = views(frame.width, frame.height) if self._stills else self._lookout.due(frame, followed, urgent=urgent)
        for view in due:
            for region in detect(frame, view):
                if any(_same_place(region, other) for other in followed):
                    continue
                mesh = fit_mesh(frame, region, tolerance=_SETTLED)
                if mesh and mesh.presence > _SURE_PRESENCE and not any(_same_place(mesh.region, r) for r in followed):
                    self._faces.append(Face(next(self._numbers), mesh, sketch(mesh)))
                    followed.append(mesh.region)


def meshes_in_picture(image: Image) -> list[Mesh]:
    """The settled mesh of each face in an RGB picture, the largest first."""
    faces = Tracker(stills=True).step(frame_from_array(image, 0.0))
    return sorted((face.mesh for face in faces), key=lambda mesh: -mesh.region.side)


def measure_faces(frames: Iterable[Frame], *, stills: bool = False) -> FaceChunk:
    """Follow and measure every face in one chunk of a recording. The result depends on these frames alone."""
    tracker = Tracker(stills=stills)
    frame_time_s, time_s, tracklet, box, landmarks, pixels = [], [], [], [], [], []
    sketches: dict[int, list[FloatArray]] = {}
    size = (0, 0)
    for frame in frames:
        frame_time_s.append(frame.time_s)
        size = (frame.width, frame.height)
        for face in tracker.step(frame):
            time_s.append(frame.time_s)
            tracklet.append(face.tracklet)
            box.append(np.divide(face.mesh.box, size * 2))
            landmarks.append(face.mesh.landmarks.astype(np.float32))
            pixels.append(appearance.measure_appearance(face.mesh.crop, face.mesh.crop_landmarks))
            sketches.setdefault(face.tracklet, []).append(face.sketch)
    measures = np.empty((0, len(MEASURES)))
    if landmarks:
        measures = np.hstack([geometry.measure_shapes(np.array(landmarks), size), pixels])
    return FaceChunk(
        frame_time_s=np.array(frame_time_s),
        time_s=np.array(time_s),
        tracklet=np.array(tracklet, np.int32),
        box=np.array(box, np.float32).reshape(-1, 4),
        measures=measures.astype(np.float32),
        likeness=np.array([np.mean(sketches[number], axis=0) for number in sorted(sketches)], np.float32),
    )
