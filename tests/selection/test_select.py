import json

import numpy as np
import pandas as pd
import pytest

from semo_av.analysis.method import load_method
from semo_av.formats.storage import write_document
from semo_av.models.reduction import FORMAT_VERSION
from semo_av.selection.table import group_names
from tests.support.studio import DEMO


@pytest.fixture
def choose(tmp_path):
    def write(group, selector, size):
        choice = {"face" if group == "units" else "voice": {"group": group, "selector": selector, "size": size}}
        write_document(tmp_path / "choice" / "selection.json", "selection", FORMAT_VERSION, {"choice": choice})
        return "--selection", tmp_path / "choice"

    return write


def test_select_compares_ranks_and_draws_and_train_takes_its_choice(run, study):
    study.loc[0, "emotion"] = None
    options = "--groups", "energy,mfcc,units", "--sizes", "5,20,500", "--folds", 2, "--baseline", "adapted"
    outcome, folder = run("select", study, "chosen", *options)
    summary, curves = json.loads((folder / "selection.json").read_text()), pd.read_csv(folder / "curves.csv")
    assert sorted(person for people in summary["folds"].values() for person in people) == sorted(set(study["person"]))
    assert len(curves) == 2 * (3 * 2 + 1)
    assert (curves["uar_low"] <= curves["uar"]).all() and summary["trials"] == len(study) - 1
    chosen = summary["choice"]["voice"]
    assert chosen["uar"] == pytest.approx(curves["uar"].max()) and chosen["choosing"]["uar"] > 0.8
    ranks = pd.read_csv(folder / "ranking.csv").query("group == 'mfcc'")
    assert set(ranks["feature"]) == set(group_names("mfcc")) and ranks["relief_f"].is_monotonic_decreasing
    assert ranks["feature"].iloc[0] in (folder / "report.html").read_text(encoding="utf-8")
    assert (
        "autoencoder" in (folder / "curves.svg").read_text(encoding="utf-8") and "Choice for the voice" in outcome.out
    )

    model = run("train", study, "model", "--selection", folder)[1]
    [source] = (one for one in load_method(model=model).models if one.name == "voice_model")
    reduction = source.reduction
    assert source.group == chosen["group"]
    assert (len(reduction.biases) or len(reduction.columns)) == chosen["size"]


@pytest.mark.parametrize("recipe", [("pitch", "relief-f", 40), ("voice", "autoencoder", 8), ("egemaps", "none", 88)])
def test_a_model_on_a_selection_judges_new_people(run, study, choose, recipe):
    if recipe[0] == "egemaps":
        pytest.importorskip("opensmile")
    model = run("train", study[study["person"] < "06"], "model", *choose(*recipe))[1]
    results = run("evaluate", study[study["person"] == "06"], "out", "--model", model, "--no-report")[1]
    assert json.loads((results / "metrics.json").read_text())["conditions"]["voice_model"]["uar"] > 0.8


def test_evaluate_selects_inside_each_fold_so_random_labels_stay_at_chance(run, study, choose):
    study["emotion"] = np.random.default_rng(0).permutation(study["emotion"])
    options = "--train", "--folds", 2, "--no-report", *choose("voice", "chi-square", 10)
    metrics = json.loads((run("evaluate", study, "out", *options)[1] / "metrics.json").read_text())
    assert "10 by chi-square" in metrics["methods"] and metrics["conditions"]["voice_model"]["uar"] < 0.55


def test_evaluate_says_when_the_selection_was_chosen_on_its_people(run, study):
    options = "--groups", "mfcc", "--selectors", "none", "--where", "person=01,02"
    chosen = run("select", study, "chosen", *options)[1]
    outcome, _ = run("evaluate", study[:18], "out", "--train", "--no-report", "--selection", chosen)
    assert "The selection was the best of many on 2 of the people being scored" in outcome.err


def test_face_rules_are_fitted_from_the_chosen_units_alone(run, choose):
    scenes = [("neutral", 1), ("neutral", 2), ("happiness", 4.2), ("happiness", 5), ("surprise", 7), ("surprise", 7.6)]
    rows = pd.DataFrame(scenes, columns=["emotion", "start"]).assign(path=DEMO, person="Ada", neutral="0-1")
    options = "--modality", "face", "--fps", 3, *choose("units", "relief-f", 2)
    rules = load_method(model=run("train", rows.eval("end = start + 0.7"), "model", *options)[1]).rules
    used = {one.subject for rule in rules.rules if rule.source == "face_rules" for one in rule.when}
    assert used <= rules.face_units.keys() and 1 <= len(used) <= 2


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (("mfc", "none", 5), "did you mean 'mfcc'"),
        (("mfcc", "relief-f", 0), "whole number"),
        (("units", "autoencoder", 5), "unknown selector"),
    ],
)
def test_an_edited_choice_with_a_mistake_is_explained(run, study, choose, recipe, message):
    assert message in run("train", study, "model", *choose(*recipe), status=1)[0].err


@pytest.mark.parametrize(
    ("change", "options", "status", "message"),
    [
        (lambda rows: rows.drop(columns="person"), [], 1, "has no person"),
        (lambda rows: rows.assign(emotion="anger"), [], 1, "two emotions"),
        (lambda rows: rows.assign(path=[*rows["path"][:-1], rows["path"][0]]), [], 1, "the same recording"),
        (lambda rows: rows, ["--sizes", "10,many"], 2, "whole numbers"),
        (lambda rows: rows, ["--selectors", "relief"], 2, "did you mean 'relief-f'"),
    ],
)
def test_what_cannot_be_compared_is_refused(run, study, change, options, status, message):
    assert message in run("select", change(study), "out", "--groups", "mfcc", *options, status=status)[0].err
