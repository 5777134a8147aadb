"""A study as release 0.1.0 stored it, from the synthetic demo: a manifest, results, a live session and a label."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import semo_av
from tests.support.media import DEMO
from tests.support.studio import running_studio


@pytest.fixture
def study(tmp_path):
    """It has been moved since, so the absolute paths in it lead nowhere."""
    folder = shutil.copytree(Path(__file__).parent / "study", tmp_path / "moved")
    shutil.copy(DEMO, folder)
    return folder


def test_the_studio_opens_its_results_with_the_recording_and_the_label(study):
    with running_studio(study) as client:
        assert sorted(client.post("library")["results"]) == ["out/demo", "session/session"]
        results, session = (client.post("review/show", results=name) for name in ("out/demo", "session/session"))
    assert (results["media"], results["person"], results["segments"][0]["emotion"]) == ("demo.mp4", "007", "happiness")
    assert len(results["frames"]["time_s"]) == 18 and results["frames"]["units"]
    assert [label["emotion"] for label in results["labels"]] == ["surprise"]
    assert session["markers"] == [{"time_s": 3.4, "name": "joke"}] and session["segments"][-1]["emotion"] == "happiness"


def test_its_results_agree_with_their_elan_file(cli, study):
    outcome = cli("agreement", study / "out", study / "out" / "demo" / "segments.eaf", "--tier", "emotion")
    assert "the same label in 100.0% of 1.8 s" in outcome.out


def test_its_session_is_rescored_from_the_measurements_that_it_kept(study):
    stored, [row] = pd.read_csv(study / "session" / "summary.csv"), semo_av.analyze(study / "session").summary.iloc
    assert row[["person", "face_emotion", "face_baseline", "voice_baseline"]].tolist() == [
        "P01",
        "happiness",
        "given",
        "given",
    ]
    for column in ("mouth_width", "mouth_width_rel", "pitch_level"):
        assert row[column] == pytest.approx(stored[column].item(), abs=1e-4)


def test_its_manifest_runs_again_into_the_same_folder_and_loses_nothing(cli, study):
    stored = (study / "out" / "summary.csv").read_bytes()
    assert cli("analyze", study / "study.csv", "-o", study / "out", "--no-report", "--jobs", 1).status == 0
    assert (study / "out" / "summary.kept-1.csv").read_bytes() == stored
    [row] = pd.read_csv(study / "out" / "summary.csv", dtype={"person": str}).itertuples()
    assert (row.person, row.label, row.condition, row.face_baseline) == ("007", "happiness", "joke", "given")
