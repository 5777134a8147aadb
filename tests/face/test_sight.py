"""Only what is really seen is measured: covers, pictures of faces, turned pictures and tight crops."""

import csv

import cv2
import numpy as np
import pytest

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.sight import look_at
from semo_av.face.tracker import meshes_in_picture
from semo_av.media.pictures import read_picture
from tests.support.people import person, portrait, scene
from tests.support.tracks import hidden, tracks_in, tracks_of

MOUTH, EYES = (13, 14), (159, 386)


def missing(track):
    return {name for name, values in zip(MEASURE_NAMES, track.measures.T, strict=True) if np.isnan(values).all()}


@pytest.mark.parametrize("colour", [(150, 195, 230), (20, 20, 20), (245, 245, 245), (205, 140, 110)])
def test_a_covered_mouth_has_no_measures_and_the_eyes_keep_theirs(colour):
    [track] = tracks_in([hidden(person(0), MOUTH, (0.5, 0.24), colour)], stills=True)
    assert (track.upper_covered[0], track.lower_covered[0]) == (False, True)
    assert {"mouth_width", "lip_corner_height", "jaw_drop", "teeth", "smile_lines"} <= missing(track)
    assert not {"inner_brow_height", "eye_opening", "head_yaw"} & missing(track)


def test_covered_eyes_have_no_measures_and_the_mouth_keeps_its_own():
    [track] = tracks_in([hidden(person(0), EYES, (0.52, 0.13), (15, 15, 15))], stills=True)
    assert (track.upper_covered[0], track.lower_covered[0]) == (True, False)
    assert {"eye_opening", "gaze_yaw", "inner_brow_height"} <= missing(track)
    assert "mouth_width" not in missing(track)


def test_a_mouth_beyond_the_edge_of_the_picture_is_not_measured():
    [mesh] = meshes_in_picture(person(0))
    above_the_lips = mesh.crop[: round(mesh.crop_landmarks[164, 1])]
    assert look_at(above_the_lips, mesh.crop_landmarks)[:2] == (False, True)


@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("light", [1, 0.3])
def test_glasses_in_a_dim_or_grey_picture_are_no_cover(grey, light):
    picture = person(0).mean(axis=2, keepdims=True).repeat(3, axis=2) if grey else person(0)
    [track] = tracks_in([(picture * light).astype(np.uint8)], stills=True)
    assert not track.covered[0]
    assert track.tracking_confidence[0] > 0.9


def test_no_london_face_is_covered_whatever_its_beard_or_skin(data):
    untrained = [path for look in ("neutral", "smiling") for path in sorted(data.glob(f"london/{look}/*"))[1::2]]
    assert {meshes_in_picture(read_picture(path))[0].sight[:2] for path in untrained} == {(False, False)}


@pytest.mark.parametrize("name", ["mask.mp4", "masks/03_mask.mp4", "masks/08_mask.mp4"])
def test_a_mask_covers_the_mouth_throughout(data, name):
    [track] = tracks_of(data / "faults" / name)
    assert track.lower_covered.all()
    assert not track.is_picture


@pytest.mark.parametrize("stills", [True, False])
@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_picture_is_measured_as_the_upright_one(turns, stills):
    [upright], [turned] = (tracks_in([np.rot90(person(0), k)], stills=stills) for k in (0, turns))
    change = dict(zip(MEASURE_NAMES, turned.measures[0] - upright.measures[0], strict=True))
    assert abs((change["head_roll"] + 90 * turns + 180) % 360 - 180) < 3
    assert max(abs(change[name]) for name in ("mouth_width", "lip_corner_height", "inner_brow_height")) < 1.5


@pytest.mark.parametrize("turns", [1, 2])
def test_a_turned_face_is_found_beside_an_upright_one_and_does_not_take_its_number(turns):
    upright, turned = tracks_in([scene((900, 400), (np.rot90(person(0), turns), 0, 0, 1), (person(0), 500, 0, 1))] * 2)
    assert turned.box[0, 2] < 0.5 < upright.box[0, 0]


def test_a_video_that_is_upside_down_is_fitted_so(data):
    [track] = tracks_of(data / "faults" / "flip.mp4")
    assert (np.abs(track.measures[:, MEASURE_NAMES.index("head_roll")]) > 160).all()


@pytest.mark.parametrize("side", [48, 100, 224])
def test_a_tight_crop_gets_the_mesh_of_the_whole_picture(side):
    points = portrait().landmarks[:, :2]
    size = round(0.95 * np.ptp(points[:, 1]))
    left, top = ((points.min(axis=0) + points.max(axis=0) - size) / 2).round().astype(int)
    crop = cv2.resize(person(0)[top : top + size, left : left + size], (side, side), interpolation=cv2.INTER_AREA)
    [mesh] = meshes_in_picture(crop)
    inner = [33, 133, 362, 263, 2, 61, 291]
    assert np.abs(mesh.landmarks[inner, :2] * size / side + (left, top) - points[inner]).mean() < 0.02 * size


def test_nearly_every_ferplus_tile_takes_a_mesh(data):
    tiles = read_picture(data / "ferplus" / "faces-17.jpg").reshape(40, 48, 50, 48, 3).swapaxes(1, 2)[:4]
    with (data / "ferplus" / "votes.csv").open() as stream:
        votes = list(csv.DictReader(stream))[34_000:34_200]
    faces = [tile for tile, row in zip(np.concatenate(tiles), votes, strict=True) if int(row["not_a_face"]) < 3]
    assert np.mean([len(meshes_in_picture(tile)) == 1 for tile in faces]) >= 0.96


@pytest.mark.parametrize("side", [48, 100])
def test_a_small_picture_of_no_face_gets_no_mesh(side):
    random = np.random.default_rng(0)
    blobs = [cv2.resize(random.integers(0, 255, (n, n, 3), np.uint8), (side, side)) for n in (1, 3, 5, 8, 12, 48)]
    assert not any(meshes_in_picture(picture) for picture in blobs)


def filmed(picture, step):
    """By a noisy camera that pans, zooms and leans, in a light that changes."""
    sway = np.sin(step / 5)
    matrix = cv2.getRotationMatrix2D((120 + 60 * sway, 200), 6 * sway, 1 + 0.1 * sway)
    moved = cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    noise = np.random.default_rng(step).normal(0, 4, (*picture.shape[:2], 1))
    return (moved * (0.9 + 0.1 * sway) + noise).clip(0, 255).astype(np.uint8)


def test_a_photograph_is_known_however_it_is_filmed():
    [track] = tracks_in([filmed(person(0), step) for step in range(25)], chunk_frames=14)
    assert track.is_picture


@pytest.mark.parametrize("moved", [range(12, 14), range(3), range(13, 26)])
def test_someone_who_moves_once_is_a_person_however_long_they_are_frozen(moved):
    [track] = tracks_in([person(0, open=0.6) if n in moved else person(0) for n in range(26)], chunk_frames=13)
    assert not track.is_picture


def test_a_photograph_stays_one_when_something_passes_before_it():
    poster = person(0)[::2, ::2]
    passing = [
        scene((180, 200), (poster, 0, 0, 1), (np.full((200, 90, 3), 40, np.uint8), x, 0, 1))
        for x in range(-90, 200, 45)
    ]
    [track] = tracks_in([poster] * 25 + passing + [poster] * 25)
    assert track.is_picture


def test_an_avatar_and_a_poster_are_pictures_and_the_woman_beside_it_is_not(data):
    assert [track.is_picture for track in tracks_of(data / "faults" / "avatar.mp4")] == [True]
    assert [track.is_picture for track in tracks_of(data / "faults" / "poster.mp4")] == [True, False]
