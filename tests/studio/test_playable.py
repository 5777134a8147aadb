import av
import numpy as np
import pytest

from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from tests.support.media import card, cards, warble, write_media

LATE = {"times_s": [5 + index / 25 for index in range(50)]}


def test_a_file_that_browsers_play_is_not_copied(client):
    assert client.post("playable", path="demo.mp4")["copy"] is None
    assert client.post("playable", path="low.flac")["copy"] is None


@pytest.mark.parametrize(
    ("name", "video", "audio", "stretch"),
    [
        ("late.mkv", LATE | {"options": {"bf": "2"}}, {"start_s": 5}, {}),
        ("late.mp4", LATE, {"codec": "aac", "start_s": 5}, {}),
        ("dolby.mp4", {}, {"codec": "ac3", "rate": 48_000}, {}),
        ("old.avi", {"codec": "mpeg4"}, {"codec": "pcm_s16le"}, {"start_s": 0.6, "end_s": 1.6}),
        ("refused.mp4", {}, {"codec": "aac"}, {"refused": True}),
    ],
)
def test_a_copy_shows_and_sounds_as_the_recording_does_at_each_time(client, tmp_path, name, video, audio, stretch):
    original = probe(write_media(client.folder / name, cards(2), warble(2), video=video, audio=audio))
    answer = client.post("playable", path=name, **stretch)
    (file := tmp_path / "copy.mp4").write_bytes(client.http.get(f"api/copies/{answer['copy']}").content)
    with av.open(file) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
    copy, offset_s = probe(file), answer["offset_s"]
    assert abs(copy.origin_s) < 0.03 and copy.duration_s == pytest.approx(stretch.get("end_s", 2) - offset_s, abs=0.1)
    frame = next(read_frames(copy, 0.39))
    assert frame.rgb()[..., 2].mean() == pytest.approx(card(offset_s + 0.4)[..., 2].mean(), abs=6)
    sounds = [
        np.concatenate([*read_samples(info, at_s + 0.3, at_s + 0.8)])
        for info, at_s in ((copy, 0), (original, offset_s))
    ]
    assert np.corrcoef(*sounds)[0, 1] > 0.9
