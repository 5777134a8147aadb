import cv2
import numpy as np
import pytest

from examples.portrait import Portrait
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import APPEARANCE_MEASURES


def measure(image, landmarks):
    values = measure_appearance(image, landmarks)
    return dict(zip((quantity.name for quantity in APPEARANCE_MEASURES), values, strict=True))


@pytest.fixture(scope="module")
def portrait():
    return Portrait.sample()


@pytest.fixture(scope="module")
def smile(portrait):
    landmarks = portrait.posed(portrait.moves["happiness"])
    return portrait.draw(landmarks, teeth=1), landmarks


def test_teeth_are_told_from_an_open_mouth(portrait):
    landmarks = portrait.posed(portrait.moves["open"])
    assert measure(portrait.image, portrait.landmarks)["teeth"] < 1
    assert measure(portrait.draw(landmarks, teeth=0), landmarks)["teeth"] < 4  # Their edge is always drawn.
    assert measure(portrait.draw(landmarks, teeth=1), landmarks)["teeth"] == pytest.approx(11, abs=3)


@pytest.mark.parametrize(
    ("axis", "rises", "stays"), [(0, "nose_wrinkles", "brow_furrows"), (1, "brow_furrows", "nose_wrinkles")]
)
def test_lines_count_only_in_their_own_direction(portrait, axis, rises, stays):
    skin = np.full_like(portrait.image, 140)
    lined = (skin * (1 + 0.1 * np.sin(np.indices(skin.shape)[axis] * 2 * np.pi / 7))).astype(np.uint8)
    assert measure(skin, portrait.landmarks)[rises] == pytest.approx(0, abs=0.01)
    assert measure(lined, portrait.landmarks)[rises] > 10
    assert measure(lined, portrait.landmarks)[stays] < 5


@pytest.mark.parametrize(
    ("change", "scale"),
    [
        (lambda image: image // 3, 1),
        (lambda image: (image * [0.9, 0.6, 0.4]).astype(np.uint8), 1),
        (lambda image: cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), 1),
        (lambda image: cv2.resize(image, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA), 0.7),
        (lambda image: cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC), 2),
    ],
    ids=["dim", "tinted", "grey", "smaller", "larger"],
)
def test_light_colour_and_size_matter_little(smile, change, scale):
    image, landmarks = smile
    assert measure(change(image), landmarks * scale) == pytest.approx(measure(image, landmarks), abs=1.6)


def test_a_tiny_or_black_face_is_missing_not_smooth(portrait):
    tiny = cv2.resize(portrait.image, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA)
    assert np.isnan(measure_appearance(tiny, portrait.landmarks * 0.2)).all()
    assert np.isnan(measure_appearance(portrait.image // 40, portrait.landmarks)).all()
