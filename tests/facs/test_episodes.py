from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import semo_av
from semo_av.analysis.case import Case
from semo_av.analysis.case_result import CaseResult
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.formats.manifest import Trial
from semo_av.media.info import MediaInfo
from semo_av.rules.loading import load_rules
from semo_av.rules.writing import write_rules
from tests.support.faces import BLINK, EYES_SMILE, SMILE, moving_face, scored
from tests.support.media import DEMO

DUCHENNE = "extends: thesis\nunits: [{id: duchenne, name: Duchenne smile, episodes: true, when: {all: [AU6, AU12]}}]"
SUFFIXES = ("episodes", "per_min", "episode_s")
SMILES = [(2, 6, SMILE), (3, 5, EYES_SMILE), (4, 4.5, {"lip_curve": 4}), (3.5, 3.7, BLINK), (10, 12, SMILE)]


def result_of(frames, rules="thesis", **case):
    scoring, path = scored(frames, rules), Path("a.mp4")
    return CaseResult(Case(Trial(path, "a.mp4"), MediaInfo(path, "video", 12), scoring.person, 1, **case), scoring)


def episodes(result, name):
    table = pd.DataFrame(result.episodes)
    return table.loc[table["name"] == name, ["onset_s", "apex_s", "offset_s", "complete"]].to_numpy()


def test_episodes_of_a_unit_an_emotion_and_a_users_combination(tmp_path):
    (tmp_path / "mine.yaml").write_text(DUCHENNE)
    result = result_of(moving_face(12, *SMILES), tmp_path)
    assert episodes(result, "AU12") == pytest.approx(np.array([[2, 4, 6, 1], [10, 10, 12, 0]]))
    assert episodes(result, "AU45") == pytest.approx(np.array([[3.5, 3.5, 3.7, 1]]))
    assert episodes(result, "Duchenne smile")[:, [0, 2]] == pytest.approx(np.array([[3, 5]]))
    assert episodes(result, "happiness")[:, [0, 2]] == pytest.approx(np.array([[2, 6], [10, 12]]), abs=0.3)
    assert "neutral" not in result.episodes["name"]
    counts = [
        result.summary[f"{name}_{suffix}"][0] for name in ("au12", "unit_duchenne", "au04") for suffix in SUFFIXES
    ]
    assert counts == pytest.approx([2, 10, 3, 1, 5, 2, 0, 0, np.nan], nan_ok=True)
    assert result.bins(4)["au12_episodes"].tolist() == [1, 0, 1]


def test_a_counted_unit_leaves_the_emotions_alone_also_when_exported(tmp_path):
    (tmp_path / "mine.yaml").write_text(DUCHENNE)
    write_rules(load_rules(tmp_path), tmp_path / "copy")
    frames = moving_face(7, *SMILES)
    plain, *counted = (result_of(frames, rules).summary for rules in ("thesis", tmp_path, tmp_path / "copy"))
    assert [summary["p_happiness"] for summary in counted] == [plain["p_happiness"]] * 2
    assert [summary["unit_duchenne_episodes"] for summary in counted] == [1, 1]


def test_a_smile_that_wavers_about_the_threshold_is_one_episode():
    faint = {name: 0.3 * change for name, change in SMILE.items()}
    result = result_of(moving_face(7, (1, 6, faint), (2, 3, SMILE), (4, 5, SMILE)))
    assert result.frames["au12_present"][35] == 0
    assert episodes(result, "AU12")[:, [0, 2]] == pytest.approx(np.array([[2, 5]]))


def test_a_rate_counts_only_the_time_in_which_the_part_was_seen():
    frames = moving_face(12, (2, 6, SMILE))
    frames[60:, MEASURE_NAMES.index("lip_curve")] = np.nan
    result = result_of(frames)
    assert result.summary["au12_per_min"] == pytest.approx([10])
    assert episodes(result, "AU12")[0, -1] == 0
    assert result.bins(6)["au12_episodes"] == pytest.approx([1, np.nan], nan_ok=True)


def test_an_emotions_episodes_do_not_follow_the_users_segments():
    frames = moving_face(12, *SMILES)
    own = result_of(frames, segments=((0.0, 12.0, "all"),))
    assert episodes(own, "happiness") == pytest.approx(episodes(result_of(frames), "happiness"))


def test_an_emotion_that_only_face_rules_name_gets_nothing_from_sound(tmp_path):
    rule = "rules: [{id: d, emotion: delight, when: {AU6: 2, AU12: 2}}]"
    (tmp_path / "mine.yaml").write_text(f"extends: default\nemotions: [delight]\n{rule}")
    analysis = semo_av.analyze(DEMO, rules=tmp_path, modality="voice", jobs=1)
    assert analysis.summary["p_delight"].max() == analysis.segments["p_delight"].max() == 0
    assert analysis.summary["au12_episodes"].isna().all()
