"""What must hold under both rule sets and every kind of baseline, on a synthetic face with made-up moves."""

import numpy as np
import pytest

from examples.face_moves import turn
from examples.portrait import Portrait
from semo_av.analysis.method import load_method
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.timeline import find_segments
from semo_av.baseline.calibration import Calibration
from semo_av.baseline.face import estimated_face, given_face, population_centres
from semo_av.face.catalog import APPEARANCE_MEASURES, MEASURE_NAMES
from semo_av.face.geometry import measure_shapes
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person

FPS = 10
TIME_S = np.arange(60) / FPS
SYLLABLES = np.abs(np.sin(2 * np.pi * 2.1 * TIME_S)) * (0.7 + 0.3 * np.sin(3 * TIME_S))
SPEECH = {"open": SYLLABLES, "spread": np.sin(7 * TIME_S).clip(0), "round": (-np.sin(7 * TIME_S)).clip(0)}

every_baseline = pytest.mark.parametrize("kind", ["given", "single", "population"])


@pytest.fixture(scope="module", params=["thesis", "default"])
def method(request):
    return load_method(request.param, "none")


@pytest.fixture(scope="module")
def film():
    """Measures of the face for each time, from amounts of its moves and angles of its head."""
    portrait = Portrait.sample()

    def measures(*, pitch=0, yaw=0, squeeze=1, **amounts):
        shifts = sum((np.multiply.outer(amount, portrait.moves[name]) for name, amount in amounts.items()), 0)
        shapes = portrait.posed(shifts + np.zeros((len(TIME_S), 478, 3)))
        shapes = [turn(*pose) for pose in zip(shapes, pitch + 0 * TIME_S, yaw + 0 * TIME_S, strict=True)]
        jitter = np.random.default_rng(0).normal(0, 0.15, np.shape(shapes))
        pixels = np.full((len(TIME_S), len(APPEARANCE_MEASURES)), np.nan)
        return np.hstack([measure_shapes((shapes + jitter) * [squeeze, 1, squeeze], (360, 400)), pixels])

    return measures


def scoring(method, frames, kind, rest, *, fps=FPS, timed=True):
    time_s = np.arange(len(frames)) / fps
    track = FaceTrack(time_s, np.zeros((len(frames), 4)), frames)
    person = Person(0, len(frames) / fps, time_s, time_s + 1 / fps, track, None, timed)
    given = Calibration(given_face(rest), None) if kind == "given" else None
    own = [person] if kind == "single" else []
    return Scoring(person, method.baseline(given, own), method)


def verdict(person):
    return person.method.emotions[person.verdict().scores().argmax()]


def timeline(person):
    return [person.method.emotions[best] for best in person.judge(*find_segments(person)).scores().argmax(axis=1)]


@every_baseline
@pytest.mark.parametrize(
    "doing",
    [
        {},
        {"blink": (np.arange(60) % 15 > 11) * (TIME_S < 5.5)},
        {"yaw": 30 * np.sin(1.5 * TIME_S), "pitch": 10 * np.sin(2 * TIME_S)},
        SPEECH,
    ],
    ids=["resting", "blinking", "turning", "speaking"],
)
def test_a_face_without_expression_stays_neutral(method, film, kind, doing):
    person = scoring(method, film(**doing), kind, film())
    assert (verdict(person), timeline(person)) == ("neutral", ["neutral"])


@every_baseline
@pytest.mark.parametrize("camera", [{"squeeze": 0.75}, {"squeeze": 1.25}, {"pitch": 12}, {"pitch": -12}], ids=str)
def test_the_camera_is_not_an_emotion(method, film, kind, camera):
    assert verdict(scoring(method, film(**camera), kind, film(**camera))) == "neutral"
    assert verdict(scoring(method, film(happiness=1, **camera), kind, film(**camera))) == "happiness"


@every_baseline
@pytest.mark.parametrize("doing", [{"happiness": 1}, {"happiness": 0.8} | SPEECH], ids=["silent", "weaker, speaking"])
def test_a_smile_held_for_two_minutes_is_still_a_smile(method, film, kind, doing):
    assert timeline(scoring(method, np.tile(film(**doing), (20, 1)), kind, film())) == ["happiness"]


@pytest.mark.parametrize("emotion", ["anger", "happiness", "sadness", "surprise"])
def test_a_sequence_is_judged_at_its_peak_though_most_of_it_is_rest(method, film, emotion):
    frames = film(**{emotion: (TIME_S - 4.9).clip(0, 1), "blink": np.arange(60) // 3 == 5})
    assert verdict(scoring(method, frames[1:], "given", frames[:1], fps=30, timed=False)) == emotion


def test_a_neutral_recording_with_speech_gives_the_resting_face(method, film):
    assert verdict(scoring(method, film(), "given", film(**SPEECH))) == "neutral"


@pytest.mark.parametrize("step", [1, 5, 10])
def test_speech_is_seen_at_any_frame_rate_and_a_held_open_mouth_is_not_speech(method, film, step):
    def speaking_share(frames):
        return scoring(method, frames[::step], "population", None, fps=FPS / step).face.speaking.mean()

    talk = np.random.default_rng(1).random(60)
    assert speaking_share(np.vstack([film(open=talk), film(open=talk[::-1] ** 2)])) > 0.8
    assert speaking_share(film(surprise=(TIME_S - 2).clip(0, 1))) == 0


def test_an_occasional_smile_does_not_move_the_estimated_neutral_face(method, film):
    norms = method.face_norms
    columns, width = [MEASURE_NAMES.index(name) for name in norms.names], norms.names.index("mouth_width")
    frames = film(happiness=TIME_S > 4)[:, columns]
    assert estimated_face(norms, [(TIME_S, frames)]).centre[width] == pytest.approx(frames[0, width], abs=1.5)


def test_the_population_baseline_pools_nothing(method, film):
    frames = film(happiness=TIME_S / 6)[:, [MEASURE_NAMES.index(name) for name in method.face_norms.names]]
    whole, part = (population_centres(method.face_norms, rows) for rows in (frames, frames[:5]))
    np.testing.assert_allclose(whole[:5], part)
