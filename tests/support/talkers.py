"""Made-up mouths, and the speech that goes with them."""

from dataclasses import replace

import numpy as np

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures

TURN_S, SPEECH_S = 4, 3


def syllables(time_s, seed):
    """A mouth's opening, from 0 to 1, at an uneven three syllables a second."""
    knots = np.arange(-1, 100, 1 / 7)
    return np.interp(time_s, knots, np.random.default_rng(seed).random(len(knots)))


def voice_of(turns, pitch_st=0):
    start_s = np.arange(len(turns)) * float(TURN_S)
    time_s = start_s[:, None] + np.arange(0.005, SPEECH_S, 0.01)
    cues = np.zeros((len(turns), len(CUE_NAMES)))
    cues[:, CUE_NAMES.index("pitch_level")] = pitch_st
    openness_db = np.concatenate([25 * syllables(times, who) for times, who in zip(time_s, turns, strict=True)])
    speech = {"start_s": start_s, "end_s": start_s + SPEECH_S, "cues": cues, "contour_time_s": time_s.ravel()}
    # Drawn column by column, so that a new feature leaves the others as they are.
    timbres = np.random.default_rng(2).normal(size=(len(FEATURE_NAMES), max(turns) + 1)).T
    features = timbres[turns] + np.random.default_rng(3).normal(0, 0.7, (len(FEATURE_NAMES), len(turns))).T
    contours = dict.fromkeys(("pitch_st", "intensity_db", "openness_db"), openness_db)
    return replace(VoiceMeasures.concatenate([]), **speech, **contours, features=features)


def face(time_s, opening):
    measures = np.zeros((len(time_s), len(MEASURE_NAMES)))
    measures[:, MEASURE_NAMES.index("mouth_opening")] = opening + np.random.default_rng(1).normal(2, 0.3, len(time_s))
    return FaceTrack(time_s, np.zeros((len(time_s), 4)), measures)


def talker(who, turns, time_s):
    talking = (np.array(turns)[(time_s // TURN_S).astype(int)] == who) & (time_s % TURN_S < SPEECH_S)
    return face(time_s, 25 * syllables(time_s, who) * talking)


def clock(turns, fps=10):
    return np.arange(len(turns) * TURN_S * fps) / fps
