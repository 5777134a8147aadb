from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.face_moves import turn
from semo_av.analysis.action_units import PRESENT, action_units
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.sides import FACE_SIDES, measure_sides
from semo_av.rules.loading import load_rules
from semo_av.rules.writing import fingerprint, write_rules
from tests.support.faces import BLINK, EYES_SMILE, SMILE, moving_face, resting_face, scored
from tests.support.people import portrait

RELEASED = Path(__file__).parents[1] / "released" / "methods" / "my-rules"
BROWS_UP = {"inner_brow_height": 11, "mid_brow_height": 11, "outer_brow_height": 8, "brow_slant": 2}
LOWER_FACE = [name for name in MEASURE_NAMES if name.startswith(("mouth", "lip", "jaw", "teeth")) or "_lip_" in name]


def present(scoring, frame=-1):
    return {name for name, values in scoring.face.facs.intensities.items() if values[frame] >= PRESENT}


@pytest.mark.parametrize(
    ("changes", "units"),
    [
        ({}, set()),
        (BROWS_UP, {"AU1", "AU2"}),
        ({"mid_brow_height": -5, "inner_brow_height": -5, "brow_gap": -3}, {"AU4"}),
        ({"inner_brow_height": 3, "brow_slant": 4, "brow_gap": -1.5, "brow_furrows": 2}, {"AU1", "AU4"}),
        ({"eye_opening": 5, "upper_lid_height": 3, "lower_lid_height": -2}, {"AU5"}),
        ({"eye_opening": -5, "upper_lid_height": -2.5, "lower_lid_height": 2.5}, {"AU7"}),
        ({"nose_wrinkles": 5, "nose_length": -3, "inner_brow_height": -4}, {"AU9"}),
        (SMILE, {"AU12"}),
        (EYES_SMILE, {"AU6"}),
        (SMILE | EYES_SMILE, {"AU6", "AU12"}),
        ({"lip_curve": -5, "lip_corner_height": -7}, {"AU15"}),
        ({"mouth_width": 20, "lip_corner_height": -3, "mouth_opening": 14}, {"AU20", "AU25"}),
        ({"upper_lip_thickness": -2, "mouth_width": -7, "upper_lip_height": -3}, {"AU23"}),
        ({"mouth_opening": 8}, {"AU25"}),
        ({"mouth_opening": 50, "jaw_drop": 20, "lip_corner_height": -15}, {"AU25", "AU27"}),
        (BLINK, {"AU45"}),
        ({"head_yaw": 30, "inner_brow_height": 3, "mid_brow_height": 3, "outer_brow_height": 3}, set()),
    ],
)
def test_a_movement_gives_its_units_and_no_others(changes, units):
    assert present(scored(moving_face(2, (1, 2, changes)))) == units


def test_rest_is_zero_and_intensity_grows_with_the_movement():
    moves = [(at, at + 1, {name: at * 0.4 * change for name, change in SMILE.items()}) for at in range(5)]
    units = scored(moving_face(5, *moves)).face.facs
    assert all(values[5] == 0 for values in units.intensities.values())
    assert (np.diff(units["AU12"][5::10]) > 0).all() and units["AU12"].max() == 5


def test_syllables_make_no_smile():
    syllables = [(at / 2, at / 2 + 0.2, SMILE | {"mouth_opening": 20}) for at in range(1, 7)]
    units = scored(moving_face(4, *syllables)).face.facs
    assert units["AU12"].max() < PRESENT < units["AU25"].max()


@pytest.mark.parametrize("given", [True, False])
def test_the_units_are_the_same_under_every_rule_set_and_its_norms(tmp_path, given):
    (tmp_path / "odd.yaml").write_text("extends: thesis\nsettings: {speaking_motion: 0, longest_posed_sequence: 1}")
    frames = moving_face(4, (1, 3, SMILE | BROWS_UP))
    usual, *others = (scored(frames, rules, given=given).face.facs for rules in (None, "thesis", RELEASED, tmp_path))
    assert usual["AU12"][20] >= PRESENT > usual["AU12"][0]
    for other in others:
        np.testing.assert_equal(other.intensities, usual.intensities)


def test_a_sequence_is_its_own_baseline():
    frames = moving_face(0.2, (0.1, 0.2, BROWS_UP | {"mouth_opening": 40, "jaw_drop": 17, "eye_opening": 4}))
    given, estimated = (scored(frames, given=given, timed=False).face.facs["AU1"] for given in (True, False))
    assert estimated == pytest.approx(given, abs=0.4)


def test_a_picture_squeezed_sideways_gives_the_same_units():
    upright = [name.endswith(("height", "opening", "curve", "slant", "drop", "thickness")) for name in MEASURE_NAMES]
    frames, stretch = moving_face(2, (1, 2, BROWS_UP)), np.where(upright, 1.4, 1).astype(np.float32)
    squeezed = scored(frames * stretch, rest=resting_face() * stretch).face.facs
    assert squeezed["AU1"] == pytest.approx(scored(frames).face.facs["AU1"], abs=0.01)


def test_what_is_not_seen_is_empty():
    hidden = dict.fromkeys([*LOWER_FACE, "cheek_height", "nose_length"], np.nan)
    units = scored(moving_face(3, (0, 3, BROWS_UP), (1, 2, hidden), (2, 3, {"head_yaw": 70}))).face.facs
    seen = [{name for name, values in units.intensities.items() if np.isfinite(values[at])} for at in (5, 15, 25)]
    assert seen == [set(action_units()), {"AU1", "AU2", "AU4", "AU5", "AU7", "AU45"}, set()]


def test_left_is_the_persons_own_left():
    landmarks = portrait().landmarks.copy()
    before = measure_sides(SimpleNamespace(landmarks=landmarks))
    # On the picture's right, which is the person's left.
    landmarks[[276, 283, 293, 300], 1] -= 0.1 * np.linalg.norm(landmarks[263] - landmarks[133])
    change = measure_sides(SimpleNamespace(landmarks=turn(landmarks, 10, 20, 30))) - before
    assert change == pytest.approx([0, 10, 0, 0], abs=1)

    one_sided = {"outer_brow_height": 5, "mid_brow_height": 3, "lip_corner_tilt": -10}
    frames = moving_face(3, (2, 3, one_sided | {"lip_curve": 5, "lip_corner_height": 5, "mouth_width": 6}))
    sides = np.outer(np.arange(30) >= 20, change)
    units = scored(frames, extracted={FACE_SIDES.name: sides}).face.facs
    assert units["AU2_left"][-1] > PRESENT > units["AU2_right"][-1]
    assert units["AU12_right"][-1] > PRESENT > units["AU12_left"][-1]


@given(st.dictionaries(st.sampled_from(LOWER_FACE), st.floats(-30, 30), min_size=1))
def test_the_mouth_moves_no_unit_of_the_upper_face(changes):
    units = scored(moving_face(0.1, (0, 1, changes)), timed=False).face.facs.intensities
    assert all(0 <= values[0] <= 5 for values in units.values())
    assert not any(units[name][0] for name in ("AU1", "AU2", "AU4", "AU5", "AU6", "AU7", "AU45"))


@pytest.mark.parametrize("name", ["AU6", "au06", "AU 6"])
def test_a_rule_reads_a_unit_as_its_intensity_over_five(tmp_path, name):
    (tmp_path / "mine.yaml").write_text(f"- {{id: a, emotion: happiness, when: {{{name}: 2, AU12 left: 1}}}}")
    scoring = scored(moving_face(2, (1, 2, EYES_SMILE)), tmp_path)
    rules, [evidence] = scoring.method.rules, scoring.evidence
    assert evidence.activations[-1, 0] == pytest.approx(scoring.face.facs["AU6"][-1] / 5)
    assert [term.text for term in evidence.card.terms] == ["AU6 (cheek raiser)", "AU12 left (lip corner puller)"]
    write_rules(rules, tmp_path / "copy")
    assert fingerprint(load_rules(tmp_path / "copy")) == fingerprint(rules)


@pytest.mark.parametrize("keys", ["id: AU12", "id: mine, name: AU12"])
def test_a_sets_own_unit_keeps_the_name_of_a_facs_unit(tmp_path, keys):
    unit = f"units: [{{{keys}, when: {{brow_gap: {{from: 0, to: 4}}}}}}]"
    (tmp_path / "mine.yaml").write_text(f"format: 1\n{unit}\nrules: [{{id: a, emotion: fear, when: AU12}}]")
    scoring = scored(moving_face(2, (0, 1, {"brow_gap": 2}), (1, 2, SMILE)), tmp_path)
    assert scoring.evidence[0].activations[[0, -1], 0] == pytest.approx([0.5, 0])
    assert present(scoring) == {"AU12"}


@given(st.floats(0, 10))
def test_a_lopsided_mouth_counts_the_same_either_way(tilt):
    left, right = (scored(moving_face(0.1, (0, 1, {"lip_corner_tilt": way * tilt}))).face.facs for way in (1, -1))
    for name in ("AU12", "AU14"):
        assert [*left[name], *left[f"{name}_left"]] == pytest.approx([*right[name], *right[f"{name}_right"]], abs=2e-3)
