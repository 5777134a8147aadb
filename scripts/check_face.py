"""How well the face rules do on simulated expressions, and on London's stills of people held out from fitting.

Run ``python -m scripts.check_face DATA`` in the repository's root.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scripts.build_face_defaults import fit_face
from scripts.face_clips import blinking, posed, scores, speaking, without_baseline
from scripts.face_simulation import LINES, Simulator
from scripts.face_sources import PEAK_PITCH, FaceShapes, London
from semo_av.analysis.method import Method, load_method
from semo_av.analysis.scoring import Scoring
from semo_av.arrays import FloatArray
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.rules.loading import SHIPPED
from semo_av.training.folds import person_folds

_CLIPS = 1000


def simulated_check(shapes: FaceShapes, london: London) -> pd.DataFrame:
    """Per cent right, a row a case and a column a shipped rule set. It is a check of fit, never CK+ accuracy.

    The samples are new, but come from the statistics that the weights were fitted on. Emotions count in CK+'s shares.
    """
    simulator = Simulator(shapes, london, seed=1)
    methods = {name: load_method(name, "none") for name in SHIPPED}
    norms, six = methods["default"].face_norms, tuple(PEAK_PITCH)
    peaks = {emotion: posed(simulator, emotion, _CLIPS) for emotion in six}
    rest = posed(simulator, NEUTRAL, _CLIPS)
    cases = {
        "Posed peaks, six emotions": (peaks, six),
        "The same with no skin lines": ({e: _without_lines(clips) for e, clips in peaks.items()}, six),
        "Posed peaks, neutral allowed": (peaks, EMOTIONS),
        "The same with no baseline": ({e: without_baseline(simulator, norms, c) for e, c in peaks.items()}, EMOTIONS),
        "60% strength while speaking": (
            {emotion: speaking(simulator, posed(simulator, emotion, _CLIPS, (0.6, 0.6))) for emotion in six},
            EMOTIONS,
        ),
        "At rest": ({NEUTRAL: rest}, EMOTIONS),
        "At rest with no baseline": ({NEUTRAL: without_baseline(simulator, norms, rest)}, EMOTIONS),
        "Blinking": ({NEUTRAL: blinking(simulator, rest)}, EMOTIONS),
        "Turning the head": ({NEUTRAL: posed(simulator, NEUTRAL, _CLIPS, pose=1.5)}, EMOTIONS),
        "Speaking": ({NEUTRAL: speaking(simulator, rest)}, EMOTIONS),
    }

    def accuracy(method: Method, clips: dict[str, FloatArray], allowed: tuple[str, ...]) -> float:
        answers = {e: scores(method.rules, norms, rows, allowed).argmax(axis=1) for e, rows in clips.items()}
        recalls = [np.mean(answers[emotion] == allowed.index(emotion)) for emotion in clips]
        return 100 * np.average(recalls, weights=[shapes.sequences[emotion] for emotion in clips])

    table = {name: [accuracy(method, *case) for case in cases.values()] for name, method in methods.items()}
    return pd.DataFrame(table, index=pd.Index(list(cases), name="Simulated case")).round(1)


def _without_lines(clips: FloatArray) -> FloatArray:
    smooth = clips.copy()
    smooth[:, :, LINES] = 0
    return smooth


def london_folds(shapes: FaceShapes, london: London) -> pd.DataFrame:
    """Stills read rightly with the population baseline, by group. Norms and weights are refitted in each fold."""
    right = pd.DataFrame(False, index=london.people.index, columns=["neutral", "smiling"])
    for fold in person_folds(london.people["face_id"].tolist()):
        norms, rules = fit_face(shapes, london.select(fold.train))
        method = replace(load_method(model="none"), rules=rules, face_norms=norms)
        for look, emotion in (("neutral", NEUTRAL), ("smiling", "happiness")):
            right.loc[fold.test, look] = [_read(method, still) == emotion for still in london.pictures[look][fold.test]]
    right.insert(0, "people", 1)
    groups = (pd.Series("all", right.index), london.people["face_gender"], london.people["face_eth"])
    return pd.concat([right.groupby(group).sum() for group in groups]).rename_axis("Group")


def _read(method: Method, measures: FloatArray) -> str:
    start_s = np.zeros(1)
    person = Person(0, 1, start_s, start_s + 1, FaceTrack(start_s, np.zeros((1, 4)), measures[None]), None, False)
    verdict = Scoring(person, method.baseline(), method).verdict()
    return method.emotions[verdict.scores().argmax()]


def check_face(data: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of `simulated_check` and `london_folds`."""
    sources = FaceShapes.load(data), London.measure(data)
    return simulated_check(*sources), london_folds(*sources)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds face-shapes/ and london/")
    print(*(table.to_string() for table in check_face(parser.parse_args().data)), sep="\n\n")
