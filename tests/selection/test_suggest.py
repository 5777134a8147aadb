from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy as scipy_entropy
from scipy.stats import ttest_1samp

from benchmarks.selection_simulation import learning_curve, mean_with_interval
from semo_av.formats.manifest import read_manifest
from semo_av.models.active import UNLABELLED, Learner, pick


def clusters(seed, shares=(0.6, 0.3, 0.05, 0.05), rows=600):
    random = np.random.default_rng(seed)
    classes = random.choice(len(shares), rows, p=shares)
    return ((3 * np.eye(len(shares), 30)[classes] + random.normal(size=(rows, 30))) / 6).astype("f4"), classes


def test_with_no_labels_the_starting_model_stands_and_labels_overrule_it_and_teach_new_classes():
    points, classes = clusters(0)
    wrong = np.c_[5 * np.eye(3)[(classes + 1) % 3], np.full(len(classes), np.nan)]
    learner = Learner(points, np.ones(len(classes), bool))
    assert np.mean(learner.chances(wrong, np.full(len(classes), UNLABELLED)).argmax(axis=1) == (classes + 1) % 3) > 0.9
    answers = learner.chances(wrong, np.where(np.arange(len(classes)) < 300, classes, UNLABELLED)).argmax(axis=1)
    assert np.mean(answers[300:] == classes[300:]) > 0.9 and 3 in answers[300:]


def test_an_offered_class_that_no_label_shows_fades():
    points, classes = clusters(0, shares=(0.5, 0.5))
    opinions = np.c_[2 * np.eye(2)[classes], 12 * points[:, 5:8]]
    learner, rows = Learner(points, np.ones(600, bool)), np.arange(600)
    before, after = (learner.chances(opinions, np.where(rows < n, classes, UNLABELLED)).argmax(axis=1) for n in (0, 20))
    assert np.mean(before > 1) > 0.2 and np.mean(after > 1) < 0.02


@given(st.integers(0, 99), st.integers(0, 250), st.integers(0, 300), st.sampled_from(["margin", "entropy"]))
def test_picks_are_distinct_and_a_shorter_list_is_the_start_of_a_longer(seed, rows, count, strategy):
    random = np.random.default_rng(seed)
    points, chances = random.integers(0, 2, (rows, 3)).astype(float), random.dirichlet(np.ones(3), rows)
    everything = pick(points, chances, strategy, rows)
    assert sorted(everything) == list(range(rows))
    assert pick(points, chances, strategy, count).tolist() == everything[:count].tolist()


def test_margin_passes_over_a_copy_of_an_earlier_pick_and_entropy_does_not():
    points, chances = np.eye(2)[[0, 0, 1]], np.array([[0.5, 0.5], [0.51, 0.49], [0.9, 0.1]])
    assert pick(points, chances, "margin", 2).tolist() == [0, 2]
    assert pick(points, chances, "entropy", 2).tolist() == [0, 1]


def test_on_synthetic_clusters_margin_needs_half_the_labels_of_random_picking():
    def uar(seed, strategy, labels):
        points, classes = clusters(seed)
        unknown, in_pool = np.full((600, 4), np.nan), np.arange(600) < 400
        return learning_curve(Learner(points, in_pool), unknown, classes, strategy, range(0, labels + 1, 10), seed)[-1]

    gains = np.array([uar(seed, "margin", 60) - uar(seed, "random", 120) for seed in range(10)])
    mean, interval = mean_with_interval(gains)
    assert mean > 0 and interval == pytest.approx(ttest_1samp(gains, 0).confidence_interval())


def test_the_simulation_never_learns_a_held_out_label():
    points, classes = np.eye(200, dtype="f4"), np.arange(200) % 2
    curve = learning_curve(Learner(points, np.arange(200) < 100), np.zeros((200, 2)), classes, "margin", [0, 50, 150])
    assert curve.tolist() == [0.5] * 3


def test_entropy_ranks_the_unlabelled_rows_by_top_k_or_by_threshold(run, study):
    pool = study.assign(emotion=study["emotion"].where(study["person"] < "03"))
    options = "--strategy", "entropy", "--model", "none", "--emotions", "Angry; neutral,sad", "--guesses"
    table = pd.read_csv(run("suggest", pool, "all.csv", *options)[1], dtype={"person": str})
    assert len(table) == 24 and (table["person"] >= "03").all() and table["emotion"].isna().all()
    assert table["entropy"].is_monotonic_decreasing
    chances = table[["p_anger", "p_neutral", "p_sadness"]]
    assert table["entropy"].to_numpy() == pytest.approx(scipy_entropy(chances, base=3, axis=1), abs=1e-4)
    top = pd.read_csv(run("suggest", pool, "top.csv", *options, "--top", 5)[1])
    past = pd.read_csv(run("suggest", pool, "past.csv", *options, "--threshold", table["entropy"][4:6].mean())[1])
    assert top["path"].tolist() == past["path"].tolist() == table["path"][:5].tolist()
    assert pd.read_csv(run("suggest", pool, "none.csv", *options, "--threshold", 1)[1]).empty


def test_a_filled_in_list_teaches_the_next_round_and_is_never_overwritten(run, study):
    pool, truth = study[["path", "person"]], study.set_index("path")["emotion"]
    first = run("suggest", pool, "lists/first.csv", "--top", 15)[1]
    assert list(pd.read_csv(first)) == ["path", "person", "emotion", "rank", "entropy", "margin", "row"]
    asked = [str(trial.path.resolve()) for trial in read_manifest(first)]
    pd.read_csv(first, dtype=str).assign(emotion=truth[asked].tolist()).to_csv(first, index=False, sep=";")
    filled = first.read_bytes()
    assert "exists and differs" in run("suggest", pool, "lists/first.csv", status=2)[0].err
    assert first.read_bytes() == filled

    second = run("suggest", pool, "second.csv", "--labelled", first, "--guesses")[1]
    rest = [str(trial.path.resolve()) for trial in read_manifest(second)]
    assert sorted(asked + rest) == sorted(pool["path"])
    assert np.mean(pd.read_csv(second)["predicted"] == truth[rest].to_numpy()) > 0.9


def test_a_list_made_with_root_is_read_back_with_root(run, study):
    root = Path(study["path"][0]).parent
    pool = pd.DataFrame({"path": [Path(path).name for path in study["path"][:4]]})
    first = run("suggest", pool, "first.csv", "--top", 1, "--root", root)[1]
    pd.read_csv(first).assign(emotion="calm").to_csv(first, index=False)
    outcome, second = run("suggest", pool, "second.csv", "--labelled", first, "--root", root, "--guesses")
    assert "3 of 3 unlabelled rows, after 1 labels" in outcome.out and "p_calm" in pd.read_csv(second)


@pytest.mark.parametrize(
    ("change", "options", "status", "message"),
    [
        (lambda rows: rows, [], 2, "every row has a label"),
        (lambda rows: rows.assign(path=rows["path"][0]), [], 1, "labelled both anger and neutral"),
        (lambda rows: rows[["path"]], ["--threshold", "1.5"], 2, "from 0 to 1"),
        (lambda rows: rows[["path"]][:2], ["--emotions", "anger"], 2, "takes 2 to"),
    ],
)
def test_what_cannot_be_ranked_is_refused(run, study, change, options, status, message):
    assert message in run("suggest", change(study), "out.csv", *options, status=status)[0].err
