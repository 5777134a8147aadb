"""Through the whole product, an odd file gives what the clean one does. The scene is synthetic."""

import numpy as np
import pytest
from PIL import Image

import semo_av
from semo_av.emotions import EMOTIONS
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from tests.support.media import RATE, demo_scene, odd_sounds, odd_videos, truncate, write_media

SCORES = [f"p_{emotion}" for emotion in EMOTIONS]
LOSSY = ("cover art", "AAC", "Opus", "8000 Hz", "11025 Hz", "pcm_u8")


def analyze(path, prior=None):
    return semo_av.analyze(path, fps=5, jobs=2, prior=prior)


def assert_same_times(odd, clean):
    assert odd.summary.status.item() == "ok"
    assert odd.summary.coverage.item() == pytest.approx(clean.summary.coverage.item(), abs=0.03)
    speech_s = [analysis.segments.dropna(subset="voice_emotion")[["start_s", "end_s"]] for analysis in (odd, clean)]
    np.testing.assert_allclose(*speech_s, atol=0.03)


def assert_same_scores(odd, clean, tolerance):
    np.testing.assert_allclose(odd.summary[SCORES], clean.summary[SCORES], atol=tolerance)


@pytest.fixture(scope="module")
def clean_video(tmp_path_factory):
    return analyze(write_media(tmp_path_factory.mktemp("clean") / "a.mp4", *demo_scene()))


@pytest.fixture(scope="module")
def clean_sound(tmp_path_factory):
    return analyze(write_media(tmp_path_factory.mktemp("clean") / "a.flac", samples=demo_scene()[1]))


@pytest.mark.parametrize("name", odd_videos())
def test_videos(name, clean_video, tmp_path):
    odd = analyze(odd_videos()[name](tmp_path, *demo_scene()))
    assert_same_times(odd, clean_video)
    assert odd.summary.emotion.item() == clean_video.summary.emotion.item()
    assert odd.summary.face_emotion.item() == "happiness"
    assert_same_scores(odd, clean_video, 0.2)  # Each is compressed afresh, which moves the landmarks a little.
    np.testing.assert_allclose(odd.frames.time_s, clean_video.frames.time_s, atol=0.002)
    for column in ("mouth_width", "head_roll", "inner_brow_height"):
        assert np.abs(odd.frames[column] - clean_video.frames[column]).mean() < 2.5


@pytest.mark.parametrize("name", odd_sounds())
def test_sounds(name, clean_sound, tmp_path):
    odd = analyze(odd_sounds()[name](tmp_path, demo_scene()[1]))
    assert_same_times(odd, clean_sound)
    assert odd.summary.emotion.item() == clean_sound.summary.emotion.item()
    # Without a prior, the probabilities show what the format does to the evidence alone.
    evidence = (analyze(one.summary.path.item(), "balanced") for one in (odd, clean_sound))
    assert_same_scores(*evidence, 0.12 if name in LOSSY else 0.01)
    for column in ("pitch_level", "intensity"):
        assert odd.summary[column].item() == pytest.approx(clean_sound.summary[column].item(), abs=0.5)


@pytest.mark.parametrize("name", ["8000 Hz", "pcm_u8"])
def test_real_speech_keeps_its_verdict_in_a_poor_format_unless_it_is_a_near_tie(name, data, tmp_path):
    paths = {"clean": [], "poor": []}
    for clip in sorted((data / "ravdess").glob("*/03-01-*"))[::37]:
        samples = np.concatenate(list(read_samples(probe(clip))))
        samples *= 0.7 / np.abs(samples).max()
        (folder := tmp_path / clip.stem).mkdir()
        paths["clean"].append(write_media(folder / "clean.flac", samples=samples))
        paths["poor"].append(odd_sounds()[name](folder, samples))
    clean, poor = (analyze(files).summary for files in paths.values())
    second, first = np.sort(clean[SCORES])[:, -2:].T
    clear = first - second > 0.15
    assert clear.sum() > 15
    assert list(poor.emotion[clear]) == list(clean.emotion[clear])


def test_an_integer_array(clean_sound):
    analysis = semo_av.analyze_samples((demo_scene()[1] * 32767).astype(np.int16), RATE)
    assert_same_times(analysis, clean_sound)
    assert_same_scores(analysis, clean_sound, 0.03)


def test_pictures(tmp_path):
    smile = Image.fromarray(demo_scene()[0][-10])
    exif = Image.Exif()
    exif[0x0112] = 6
    smile.save(tmp_path / "clean.png")
    smile.rotate(90, expand=True).save(tmp_path / "turned 100% é.JPG", exif=exif, quality=95)
    smile.convert("RGBA").save(tmp_path / "alpha.png")
    smile.convert("L").save(tmp_path / "grey.png")
    Image.fromarray(np.asarray(smile.convert("L")).astype(np.uint16) * 257).save(tmp_path / "deep.png")
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    assert list(analyze(tmp_path).summary.emotion) == ["happiness"] * 5


def test_music_alone_leaves_the_verdict_to_the_face(tmp_path):
    time_s = np.arange(round(3.2 * RATE)) / RATE
    root_hz = np.array([220, 247, 196, 262, 220, 165, 196])[(2 * time_s).astype(int)]
    notes = [
        np.sin(2 * np.pi * root_hz * step * partial * time_s) / partial
        for step in (1, 1.26, 1.5)
        for partial in (1, 2, 3)
    ]
    music = 0.1 * np.sum(notes, axis=0) * np.exp(-5 * (time_s % 0.5))
    [row] = analyze(write_media(tmp_path / "a.mp4", demo_scene()[0], music)).summary.itertuples()
    assert (row.emotion, row.voice_coverage, row.face_coverage) == ("happiness", 0, pytest.approx(1, abs=0.05))


def test_a_truncated_video_is_judged_on_what_is_left(tmp_path):
    [row] = analyze(truncate(write_media(tmp_path / "a.mkv", *demo_scene()), 0.7)).summary.itertuples()
    assert (row.status, row.emotion) == ("ok", "happiness")
    assert 0.5 < row.missing_s < 1.5 and "truncated" in row.message
