"""`evaluate --train`, `train`, `rules fit` and `compare-mixtures`, on synthetic recordings."""

import shutil

import numpy as np
import pandas as pd
import pytest

import semo_av
from examples.portrait import Portrait
from semo_av.rules.loading import load_rules
from semo_av.training.fusion_weights import Lesson, fit_weights
from tests.support.media import write_media

# Names that no shipped rule or model knows, so that only training can get them right.
OWN_NAMES = {"anger": "keen", "neutral": "flat", "sadness": "weary"}


def test_it_learns_the_manifests_own_emotions_in_folds_of_people(evaluate, study):
    metrics, predictions, _ = evaluate(study.replace(OWN_NAMES), "--train", "--folds", 2)
    assert min(scores["uar"] for scores in metrics["conditions"].values()) > 0.75
    assert (predictions.groupby("person")["fold"].nunique() == 1).all()
    assert sorted(map(len, metrics["run"]["folds"].values())) == [3, 3]
    assert "in 2 folds of people" in metrics["methods"]


def test_a_test_persons_labels_change_no_answer(evaluate, study):
    study["part"] = np.where(study["person"] > "04", "test", "train")
    options = ("--train", "--split", "part", "--baseline", "adapted")
    _, before, _ = evaluate(study, *options)
    study.loc[36:, "emotion"] = np.roll(study["emotion"][36:], 1)
    _, after, _ = evaluate(study, *options)
    assert set(after["person"]) == {"05", "06"}
    assert after["predicted"].notna().all()
    pd.testing.assert_frame_equal(before.drop(columns="emotion"), after.drop(columns="emotion"))


def test_rules_fitted_on_the_test_people_are_no_starting_point(cli, evaluate, study, tmp_path):
    study["part"] = np.where(study["person"] > "04", "test", "train")
    found = []
    for name, labels in (("true", {}), ("swapped", {"anger": "sadness", "sadness": "anger"})):
        study.replace(labels).to_csv(tmp_path / "all.csv", index=False)
        assert cli("rules", "fit", tmp_path / "all.csv", "-o", tmp_path / name, "--jobs", 1).status == 0
        found.append(evaluate(study, "--train", "--split", "part", "--rules", tmp_path / name, "--model", "none")[1])
    pd.testing.assert_frame_equal(*found)


def test_a_copy_of_the_default_rules_forgets_the_shipped_corpora_too(cli, evaluate, study, tmp_path):
    study, emodb = study[:27].copy(), {"01": "03", "02": "08", "03": "10"}
    names = [f"{emodb[person]}a0{take % 9 + 1}Wa.wav" for take, person in enumerate(study["person"])]
    study["path"] = [shutil.copy(old, tmp_path / new) for old, new in zip(study["path"], names, strict=True)]
    cli("rules", "export", "default", "-o", tmp_path / "copy")
    shipped, copied = (
        evaluate(study, "--train", "--model", "none", "--rules", rules)[1] for rules in ("default", tmp_path / "copy")
    )
    pd.testing.assert_frame_equal(shipped, copied)


def test_the_number_of_workers_changes_no_answer(evaluate, study):
    one, two = (evaluate(study[:36], "--train", "--folds", 2, "--jobs", jobs)[1] for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


@pytest.mark.parametrize(
    ("command", "options"), [("evaluate", ["--train"]), ("compare-mixtures", ["--emotions", "anger,sadness"])]
)
def test_one_recording_under_two_people_is_refused(evaluate, study, command, options):
    study.loc[53, "path"] = study["path"][0]
    assert "are the same recording" in evaluate(study, *options, command=command, status=1)[2]


def test_the_saved_model_is_the_one_that_a_fold_tested(cli, evaluate, study, tmp_path):
    study = study.replace(OWN_NAMES).assign(part=np.where(study["person"] > "04", "test", "train"))
    _, predictions, _ = evaluate(study, "--train", "--split", "part")
    command = ("train", tmp_path / "manifest.csv", "-o", tmp_path / "model", "--where", "part=train", "--jobs", 1)
    assert "never answers neutral" in cli(*command).err
    summary = semo_av.analyze(study["path"][36:].tolist(), model=tmp_path / "model", jobs=1).summary
    np.testing.assert_allclose(summary["p_keen"], predictions.query("condition == 'fused'")["p_keen"], atol=2e-3)
    assert sorted(summary.filter(regex="^p_")) == ["p_flat", "p_keen", "p_weary"]
    assert "trained on 4 of the people being scored" in evaluate(study, "--model", tmp_path / "model")[2]
    assert "not an empty folder" in cli(*command).err


@pytest.mark.parametrize("model", ["default", "none"])
def test_emotions_of_several_words_keep_their_names_in_a_saved_model(cli, evaluate, study, tmp_path, model):
    study = study.replace({"anger": "keen, loud", "neutral": "so-so", "sadness": "worn out"})
    study[:27].to_csv(tmp_path / "train.csv", index=False)
    assert cli("train", tmp_path / "train.csv", "-o", tmp_path / "model", "--model", model, "--jobs", 1).status == 0
    metrics, predictions, _ = evaluate(study[27:], "--model", tmp_path / "model", "--all-emotions")
    assert sorted(predictions.filter(regex="^p_")) == ["p_keen, loud", "p_so-so", "p_worn out"]
    assert metrics["conditions"]["voice_rules"]["uar"] > 0.6
    outcome = cli("analyze", study["path"][27], "-o", tmp_path / "results", "--model", tmp_path / "model")
    assert outcome.status == 0 and "keen" in outcome.out
    assert pd.read_csv(tmp_path / "results" / "summary.csv").filter(regex="^p_").shape == (1, 3)


def test_a_failed_training_leaves_nothing_behind(cli, study, tmp_path):
    study[:9].assign(emotion="anger").to_csv(tmp_path / "manifest.csv", index=False)
    assert "at least two emotions" in cli("train", tmp_path / "manifest.csv", "-o", tmp_path / "model").err
    assert [path.name for path in tmp_path.iterdir()] == ["manifest.csv"]


def test_two_people_with_two_clips_each_can_be_evaluated(evaluate, study):
    metrics, _, err = evaluate(study.iloc[[0, 2, 9, 11]], "--train")
    assert metrics["conditions"]["voice"]["coverage"] == 1
    assert "With 2 people" in err


def test_fitted_rules_are_short_and_better(cli, evaluate, study, tmp_path):
    study, fitted = study.replace({"anger": "sadness", "sadness": "anger"}), tmp_path / "fitted"
    study[:36].to_csv(tmp_path / "train.csv", index=False)
    assert cli("rules", "fit", tmp_path / "train.csv", "-o", fitted, "--most-conditions", 4).status == 0
    rules = {rule.keys.id: rule for rule in load_rules(fitted).rules}
    assert max(len(rules[f"voice-{emotion}"].when) for emotion in OWN_NAMES) <= 4
    assert "rule voice-anger" in cli("rules", "diff", "default", fitted).out
    metrics, _, _ = evaluate(study[36:], "--rules", fitted, "--model", "none", "--compare", "default")
    assert metrics["comparisons"][0]["uar_difference"] > 0.3


def test_a_face_model_learns_what_only_movement_tells(cli, evaluate, tmp_path):
    portrait, random, rows = Portrait.sample(), np.random.default_rng(0), []
    shut, half, wide = (portrait.show(open=amount) for amount in (0, 0.2, 0.4))
    for take in range(24):
        frames = [shut, wide] * 4 if take % 2 else [half] * 8
        light = random.uniform(0.7, 1)
        path = write_media(
            tmp_path / f"{take}.mp4", [(light * frame).astype(np.uint8) for frame in frames], video={"fps": 10}
        )
        rows.append({"path": path, "person": take // 8, "emotion": "restless" if take % 2 else "still"})
    manifest = pd.DataFrame(rows)
    manifest.to_csv(tmp_path / "train.csv", index=False)
    assert "face model" in cli("train", tmp_path / "train.csv", "-o", tmp_path / "model", "--where", "person=0,1").out
    metrics, _, _ = evaluate(manifest[16:], "--model", tmp_path / "model")
    assert set(metrics["conditions"]) == {"face", "fused", "face_rules", "face_model", "face_network"}
    assert metrics["conditions"]["face_model"]["uar"] == 1


def test_fusion_weights_undo_overconfidence_and_mute_noise():
    random = np.random.default_rng(0)
    targets = np.eye(3)[random.integers(3, size=4000)]
    # Unit noise around a unit signal is its own log likelihood ratio.
    honest, loud, noise = targets + random.normal(size=(3, 4000, 3))
    votes = np.stack([honest, 4 * loud, noise - targets], axis=2)
    weights = fit_weights([Lesson(("honest", "loud", "noise"), votes, targets)])
    assert weights == pytest.approx({"honest": 1, "loud": 0.25, "noise": 0}, abs=0.07)


def test_the_mixture_experiment_has_a_matrix_for_each_voice_group(evaluate, study, tmp_path):
    metrics, predictions, _ = evaluate(study, "--emotions", "anger,sadness", command="compare-mixtures")
    assert (predictions["voice_group"] == predictions["sex"].map({"m": "low", "f": "high"})).all()
    for mixture in ("skew", "gaussian"):
        assert metrics["conditions"][mixture]["uar"] > 0.9
        assert np.sum(metrics["groups"]["voice_group"][mixture]["low"]["confusion"]["counts"]) == 18
        assert (tmp_path / "out" / "figures" / f"confusion-{mixture}-voice_group-high.svg").exists()
