"""index.html in a browser, on a synthetic study of six people's vowels in three styles."""

import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.io import wavfile

import semo_av
from semo_av.analysis.resampling import interval, resample
from tests.support.media import DEMO
from tests.support.pages import clipped_text
from tests.support.study import RATE, write_study

MARKUP = "</script><img src=x onerror=document.title=1>"
STYLES = {"anger": "=loud", "neutral": MARKUP, "sadness": "a very long name, " * 12}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Person 01 has a third take of anger, which repeats a file. One file is silent, and one is missing."""
    folder = tmp_path_factory.mktemp("study")
    rows = write_study(folder, takes=2)
    shutil.copy(rows["path"][0], folder / "again #1.wav")
    wavfile.write(folder / "silent.wav", RATE, np.zeros(RATE, np.float32))
    extra = pd.DataFrame({"path": ["again #1.wav", "silent.wav", "gone.wav"], "person": "01", "emotion": "anger"})
    rows = pd.concat([rows, extra], ignore_index=True)
    rows = rows.assign(condition=rows.pop("emotion").map(STYLES), age=np.arange(len(rows)) + 20)
    rows.to_csv(folder / "study.csv", index=False)
    analysis = semo_av.analyze(folder / "study.csv", jobs=1)
    semo_av.save(analysis, folder / "out")
    return analysis, folder / "out" / "index.html"


def opened(page, index):
    page.goto(index.as_uri())
    return drawn(page)


def drawn(page):
    page.wait_for_selector("#figures[aria-busy=false]")
    return page


def saved(page, figure, button="Save CSV"):
    with page.expect_download() as download:
        page.locator(f"#{figure}").get_by_text(button, exact=True).click()
    path = download.value.path()
    return ElementTree.parse(path) if "SVG" in button else pd.read_csv(path, dtype={"person": str})


def test_the_trials_to_look_at_come_first_and_each_row_leads_to_its_report(page, study):
    opened(page, study[1])
    first = page.locator("#first li").all_inner_texts()
    assert "gone.wav" in first[0] and "no speech" in first[1] and "as trial 1." in first[2]
    page.get_by_role("button", name="Warnings").click()
    shown = page.locator("#trials tbody tr:visible")
    assert shown.count() == 25 and "gone.wav" in shown.first.inner_text()
    page.get_by_role("button", name="Speech", exact=True).click()
    page.get_by_text("Show more").click()
    speech = [int(cell.get_attribute("data-value")) for cell in shown.locator("td:nth-last-child(4)").all()]
    assert len(speech) == 39 and speech == sorted(speech)
    page.locator("#search").fill("AGAIN")
    shown.get_by_role("link").click()
    assert page.locator("h1").inner_text() == "again #1.wav"


def test_means_count_each_person_once_and_intervals_resample_people(page, study):
    summary = study[0].summary.replace({"condition": {"=loud": "'=loud"}})
    summary["condition"] = summary["condition"].str.strip()
    opened(page, study[1])
    for figure, measure in (("valence-arousal", "arousal"), ("shares", "share_anger"), ("units", "pitch_level_rel")):
        people = summary.groupby(["condition", "person"])[measure].mean()
        points = saved(page, figure, "Save people's CSV").query("measure == @measure")
        found = points.set_index(["condition", "person"])["mean"].astype(float).sort_index()
        pd.testing.assert_series_equal(found, people, atol=1e-5, check_names=False, check_index_type=False)
        for row in saved(page, figure).query("measure == @measure").itertuples():
            values = people[row.condition].to_numpy()
            assert (row.people, row.mean) == (6, pytest.approx(values.mean(), abs=1e-5))
            bounds = interval(resample(values, seed=0) / 6, 6)
            assert [row.low, row.high] == pytest.approx(bounds, abs=0.15 * np.ptp(values) + 1e-5)


def test_leaving_rows_out_changes_the_figures_and_the_methods(page, study):
    methods = opened(page, study[1]).locator("#methods")
    for words in ("39 trials", "6 people", "2 trials could not be read", "'everyday'", "(37 trials of 6 people)"):
        assert words in methods.inner_text()
    assert "face" not in methods.inner_text().casefold()
    page.locator("#search").fill("take")
    for box in page.locator("#trials tbody tr:visible input").all()[:12]:
        box.uncheck()
    page.locator("#leave-out").check()
    table = saved(drawn(page), "valence-arousal")
    assert set(table["people"]) == {4} and table["low"].isna().all()
    assert "24 trials of 4 people, after leaving out 13" in methods.inner_text() and "95%" not in methods.inner_text()
    assert page.locator("svg .interval").count() == 0 and "no interval" in page.locator("#shares").inner_text()


def test_any_column_groups_and_all_text_stays_text_inside_its_figure(page, study):
    complaints = []
    page.on("pageerror", complaints.append)
    opened(page, study[1])
    assert page.title() == "Study report" and page.locator("img").count() == 0
    assert page.locator("#by option").all_inner_texts()[:-1] == ["condition", "sex", "age", "person"]
    for figure in ("shares", "valence-arousal", "units", "time-course"):
        assert "=loud" in "".join(saved(page, figure, "Save SVG").getroot().itertext())
    for column, first in (("condition", "'=loud"), ("age", "20 to 29"), ("person", "01"), ("", "all trials")):
        page.select_option("#by", column)
        assert saved(drawn(page), "shares").iloc[0, 0] == first and clipped_text(page) == []
    assert not complaints


def test_the_time_course_is_locked_to_starts_or_to_markers(page, tmp_path):
    (tmp_path / "own.csv").write_text("start,end,label\n3.5,6,joke\n9,11,news\n")
    (tmp_path / "study.csv").write_text(f"path,start,end,part,segments_file\n{DEMO},1,12,all,own.csv\n")
    analysis = semo_av.analyze(tmp_path / "study.csv", jobs=1)
    semo_av.save(analysis, tmp_path / "out")
    opened(page, tmp_path / "out" / "index.html").select_option("#followed", "p_happiness")
    frames = analysis.frames
    for lock, zero_s in (("start", 1), ("named joke", 3.5), ("named news", 9)):
        page.select_option("#lock", lock)
        course = saved(page, "time-course").dropna(subset="mean")
        assert (course["time_s"].min(), zero_s + course["time_s"].max()) == pytest.approx(
            (0.1 if lock == "start" else -1.9, 11.9), abs=0.11
        )
        truth = np.interp(zero_s + course["time_s"], frames["time_s"] + 0.05, frames["p_happiness"])
        assert np.ptp(truth) > 0.5 or lock == "named news"
        assert np.abs(course["mean"] - truth).mean() < 0.02


def test_a_bystander_is_not_counted_as_the_participant(page, pair, tmp_path):
    recording = pair.recordings[0]
    trial = replace(recording.tracks[0].case.trial, person="ann")
    results = [
        replace(one, case=replace(one.case, trial=trial, identified=one.case.track == 1)) for one in recording.tracks
    ]
    analysis = replace(pair, recordings=(replace(recording, tracks=tuple(results)),))
    semo_av.save(analysis, tmp_path)
    points = saved(opened(page, tmp_path / "index.html"), "valence-arousal", "Save people's CSV")
    assert points["mean"][0] == pytest.approx(analysis.summary["valence"][0], abs=1e-5) and len(points) == 2
    assert "someone else" in page.locator("#trials tbody tr").nth(1).inner_text()


def test_a_sessions_markers_count_only_in_the_trial_that_holds_them(cli, page, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "released/study/session", tmp_path / "session")
    (tmp_path / "session" / "markers.csv").write_text("time_s,name\n1,early\n4,joke\n5,joke\n90,late\n")
    assert cli("analyze", tmp_path / "session", "--start", 3.5, "-o", tmp_path / "out").status == 0
    opened(page, tmp_path / "out" / "index.html").select_option("#lock", "each")
    course = saved(page, "time-course")
    assert set(course["marker"]) == {"joke"} and course["markers"].max() == 2
    assert "early" not in (tmp_path / "out" / "session" / "report.html").read_text("utf-8")
