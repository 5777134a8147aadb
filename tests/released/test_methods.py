"""Models, rules, a baseline, a selection and labels as release 0.1.0 stored them, all from synthetic recordings.

``scores.json`` holds what each source then added to the scores of the demo's four trials. The trained folders bring
their own norms, so nothing here depends on what is shipped. The large JSON files are in ``fitted.tar.xz``.
"""

import json
import shutil
from pathlib import Path

import pytest

import semo_av
from tests.support.media import DEMO
from tests.support.studio import running_studio

STORED = Path(__file__).parent / "methods"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    shutil.unpack_archive(STORED / "fitted.tar.xz", tmp_path, filter="data")
    shutil.copy(DEMO, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("model", {"model": "model"}),
        ("chosen-model", {"model": "chosen-model"}),
        ("baseline", {"model": "model", "neutral": "p01.json"}),
        ("rules", {"model": "model", "rules": "my-rules"}),
    ],
)
def test_each_source_scores_as_it_did(name, options):
    reasons = semo_av.analyze("pool.csv", jobs=1, **options).reasons
    expected = json.loads((STORED / "scores.json").read_text())[name]
    assert reasons.groupby("source")["contribution"].sum().to_dict() == pytest.approx(expected, rel=0.03, abs=0.1)


def test_evaluate_knows_whom_its_model_was_trained_on(cli, folder):
    (folder / "again.csv").write_text("path,person,emotion,end\ndemo.mp4,04,neutral,3\n")
    outcome = cli("evaluate", "again.csv", "-o", "out", "--model", "model", "--no-report", "--jobs", 1)
    assert "model was trained on 1 of the people being scored" in outcome.err


def test_its_selection_is_taken_for_training(cli, folder):
    rows = [("a", "neutral", 0, 3), ("a", "joy", 3.4, 6.2), ("b", "neutral", 8.6, 12), ("b", "joy", 6.2, 8.6)]
    lines = ["path,person,emotion,start,end", *(",".join(map(str, ("demo.mp4", *row))) for row in rows)]
    (folder / "mine.csv").write_text("\n".join(lines))
    outcome = cli("train", "mine.csv", "-o", "new", "--selection", "selection", "--jobs", 1)
    assert "The voice model reads mfcc, 10 by relief-f" in outcome.out


def test_its_labels_teach_the_next_round_and_resume_the_label_page(cli, folder):
    outcome = cli("suggest", "pool.csv", "--labelled", "next.csv", "-o", "later.csv", "--jobs", 1)
    assert "2 of 2 unlabelled rows, after 2 labels" in outcome.out
    with running_studio(folder) as client:
        opened = client.post("label/open", pool="pool.csv")
    assert (opened["left"], opened["counts"]) == (3, {"neutral": 1})
