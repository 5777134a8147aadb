import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from semo_av.errors import InputError, UsageError
from semo_av.evaluation.comparisons import compare_conditions, compare_groups
from semo_av.evaluation.metrics import score
from semo_av.training.folds import given_folds, person_folds

EMOTIONS = ["anger", "fear", "neutral"]


def predictions(skills, trials=30, seed=0, condition="voice"):
    """Person k is right with probability skills[k], and says so in the confidence."""
    random = np.random.default_rng(seed)
    person, truth = np.repeat(np.arange(len(skills)), trials), np.arange(len(skills) * trials) % 3
    confidence = np.asarray(skills, dtype=float)[person]
    answer = (truth + (random.random(len(truth)) >= confidence)) % 3
    columns = {"row": range(len(truth)), "person": [f"p{k}" for k in person], "condition": condition}
    names = np.array(EMOTIONS)
    return pd.DataFrame(columns | {"emotion": names[truth], "predicted": names[answer], "confidence": confidence})


@given(st.lists(st.tuples(st.sampled_from(EMOTIONS), st.sampled_from([*EMOTIONS, "calm", None])), min_size=1))
def test_figures_agree_with_scikit_learn_and_no_answer_is_wrong(pairs):
    table = pd.DataFrame(pairs, columns=["emotion", "predicted"]).assign(person="a", row=0, confidence=np.nan)
    truth, answers, present = table["emotion"], table["predicted"].fillna("none"), sorted(set(table["emotion"]))
    result = score(table, EMOTIONS)
    assert result["uar"] == pytest.approx(reference.recall_score(truth, answers, labels=present, average="macro"))
    assert result["f1"] == pytest.approx(reference.f1_score(truth, answers, labels=present, average="macro"))
    assert result["accuracy"] == pytest.approx((truth == answers).mean())
    assert result["coverage"] == pytest.approx((answers != "none").mean())
    assert np.sum(result["confusion"]["counts"]) == len(table)
    assert (result["ece"], result["intervals"]["uar"]) == (None, None)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    honest = predictions([0.45, 0.85], trials=3000)
    assert score(honest, EMOTIONS)["ece"] < 0.015
    assert score(honest.assign(confidence=1.0), EMOTIONS)["ece"] == pytest.approx(0.35, abs=0.015)


def test_intervals_cover_the_truth_when_people_differ():
    random = np.random.default_rng(0)
    studies = (predictions(random.uniform(0.3, 0.9, size=10), seed=seed) for seed in range(100))
    bounds = np.array([score(study, EMOTIONS)["intervals"]["uar"] for study in studies])
    assert 0.9 <= np.mean((bounds[:, 0] <= 0.6) & (bounds[:, 1] >= 0.6)) < 1


def test_more_trials_of_the_same_people_do_not_narrow_the_interval():
    few, many = (score(predictions([0, 1, 0, 1, 1, 1], trials), EMOTIONS)["intervals"] for trials in (3, 300))
    assert few["uar"] == pytest.approx(many["uar"])


def paired(first, second, seed=0):
    table = pd.concat([predictions(first, seed=seed, condition="a"), predictions(second, seed=seed + 1, condition="b")])
    return compare_conditions(table, EMOTIONS, [("a", "b")])[0]


def test_the_paired_test_counts_people():
    assert paired([1] * 6, [0.3] * 6)["p"] == 2 / 2**6
    assert paired([1, 1, 1, 1], [0, 1, 1, 1])["p"] == 1
    assert paired([1] * 4, [1] * 4) | {"interval": None} == paired([0] * 4, [0] * 4) | {"interval": None}
    large = paired([0.8] * 40, [0.6] * 40)
    assert large["p"] < 0.001
    assert large["interval"][0] < 0.2 < large["interval"][1]


def test_the_paired_test_rarely_finds_a_difference_that_is_not_there():
    assert np.mean([paired([0.6] * 9, [0.6] * 9, seed)["p"] < 0.05 for seed in range(0, 120, 2)]) <= 0.1


def test_groups_get_their_own_figures_and_their_gap():
    table = predictions([0.9] * 8 + [0.5] * 8 + [1]).assign(sex=["f"] * 240 + ["m"] * 240 + [None] * 30)
    groups = compare_groups(table, EMOTIONS, "sex")
    assert {name: group["people"] for name, group in groups.items()} == {"(empty)": 1, "f": 8, "m": 8}
    assert groups["f"]["uar"] == pytest.approx(0.9, abs=0.05)
    assert groups["m"]["uar_gap_interval"][1] < 0 < groups["f"]["uar_gap_interval"][0]
    assert groups["(empty)"]["uar_gap_interval"] is None


@given(st.lists(st.integers(0, 20).map(str), min_size=2).filter(lambda people: len(set(people)) > 1))
def test_folds_test_each_trial_once_and_share_no_person(people):
    folds, people = person_folds(people), np.array(people)
    assert (sum(fold.test.astype(int) for fold in folds) == 1).all()
    for fold, of_reversed in zip(folds, person_folds(people[::-1]), strict=True):
        assert not set(people[fold.train]) & set(people[fold.test])
        assert set(people[fold.test]) == set(people[::-1][of_reversed.test])


def test_a_given_split_is_followed():
    [fold] = given_folds(["a", "b", "c"], ["Train", "test", "dev"])
    assert (fold.train.tolist(), fold.test.tolist()) == ([True, False, False], [False, True, False])
    assert [fold.name for fold in given_folds(["a", "b", "b"], ["1", "2", "2"])] == ["1", "2"]


@pytest.mark.parametrize("people", [["a", "a"], ["S1", "s1"], ["007", "7"]])
def test_a_split_that_shares_a_person_is_refused(people):
    with pytest.raises(InputError, match=f"person '{people[1]}' is in both 'train' and 'test'"):
        given_folds(people, ["train", "test"])


def test_one_person_cannot_be_split():
    with pytest.raises(UsageError, match="at least 2"):
        person_folds(["a", "a"])
