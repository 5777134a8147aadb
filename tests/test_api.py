"""The Python interface beyond `analyze`, on a synthetic study, and its agreement with the commands."""

import importlib
import inspect

import pandas as pd
import pytest

import semo_av
from tests.support.study import write_study


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_study(folder, takes=2).query("person < '04'").to_csv(folder / "study.csv", index=False)
    return folder / "study.csv"


@pytest.mark.parametrize("name", ["analyze", "evaluate", "train", "calibrate", "features"])
def test_a_command_and_its_function_take_the_same_options(name):
    typed = set(inspect.signature(importlib.import_module(f"semo_av.cli.commands.{name}").command).parameters)
    called = set(inspect.signature(getattr(semo_av, name)).parameters) - {"progress"}
    assert typed - called == ({"output", "report", "faces", "export", "bin_s"} if name == "analyze" else set())
    assert called <= typed


def test_a_trained_model_is_evaluated_and_used_without_a_command(manifest, tmp_path, capfd):
    model = semo_av.train(manifest, tmp_path / "model", where="person=01,02", jobs=1)
    assert (model.emotions, model.people) == (("anger", "neutral", "sadness"), 2) and "voice_model" in model.sources
    evaluation = semo_av.evaluate(manifest, model=model, where="person=03", jobs=1)
    assert evaluation.scores.loc["voice", "uar"] > 0.6 and set(evaluation.predictions["person"]) == {"03"}
    assert [path.name for path in tmp_path.iterdir()] == ["model"] and capfd.readouterr() == ("", "")


def test_a_baseline_and_a_table_of_features(manifest, tmp_path):
    rows = pd.read_csv(manifest)
    neutral = rows.query("emotion == 'neutral'")["path"].iloc[0]
    assert len(semo_av.calibrate(neutral, tmp_path / "01.json").voice.start_s) == 1
    assert semo_av.analyze(neutral, neutral=tmp_path / "01.json", jobs=1).summary["voice_baseline"].item() == "given"
    pitch = semo_av.features(manifest, groups="pitch", jobs=1).groupby("emotion")["pitch_level"].mean()
    assert pitch["anger"] - pitch["neutral"] == pytest.approx(7, abs=0.5)  # A factor of 1.5.
