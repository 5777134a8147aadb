"""Models, rules, a baseline, a session and results as release 0.2.0 stored them, all from synthetic recordings.

A session keeps its measurements, so scores on it must stay exactly those in ``scores.json``, whatever is shipped.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import semo_av
from tests.neural.conftest import extra, no_workers, tiny  # noqa: F401
from tests.support.media import DEMO
from tests.support.studio import running_studio

STORED = Path(__file__).parent / "0.2.0"
SCORED = json.loads((STORED / "scores.json").read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.unpack_archive(STORED / "study.tar.xz", tmp_path, filter="data")
    shutil.copy(DEMO, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("stored", SCORED, ids=[" ".join(map(str, one["options"].values())) for one in SCORED])
def test_each_source_scores_as_it_did(stored):
    reasons = semo_av.analyze("session", segments="spans.csv", jobs=1, **stored["options"]).reasons
    totals = reasons.groupby(["segment", "emotion", "source"])["contribution"].sum()
    assert {" ".join(map(str, key)): total for key, total in totals.items()} == pytest.approx(
        stored["scores"], abs=2e-3
    )


@pytest.mark.usefixtures("tiny", "no_workers")
def test_its_whisper_head_scores_as_it_did():
    reasons = semo_av.analyze("demo.mp4", model="whisper-model", modality="voice", jobs=1).reasons
    scores = reasons.query("source == 'whisper_model'").groupby("segment")["contribution"].sum()
    assert scores.tolist() == pytest.approx(json.loads((STORED / "whisper-scores.json").read_text()), abs=0.02)


def test_the_studio_opens_its_results(folder):
    with running_studio(folder) as client:
        results, session = (client.post("review/show", results=name) for name in ("out/demo", "session/session"))
    assert (results["media"], results["person"], results["segments"][0]["emotion"]) == ("demo.mp4", "007", "happiness")
    assert len(session["segments"]) == len(pd.read_csv("session/session/segments.csv"))


def test_its_manifest_runs_again_into_the_same_folder(cli):
    assert cli("analyze", "study.csv", "-o", "out", "--no-report", "--jobs", 1).status == 0
    [row] = pd.read_csv("out/summary.csv", dtype={"person": str}).itertuples()
    assert (row.person, row.track, row.label, row.condition, row.face_baseline) == (
        "007",
        1,
        "happiness",
        "joke",
        "given",
    )
