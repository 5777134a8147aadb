"""`semo-av evaluate` without training, on synthetic speech."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.io import wavfile

import semo_av


@pytest.mark.parametrize("baseline", ["single", "adapted", "population"])
def test_its_answers_are_those_of_analyze(evaluate, study, tmp_path, baseline):
    metrics, predictions, _ = evaluate(study[:18], "--all-emotions", "--baseline", baseline)
    summary, everyday = (
        semo_av.analyze(tmp_path / "manifest.csv", baseline=baseline, prior=prior, jobs=1).summary
        for prior in ("balanced", None)
    )
    fused = predictions[predictions["condition"] == "fused"]
    assert fused["predicted"].tolist() == summary["emotion"].tolist()
    assert fused["predicted_everyday"].tolist() == everyday["emotion"].tolist() != summary["emotion"].tolist()
    alarms = (everyday.query("label == 'neutral'")["emotion"] != "neutral").mean()
    assert metrics["conditions"]["fused"]["false_alarms"] == pytest.approx(alarms)
    np.testing.assert_allclose(fused["p_anger"], summary["p_anger"], atol=1e-3)


def test_the_figures_follow_from_the_predictions_over_the_manifests_emotions(evaluate, study):
    metrics, predictions, _ = evaluate(study, "--by", "Sex")
    assert set(metrics["conditions"]) == {"voice", "fused", "voice_rules", "voice_model"}
    assert set(predictions["predicted"]) <= set(metrics["emotions"]) == {"anger", "neutral", "sadness"}
    np.testing.assert_allclose(predictions.filter(like="p_").sum(axis=1), 1, atol=1e-3)
    predictions["right"] = predictions["predicted"] == predictions["emotion"]
    for (condition, sex), accuracy in predictions.groupby(["condition", "sex"])["right"].mean().items():
        assert metrics["groups"]["sex"][condition][sex]["accuracy"] == pytest.approx(accuracy)
    assert "54 trials from 6 people" in metrics["methods"]
    assert metrics["warnings"] == []


def test_silent_and_missing_recordings_count_as_wrong(evaluate, study, tmp_path):
    wavfile.write(tmp_path / "silent.wav", 16_000, np.zeros(16_000, np.int16))
    study.loc[:2, "path"] = ["silent.wav", "absent.wav", study["path"][2]]
    study.loc[2, "emotion"] = ""
    metrics, predictions, err = evaluate(study[:11], status=1)
    assert (metrics["conditions"]["voice"]["trials"], metrics["conditions"]["voice"]["coverage"]) == (10, 0.8)
    assert predictions["predicted"][:2].isna().all()
    assert "absent.wav" in err


def test_one_emotion_is_not_a_free_win_and_an_unknown_one_is_named(evaluate, study):
    metrics, predictions, _ = evaluate(study[:9].assign(emotion="happiness"))
    assert metrics["conditions"]["voice"]["accuracy"] < 1
    assert "p_surprise" in predictions
    metrics, _, err = evaluate(study[:9].replace("sadness", "awe"))
    assert metrics["conditions"]["voice"]["emotions"]["awe"]["recall"] == 0
    assert "nor the model know awe" in err


def test_it_says_when_the_shipped_model_has_heard_these_people(evaluate, study, tmp_path):
    names = ["03a01Wa.wav", "03a01Na.wav", "08a01Ta.wav"]
    renamed = study[:3].assign(
        path=[shutil.copy(old, tmp_path / new) for old, new in zip(study["path"], names, strict=False)]
    )
    metrics, _, err = evaluate(renamed)
    assert "The shipped model was trained on 2 of the people being scored" in err
    assert any("shipped model" in warning for warning in metrics["warnings"])


def test_two_public_corporas_people_are_told_apart(evaluate, study):
    rows = study[:18].assign(person="03", corpus=["emodb"] * 9 + ["banglaser"] * 9)
    metrics, joined, err = evaluate(rows, "--baseline", "adapted")
    assert metrics["conditions"]["voice"]["people"] == 2 and "trained on 2 of the people" in err
    _, alone, _ = evaluate(rows[:9], "--baseline", "adapted")
    np.testing.assert_allclose(joined.query("person == 'emodb:03'")["confidence"], alone["confidence"])


def test_a_folder_is_sent_to_the_manifest_command(cli, study, tmp_path):
    shutil.copy(study["path"][0], tmp_path)
    assert "list it with 'semo-av manifest'" in cli("evaluate", tmp_path, "-o", tmp_path / "out").err


def test_rule_support_tells_a_true_claim_from_a_false_one(evaluate, study, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "rules:\n"
        "- {id: sound, emotion: anger, when: {pitch_level: high}}\n"
        "- {id: unsound, emotion: sadness, when: {pitch_level: high}}\n"
        "- {id: negative, emotion: neutral, when: {pitch_level: {is: high, weight: -1}}}\n"
    )
    options = ("--rules", tmp_path / "mine.yaml", "--model", "none", "--baseline", "adapted", "--compare", "thesis")
    metrics, predictions, _ = evaluate(study, *options)
    lines = {line["rule"]: line for line in metrics["rule_support"] if line["condition"]}
    assert [lines[rule]["claim"] for rule in ("sound", "unsound", "negative")] == [
        "supported",
        "contradicted",
        "supported",
    ]
    assert lines["sound"]["precision"] > 0.8
    assert lines["sound"]["base_rate"] == pytest.approx(1 / 3)
    assert "thesis: voice-2" in lines
    [test], scores = metrics["comparisons"], metrics["conditions"]
    assert test["uar_difference"] == pytest.approx(scores["voice"]["uar"] - scores["thesis: voice"]["uar"])
    answers = predictions.pivot(index="row", columns="condition", values="predicted").fillna("")
    assert test["answers_differing"] == (answers["voice"] != answers["thesis: voice"]).sum() > 0
    assert test["only_first_right"] - test["only_second_right"] == round(54 * test["uar_difference"])


def test_four_people_give_no_interval_and_no_claim(evaluate, study):
    metrics, _, err = evaluate(study[:36], "--model", "none")
    assert metrics["conditions"]["voice"]["intervals"]["uar"] is None
    assert {line["claim"] for line in metrics["rule_support"]} == {"unclear"}
    assert "With 4 people, there are no intervals" in err
    assert "intervals" not in metrics["methods"]


def test_the_seed_decides_the_intervals_of_rule_support_too(evaluate, study):
    first, second = (evaluate(study, "--model", "none", "--seed", seed)[0]["rule_support"] for seed in (0, 1))
    assert [line["interval"] for line in first] != [line["interval"] for line in second]


def test_the_report_keeps_users_text_as_text(evaluate, study, tmp_path):
    odd = ["<script>$x^$</script>", "=1+1"]
    _, predictions, _ = evaluate(
        study[:18].assign(condition=odd * 9), "--by", "condition", "--model", "none", report=True
    )
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert odd[0] not in page
    assert "&lt;script&gt;" in page
    assert "Nothing was fitted in this run" in page
    assert set(predictions["manifest_condition"]) == {odd[0], "'=1+1"}
    drawing = ElementTree.parse(tmp_path / "out" / "figures" / "uar-by-manifest_condition.svg")
    assert odd[0] in "".join(drawing.getroot().itertext())


def test_a_users_own_files_are_not_overwritten(evaluate, study, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "predictions.csv").write_text("mine")
    assert "did not write this file" in evaluate(study, status=2)[2]
    assert (tmp_path / "out" / "predictions.csv").read_text() == "mine"


def test_another_tool_is_scored_beside_us(evaluate, study, tmp_path):
    theirs = pd.DataFrame({"File": study["path"].str.rpartition("/")[2], "Emotion": study["emotion"].str.upper()})
    theirs.loc[0, "Emotion"] = "contempt"
    theirs["p_value"] = 0.05
    theirs.replace("ANGER", "Angry")[:-1].to_csv(tmp_path / "peer.csv", index=False, sep=";")
    metrics, _, err = evaluate(study, "--predictions", tmp_path / "peer.csv")
    peer = metrics["conditions"]["peer"]
    assert (peer["accuracy"], peer["coverage"], peer["ece"]) == (52 / 54, 53 / 54, None)
    assert ("voice", "peer") in [(test["first"], test["second"]) for test in metrics["comparisons"]]
    assert "peer has no row for 1 trials" in err


def test_another_tools_probabilities_need_no_recordings(evaluate, tmp_path):
    manifest = pd.DataFrame({"path": "gone.wav", "start": [0, 2], "end": [2, 4], "emotion": ["anger", "fear"]})
    (tmp_path / "peer.csv").write_text("path,start,p_angry,p_fear,p_sad\ngone.wav,2,0.1,0.3,0.6\ngone.wav,0,.2,.8,0\n")
    _, predictions, _ = evaluate(manifest, "--predictions", tmp_path / "peer.csv", "--only-predictions")
    assert predictions[["predicted", "confidence"]].to_numpy().tolist() == [["fear", 0.8], ["fear", 0.75]]


def test_an_earlier_run_can_be_tested_against(evaluate, study, tmp_path):
    evaluate(study[:18])
    shutil.copy(tmp_path / "out" / "predictions.csv", tmp_path / "earlier.csv")
    metrics, _, _ = evaluate(study[:18], "--predictions", tmp_path / "earlier.csv")
    assert metrics["comparisons"][-1].items() >= {"second": "earlier: voice", "uar_difference": 0, "p": 1}.items()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,guess\ntake0.wav,anger", "no column 'predicted'"),
        ("path,predicted\nother.wav,anger", "none of its paths"),
        ("path,predicted\ntake0.wav,anger\ntake0.wav,fear", "peer.csv:3: line 2 already gives"),
        ("path,predicted,confidence\ntake0.wav,anger,85", "peer.csv:2: confidence '85' is not a probability"),
    ],
)
def test_unusable_predictions_are_named(evaluate, study, tmp_path, text, message):
    (tmp_path / "peer.csv").write_text(text)
    assert message in evaluate(study, "--predictions", tmp_path / "peer.csv", status=1)[2]


@pytest.mark.parametrize(
    ("change", "options", "status", "message"),
    [
        ({"emotion": ""}, [], 1, "no row has a label"),
        ({"path": "absent.wav"}, [], 1, "name it with --root"),
        ({"person": ""}, ["--train"], 1, "has no person"),
        ({"person": "a"}, ["--train"], 2, "at least 2"),
        ({"part": ["train", "test"] * 27}, ["--train", "--split", "part"], 1, "person '01' is in both"),
        ({"Split": ["train", "test"] * 27}, ["--train"], 1, "person '01' is in both"),
        ({}, ["--by", "sx"], 2, "no column 'sx'; it has path, person, emotion, sex"),
        ({}, ["--train", "--folds", 7], 2, "6 people into 7 folds"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(evaluate, study, change, options, status, message):
    metrics, _, err = evaluate(study.assign(**change), *options, status=status)
    assert (metrics, message in err) == (None, True), err
