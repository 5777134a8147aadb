import numpy as np
import pytest

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.rules.loading import load_rules
from semo_av.rules.scoring import Readings

TABLE_4_2 = {
    "happiness": "1 3 7 13 16 18 20 23 25 28",
    "surprise": "2 4 5 11 13 16 21 24 28",
    "anger": "2 3 10 15 17 26 27 29 32",
    "fear": "2 4 6 11 13 15 17 18 25 26 28",
    "disgust": "4 9 12 15 19 23 30 31",
    "sadness": "2 4 6 8 14 15 17 19 22 29",
}
AT_REST = {0, 1, 13, 17, 28}
# For each unit, a change of the face that turns it on, or off if it holds at rest.
CHANGES = {
    0: {"lip_curve": 10},
    1: {"inner_brow_height": 8},
    2: {"inner_brow_height": -8},
    3: {"outer_brow_height": -8},
    4: {"inner_brow_height": 13},
    5: {"outer_brow_height": 11},
    6: {"brow_slant": 7},
    7: {"cheek_height": 7},
    8: {"upper_lid_height": -5},
    9: {"eye_opening": -9, "lower_lid_height": 3},
    10: {"lower_lid_height": 4},
    11: {"eye_opening": 6},
    12: {"nose_length": -6, "nose_wrinkles": 6},
    13: {"mid_brow_height": -6},
    14: {"cheek_height": -4},
    15: {"brow_gap": -5},
    16: {"mouth_opening": 40},
    17: {"upper_lip_height": 8, "nose_length": -4},
    18: {"mouth_width": 35},
    19: {"lower_lip_height": 14},
    20: {"lip_curve": 15, "lip_corner_height": 15},
    21: {"jaw_drop": 28},
    22: {"lip_curve": -7},
    23: {"upper_lip_height": 8, "nose_length": -4},
    24: {"mouth_width": -15},
    25: {"teeth": 16},
    26: {"upper_lip_thickness": -6, "lower_lip_thickness": -6},
    27: {"upper_lip_thickness": -4},
    28: {"head_pitch": 15},
    29: {"head_pitch": 15},
    30: {"head_nearness": -12},
    31: {"head_yaw": -25},
    32: {"head_nearness": 12},
}


@pytest.fixture(scope="module")
def thesis():
    return load_rules("thesis")


@pytest.fixture(scope="module", params=["thesis", "default"])
def rules(request):
    return load_rules(request.param)


def test_the_thesis_set_holds_table_4_2_with_equal_weights_in_a_row(thesis):
    rows = {rule.keys.emotion[0]: rule.when for rule in thesis.rules if rule.keys.source == "Table 4-2"}
    assert {
        emotion: " ".join(unit.subject.removeprefix("su") for unit in row) for emotion, row in rows.items()
    } == TABLE_4_2
    assert {(unit.weight, unit.ramp) for row in rows.values() for unit in row} == {(1, None)}


def test_the_thesis_set_holds_the_prose_rules(thesis):
    prose = [rule for rule in thesis.rules if rule.keys.source == "Prose on Table 4-2"]
    assert {thesis.phrase(rule.when[0]): rule.keys.emotion for rule in prose if rule.when[0].weight > 0} == {
        "lip corners raised": ["happiness"],
        "mouth open": ["surprise"],
        "lips pressed": ["anger"],
        "eyes squeezed": ["anger", "fear"],
    }


@pytest.mark.parametrize("number", range(33))
def test_each_unit_answers_to_its_own_movement(rules, number):
    assert set(CHANGES[number]) <= set(MEASURE_NAMES)
    readings = Readings(rules, lambda cue: np.array([0.0, CHANGES[number].get(cue, 0)]))
    assert readings[f"su{number}"] == pytest.approx([1, 0] if number in AT_REST else [0, 1], abs=0.15)
    assert rules.units[f"su{number}"].keys.facs


@pytest.mark.parametrize(
    ("face", "voice", "holds"),
    [
        ({}, 3, False),
        ({"upper_lip_thickness": -6, "lower_lip_thickness": -6, "raw_mouth_opening": 20}, 3, False),
        ({"inner_brow_height": -6, "brow_gap": -5, "upper_lip_thickness": -6, "lower_lip_thickness": -6}, 0.9, False),
        ({"inner_brow_height": -6, "brow_gap": -5, "upper_lip_thickness": -6, "lower_lip_thickness": -6}, 3, True),
    ],
    ids=["a steady gaze", "thin lips in talk", "a calm voice", "both"],
)
def test_angry_face_and_angry_voice_needs_both(rules, face, voice, holds):
    cues = face | dict.fromkeys(("pitch_peak", "pitch_level", "speech_rate", "loudness"), voice)
    [rule] = [rule for rule in rules.rules if rule.keys.id == "hybrid-3"]
    assert (Readings(rules, lambda cue: np.array([cues.get(cue, 0.0)])).truth(rule.when[0]) > 0) == holds
