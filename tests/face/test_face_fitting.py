import shutil

import numpy as np
import pandas as pd

from scripts.build_face_defaults import fit_face
from scripts.face_clips import posed, scores
from scripts.face_simulation import Simulator
from scripts.face_sources import FaceShapes, London
from semo_av.analysis.method import load_method
from semo_av.emotions import EMOTIONS


def test_a_rebuild_on_a_few_people_agrees_with_the_shipped_defaults(data, tmp_path):
    shutil.copytree(data / "london", tmp_path / "london", copy_function=shutil.copyfile)
    pd.read_csv(data / "london" / "people.csv", dtype=str)[:8].to_csv(tmp_path / "london" / "people.csv")
    shapes, london, shipped = FaceShapes.load(data), London.measure(tmp_path), load_method(model="none")
    norms, rules = fit_face(shapes, london)
    assert (norms.names, norms.states) == (shipped.face_norms.names, shipped.face_norms.states)
    simulator = Simulator(shapes, london, seed=1)
    for column, emotion in enumerate(EMOTIONS):
        clips = posed(simulator, emotion, 200)
        rebuilt, kept = (scores(each, norms, clips, EMOTIONS).argmax(axis=1) for each in (rules, shipped.rules))
        assert np.mean(kept == column) > 0.7, emotion
        assert np.mean(rebuilt == kept) > 0.85, emotion
