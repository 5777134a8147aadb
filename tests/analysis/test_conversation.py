"""Turns against a known script, and synchrony against known lags and against people who ignore each other."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

import semo_av
from semo_av.analysis.synchrony import fluctuation, lagged_synchrony, reply_synchrony
from semo_av.analysis.turns import find_turns, shared_s, stretches
from tests.support.media import demo_scene, write_media
from tests.support.people import person, scene


def wander(random, steps, memory=0.95):
    values = lfilter([1], [1, -memory], random.normal(size=steps + 100))[100:]
    return values / values.std()


def test_a_composite_s_lag_is_found_and_drawn(tmp_path):
    """The face on the right repeats the left one's smiles 1.2 s later. The video is synthetic."""
    smile = np.zeros(172)
    for first, length in ((22, 9), (50, 16), (79, 7), (118, 12), (143, 6)):
        smile[first : first + length] = [0.5, *[1] * (length - 2), 0.5]
    pictures = [
        scene((480, 240), (person(0, happiness=left), 0, 0, 0.55), (person(2, happiness=right), 260, 0, 0.55))
        for left, right in zip(smile[12:], smile[:-12], strict=True)
    ]
    analysis = semo_av.analyze(write_media(tmp_path / "two.mp4", pictures, video={"fps": 10}), jobs=1)
    semo_av.save(analysis, tmp_path / "out")
    [pair] = pd.read_csv(tmp_path / "out" / "two" / "pairs.csv").to_dict("records")
    assert (pair["track_a"], pair["track_b"]) == (1, 2) and pair["together_s"] > 15
    for signal in ("smile", "valence", "arousal"):
        assert pair[f"{signal}_lag_s"] == pytest.approx(1.2, abs=0.11)
        assert pair[f"{signal}_r"] > pair[f"{signal}_chance"] > pair[f"{signal}_r0"] and pair[f"{signal}_p"] <= 0.05
    assert "at +1.2 s" in (tmp_path / "out" / "two" / "report.html").read_text("utf-8")
    assert analysis.turns.empty and not (tmp_path / "out" / "two" / "turns.csv").exists()


def test_turns_pauses_and_overlaps_follow_the_script(cli, tmp_path):
    script = [("Ann", 0.5, 2), ("Ann", 2.6, 3.4), ("Bo", 3.9, 6), ("Ann", 4.4, 4.8), ("Ann", 5.7, 8), ("Bo", 8.8, 11)]
    lines = [f"SPEAKER talk 1 {a} {b - a:.1f} <NA> <NA> {who} <NA> <NA>" for who, a, b in script]
    (tmp_path / "talk.rttm").write_text("\n".join(lines))
    sound = write_media(tmp_path / "talk.flac", samples=demo_scene(0, 12)[1])
    assert cli("analyze", sound, "--speakers", tmp_path / "talk.rttm", "-o", tmp_path / "out", "--jobs", 1).status == 0
    turns = pd.read_csv(tmp_path / "out" / "talk" / "turns.csv")
    assert turns["person"].tolist() == ["Ann", "Bo", "Ann", "Ann", "Bo"]
    expected = {
        "interjection": [0, 0, 1, 0, 0],
        "pause_s": [0.6, 0, 0, 0, 0],
        "gap_s": [np.nan, 0.5, np.nan, -0.3, 0.8],
        "overlap_s": [0, 0.7, 0.4, 0.3, 0],
    }
    for column, values in expected.items():
        np.testing.assert_allclose(turns[column], values, atol=1e-5, err_msg=column)
    pair = pd.read_csv(tmp_path / "out" / "talk" / "pairs.csv").iloc[0]
    measures = ["speaking_share_a", "response_gap_a_s", "response_gap_b_s", "overlap_s"]
    assert pair[measures].tolist() == pytest.approx([5 / 9.3, -0.3, 0.65, 0.7], abs=1e-5)
    assert np.isnan(pair["smile_r"])


SPANS = st.lists(st.tuples(st.integers(0, 60), st.integers(1, 12)), max_size=8)


@given(st.lists(SPANS, min_size=2, max_size=3))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_turns_hold_all_speech_once_and_overlaps_match_a_count(people):
    speech = [stretches(np.cumsum(np.reshape(spans, (-1, 2)), axis=1) / 2) for spans in people]
    steps = [{step for first, length in spans for step in range(first, first + length)} for spans in people]
    turns = find_turns(speech)
    for who, own in enumerate(steps):
        assert sum(turn.speech_s for turn in turns if turn.who == who) == len(own) / 2
    assert shared_s(speech[0], speech[1]).sum() == pytest.approx(len(steps[0] & steps[1]) / 2)


@pytest.mark.parametrize("lag", [-30, 0, 7])
def test_a_lag_is_found_through_noise_and_holes(lag):
    random = np.random.default_rng(lag + 30)
    shared, quiet = wander(random, 1300), np.zeros(1200)
    first, second = (shared[50 - shift : 1250 - shift] + 0.5 * random.normal(size=1200) for shift in (0, lag))
    first[200:300], second[700:760] = np.nan, np.nan
    found = lagged_synchrony(fluctuation(first, quiet), fluctuation(second, quiet))
    assert found.peak_lag_s == pytest.approx(lag / 10, abs=0.11) and found.p == 1 / 200


def test_taking_turns_is_not_synchrony():
    """Both faces brighten while they talk, and are otherwise unrelated."""
    random, raw, found = np.random.default_rng(0), [], []
    for _ in range(40):
        talks = np.repeat(np.arange(40) % 2, random.integers(15, 60, 40))[:600].astype(float)
        faces = [wander(random, 600) + 3 * np.convolve(own, np.ones(5) / 5, "same") for own in (talks, 1 - talks)]
        raw.append(np.corrcoef(faces)[0, 1])
        found.append(lagged_synchrony(fluctuation(faces[0], talks), fluctuation(faces[1], 1 - talks)))
    assert np.mean(raw) < -0.6
    assert abs(np.mean([one.at_once for one in found])) < 0.06
    assert sum(one.p <= 0.05 for one in found) <= 5


def test_voices_that_echo_each_other_s_turns_beat_chance_and_others_do_not():
    random = np.random.default_rng(0)
    first, other = random.normal(size=(2, 30))
    assert reply_synchrony(first, first + other).p < 0.05 < reply_synchrony(first, other).p
    assert reply_synchrony(first[:7], first[:7]) is None
