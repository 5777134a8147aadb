"""Made-up face measures, for tests that need known truth and no pixels."""

from functools import cache

import numpy as np

from semo_av.analysis.method import load_method
from semo_av.analysis.scoring import Scoring
from semo_av.baseline.calibration import Calibration
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person

FPS = 10
SMILE = {"lip_curve": 12, "lip_corner_height": 12, "mouth_width": 28}
EYES_SMILE = {"cheek_height": 6, "lower_lid_height": 2, "eye_opening": -3}
BLINK = {"upper_lid_height": -8, "lower_lid_height": 2, "eye_opening": -10, "cheek_height": 3, "outer_brow_height": 2}
method = cache(load_method)


def resting_face():
    norms = method(model="none").face_norms
    usual = dict(zip(norms.names, norms.neutral, strict=True))
    return np.array([usual.get(name, 200) for name in MEASURE_NAMES], np.float32)


def moving_face(seconds, *moves):
    """Frames of a resting face. Each move is a start, an end, and the changes of some measures meanwhile."""
    frames = np.tile(resting_face(), (round(seconds * FPS), 1))
    for start_s, end_s, changes in moves:
        for name, change in changes.items():
            frames[round(start_s * FPS) : round(end_s * FPS), MEASURE_NAMES.index(name)] += change
    return frames


def scored(frames, rules=None, *, given=True, timed=True, rest=None, extracted=None):
    time_s = np.arange(len(frames)) / FPS
    track = FaceTrack(time_s, np.zeros((len(frames), 4)), frames, extracted=extracted or {})
    person = Person(0, len(frames) / FPS, time_s, time_s + 1 / FPS, track, None, timed=timed, heard=False)
    chosen = method(rules, "none")
    neutral = Calibration(resting_face() if rest is None else rest, None) if given else None
    return Scoring(person, chosen.baseline(neutral, [person]), chosen)
