"""The whole path, from pictures in the layout of CK+ to an evaluation. The sequences are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest

import semo_av
from examples.make_demo import SCENES
from examples.portrait import Portrait
from scripts.face_corpora import PEAK_PITCH, FaceShapes
from tests.conftest import ROOT
from tests.support.sequences import london_picture, warped_frames, write_sequence


def accuracy(cli, root, rules="default"):
    """The default method whole, or the thesis's tables by themselves."""
    model = "default" if rules == "default" else "none"
    manifest, out = root / "manifest.csv", root / rules
    assert manifest.exists() or cli("manifest", "ckplus", root, "-o", manifest).status == 0
    assert cli("evaluate", manifest, "-o", out, "--rules", rules, "--model", model, "--jobs", 1).status == 0
    return json.loads((out / "metrics.json").read_text())["conditions"]["face"]["accuracy"]


def london_people(data, count):
    return pd.read_csv(data / "london" / "people.csv")["face_id"][:count].tolist()


def test_made_up_expressions_are_read_at_their_peak(cli, tmp_path):
    portrait = Portrait.sample()
    write_sequence(tmp_path, 1, "neutral", [portrait.image, portrait.show(yaw=5)])
    for emotion in ("anger", "happiness", "sadness", "surprise"):
        write_sequence(tmp_path, 1, emotion, warped_frames(portrait, portrait.moves[emotion]))
    assert accuracy(cli, tmp_path) == 1
    assert accuracy(cli, tmp_path, "thesis") >= 0.8


def test_london_pairs_are_smiles(cli, data, tmp_path):
    for person in london_people(data, 8):
        neutral, smiling = (london_picture(data, look, person) for look in ("neutral", "smiling"))
        write_sequence(tmp_path, person, "happiness", [neutral, smiling])
        write_sequence(tmp_path, person, "neutral", [neutral, (0.8 * neutral[9:, 5:]).astype(np.uint8)])
    assert accuracy(cli, tmp_path) >= 0.85


def test_portraits_warped_by_face_shapes_samples_show_their_emotion(cli, data, tmp_path):
    shapes, rng = FaceShapes.load(data), np.random.default_rng(0)
    for person in london_people(data, 3):
        portrait = Portrait(london_picture(data, "neutral", person))
        for emotion in PEAK_PITCH:
            write_sequence(tmp_path, person, emotion, warped_frames(portrait, shapes.motions(emotion, 1, rng)[0], 2))
    assert accuracy(cli, tmp_path) >= 0.75
    assert accuracy(cli, tmp_path, "thesis") >= 0.6


def test_the_demo_shows_its_scenes():
    segments = semo_av.analyze(ROOT / "examples" / "demo.mp4", modality="face").segments
    assert segments["emotion"].tolist() == [scene.emotion for scene in SCENES]
    assert segments["start_s"].tolist() == pytest.approx([scene.start_s for scene in SCENES], abs=0.4)
