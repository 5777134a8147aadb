import importlib.metadata
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import wavfile
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from semo_av.errors import InputError
from semo_av.models.selectors import FeatureSelector
from semo_av.selection.table import OUR_GROUPS, group_names
from semo_av.selection.transformers import FeatureExtractor
from semo_av.voice.contours import CONTOUR_NAMES
from semo_av.voice.groups import OWN_GROUPS
from semo_av.voice.harmonic_product import NAMES, summarise, track_pitch
from tests.support.studio import DEMO
from tests.support.study import PEOPLE, RATE, STYLES

ROOT = Path(__file__).parents[2]


def buzz(pitch_hz, harmonics):
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(pitch_hz, RATE)) / RATE
    noise = np.random.default_rng(0).normal(0, 0.01, RATE)
    return (sum(np.sin(number * phase) / number for number in harmonics) + noise).astype(np.float32)


@pytest.mark.parametrize("pitch_hz", [70, 110, 233, 440, 800])
@pytest.mark.parametrize("harmonics", [range(1, 9), range(2, 9)], ids=["whole", "no fundamental"])
def test_the_harmonic_product_finds_a_known_pitch(pitch_hz, harmonics):
    assert track_pitch(buzz(pitch_hz, harmonics))[0][5:-5] == pytest.approx(12 * np.log2(pitch_hz / 100), abs=0.3)


def test_it_follows_a_glide_and_finds_no_pitch_in_noise():
    glide = dict(zip(NAMES, summarise(buzz(np.geomspace(100, 200, RATE), range(1, 9))), strict=True))
    assert (glide["hps_slope"], glide["hps_median"]) == pytest.approx((12, 6), abs=0.3)
    assert summarise(np.random.default_rng(0).normal(size=RATE).astype(np.float32))[-1] < 0.1
    assert np.isnan(summarise(np.zeros(RATE, np.float32))[:-1]).all()


def test_a_row_for_each_trial_with_its_own_columns_and_true_pitch(run, study, tmp_path):
    wavfile.write(tmp_path / "silence.wav", RATE, np.zeros(RATE, np.int16))
    odd = pd.DataFrame({"path": ["silence.wav", "absent.wav"], "person": "07", "sex": "=1+1"})
    outcome, path = run("features", pd.concat([study, odd]).assign(status="mine"), "table.csv", status=1)
    table = pd.read_csv(path, dtype={"person": str})
    assert "absent.wav" in outcome.err
    assert table["status"].tolist() == ["ok"] * len(study) + ["no_evidence", "error"]
    assert table[["sex", "manifest_status"]].iloc[-1].tolist() == ["'=1+1", "mine"]
    assert list(table.columns[9:]) == [name for group in OWN_GROUPS for name in group_names(group)]
    assert table.iloc[-2:, 9:].isna().all(axis=None)
    true_st = 12 * np.log2([PEOPLE[row.person] * STYLES[row.emotion][0] / 100 for row in study.itertuples()])
    assert np.median(np.abs(table["hps_median"][:-2] - true_st)) < 1


def test_action_units_follow_each_trials_stretch_of_a_video(run):
    rows = pd.DataFrame({"path": DEMO, "start": [1, 4.4], "end": [3, 5.8], "neutral": "0-1"})
    table = pd.read_parquet(run("features", rows, "units.parquet", "--groups", "Units", "--fps", 3)[1])
    assert list(table.columns[7:]) == list(group_names("units"))
    assert table["unit_su20_mean"][1] > table["unit_su20_mean"][0] + 0.3  # Lip corners raised.


def test_a_live_session_gives_all_but_what_needs_its_sound(run, study):
    rows = pd.DataFrame({"path": [ROOT / "tests" / "released" / "study" / "session", study["path"][0]]})
    table = pd.read_csv(run("features", rows, "table.csv")[1])
    assert table[["pitch_level", "mfcc1_mean"]].notna().all(axis=None)
    assert table["hps_median"].isna().tolist() == [True, False]


def test_opensmiles_sets_are_what_opensmile_gives_for_that_sound(run, study):
    opensmile = pytest.importorskip("opensmile")
    rows = study[:1].loc[[0, 0]].assign(start=[None, 0.5], end=[None, 1.0])
    table = pd.read_csv(run("features", rows, "smile.csv", "--groups", "egemaps", "--groups", "is13")[1])
    samples = wavfile.read(study["path"][0])[1]
    for prefix, name, count in (("egemaps_", "eGeMAPSv02", 88), ("is13_", "IS13", 6373)):
        smile, ours = opensmile.Smile(opensmile.FeatureSet[name]), table.filter(regex=f"^{prefix}")
        assert ours.shape == (2, count)
        theirs = [smile(part, RATE).ravel() for part in (samples, samples[RATE // 2 : RATE])]
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)


def test_without_the_extra_the_message_says_what_to_install(run, study, monkeypatch):
    def absent(name):
        raise importlib.metadata.PackageNotFoundError(name)

    monkeypatch.setattr(importlib.metadata, "version", absent)
    assert ".[opensmile]" in run("features", study, "t.csv", "--groups", "is13", status=2)[0].err


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("t.csv", ["--groups", "mfccs"], "did you mean 'mfcc'"),
        ("t.xlsx", [], "ends in .csv or .parquet"),
        ("manifest.csv", ["--overwrite"], "one of the inputs"),
        ("mine.csv", ["--groups", "mfcc"], "exists and differs"),
    ],
)
def test_wrong_usage_is_explained_and_nothing_is_lost(run, study, tmp_path, output, options, message):
    (tmp_path / "mine.csv").write_text("my work")
    assert message in run("features", study[:2], output, *options, status=2)[0].err
    assert (tmp_path / "mine.csv").read_text() == "my work"
    assert len(pd.read_csv(tmp_path / "manifest.csv").columns) == len(study.columns)


def test_the_extractor_gives_the_tables_values_and_works_in_a_pipeline(cli, study, tmp_path):
    shutil.copy(study["path"][0], tmp_path)
    assert cli("features", tmp_path, "-o", tmp_path / "t.csv", "--groups", "mfcc,voice", "--jobs", 1).status == 0
    frame = FeatureExtractor(["mfcc", "voice"], jobs=1).set_output(transform="pandas").transform(study[["path"]][:1])
    pd.testing.assert_frame_equal(frame, pd.read_csv(tmp_path / "t.csv").iloc[:, 7:], check_dtype=False)

    model = clone(
        make_pipeline(FeatureExtractor("voice", jobs=1), FeatureSelector("relief-f", 20), LogisticRegression())
    )
    known, new = study[study["person"] < "05"], study[study["person"] >= "05"]
    assert model.fit(known["path"], known["emotion"]).score(new["path"], new["emotion"]) > 0.9
    with pytest.raises(InputError, match=r"absent\.wav"):
        model.predict([tmp_path / "absent.wav"])


def test_the_docs_define_every_column_of_ours():
    rows = re.findall(
        r"^\| (`.+?) \|", (ROOT / "docs" / "reference" / "features.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    terms = {term for row in rows for term in re.findall("`(.+?)`", row)}
    contours = "|".join(term.replace("N", r"\d+") for term in terms if term.replace("N", "1") in CONTOUR_NAMES)
    marks = {"C": f"({contours})", "N": r"\d+", "U": r"\w+", "S": f"({contours})(_slope)?"}
    defined = re.compile("|".join(term.translate(str.maketrans(marks)) for term in terms if re.fullmatch(r"\w+", term)))
    assert [name for group in OUR_GROUPS for name in group_names(group) if not defined.fullmatch(name)] == []
    assert not defined.fullmatch("mfcc3_wobble") and not defined.fullmatch("wobble_mean")
