"""The face network, from pictures to reasons. The sample portrait's expressions are synthetic."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import semo_av
from examples.portrait import Portrait
from semo_av.analysis.method import load_method
from semo_av.analysis.reasons import explain
from semo_av.analysis.scoring import Scoring
from semo_av.baseline.calibration import Calibration
from semo_av.errors import InputError
from semo_av.face.appearance import measure_appearance
from semo_av.face.embedding import embed
from semo_av.face.embedding_extractor import FACE_EMBEDDING, NETWORK_FILE
from semo_av.face.geometry import measure_shapes
from semo_av.face.halves import cut_halves, face_axes
from semo_av.face.track import FaceTrack
from semo_av.face.tracker import meshes_in_picture
from semo_av.people.person import Person
from semo_av.sources.face_network import FaceNetworkSource
from semo_av.sources.registry import load_sources, save_sources
from semo_av.sources.source import TrainingSet

METHOD = load_method(prior="balanced")
[NETWORK] = [model for model in METHOD.models if model.name == "face_network"]
HAPPINESS = NETWORK.emotions.index("happiness")


@pytest.fixture(scope="module")
def portrait():
    return Portrait.sample()


@pytest.fixture(scope="module")
def looks(portrait):
    """The measures and the embedding of a resting and of a smiling face."""
    meshes = [meshes_in_picture(portrait.show(happiness=amount))[0] for amount in (0, 1)]
    shapes = measure_shapes(np.array([mesh.landmarks for mesh in meshes]), (400, 400))
    lines = [measure_appearance(mesh.crop, mesh.crop_landmarks) for mesh in meshes]
    return np.hstack([shapes, lines]), np.array([embed(mesh) for mesh in meshes])


def person_of(measures, embeddings):
    time_s = np.arange(len(embeddings)) / 10
    extracted = {FACE_EMBEDDING.name: np.asarray(embeddings, np.float16)}
    measures = np.broadcast_to(measures, (len(time_s), measures.shape[-1]))
    track = FaceTrack(time_s, np.zeros((len(time_s), 4)), measures, extracted=extracted)
    return Person(0, len(time_s) / 10, time_s, time_s + 0.1, track, None)


def test_the_shipped_folder_is_under_3_mb():
    assert sum(path.stat().st_size for path in NETWORK_FILE.parent.iterdir()) < 3e6


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.floats(-180, 180), st.floats(0.6, 1.5), st.floats(0.5, 1))
def test_the_halves_do_not_depend_on_lean_size_or_light(portrait, degrees, zoom, light):
    [mesh] = meshes_in_picture(portrait.image)
    move = cv2.getRotationMatrix2D(mesh.landmarks[1, :2].tolist(), degrees, zoom)
    move[:, 2] += 200
    moved = cv2.warpAffine((light * portrait.image).astype(np.uint8), move, (900, 900))
    landmarks = (mesh.landmarks[:, :2] - 0.5) @ move[:, :2].T + move[:, 2] + 0.5
    before, after = cut_halves(portrait.image, *face_axes(mesh.landmarks)), cut_halves(moved, *face_axes(landmarks))
    assert np.abs(after - before).mean() < 0.1


def test_a_smile_is_seen_in_the_mouth_and_the_reasons_add_up(looks):
    measures, embeddings = looks
    verdict = Scoring(person_of(measures[1], embeddings[1:]), METHOD.baseline(), METHOD).verdict()
    [reasons] = explain(verdict)
    said = {reason.text: reason.contribution for reason in reasons if reason.source == "face_network"}
    assert reasons[0].emotion == "happiness"
    assert said.keys() == {"look of the mouth", "look of the eyes and brows"}
    assert said["look of the mouth"] > 1
    assert sum(reason.contribution for reason in reasons) == pytest.approx(verdict.scores().max())


def test_model_none_leaves_the_rules_to_decide(portrait, tmp_path):
    cv2.imwrite(str(path := tmp_path / "smile.png"), portrait.show(happiness=1)[:, :, ::-1])
    with_it, without = (semo_av.analyze(path, model=model, jobs=1).segments for model in ("default", "none"))
    assert "look of the mouth" in with_it.to_string()
    assert "look of" not in without.to_string()


def test_a_mask_silences_the_mouth_but_not_the_eyes(portrait):
    picture = portrait.show(happiness=1)
    [mesh] = meshes_in_picture(picture)
    outline = mesh.landmarks[[195, 447, 288, 379, 152, 150, 58, 227], :2].astype(np.int32)
    [masked] = meshes_in_picture(cv2.fillPoly(picture.copy(), [outline], (150, 190, 225)))
    person = person_of(np.zeros(33), [embed(masked)])
    scores = NETWORK.score(person, METHOD.baseline())
    for each in (scores, NETWORK.while_speaking(scores)):
        assert each[0, 0].any()
        assert not each[0, 1].any()


def test_a_session_without_embeddings_is_left_to_the_rules(looks):
    person = person_of(looks[0][1], looks[1][[1] * 90])
    person = replace(person, face=replace(person.face, extracted={}))
    verdict = Scoring(person, METHOD.baseline(own=[person]), METHOD).verdict()
    assert {part.source: part.reliability[0] > 0 for part in verdict.parts} == {
        "face_rules": True,
        "face_network": False,
    }


def test_the_mouth_counts_less_in_speech(looks):
    scores = NETWORK.score(person_of(looks[0][0], looks[1]), METHOD.baseline())
    upper, lower = (
        np.diff(NETWORK.while_speaking(scores)[:, :, HAPPINESS], axis=0)[0] / np.diff(scores, axis=0)[0, :, HAPPINESS]
    )
    assert 0 < lower < upper


@pytest.mark.parametrize("kind", ["given", "estimated"])
def test_a_baseline_takes_in_a_build_that_looks_a_little_happy(looks, kind):
    measures, (rest, smile) = looks
    build, head = (0.75 * rest + 0.25 * smile).astype(np.float32), NETWORK.classifier
    person = person_of(measures[0], [build] * 300)
    baseline = METHOD.baseline(Calibration.of(person) if kind == "given" else None, [person])
    known, stranger = (NETWORK.score(person, one)[0].ravel() for one in (baseline, METHOD.baseline()))
    assert np.linalg.norm(known - head.norms.neutral) < 0.7 * np.linalg.norm(stranger - head.norms.neutral)


def test_a_held_smile_is_not_taken_for_the_build(looks):
    person = person_of(looks[0][1], looks[1][[1] * 1200])
    assert (
        NETWORK.score(person, METHOD.baseline(own=[person])).sum(axis=1).argmax(axis=1).tolist() == [HAPPINESS] * 1200
    )


def trials_of(looks, labels, seed):
    """Synthetic embeddings: six people, and an emotion of the study's own that lies in a random direction."""
    rng, own = np.random.default_rng(seed), np.random.default_rng(0).normal(0, 0.5, 64)
    centres = {"neutral": looks[1][0], "happiness": looks[1][1], "boredom": looks[1][0] + own}
    people = [person_of(looks[0][0], centres[label] + rng.normal(0, 0.3, (5, 64))) for label in labels]
    names = (np.arange(len(labels)) % 6).astype(str)
    return TrainingSet(people, np.array(labels), names, names, tuple(sorted({*labels})), METHOD.face_norms)


def test_training_refits_the_head_for_a_new_emotion_and_it_is_stored(looks, tmp_path):
    labels = np.repeat(["boredom", "happiness", "neutral"], 12).tolist()
    save_sources(FaceNetworkSource.fit(trials_of(looks, labels, 1), METHOD.ensemble), tmp_path)
    [source] = load_sources(tmp_path)
    scores = [source.score(one, METHOD.baseline()).sum(axis=(0, 1)) for one in trials_of(looks, labels, 2).people]
    assert [source.emotions[row.argmax()] for row in scores] == labels
    assert not list(tmp_path.glob("*.onnx"))
    (tmp_path / "face_head.json").write_text(
        (tmp_path / "face_head.json").read_text().replace('"boredom", ', "").replace('"boredom",', "")
    )
    with pytest.raises(InputError, match=r"face_head.*damaged"):
        load_sources(tmp_path)


def test_with_too_few_trials_the_shipped_head_stays_for_the_emotions_that_it_knows(looks):
    [source] = FaceNetworkSource.fit(trials_of(looks, ["boredom", "happiness", "neutral"], 1), METHOD.ensemble)
    person = person_of(looks[0][0], looks[1])
    assert source.emotions == ("happiness", "neutral")
    expected = NETWORK.score(person, METHOD.baseline())[:, :, [HAPPINESS, NETWORK.emotions.index("neutral")]]
    np.testing.assert_allclose(source.score(person, METHOD.baseline()), expected, atol=1e-5)
