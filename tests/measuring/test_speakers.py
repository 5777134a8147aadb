from dataclasses import replace

import numpy as np
import pytest

from benchmarks.composites import SCENES, compose
from benchmarks.people import cast, score
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.people.cast import Cast
from semo_av.people.speech import OFF_CAMERA, assign_speakers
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
    timbres = np.random.default_rng(2).normal(size=(max(turns) + 1, len(FEATURE_NAMES)))
    features = timbres[turns] + np.random.default_rng(3).normal(0, 0.7, (len(turns), len(FEATURE_NAMES)))
    return replace(VoiceMeasures.concatenate([]), **speech, features=features, openness_db=openness_db)


def face(time_s, opening):
    measures = np.zeros((len(time_s), len(MEASURE_NAMES)))
    measures[:, MEASURE_NAMES.index("mouth_opening")] = opening + np.random.default_rng(1).normal(2, 0.3, len(time_s))
    return FaceTrack(time_s, np.zeros((len(time_s), 4)), measures)


def talker(who, turns, time_s):
    talking = (np.array(turns)[(time_s // TURN_S).astype(int)] == who) & (time_s % TURN_S < SPEECH_S)
    return face(time_s, 25 * syllables(time_s, who) * talking)


def clock(turns, fps=10):
    return np.arange(len(turns) * TURN_S * fps) / fps


@pytest.mark.parametrize("fps", [5, 10, 30, 120])
def test_speech_goes_to_the_moving_mouth_or_off_camera(fps):
    turns = [0, 1, 2, 1, 0, 2, 2, 0]
    time_s = clock(turns, fps)
    speaker = assign_speakers([talker(who, turns, time_s) for who in (0, 1)], voice_of(turns), time_s)
    assert speaker.tolist() == [OFF_CAMERA if who == 2 else who for who in turns]


def test_a_listener_s_smile_is_not_speech():
    time_s = clock([0, 0])
    smiling = face(time_s, 12 * (1 - np.cos(2 * np.pi * time_s / SPEECH_S)))
    assert assign_speakers([smiling], voice_of([0, 0]), time_s).tolist() == [OFF_CAMERA] * 2


@pytest.mark.parametrize("lead_s", [0, 0.2, -0.15])
def test_of_two_moving_mouths_the_one_in_step_speaks_though_the_sound_is_offset(lead_s):
    turns = [0, 1, 1, 0, 1, 0]
    time_s = clock(turns)
    tracks = [face(time_s, 25 * syllables(time_s + lead_s, who)) for who in (0, 1)]
    assert assign_speakers(tracks, voice_of(turns), time_s).tolist() == turns


def test_where_two_mouths_move_alike_the_voice_decides():
    turns = [0, 1, 0, 1, 0, 1, 1, 0]
    time_s = clock(turns)
    early = time_s < 6 * TURN_S
    tracks = [face(time_s, 25 * np.where(early, syllables(time_s, who), syllables(time_s, 7))) for who in (0, 1)]
    assert assign_speakers(tracks, voice_of(turns), time_s).tolist() == turns


@pytest.mark.parametrize("fps", [1, 10, 30])
def test_a_lone_speaker_keeps_speech_that_is_wholly_out_of_step(fps):
    time_s = clock([0] * 5, fps)
    dubbed = face(time_s, 25 * syllables(time_s, 7))
    assert assign_speakers([dubbed], voice_of([0] * 5), time_s).tolist() == [0] * 5


def test_no_face_or_no_speech():
    time_s = clock([0])
    assert assign_speakers([], voice_of([0]), np.empty(0)).tolist() == [OFF_CAMERA]
    assert assign_speakers([talker(0, [0], time_s)], VoiceMeasures.concatenate([]), time_s).tolist() == []


@pytest.mark.parametrize("name", ["two who cross twice", "an interviewer off camera"])
def test_composites_of_real_clips(data, tmp_path, name):
    scene, path = SCENES[name], tmp_path / "scene.mp4"
    truth = compose(path, scene, cast(data / "javanese", "34", scene, seed=0))
    [(_, measured)] = measure_all([Request(path, fps=10)])
    result = score(found := Cast.of(measured), truth)
    assert (len(found.faces), result["swaps"]) == (result["people"], 0)
    assert result["speech_right"] > 0.9 * result["speech"]
