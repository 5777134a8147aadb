import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from semo_av.errors import InputError, UsageError
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.measuring.chunks import ChunkPlan, face_spans, sound_spans
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.media.audio import read_samples
from semo_av.media.info import MediaInfo
from semo_av.media.probe import probe
from semo_av.people.faces import link
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extract import measure_voice
from tests.support.measuring import assert_identical, measure, write_interview
from tests.support.media import RATE, cards, demo_scene, truncate, write_media


@pytest.fixture(scope="module")
def interview(tmp_path_factory):
    return write_interview(tmp_path_factory.mktemp("interview") / "interview.mp4", 5)


def test_results_depend_on_neither_jobs_nor_order_nor_the_cache(interview, tmp_path):
    clip = write_interview(tmp_path / "clip.mp4", 1)
    alone = measure(interview, clip, jobs=1, cache=False)
    for results in (measure(clip, interview, jobs=3)[::-1], measure(interview, clip)):
        for first, second in zip(alone, results, strict=True):
            assert_identical(first, second)
    [track] = link(alone[0].faces)
    np.testing.assert_allclose(track.time_s, np.arange(80) / 5)
    assert len(alone[0].voice.start_s) == 5


@pytest.mark.parametrize("seam_s", [118.5, 118.98])
def test_long_sound_in_chunks_equals_one_pass(seam_s, tmp_path):
    speech = demo_scene()[1]
    samples = np.random.default_rng(0).normal(0, 1e-3, 190 * RATE)
    for start_s in (2, 114, seam_s, 123, 186):
        samples[round(start_s * RATE) :][: len(speech)] += speech
    path = write_media(tmp_path / "long.wav", samples=samples, audio={"codec": "pcm_s16le"})

    [chunked], whole = measure(path), measure_voice(read_samples(probe(path)))

    assert len(whole.start_s) == 5
    assert whole.start_s[2] < 120 < whole.end_s[2]
    np.testing.assert_allclose(chunked.voice.start_s, whole.start_s)
    np.testing.assert_allclose(chunked.voice.cues, whole.cues, rtol=1e-3, atol=1e-3)


def test_a_range_measures_only_its_chunks(interview):
    [whole], [part] = measure(interview), measure(interview, span_s=(12, 14))
    assert 0 < part.frame_time_s[0] <= 12
    np.testing.assert_array_equal(
        link(part.faces)[0].measures, link(whole.faces)[0].measures[-len(part.frame_time_s) :]
    )


@given(st.floats(0, 5000), st.floats(0, 1), st.floats(0, 1))
def test_chunks_cover_any_range_without_a_gap(duration_s, first, second):
    plan = ChunkPlan(MediaInfo(None, "video", duration_s, 64, 64, 25, 1), tuple(np.arange(0, duration_s + 1, 7)), ())
    start_s, end_s = sorted((first * duration_s, second * duration_s))
    for spans in (face_spans(plan, (start_s, end_s)), sound_spans(plan, (start_s, end_s), 120)):
        starts_s, ends_s = zip(*spans, strict=True)
        assert starts_s[1:] == ends_s[:-1]
        assert starts_s[0] <= start_s <= end_s < ends_s[-1]


def test_one_modality_goes_on_without_the_other(tmp_path):
    images, samples = demo_scene()
    mute, silent, faceless, half = measure(
        write_media(tmp_path / "mute.mp4", images[:25]),
        write_media(tmp_path / "silent.mp4", images[:25], 0 * samples[:RATE]),
        write_media(tmp_path / "faceless.mp4", cards(3.2), samples),
        write_media(tmp_path / "half.mp4", [0 * images[0]] * 25 + images[:25]),
    )
    assert (mute.voice, len(link(mute.faces)[0].time_s)) == (None, 5)
    assert (len(silent.voice.start_s), len(link(silent.faces)[0].time_s)) == (0, 5)
    assert (link(faceless.faces), len(faceless.frame_time_s), len(faceless.voice.start_s)) == ((), 16, 1)
    assert (len(half.frame_time_s), link(half.faces)[0].time_s[0]) == (10, 1)


def test_a_picture_and_a_sequence_are_measured(tmp_path):
    images = demo_scene()[0]
    for number, image in zip((1, 2, 10), (images[0], images[5], images[-10]), strict=True):
        Image.fromarray(image).save(tmp_path / f"{number}.png")
    sequence, picture = measure(tmp_path, tmp_path / "1.png")
    width = MEASURE_NAMES.index("mouth_width")
    assert link(sequence.faces)[0].measures[:, width].argmax() == 2
    np.testing.assert_array_equal(link(picture.faces)[0].measures[0], link(sequence.faces)[0].measures[0])


def test_a_channel_can_be_chosen(tmp_path):
    path = write_media(tmp_path / "a.flac", samples=np.outer([0, 1], demo_scene()[1]))
    [left], [right], [third] = (measure(path, channel=channel) for channel in (1, 2, 3))
    assert len(left.voice.start_s) == 0
    assert right.voice.cues[0, CUE_NAMES.index("voiced_s")] > 0.5
    assert "no channel 3" in str(third)


def test_a_truncated_file_says_how_much_is_missing(tmp_path):
    samples = np.tile(demo_scene()[1], 2)
    [cut] = measure(truncate(write_media(tmp_path / "a.wav", samples=samples, audio={"codec": "pcm_s16le"}), 0.5))
    assert (len(cut.voice.start_s), cut.missing_s) == (1, pytest.approx(3.2, abs=0.01))
    assert cut.notes == ("the file is truncated: the last 3.2 s of 6.4 s are missing",)


def test_bad_files_fail_alone_and_are_named_as_given(interview, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.mp4").write_text("not a video")
    missing, text, good = measure(
        *(path.relative_to(tmp_path) for path in (tmp_path / "no.mp4", tmp_path / "text.mp4")), interview
    )
    assert isinstance(missing, InputError) and str(missing).startswith("no.mp4: ")
    assert isinstance(text, InputError) and str(text).startswith("text.mp4: not a video")
    assert len(link(good.faces)) == 1


@pytest.mark.parametrize("options", [{"jobs": 0}, {"fps": 0}, {"fps": float("nan")}])
def test_senseless_options_are_refused(options, interview):
    with pytest.raises(UsageError):
        measure(interview, **options)


def test_progress_rises_to_the_total(interview):
    reports = []
    measure(interview, interview, progress=lambda *report: reports.append(report))
    assert [done_s for done_s, _ in reports] == sorted(done_s for done_s, _ in reports)
    assert reports[-1] == (32, 32)


def test_only_a_few_files_are_measured_ahead(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMO_AV_CACHE", str(tmp_path))
    paths = [write_media(tmp_path / f"{n}.flac", samples=np.zeros(100 + n)) for n in range(30)]
    results = measure_all([Request(path) for path in paths], jobs=1)
    next(results)
    results.close()
    assert 1 <= len(list(tmp_path.glob("*/content/*"))) <= 5


def test_a_script_needs_no_main_guard_and_a_cached_run_loads_no_decoder(tmp_path):
    script = f"""
import sys
from pathlib import Path
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.people.faces import link
if len(sys.argv) > 1:
    import subprocess
    subprocess.Popen = None
[(_, result)] = measure_all([Request(Path({str(write_interview(tmp_path / "a.mkv", 1))!r}))])
print(len(link(result.faces)), [name for name in ("av", "cv2", "mediapipe") if name in sys.modules])
"""
    (tmp_path / "script.py").write_text(script)
    for arguments in ([tmp_path / "script.py"], ["-", "with no workers"]):
        run = subprocess.run([sys.executable, *arguments], input=script, capture_output=True, text=True, check=False)
        assert (run.stdout, run.stderr) == ("1 []\n", "")
