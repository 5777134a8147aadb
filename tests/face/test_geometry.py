import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.face_moves import turn
from examples.portrait import Portrait
from semo_av.face.catalog import SHAPE_MEASURES
from semo_av.face.geometry import head_axes, measure_shapes
from semo_av.face.tracker import meshes_in_picture
from tests.support.sequences import london_picture

NAMES = [measure.name for measure in SHAPE_MEASURES]
LENGTHS = [measure.name for measure in SHAPE_MEASURES if measure.unit == "% of eye distance"]
JAW = ("lip_corner_height", "lip_curve", "lower_lip_height", "jaw_drop")


def measure(landmarks, size=(640, 480)):
    return dict(zip(NAMES, measure_shapes(landmarks[None], size)[0], strict=True))


@pytest.fixture(scope="module")
def portrait():
    return Portrait.sample()


@pytest.fixture(scope="module")
def upright(portrait):
    """The portrait's landmarks facing the camera, with the eyes 100 pixels apart."""
    shape = portrait.landmarks @ head_axes(portrait.landmarks[None])[0].T
    return shape * 200 / (shape[[263, 362], 0].sum() - shape[[33, 133], 0].sum())


@given(st.floats(-40, 40), st.floats(-60, 60), st.floats(-170, 170), st.floats(0.2, 8), st.floats(-2000, 2000))
def test_pose_is_recovered_and_leaves_the_lengths_alone(upright, pitch, yaw, roll, scale, shift):
    before, after = measure(upright), measure(turn(upright, pitch, yaw, roll) * scale + shift)
    assert [after["head_pitch"], after["head_yaw"], after["head_roll"]] == pytest.approx([pitch, yaw, roll], abs=1e-6)
    assert after["face_width"] == pytest.approx(before["face_width"] * scale)
    assert after["head_nearness"] - before["head_nearness"] == pytest.approx(100 * np.log(scale), abs=1e-6)
    for name in set(LENGTHS) - set(JAW):
        assert after[name] == pytest.approx(before[name], abs=1e-6), name


def test_angles_have_the_signs_that_the_catalog_states(upright):
    nose, chin = 1, 152
    assert turn(upright, pitch=10)[nose, 1] > upright[nose, 1]
    assert turn(upright, yaw=10)[nose, 0] > upright[nose, 0]
    assert turn(upright, roll=10)[chin, 0] < upright[chin, 0]


def test_heads_that_tilt_down_in_pictures_keep_their_mouths(data):
    changes = []
    for person in (2, 4, 6, 8):
        portrait = Portrait(london_picture(data, "neutral", person))
        level, tilted = measure(portrait.landmarks), measure(meshes_in_picture(portrait.show(pitch=15))[0].landmarks)
        changes.append([tilted[name] - level[name] for name in ("head_pitch", *JAW)])
    pitch, *mouth = np.mean(changes, axis=0)
    assert 8 < pitch < 16
    assert mouth == pytest.approx([0] * len(JAW), abs=2.5)


@pytest.mark.parametrize(
    ("name", "points", "shift"),
    [
        ("inner_brow_height", [55, 107, 285, 336], (0, -4, 0)),
        ("outer_brow_height", [46, 53, 63, 70, 276, 283, 293, 300], (0, -4, 0)),
        ("brow_gap", [285, 336], (4, 0, 0)),
        ("eye_opening", [158, 159, 160, 385, 386, 387], (0, -4, 0)),
        ("mouth_opening", [14, 87, 317], (0, 4, 0)),
        ("mouth_width", [291], (4, 0, 0)),
        ("lip_curve", [61, 291], (0, -4, 0)),
        ("lip_corner_tilt", [291], (0, -4, 0)),
        ("jaw_drop", [148, 152, 377], (0, 4, 0)),
    ],
)
def test_a_known_move_is_measured_exactly_in_a_turned_head(upright, name, points, shift):
    moved = upright.copy()
    moved[points] += shift
    assert measure(turn(moved, yaw=25, roll=-15))[name] - measure(upright)[name] == pytest.approx(4)


def test_gaze_adds_the_irises_to_the_head(upright):
    looking = upright.copy()
    looking[468:, 0] += 19 * np.sin(np.radians(15))
    assert measure(turn(looking, yaw=10))["gaze_yaw"] - measure(upright)["gaze_yaw"] == pytest.approx(25, abs=0.5)


def test_shut_eyes_have_no_gaze(portrait):
    shut = measure(portrait.posed(portrait.moves["blink"]))
    assert {name for name, value in shut.items() if np.isnan(value)} == {"gaze_yaw", "gaze_pitch"}


def test_frames_are_measured_apart(upright):
    frames = np.array([turn(upright, yaw=angle) for angle in (0, 10, 20)])
    together = measure_shapes(frames, (640, 480))
    np.testing.assert_allclose(together[1:2], measure_shapes(frames[1:2], (640, 480)), atol=1e-9)
    assert measure_shapes(frames[:0], (640, 480)).shape == (0, len(NAMES))
