"""How a timeline reads in the terminal and the report."""

import re

import numpy as np
import pytest

from semo_av.cli.terminal import print_timeline
from semo_av.formats.markers import Marker
from semo_av.outputs.report import Report
from semo_av.outputs.stretches import stretches_of
from tests.support.media import DEMO
from tests.support.pages import clipped_text


def test_neighbours_of_one_emotion_join_unless_far_apart_or_the_users_own():
    rows = [
        (0, 3, "fear", 0.9, 1, None),
        (4, 5, "fear", 0.5, 0, None),
        (5, 6, "anger", 0.3, 0, None),
        (60, 61, "anger", 0.8, 1, None),
        (61, 62, "anger", 0.8, 1, "coded"),
    ]
    names = ("start_s", "end_s", "emotion", "confidence", "certain", "annotation")
    table = {name: np.array(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}
    found = [
        (one.start_s, one.end_s, one.emotion, round(one.confidence, 3), one.certain) for one in stretches_of(table)
    ]
    assert found == [(0, 5, "fear", 0.8, True), *(row[:5] for row in rows[2:])]
    assert stretches_of({name: values[:0] for name, values in table.items()}) == []


def test_a_long_recording_is_headed_by_its_shares_and_no_emotion_follows_itself(demo, saved, capsys):
    print_timeline(demo.recordings[0].tracks[0], brief=False)
    head, *lines = capsys.readouterr().out.splitlines()
    shares = demo.summary.filter(regex="^share_").iloc[0].sort_values(ascending=False)
    assert re.findall(r"(\w+) (\d+%)", head)[:3] == [(name[6:], f"{share:.0%}") for name, share in shares[:3].items()]
    emotions = demo.segments["emotion"]
    assert [line.split()[3] for line in lines] == list(emotions[emotions != emotions.shift()])
    page = (saved / "report.html").read_text("utf-8")
    assert "Shares of time" in page and "The prior is <b>everyday</b>" in page
    assert len(re.findall(r"<tr[^>]*><td>\d", page)) == len(lines) < len(emotions)


@pytest.mark.parametrize(("odds", "uncertain"), [(1, False), (1000, True)])
def test_a_close_verdict_is_called_uncertain(cli, tmp_path, odds, uncertain):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "own.yaml").write_text(f"extends: default\nsettings: {{certain_odds: {odds}}}\n")
    options = (
        "--rules",
        tmp_path / "rules",
        "--start",
        3.5,
        "--end",
        6,
        "--modality",
        "face",
        "--export",
        "vtt,textgrid",
        "--jobs",
        1,
    )
    outcome = cli("analyze", DEMO, "-o", tmp_path / "out", *options)
    assert outcome.status == 0, outcome.err
    assert [("uncertain" in line) for line in outcome.out.splitlines()[:2]] == [uncertain] * 2
    assert ('"uncertain">' in (tmp_path / "out/demo/report.html").read_text("utf-8")) == uncertain
    for export in ("segments.vtt", "segments.TextGrid"):
        assert ("uncertain" in (tmp_path / "out/demo" / export).read_text("utf-8")) == uncertain


def test_markers_that_are_close_keep_their_names(page, demo, tmp_path):
    [recording], names = demo.recordings, ["cue", "<b>picture</b>", "question", "the end of the last block"]
    report = Report(recording)
    report.add(recording.tracks[0], list(map(Marker, (2, 2.05, 2.1, 11.99), names)))
    report.write(tmp_path / "report.html", {})
    page.goto((tmp_path / "report.html").as_uri())
    assert set(names) <= set(page.locator("svg").first.locator("text").all_text_contents())
    assert page.locator(".markers li").nth(1).inner_text() == "2.0 s <b>picture</b>"
    assert clipped_text(page) == []
