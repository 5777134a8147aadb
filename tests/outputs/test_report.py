import base64
import io
import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import semo_av
from benchmarks.report import repeated_demo, write_report
from semo_av.measuring.pool import Pool
from semo_av.outputs import report
from semo_av.outputs.bands import draw_band
from semo_av.outputs.drawing import LEFT, RIGHT, Drawing, TimeAxis, pooled
from semo_av.outputs.key_frames import choose_key_frames
from semo_av.outputs.palette import emotion_colours, paler
from tests.support.media import DEMO, demo_scene, write_media

MARKUP = "<img src=x onerror=document.title=1>{{ 7 * 7 }}"


def text_of(path):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", path.read_text("utf-8"))).split())


def figures_of(path):
    found = re.findall(r'data-file="(.*?)\.svg".*?(<svg.*?</svg>)', path.read_text("utf-8"), re.DOTALL)
    return {name: ElementTree.fromstring(svg) for name, svg in found}


def blocks(svg, colour):
    """Left, top, right and height of each box of one colour."""
    paths = "".join(path.get("d") for path in svg.iterfind(f"{{*}}path[@fill='{colour}'][@shape-rendering]"))
    return np.array(re.findall(r"M(\S+) (\S+?)H(\S+?)v(\S+?)H", paths), float).reshape(-1, 4)


def test_the_report_has_every_figure_and_says_what_it_measures(saved):
    assert list(figures_of(saved / "report.html")) == ["timeline", "key-frames", "overall", "voice", "facs", "units"]
    text = text_of(saved / "report.html")
    for words in ("not of felt emotion", "Baseline: single", "seen 100% of the time", "Pitch (st re 100 Hz)"):
        assert words in text
    assert re.search(r"lip corners raised, 0\.\d: \+\d\.\d for happiness", text)


def test_the_timeline_puts_each_segment_at_its_time(demo, saved):
    timeline, colour = figures_of(saved / "report.html")["timeline"], emotion_colours(["happiness"])["happiness"]
    drawn = np.vstack([blocks(timeline, colour), blocks(timeline, paler(colour))])
    lefts_s, rights_s = (drawn[drawn[:, 1] == 4][:, [0, 2]].T - LEFT) / (RIGHT - LEFT) * 12
    happy = demo.segments.query("emotion == 'happiness'")
    assert (lefts_s.min(), rights_s.max()) == pytest.approx((happy.start_s.min(), happy.end_s.max()), abs=0.03)
    assert (rights_s - lefts_s).sum() == pytest.approx((happy.end_s - happy.start_s).sum(), abs=0.05)


def test_segments_where_voice_and_face_disagree_are_marked(tmp_path):
    (images, _), (_, sad_speech) = demo_scene(3.6, 6.0), demo_scene(9.0, 11.4)
    analysis = semo_av.analyze(write_media(tmp_path / "mixed.mp4", images, sad_speech), baseline="population", jobs=1)
    semo_av.save(analysis, tmp_path / "out")
    page = (tmp_path / "out/mixed/report.html").read_text("utf-8")
    assert page.count('<tr class="disagree">') == analysis.segments.disagree.sum() > 0


def test_the_reasons_shown_and_the_rest_add_up_to_the_score(demo):
    [result] = demo.recordings[0].tracks
    for reasons, scores in zip(result.reasons, result.judgement.scores(), strict=True):
        why = report.chief_reasons([reasons], [1])
        assert sum(reason.contribution for reason in why.reasons) + why.rest == pytest.approx(scores.max(), abs=1e-4)


def test_key_frames_show_each_emotion_at_its_time(demo):
    frames = choose_key_frames(demo.recordings[0].tracks[0])
    assert {frame.emotion for frame in frames} == set(demo.segments.emotion)
    assert all(3 < frame.time_s < 7 for frame in frames if frame.emotion == "happiness")
    assert all(max(Image.open(io.BytesIO(frame.jpeg)).size) <= 128 for frame in frames)


def test_other_rules_give_key_frames_without_decoding(cli, demo, tmp_path, monkeypatch):
    monkeypatch.setattr(Pool, "run", None)
    monkeypatch.setattr("av.open", None)
    assert cli("analyze", DEMO, "-o", tmp_path, "--rules", "thesis").status == 0
    assert len(figures_of(tmp_path / "demo/report.html")["key-frames"].findall("{*}image")) == 7


def test_no_faces_leaves_no_picture_in_any_file(cli, pair, tmp_path):
    jpeg, path = base64.b64encode(b"\xff\xd8\xff"), pair.recordings[0].path
    for option, has_faces in (("--faces", True), ("--no-faces", False)):
        assert cli("analyze", path, "-o", tmp_path, option).status == 0
        assert any(jpeg in file.read_bytes() for file in tmp_path.rglob("*.*")) == has_faces
    refused = cli("analyze", path, "-o", tmp_path, "--no-faces", "--export", "overlay")
    assert refused.status == 2 and "shows faces" in refused.err


def test_each_kind_of_input_gets_the_figures_that_it_can(cli, tmp_path):
    images, samples = demo_scene()
    (tmp_path / "series").mkdir()
    for number, image in enumerate(images[:24:4], 1):
        Image.fromarray(image).save(tmp_path / f"series/{number}.png")
    Image.fromarray(images[-10]).save(tmp_path / "still.png")
    sounds = [write_media(tmp_path / f"{name}.flac", (), gain * samples) for name, gain in (("talk", 1), ("hush", 0))]
    assert cli("analyze", tmp_path / "series", tmp_path / "still.png", *sounds, "-o", tmp_path / "out").status == 0
    pages = {page.parent.name: page for page in tmp_path.glob("out/*/report.html")}
    assert {name: list(figures_of(page)) for name, page in pages.items()} == {
        "series": ["timeline", "key-frames", "overall", "facs", "units"],
        "still": ["key-frames", "overall", "facs", "units"],
        "talk": ["timeline", "overall", "voice"],
        "hush": [],
    }
    assert "Sequence of 6 pictures" in text_of(pages["series"]) and "picture 6" in text_of(pages["series"])
    assert "no speech was found" in text_of(pages["hush"]) and "neutral" not in text_of(pages["hush"])
    assert not any(re.search(r"\bnan\b", text_of(page)) for page in pages.values())


def test_several_people_get_a_part_each(pair, tmp_path):
    semo_av.save(pair, tmp_path)
    figures = figures_of(tmp_path / "pair é/report.html")
    assert {"recording", "timeline-1", "voice-1", "timeline-2"} <= figures.keys() and "voice-2" not in figures
    assert {"face 1", "face 2"} <= set(figures["recording"].itertext())


def test_a_long_recording_has_a_bounded_report(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_SEGMENTS", 50)
    write_report(tmp_path / "long.html", repeated_demo(40 * 60))
    assert (tmp_path / "long.html").stat().st_size < 700_000
    assert "segments are in segments.csv" in text_of(tmp_path / "long.html")


def test_a_crowded_band_keeps_each_emotion_s_share():
    edges, drawing = np.linspace(LEFT, RIGHT, 3001), Drawing("")
    emotions = np.array(["fear", "anger", "anger", "anger", None] * 600, object)
    draw_band(drawing, 0, edges[:-1], edges[1:], emotions, {"fear": "#111111", "anger": "#222222"}, 20)
    svg = ElementTree.fromstring(drawing.svg(20))
    assert [blocks(svg, colour)[:, 3].mean() for colour in ("#111111", "#222222")] == pytest.approx([4, 12], abs=0.1)


@given(st.floats(0, 100_000), st.floats(0.01, 70_000))
def test_an_axis_has_a_few_distinct_labels(start_s, length_s):
    drawing = Drawing("")
    TimeAxis(start_s, start_s + length_s).draw(drawing, 0)
    *labels, _ = ElementTree.fromstring(drawing.svg(50)).itertext()
    assert 2 <= len(set(labels)) == len(labels) <= 14


def test_pooling_leaves_out_what_is_missing():
    values = np.array([[1.0], [3.0], [np.nan], [np.nan], [5.0]])
    means = pooled(np.array([0, 0.5, 0.7, 1.5, 3.5]), values, np.arange(6.0))
    np.testing.assert_array_equal(means[:, 0], [2, np.nan, np.nan, 5, np.nan])


def test_in_a_browser_text_stays_text_and_a_figure_saves(page, cli, demo, tmp_path):
    rows = "".join(f"{DEMO},{MARKUP},{times},{MARKUP},own.csv\n" for times in ("0,6", "6,12"))
    (tmp_path / "study.csv").write_text(f"path,person,start,end,</table>note,segments_file\n{rows}")
    (tmp_path / "own.csv").write_text(f"start,end,label\n3.5,5.5,{MARKUP}\n9,11,\x07\n")
    assert cli("analyze", tmp_path / "study.csv", "-o", tmp_path / "out").status == 0
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto((tmp_path / "out/demo/report.html").as_uri())
    assert page.title() == "demo.mp4" and page.locator("img").count() == 0
    assert page.locator("h2").first.inner_text() == f"{MARKUP} · 0.0–6.0 s · </table>note: {MARKUP}"
    assert MARKUP in page.locator(".segments").first.inner_text()
    with page.expect_download() as download:
        page.locator("button[data-file='key-frames-1.svg']").click()
    assert download.value.suggested_filename == "key-frames-1.svg"
    assert ElementTree.parse(download.value.path()).findall("{http://www.w3.org/2000/svg}image")
    assert not complaints and len([url for url in requests if not url.startswith(("data:", "blob:"))]) == 1
