"""From places where a face may be to settled meshes: upright or turned over, amid a scene or filling the picture."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from semo_av.face.detection import View, detect
from semo_av.face.mesh import Mesh, Region, fit_mesh
from semo_av.face.sight import EYES
from semo_av.media.frame import Frame

SAME_FACE_APART, _NEIGHBOURS_APART = 0.22, 0.6
"""Between two faces' centres, in sides of the larger one's region."""
MISFIT = -3.0
"""The `Sight.fit` below which a mesh is not on an upright face."""

_SETTLED = 0.006
_SURE_PRESENCE, _PLAIN_PRESENCE, _PLAIN_FIT = 5.0, 12.0, 4.0
_UPRIGHT_MERIT = 4.0
_SMALLEST_REGION_PX = 40
_QUARTER_TURNS = (2, 1, 3)
_LARGEST_CROP_PX, _WIDEST_CROP = 128, 1.6
_PORTRAIT_SHARE = 0.55
"""Of the longer side. Tiles would add only faces under a sixth of the size of one whose region is so large."""
_CROP_GUESSES = (
    (0.5, 1.4, 0),
    (0.5, 1.05, 0),
    (0.5, 1.75, 0),
    (0.3, 1.3, 0),
    (0.7, 1.3, 0),
    (0.5, 1.3, 0.6),
    (0.5, 1.3, -0.6),
)
"""For a face that fills its picture: its middle from the left and its region's side, as shares, and its lean."""


def apart(first: Region, second: Region) -> float:
    return math.hypot(first.x - second.x, first.y - second.y) / max(first.side, second.side)


def is_among(region: Region, meshes: Iterable[Mesh], within: float = SAME_FACE_APART) -> bool:
    return any(apart(region, mesh.region) < within for mesh in meshes)


def detections(frame: Frame, views: Iterable[View], quarter_turns: int = 0) -> list[Region]:
    return [region for view in views for region in detect(frame, view, quarter_turns)]


def _is_plain(mesh: Mesh) -> bool:
    """Whether no other way to fit this face need be tried. An inverted face's forehead passes for a mask."""
    return mesh.presence > _PLAIN_PRESENCE and mesh.sight.fit > _PLAIN_FIT and not mesh.sight.lower_covered


def _merit(mesh: Mesh) -> float:
    return mesh.presence + mesh.sight.fit + _UPRIGHT_MERIT * math.cos(mesh.region.lean_rad)


def _fits(frame: Frame, regions: Iterable[Region], least_presence: float) -> Iterator[Mesh]:
    smallest_px = min(_SMALLEST_REGION_PX, 0.6 * frame.height)
    for region in regions:
        mesh = fit_mesh(frame, region, tolerance=_SETTLED)
        if mesh and mesh.presence > least_presence and mesh.region.side >= smallest_px:
            yield mesh


def _best(meshes: Iterable[Mesh]) -> list[Mesh]:
    """Of several fits of one face, the first plain one, or else the best; nothing if none lies on a face."""
    doubtful = []
    for mesh in meshes:
        if _is_plain(mesh):
            return [mesh]
        doubtful += [mesh] * (mesh.sight.fit > MISFIT)
    return sorted(doubtful, key=_merit)[-1:]


def _turned(region: Region) -> list[Region]:
    return [region._replace(lean_rad=region.lean_rad + turns * math.pi / 2) for turns in _QUARTER_TURNS]


def _any_way_up(frame: Frame, region: Region) -> Iterator[Mesh]:
    """The mesh takes an inverted face for an upright one, with its eyes on the chin or its mouth on the forehead."""
    for mesh in _fits(frame, [region], _SURE_PRESENCE):
        yield mesh
        turned, eyes = _turned(mesh.region), mesh.landmarks[EYES, :2].mean(axis=(0, 1))
        x, y = (2 * eyes - mesh.region[:2]).tolist()
        yield from _fits(frame, [turned[0]._replace(x=x, y=y), *turned], _PLAIN_PRESENCE)


def new_meshes(frame: Frame, regions: Iterable[Region], known: Sequence[Mesh]) -> list[Mesh]:
    """Settled meshes for those regions that surely hold a face, and not a known one."""
    meshes = list(known)
    for region in regions:
        found = [] if is_among(region, meshes) else _best(_any_way_up(frame, region))
        meshes += [mesh for mesh in found if not is_among(mesh.region, meshes)]
    return meshes[len(known) :]


def _filling(frame: Frame, least_presence: float) -> Iterator[Mesh]:
    """Fits of a face that is cropped to its outline. The detector needs to see a head, so it misses most of those."""
    side = max(frame.width, frame.height)
    guesses = [Region(x * frame.width, 0.52 * frame.height, size * side, lean) for x, size, lean in _CROP_GUESSES]
    if side > _WIDEST_CROP * min(frame.width, frame.height):
        return
    yield from _fits(frame, guesses[:1], least_presence)
    with_margin = (-side // 2, -side // 2, frame.width + side // 2, frame.height + side // 2)
    yield from _fits(frame, detect(frame, with_margin)[:1] + guesses[1:], least_presence)
    yield from _fits(frame, _turned(guesses[0]), _PLAIN_PRESENCE)


def _with_turned_faces(frame: Frame, views: Sequence[View], known: list[Mesh]) -> list[Mesh]:
    meshes = list(known)
    for turns in _QUARTER_TURNS:
        regions = detections(frame, views, turns)
        free = [region for region in regions if not is_among(region, meshes, _NEIGHBOURS_APART)]
        found = (mesh for mesh in new_meshes(frame, free, meshes) if mesh.presence > _PLAIN_PRESENCE)
        meshes += [mesh for mesh in found if not is_among(mesh.region, meshes, _NEIGHBOURS_APART)]
    return meshes


def _is_portrait(frame: Frame, meshes: Iterable[Mesh]) -> bool:
    least_px = _PORTRAIT_SHARE * max(frame.width, frame.height)
    return any(_is_plain(mesh) and mesh.region.side > least_px for mesh in meshes)


def search_picture(
    frame: Frame, views: Sequence[View], hints: Sequence[Region] = (), *, thorough: bool = True
) -> list[Mesh]:
    """The faces in a picture where none is known. It stops as soon as one plainly takes up the picture.

    Turned faces are sought in the whole picture. A ``thorough`` search that has found nobody tries its tiles too.
    """
    small = max(frame.width, frame.height) <= _LARGEST_CROP_PX
    filling = _best(_filling(frame, 0)) if small else []
    if _is_portrait(frame, filling) and filling[0].region.side > frame.width:
        return filling
    found = new_meshes(frame, detections(frame, views[:1]), [])
    tiles = () if _is_portrait(frame, found) else views[1:]
    found += new_meshes(frame, [*detections(frame, tiles), *hints], found)
    if not found[1:] and (small or not found or found[0].region.side > min(frame.width, frame.height) / 2):
        found = _best(itertools.chain(found, filling if small else _filling(frame, _PLAIN_PRESENCE)))
    if _is_portrait(frame, found) or (small and found):
        return found
    return _with_turned_faces(frame, views if thorough and not found else [(0, 0, frame.width, frame.height)], found)
