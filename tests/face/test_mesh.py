import subprocess
import sys

import cv2
import numpy as np
import pytest

from semo_av.face.landmark_model import MODEL_PX, landmark_model
from semo_av.face.tracker import meshes_in_picture
from tests.support.people import person, scene


def stock_mediapipe():
    return pytest.importorskip("mediapipe", reason="`make test` installs MediaPipe on Python 3.11 and 3.12 only")


def stock_landmarks(image):
    with stock_mediapipe().solutions.face_mesh.FaceMesh(refine_landmarks=True) as mesh:
        for _ in range(6):
            [face] = mesh.process(image).multi_face_landmarks
    height, width = image.shape[:2]
    return np.array([(point.x, point.y, point.z) for point in face.landmark]) * (width, height, width)


def error_percent(landmarks, reference):
    """Each landmark's error in % of the eye distance, leaving out a shift of the whole."""
    difference = landmarks - reference
    eye_distance = np.linalg.norm(reference[468] - reference[473])
    return 100 * np.linalg.norm(difference - difference.mean(axis=0), axis=1) / eye_distance


ONE_PASS = """
    input_stream: "image" input_stream: "region" input_side_packet: "refine" output_stream: "landmarks"
    node {
        calculator: "FaceLandmarkCpu" input_stream: "IMAGE:image" input_stream: "ROI:region"
        input_side_packet: "WITH_ATTENTION:refine" output_stream: "LANDMARKS:landmarks"
    }
"""


@pytest.mark.filterwarnings("ignore:SymbolDatabase")
@pytest.mark.parametrize("moves", [{}, {"open": 1, "blink": 0.6, "roll": 20}], ids=str)
def test_one_pass_is_exactly_mediapipe_s(moves):
    stock_mediapipe()
    from mediapipe.framework.formats.rect_pb2 import NormalizedRect
    from mediapipe.python.solution_base import SolutionBase

    picture = cv2.resize(person(0, **moves)[70:380, 25:335], (MODEL_PX, MODEL_PX))
    whole = NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)
    with SolutionBase(graph_config=ONE_PASS, side_inputs={"refine": True}) as graph:
        points = graph.process({"image": picture, "region": whole}).landmarks.landmark
    expected = MODEL_PX * np.array([(point.x, point.y, point.z) for point in points])
    np.testing.assert_allclose(landmark_model()(picture)[0], expected, atol=0.002)


@pytest.mark.filterwarnings("ignore:SymbolDatabase")
@pytest.mark.parametrize("moves", [{}, {"happiness": 1}, {"open": 1, "blink": 0.6, "roll": 20}], ids=str)
def test_landmarks_agree_with_mediapipe_s_own_settled_mesh(moves):
    image = person(0, **moves)
    [mesh] = meshes_in_picture(image)
    error = error_percent(mesh.landmarks, stock_landmarks(image))
    assert error.mean() < 2  # MediaPipe differs from itself by as much when this portrait is resized.


@pytest.mark.parametrize("zoom", [0.6, 2.5])
def test_landmarks_follow_the_face_s_place_and_size(zoom):
    [reference] = meshes_in_picture(person(0))
    [mesh] = meshes_in_picture(scene((1600, 1100), (person(0), 601, 50, zoom)))
    expected = reference.landmarks * zoom + (601, 50, 0)
    assert error_percent(mesh.landmarks, expected).mean() < 2
    assert np.abs((mesh.landmarks - expected).mean(axis=0)).max() < 1.5 * zoom


def test_the_crop_shows_the_same_pixels_at_its_own_landmarks():
    image = cv2.GaussianBlur(scene((1200, 1000), (person(0), 200, 0, 2.5)), (0, 0), 4)
    [mesh] = meshes_in_picture(image)
    (x, y), (crop_x, crop_y) = mesh.landmarks.T[:2].astype(int), mesh.crop_landmarks.T[:2].astype(int)
    assert max(mesh.crop.shape) < 300
    assert np.abs(image[y, x].astype(int) - mesh.crop[crop_y, crop_x]).mean() < 4


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (3000, 3), (480, 640)])
def test_noise_of_any_shape_has_no_face(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert meshes_in_picture(noise) == meshes_in_picture(cv2.GaussianBlur(noise, (0, 0), 2)) == []


def test_the_models_run_silently_and_without_importing_mediapipe():
    script = (
        "import sys; from tests.support.people import portrait; "
        "print(portrait().landmarks.shape, 'mediapipe' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (result.stdout.strip(), result.stderr) == ("(478, 3) False", "")
