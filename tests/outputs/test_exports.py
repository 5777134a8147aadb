import itertools
import shutil

import av
import numpy as np
import pandas as pd
import parselmouth
import pympi
import pytest
from parselmouth.praat import call
from PIL import Image

import semo_av
from semo_av.formats.annotations import read_annotations
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from semo_av.outputs.palette import emotion_colours, rgb
from tests.support.media import DEMO, demo_scene, odd_videos

AWKWARD = 'Zoë "Z" <&> --> 李'


def spans(segments, column="emotion"):
    rows = segments.dropna(subset=column)
    return list(zip(rows.start_s.round(3), rows.end_s.round(3), rows[column], strict=True))


def test_praat_reads_the_textgrid(demo, saved):
    grid = parselmouth.read(str(saved / "segments.TextGrid"))
    assert [call(grid, "Get tier name", number) for number in (1, 2, 3, 4)] == ["emotion", "voice", "face", "why"]
    for number, column in enumerate(("emotion", "voice_emotion", "face_emotion", "why"), 1):
        intervals = [
            tuple(call(grid, f"Get {what} of interval", number, index) for what in ("start time", "end time", "label"))
            for index in range(1, call(grid, "Get number of intervals", number) + 1)
        ]
        assert [interval for interval in intervals if interval[2]] == spans(demo.segments, column)
        assert all(first[1] == second[0] for first, second in itertools.pairwise(intervals))
        assert (intervals[0][0], intervals[-1][1]) == (0, 12)


def test_pympi_reads_the_elan_file_and_its_link(pair, tmp_path):
    semo_av.save(pair, tmp_path, export=["elan"])
    folder, video = tmp_path / "pair é", pair.recordings[0].path
    document = pympi.Eaf(folder / "segments.eaf")
    for track, segments in pair.segments.groupby("track"):
        annotations = sorted(document.get_annotation_data_for_tier(f"face {track}: emotion"))
        assert [(start / 1000, end / 1000, text) for start, end, text in annotations] == spans(segments)
    [link] = document.media_descriptors
    assert link["MEDIA_URL"].endswith("/pair é.mp4") and (folder / link["RELATIVE_MEDIA_URL"]).samefile(video)


def test_overlapping_trials_and_awkward_names_survive(cli, demo, tmp_path):
    rows = [(AWKWARD, 0, 6), (AWKWARD, 6, 12), (AWKWARD, 3, 9), ("Al", 0, 2)]
    pd.DataFrame(rows, columns=["person", "start", "end"]).assign(path=DEMO).to_csv(tmp_path / "m.csv", index=False)
    assert (
        cli("analyze", tmp_path / "m.csv", "-o", tmp_path, "--export", "ELAN, vtt", "--export", "textgrid").status == 0
    )
    segments = pd.read_csv(tmp_path / "demo/segments.csv")
    for file in ("segments.eaf", "segments.TextGrid"):
        assert read_annotations(tmp_path / "demo" / file, f"{AWKWARD}: emotion") == spans(segments.query("row < 3"))
        assert read_annotations(tmp_path / "demo" / file, f"{AWKWARD}: emotion 2") == spans(segments.query("row == 3"))
    subtitles = (tmp_path / "demo/segments.vtt").read_text("utf-8")
    assert 'Zoë "Z" &lt;&amp;&gt; --&gt; 李: happiness' in subtitles and subtitles.count("-->") == subtitles.count("%")


def test_parquet_holds_the_same_tables(demo, saved):
    tables = {"segments": demo.segments, "frames": demo.frames, "../summary": demo.summary, "../bins": demo.bins(2)}
    for name, expected in tables.items():
        found = pd.read_parquet(saved / f"{name}.parquet")[expected.columns].astype(expected.dtypes)
        pd.testing.assert_frame_equal(found, expected)


def test_an_unknown_export_is_refused_before_any_work(cli, tmp_path):
    outcome = cli("analyze", DEMO, "-o", tmp_path / "out", "--export", "textgird")
    assert outcome.status == 2 and "did you mean 'textgrid'" in outcome.err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("oddity", ["variable", "late", "90"])
def test_the_overlay_keeps_the_times_of_picture_and_sound(oddity, tmp_path):
    write = next(write for name, write in odd_videos().items() if oddity in name)
    source = write(tmp_path, *demo_scene(3.0, 5.4))
    semo_av.save(semo_av.analyze(source, jobs=1), tmp_path / "out", export="overlay", report=False)
    before, after = probe(source), probe(next(tmp_path.glob("out/*/overlay.mp4")))
    assert (after.width, after.height) == (360, 400)
    times_s = [[frame.time_s for frame in read_frames(info)] for info in (before, after)]
    assert times_s[1] == pytest.approx(times_s[0], abs=0.001)
    sounds = [np.concatenate(list(read_samples(info, 0, 2.3))) for info in (before, after)]
    assert np.corrcoef(*sounds)[0, 1] > 0.95


def test_the_overlay_boxes_each_face_in_its_emotion_s_colour(pair, tmp_path):
    semo_av.save(pair, tmp_path, export="overlay")
    image = next(read_frames(probe(tmp_path / "pair é/overlay.mp4"), 2.0)).rgb()
    for track, row in pair.frames.query("time_s == 2.0").groupby("track"):
        [emotion] = pair.segments.query(f"track == {track} and start_s <= 2.0 < end_s").emotion
        edge = image[round(400 * row.box_bottom.item()), round(720 * (row.box_left + row.box_right).item() / 2)]
        assert edge.tolist() == pytest.approx(rgb(emotion_colours([emotion])[emotion]), abs=50)


def test_a_picture_gets_a_still_overlay_and_sound_gets_none(tmp_path):
    images, samples = demo_scene()
    Image.fromarray(images[-10]).save(tmp_path / "still.png")
    assert semo_av.save(semo_av.analyze(tmp_path / "still.png", jobs=1), tmp_path / "a", export="overlay") == []
    assert (np.array(Image.open(tmp_path / "a/still/overlay.png")) != images[-10]).any(axis=2).mean() > 0.01
    [note] = semo_av.save(semo_av.analyze_samples(samples, 16_000), tmp_path / "b", export="overlay,elan")
    assert "gets no overlay" in note


def test_a_recording_that_has_gone_loses_only_its_overlay(demo, tmp_path):
    analysis = semo_av.analyze(shutil.copy(DEMO, tmp_path))
    (tmp_path / "demo.mp4").unlink()
    [note] = semo_av.save(analysis, tmp_path / "out", export="overlay")
    assert "overlay.mp4 was not written" in note and "No such file" in note
    written = {file.name for file in (tmp_path / "out/demo").iterdir()}
    assert written == {".semo-av.json", "segments.csv", "frames.csv", "episodes.csv", "report.html", "analysis.json"}


def test_a_browser_plays_the_overlay_with_sound_and_subtitles(page, tmp_path):
    analysis = semo_av.analyze(DEMO, start=3, end=5.5, jobs=1)
    semo_av.save(analysis, tmp_path, export="overlay,vtt")
    with av.open(tmp_path / "demo/overlay.mp4") as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
    (tmp_path / "player.html").write_text("<video src=demo/overlay.mp4 muted><track default></video>")
    page.goto((tmp_path / "player.html").as_uri())
    script = """async subtitles => {
        const video = document.querySelector("video"), track = video.firstChild;
        track.src = URL.createObjectURL(new Blob([subtitles], {type: "text/vtt"}));
        track.track.mode = "showing";
        await new Promise((done, fail) => { track.onload = done; track.onerror = fail; });
        await video.play();
        await new Promise((done, fail) => { video.onended = done; video.onerror = fail; });
        const cues = [...track.track.cues].map(cue => [cue.startTime, cue.endTime, cue.text.split(" ")[0]]);
        return [video.duration, video.videoWidth, video.webkitAudioDecodedByteCount, cues];
    }"""
    duration_s, width, sound_bytes, cues = page.evaluate(script, (tmp_path / "demo/segments.vtt").read_text("utf-8"))
    assert duration_s == pytest.approx(2.5, abs=0.06) and width == 360 and sound_bytes > 1000
    assert [(round(start, 3), round(end, 3), text) for start, end, text in cues] == spans(analysis.segments)


def test_save_writes_what_the_command_writes(cli, demo, tmp_path, monkeypatch):
    (tmp_path / "m.csv").write_text(f"path,start,end,group\n{DEMO},0,4,a\nabsent.mp4,,,b\n{DEMO},4,9,\n")
    semo_av.save(semo_av.analyze(tmp_path / "m.csv"), tmp_path / "a", bins=2)
    monkeypatch.setattr("semo_av.outputs.results._MOST_PARTS", 1)
    cli("analyze", tmp_path / "m.csv", "-o", tmp_path / "b", "--bins", 2)
    first, second = (
        {file.relative_to(folder): file.read_bytes() for file in folder.rglob("[!.]*.*")}
        for folder in (tmp_path / "a", tmp_path / "b")
    )
    assert len(first) == 8 and first == second


def test_words_reach_the_report_the_tiers_and_the_subtitles(saved):
    for file in ("report.html", "segments.eaf", "segments.TextGrid", "segments.vtt"):
        assert "What a day" in (saved / file).read_text("utf-8")
