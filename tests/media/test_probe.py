"""Names, bad files and limits."""

import os
import socket
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from semo_av.errors import InputError
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from tests.support.media import card, cards, replace_bytes, truncate, warble, write_media

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names or files")


@pytest.mark.parametrize(
    "name",
    ["two words", "Zoë é", "面接 مقابلة", "100%", "take%03d", "-i", "a#b&c"]
    + [pytest.param(name, marks=posix_only) for name in ("10:30", "pipe:0", "concat:other.mp4|other", "file:other")],
)
def test_a_name_is_only_a_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_media(Path("other.mp4"), cards(0.2))
    video = write_media(Path("a.mp4"), cards(0.4)).rename(f"{name}.MP4")
    Image.fromarray(card()).save(f"{name}.png")
    assert len(list(read_frames(probe(video)))) == 10
    assert np.array_equal(next(read_frames(probe(Path(f"{name}.png")))).rgb(), card())


@pytest.mark.parametrize("suffix", [".mp4", ".m3u8", ".ffconcat", ".png"])
@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:{port}/other.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file_and_no_connection(script, suffix, tmp_path):
    write_media(tmp_path / "other.ts", cards(1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        path = tmp_path / f"list{suffix}"
        path.write_text(script.format(port=server.getsockname()[1]))
        with pytest.raises(InputError, match="in a format that semo-av reads"):
            probe(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "No such file|cannot find"),
        ("a.mp4", Path.touch, "empty"),
        ("a.mp4", lambda path: path.write_text("not a video\n" * 99), "not a video"),
        ("a.txt", lambda path: path.write_text("a transcript\n" * 99), "not a video"),
        ("a.mp3", lambda path: path.write_text("<html>not found</html>\n" * 99), "not a video|holds no"),
        ("a.jpg", lambda path: path.write_text("text"), "not a picture"),
        ("a.mp4", lambda path: truncate(write_media(path, cards(1)), 0.5), "index is missing"),
        (
            "a.wav",
            lambda path: path.write_bytes(
                write_media(path, samples=warble(1), audio={"codec": "pcm_u8"}).read_bytes()[:78]
            ),
            "holds no",
        ),
        ("a.png", lambda path: Image.fromarray(card()).save(path) or truncate(path, 0.5), "truncated"),
        ("a.png", lambda path: Image.new("1", (9000, 8000)).save(path), "9000×8000; the limit is 64 megapixels"),
        ("a.pgm", lambda path: path.write_bytes(b"P5 60000 60000 255 "), "limit of 64 megapixels"),
        ("a.mkv", lambda path: write_media(path, [card(0, 16400, 2)], video={"codec": "ffv1"}), "16384 pixels a side"),
        ("a.y4m", lambda path: path.write_bytes(b"YUV4MPEG2 W12000 H12000 F25:1\nFRAME\n"), "64 megapixels"),
        ("a.mkv", lambda path: write_media(path, cards(0.08), video={"times_s": [0, 2e5]}), "the limit is 48"),
        (
            "a.mp4",
            lambda path: replace_bytes(write_media(path, [card()], format="mp4"), b"ftypisom", b"ftypheic"),
            "HEIC",
        ),
        ("a", Path.mkdir, "not one sequence"),
        pytest.param("a.wav", lambda path: os.mkfifo(path), "not a regular file", marks=posix_only),
    ],
)
def test_bad_input_is_refused_with_its_name_and_the_cause(name, make, cause, tmp_path, capfd):
    make(tmp_path / name)
    with pytest.raises(InputError, match=cause) as raised:
        probe(tmp_path / name)
    assert str(raised.value).startswith(f"{tmp_path / name}: ")
    assert capfd.readouterr() == ("", "")


@pytest.fixture(scope="module", params=["a.mp4", "a.mkv", "a.avi", "a.ts"])
def clean(request, tmp_path_factory):
    return write_media(
        tmp_path_factory.mktemp("clean") / request.param, cards(0.4), warble(0.4), audio={"codec": "aac"}
    )


@given(seed=st.integers(0, 10**6))
def test_a_corrupted_file_is_read_in_order_or_refused(clean, seed):
    generator = np.random.default_rng(seed)
    content = np.frombuffer(clean.read_bytes(), np.uint8).copy()
    content[generator.integers(0, len(content), 30)] = generator.integers(0, 256, 30)
    path = clean.with_stem("corrupted")
    path.write_bytes(content.tobytes())
    try:
        info = probe(path)
        frames = [(frame.time_s, frame.rgb(size=(8, 8)).shape) for frame in read_frames(info)]
        assert all(np.isfinite(block).all() for block in read_samples(info, end_s=2))
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert frames == sorted(set(frames))
