from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.composites import SCENES, compose
from benchmarks.people import cast, score
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.people.cast import Cast
from semo_av.people.speech import OFF_CAMERA, best_path, read_lips
from semo_av.voice.measures import VoiceMeasures
from tests.support.talkers import SPEECH_S, TURN_S, clock, face, syllables, talker, voice_of


def assign_speakers(tracks, voice, time_s):
    return read_lips(tracks, voice, time_s).claim


@given(st.integers(1, 6), st.integers(0, 1000))
def test_the_best_path_is_the_best_of_all(rows, seed):
    random = np.random.default_rng(seed)
    odds, stay = random.normal(size=(rows, 3)), random.random(rows - 1)
    paths = product(range(3), repeat=rows)
    best = max(paths, key=lambda path: odds[range(rows), path].sum() + stay @ (np.diff(path) == 0))
    assert best_path(odds, stay).tolist() == list(best)
    assert best_path(np.tile(odds, (70, 1)), np.zeros(70 * rows - 1)).tolist() == [*odds.argmax(axis=1)] * 70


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
