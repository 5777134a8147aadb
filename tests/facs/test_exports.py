import cv2
import numpy as np
import pandas as pd
import pytest

import semo_av
from semo_av.face.tracker import meshes_in_picture
from semo_av.media.frame_times import frame_times
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from tests.support.media import card, write_media
from tests.support.people import portrait

POSES = [{}, {"yaw": 20}, {"pitch": 15}, {"roll": 20}, {"happiness": 1}]
EACH = 12


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """At 25 frames a second: each pose in turn, and then no face."""
    pictures = [portrait().show(**pose) for pose in POSES]
    noise = np.random.default_rng(0).integers(0, 4, (EACH, *pictures[0].shape), np.uint8)
    frames = [cv2.add(picture, grain) for picture in [*pictures, 0 * pictures[0]] for grain in noise]
    return write_media(tmp_path_factory.mktemp("clip") / "poses.mp4", frames)


def test_openface_has_its_names_signs_and_a_row_for_every_frame(cli, clip, tmp_path):
    outcome = cli("analyze", clip, "-o", tmp_path, "--export", "openface", "--no-report", "--jobs", 1)
    assert "leaves out AU10 and AU26" in outcome.err and "interpolated" not in outcome.err
    file = tmp_path / "poses" / "openface.csv"
    head = "frame,face_id,timestamp,confidence,success,gaze_angle_x,gaze_angle_y,pose_Rx,pose_Ry,pose_Rz,AU01_r,AU02_r,"
    assert file.read_text().startswith(head)
    table, frames = pd.read_csv(file), pd.read_csv(tmp_path / "poses" / "frames.csv")
    assert table["frame"].tolist() == list(range(1, 6 * EACH + 1)) and set(table["face_id"]) == {0}
    assert table["timestamp"].to_numpy() == pytest.approx(np.arange(6 * EACH) / 25)
    assert table["success"].tolist() == frames["face_seen"].tolist() == [1] * 5 * EACH + [0] * EACH
    assert table["AU12_r"].to_numpy() == pytest.approx(frames["au12"].fillna(0), abs=1e-3)
    assert table["AU12_c"].dtype.kind == "i" and not table.isna().any().any()
    rest, turned, lowered, leant, smiling, _ = (table.iloc[at] for at in range(EACH // 2, 6 * EACH, EACH))
    # The head turns to the picture's right, which is the person's left.
    assert (turned - rest)["pose_Ry"] < -0.15 and (turned - rest)["gaze_angle_x"] > 0.1
    assert (lowered - rest)["pose_Rx"] > 0.1 and (lowered - rest)["gaze_angle_y"] > 0.05
    assert (leant - rest)["pose_Rz"] == pytest.approx(np.radians(20), abs=0.05)
    assert (rest["AU12_c"], smiling["AU12_c"]) == (0, 1)


def test_a_sampled_trial_keeps_the_files_frame_numbers_and_its_mesh(clip, tmp_path):
    analysis = semo_av.analyze(clip, start=0.2, end=1.0, jobs=1)
    notes = semo_av.save(analysis, tmp_path, export="openface,landmarks", report=False)
    assert any("interpolated" in note for note in notes)
    table = pd.read_csv(tmp_path / "poses" / "openface.csv")
    assert table["frame"].tolist() == list(range(6, 26)) and table["success"].all()
    mesh = pd.read_parquet(tmp_path / "poses" / "landmarks.parquet")
    assert mesh["time_s"].tolist() == analysis.frames["time_s"].tolist()
    found = mesh.iloc[0][[f"{axis}_{point}" for point in range(478) for axis in "xy"]].to_numpy(float)
    assert np.abs(found.reshape(-1, 2) - portrait().landmarks[:, :2]).mean() < 1


def test_two_faces_have_two_ids_and_the_overlay_its_layers(tmp_path):
    picture = np.hstack([portrait().show(happiness=1), portrait().show(surprise=1)])
    cv2.imwrite(str(tmp_path / "two.png"), picture[:, :, ::-1])
    analysis, drawn = semo_av.analyze(tmp_path / "two.png", jobs=1), {}
    for export in ("overlay", "overlay-mesh", "overlay-units"):
        semo_av.save(analysis, tmp_path / export, export=[export, "openface"], report=False)
        drawn[export] = cv2.imread(str(tmp_path / export / "two" / "overlay.png"))
    table = pd.read_csv(tmp_path / "overlay" / "two" / "openface.csv")
    assert table[["frame", "face_id"]].to_numpy().tolist() == [[1, 0], [1, 1]]
    x, y = meshes_in_picture(picture)[0].landmarks[:, :2].T.astype(int)
    mesh, units = ((drawn[name] != drawn["overlay"]).any(axis=2) for name in ("overlay-mesh", "overlay-units"))
    assert mesh[y, x].mean() > 0.8 and units.sum() > 500 and units[y, x].mean() < 0.05


@pytest.mark.parametrize(
    ("name", "video"), [("a.avi", {"codec": "mpeg4"}), ("a.mkv", {"times_s": [0, 0.04, 0.5, 0.6]})]
)
def test_frames_are_listed_at_the_times_that_decoding_gives(tmp_path, name, video):
    info = probe(write_media(tmp_path / name, [card()] * 4, video=video))
    assert frame_times(info) == pytest.approx([frame.time_s for frame in read_frames(info)], abs=1e-3)


def test_sound_has_no_face_to_export(tmp_path):
    sound = write_media(tmp_path / "quiet.flac", samples=np.zeros(16000, np.float32))
    notes = semo_av.save(semo_av.analyze(sound, jobs=1), tmp_path / "out", export="openface,landmarks", report=False)
    assert [note.split(":")[0] for note in notes] == [
        "openface.csv was not written",
        "landmarks.parquet was not written",
    ]
