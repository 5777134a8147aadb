import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, roc_auc_score

import semo_av
from semo_av.errors import InputError
from semo_av.evaluation.action_units import agreement
from tests.support.people import portrait
from tests.support.sequences import write_sequence

CODES = {"happiness": {6: 0, 12: 4, 25: 0}, "surprise": {1: 0, 2: 2, 25: 0, 27: 0}, "neutral": {}}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Synthetic sequences in the layout of CK+. The last has codes and no emotion."""
    root = tmp_path_factory.mktemp("ck")
    for person, (emotion, codes) in enumerate(CODES.items(), 1):
        peak = portrait().show(**{emotion: 1} if codes else {})
        write_sequence(root, person, emotion, [portrait().show(), peak])
        (folder := root / "FACS" / f"S{person:03}" / "001").mkdir(parents=True)
        lines = "".join(f"   {unit:.7e}   {intensity:.7e}\n" for unit, intensity in codes.items())
        (folder / f"S{person:03}_001_00000002_facs.txt").write_text(lines)
    next(root.glob("Emotion/S003/001/*")).unlink()
    return root


def test_from_the_corpus_to_each_units_score(cli, corpus, tmp_path):
    assert cli("manifest", "ckplus", corpus, "-o", tmp_path / "ck.csv").status == 0
    assert pd.read_csv(tmp_path / "ck.csv")["facs"].tolist() == ["6+12D+25", "1+2B+25+27", "0"]
    outcome = cli("evaluate", tmp_path / "ck.csv", "-o", tmp_path / "out", "--no-report", "--jobs", 1)
    assert outcome.status == 0 and "UAR" in outcome.out and "AU12 lip corner puller" in outcome.out
    scores = pd.read_csv(tmp_path / "out" / "facs" / "scores.csv", index_col="unit")
    assert scores.loc[["AU12", "AU25", "AU27"], ["auc", "f1"]].to_numpy().min() == 1
    assert scores.loc["AU25", ["trials", "coded"]].tolist() == [3, 2] and np.isnan(scores.loc["AU9", "auc"])
    trials = pd.read_csv(tmp_path / "out" / "facs" / "trials.csv")
    assert trials["au12_coded"].tolist() == (trials["au12"] >= 1).tolist() == [1, 0, 0]


def evaluated(corpus, folder, *cells):
    rows = (f'cohn-kanade-images/S00{at}/001,first,"{cell}"\n' for at, cell in enumerate(cells, 1))
    (folder / "codes.csv").write_text("path,neutral,FACS\n" + "".join(rows))
    return semo_av.evaluate(folder / "codes.csv", root=corpus, jobs=1).action_units.set_index("unit")


@pytest.mark.parametrize("cell", ["AU6 + AU12", "6, R12C", "au 06; au 12"])
def test_codes_as_coders_type_them_need_no_emotion(corpus, tmp_path, cell):
    scores = evaluated(corpus, tmp_path, cell, "", "none")
    assert scores.index[scores["coded"] > 0].tolist() == ["AU6", "AU12"]
    assert scores.loc["AU12", ["trials", "auc"]].tolist() == [2, 1]


def test_what_is_no_code_is_refused(corpus, tmp_path):
    with pytest.raises(InputError, match=r"'smile', for '.*S001/001', is not a list of FACS codes"):
        evaluated(corpus, tmp_path, "smile")


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.5, 1, 3]), st.integers(1, 3)), max_size=12))
def test_the_figures_are_scikit_learns(rows):
    coded, values, weights = map(np.array, zip((True, 1, 1), (False, 0.5, 2), *rows, strict=True))
    figures = agreement(coded, values, weights[None])
    assert figures["auc"] == pytest.approx(roc_auc_score(coded, values, sample_weight=weights))
    assert figures["f1"] == pytest.approx(f1_score(coded, values >= 1, sample_weight=weights))
