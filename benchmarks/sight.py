"""How well faces are found and covers and portraits told: python -m benchmarks.sight DATA_FOLDER

None of these faces trained the network. FER+ has real hands, masks and dark glasses, but no labels for them.
"""

import itertools
import sys
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from scripts.face_corpora import ferplus_tiles
from semo_av.arrays import Image
from semo_av.face.geometry import head_axes
from semo_av.face.mesh import Mesh
from semo_av.face.tracker import measure_faces, meshes_in_picture
from semo_av.media.pictures import read_picture
from semo_av.media.probe import probe
from semo_av.media.video import frame_from_array, read_frames
from semo_av.people.faces import link
from semo_av.people.portraits import are_strangers

_TURNED_DEGREES = 35


def _row(name: str, found: Iterable[bool], covers: Iterable[tuple[bool, bool]]) -> None:
    found = list(found)
    upper, lower = np.mean(list(covers), axis=0)
    print(f"| {name} | {len(found):,} | {np.mean(found):.1%} | {upper:.1%} | {lower:.1%} |", flush=True)


def _pictures(name: str, pictures: Iterable[Image]) -> list[Mesh]:
    found = [meshes_in_picture(picture)[:1] for picture in pictures]
    meshes = [mesh for some in found for mesh in some]
    _row(name, map(bool, found), (mesh.sight[:2] for mesh in meshes))
    return meshes


def _videos(name: str, paths: Iterable[Path]) -> None:
    found = [link([measure_faces(read_frames(probe(path), fps=10))]) for path in paths]
    covers = (
        pair for tracks in found for own in tracks for pair in zip(own.upper_covered, own.lower_covered, strict=True)
    )
    _row(name, ([track.is_picture for track in tracks] == [False] for tracks in found), covers)


def _tight(mesh: Mesh, side: int) -> Image:
    (left, top, _), (right, bottom, _) = mesh.crop_landmarks.min(axis=0), mesh.crop_landmarks.max(axis=0)
    size = round(0.9 * (bottom - top))
    crop = cv2.getRectSubPix(mesh.crop, (size, size), ((left + right) / 2, (top + bottom) / 2))
    return cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA)


def _pairs(name: str, pictures: dict[Path, Image]) -> None:
    """How often two pictures are taken for two people. A file's name begins with its person."""
    chunks = {path: measure_faces([frame_from_array(one, 0)], stills=True) for path, one in pictures.items()}
    faces = [
        (path.stem.split("-")[0], one.signature[0, 0], one.measures[0]) for path, one in chunks.items() if one.box.size
    ]
    verdicts: dict[bool, list[bool]] = {True: [], False: []}
    for pair in itertools.combinations(faces, 2):
        people, signatures, measures = map(np.array, zip(*pair, strict=True))
        verdicts[people[0] == people[1]].append(are_strangers(signatures, measures))
    print(f"| {name} |", *(f"{np.mean(some):.0%} of {len(some):,} |" for some in verdicts.values()))


def main(data: Path) -> None:
    print("| Material | Files | Face found | Eyes covered | Mouth covered |\n|---|--:|--:|--:|--:|")
    tiles, votes = ferplus_tiles(data, "test")
    tests = tiles[votes.sum(axis=1) > 5, :, :, None].repeat(3, axis=3)
    meshes = _pictures("FER+, from the start of its test split", tests[:1500])
    turned = [
        mesh for mesh in meshes if abs(head_axes(mesh.landmarks[None])[0, 0, 2]) > np.sin(np.radians(_TURNED_DEGREES))
    ]
    upper, lower = np.mean([mesh.sight[:2] for mesh in turned], axis=0)
    print(f"| Of those, turned over {_TURNED_DEGREES}° | {len(turned)} | | {upper:.1%} | {lower:.1%} |")
    portraits = [
        read_picture(path) for look in ("neutral", "smiling") for path in sorted(data.glob(f"london/{look}/*"))[1::2]
    ]
    meshes = _pictures("London", portraits)
    _pictures("London, sideways or upside down", (np.rot90(one, 1 + n % 3) for n, one in enumerate(portraits)))
    _pictures("London, cropped to the face at 100 pixels", (_tight(mesh, 100) for mesh in meshes))
    _videos("Javanese videos, first sentence", sorted(data.glob("javanese/*-01-*.mp4")))
    _videos("Javanese videos with a drawn mask", sorted(data.glob("faults/masks/*.mp4")))
    print("\n| Pairs of pictures | Of one person, taken for two | Of two people, taken for two |\n|---|--:|--:|")
    _pairs("London Set portraits, neutral or smiling", {path: read_picture(path) for path in data.glob("london/*/*")})
    clips = data.glob("javanese/*-0[13]-*.mp4")
    _pairs("Frames from separate Javanese clips", {path: next(read_frames(probe(path), 1.3)).rgb() for path in clips})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
