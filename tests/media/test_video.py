import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.errors import InputError
from semo_av.media import video as video_module
from semo_av.media.audio import read_samples
from semo_av.media.info import Damage
from semo_av.media.probe import probe
from semo_av.media.video import frame_from_array, key_frames_before, read_frames
from tests.support.media import (
    B_FRAMES,
    FPS,
    RATE,
    card,
    cards,
    join_videos,
    odd_videos,
    replace_bytes,
    truncate,
    warble,
    write_media,
)


def difference(image, expected):
    return np.abs(image.astype(float) - expected).mean()


@pytest.mark.parametrize("name", odd_videos())
def test_an_odd_video_gives_the_clean_times_pixels_and_samples(name, tmp_path):
    sound = warble(2) * (np.arange(2 * RATE) >= RATE // 2)
    info = probe(odd_videos()[name](tmp_path, cards(2), sound))

    assert (info.kind, info.missing_s) == ("video", 0)
    assert info.duration_s == pytest.approx(2, abs=0.1)
    assert info.width / info.height == pytest.approx(1.5, abs=0.01)
    frames = list(read_frames(info, fps=5))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(10) / 5, abs=1e-3)
    for frame in frames:
        assert (frame.width, frame.height) == (info.width, info.height)
        assert difference(frame.rgb(size=(96, 64)), card(frame.time_s)) < 2.5
    samples = np.concatenate(list(read_samples(info)))[: len(sound)]
    assert len(samples) > 1.98 * RATE
    lag = np.correlate(samples[RATE - 800 : RATE + 8800], sound[RATE : RATE + 8000]).argmax() - 800
    assert abs(lag) <= RATE / 1000
    assert np.abs(samples[: round(0.4 * RATE)]).max() < 0.01


@pytest.mark.parametrize(
    ("name", "video", "container"),
    [
        ("a.mp4", {"options": B_FRAMES}, {}),
        ("a.mkv", {"options": B_FRAMES, "fps": 30}, {}),
        ("a.ts", {"options": B_FRAMES}, {}),
        ("a.flv", {"options": B_FRAMES}, {}),
        ("a.avi", {"options": B_FRAMES}, {}),
        ("a.avi", {"codec": "mpeg4"}, {}),
        ("a.mpg", {"codec": "mpeg2video"}, {}),
        ("open.mp4", {"options": {"g": "25", "x264-params": "open-gop=1:b-adapt=0:scenecut=0"}}, {}),
        ("a.webm", {"codec": "libvpx", "gop_size": 30}, {"streamed": True, "format": "webm"}),
    ],
)
@pytest.mark.parametrize("fps", [None, 7])
def test_ranges_and_sampling_pick_from_the_frames_of_one_whole_read(name, video, container, fps, tmp_path):
    info = probe(write_media(tmp_path / name, cards(4.8), video=video, **container))
    every = {frame.time_s: frame.rgb() for frame in read_frames(info)}
    assert list(every) == pytest.approx(np.arange(120) / video.get("fps", FPS), abs=1e-3)

    edges_s = sorted({0, 0.55, 1.3, *key_frames_before(info, [2.2, 3.5]), np.inf})
    frames = [frame for span in itertools.pairwise(edges_s) for frame in read_frames(info, *span, fps=fps)]

    groups = itertools.groupby(every, lambda time_s: int((time_s + 0.001) * fps) if fps else time_s)
    assert [frame.time_s for frame in frames] == [next(times_s) for _, times_s in groups]
    assert all(np.array_equal(frame.rgb(), every[frame.time_s]) for frame in frames)


def test_a_range_that_starts_on_a_key_frame_decodes_nothing_before_it(tmp_path, monkeypatch):
    info = probe(write_media(tmp_path / "a.mp4", cards(4), video={"options": B_FRAMES}))
    decoded_s, decode_from = [], video_module.decode_from
    monkeypatch.setattr(
        video_module, "decode_from", lambda *args: (decoded_s.append(one[0]) or one for one in decode_from(*args))
    )
    assert [frame.time_s for frame in read_frames(info, 3, fps=2.5)] == [3.2, 3.6]
    assert min(decoded_s) == 3


def test_key_frames_are_found(tmp_path):
    info = probe(write_media(tmp_path / "a.mp4", cards(4), video={"options": B_FRAMES}))
    assert key_frames_before(info, [0.5, 1.5, 3.3]) == [0, 1, 3]


@pytest.mark.parametrize("colorspace", [1, 6, 9])
@pytest.mark.parametrize("color_range", [1, 2])
def test_colours_follow_the_matrix_and_range(colorspace, color_range, tmp_path):
    colours = [(220, 30, 30), (20, 200, 40), (30, 40, 230), (0, 0, 0), (255, 255, 255)]
    images = [np.full((32, 32, 3), colour, np.uint8) for colour in colours]
    video = {"codec": "ffv1", "colorspace": colorspace, "color_range": color_range}
    frames = read_frames(probe(write_media(tmp_path / "a.mkv", images, video=video)))
    np.testing.assert_allclose([frame.rgb()[16, 16].astype(int) for frame in frames], colours, atol=2)


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_high_dynamic_range_looks_like_the_ordinary_picture(transfer, tmp_path):
    colours = np.array([(200, 150, 125), (120, 80, 60), (30, 30, 30), (180, 180, 180)])
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    light = (colours / 255) ** 2.4 @ np.transpose(to_bt2020)
    if transfer == 16:
        power = (light * 203 / 10_000) ** (1305 / 8192)
        coded = ((107 / 128 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    else:
        scene = 0.265 * light ** (1 / 1.2)
        coded = np.where(scene < 1 / 12, np.sqrt(3 * scene), 0.1788 * np.log(np.abs(12 * scene - 0.2847)) + 0.5599)
    images = [np.full((32, 32, 3), np.round(255 * colour), np.uint8) for colour in coded]
    video = {"codec": "ffv1", "pix_fmt": "yuv420p10le", "colorspace": 9, "color_trc": transfer}
    frames = read_frames(probe(write_media(tmp_path / "a.mkv", images, video=video)))
    np.testing.assert_allclose([frame.rgb()[16, 16].astype(int) for frame in frames], colours, atol=7)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.flv"])
def test_a_pause_in_a_screen_recording_is_not_damage(name, tmp_path):
    times_s = [0, 0.04, 0.08, 3, 3.04, 9]
    path = write_media(tmp_path / name, cards(0.24), warble(9), video={"times_s": times_s}, audio={"codec": "aac"})
    info, damage = probe(path), Damage()
    assert [frame.time_s for frame in read_frames(info, damage=damage)] == pytest.approx(times_s)
    assert (damage.lost_s, info.missing_s) == (0, 0)


def test_a_clock_that_jumps_back_is_refused(tmp_path):
    part = write_media(tmp_path / "a.ts", cards(3))
    with pytest.raises(InputError, match="clock jumps back"):
        list(read_frames(probe(join_videos(tmp_path / "both.ts", part, part))))


def test_the_sound_goes_on_where_the_picture_cannot_be_decoded(tmp_path):
    info = probe(replace_bytes(write_media(tmp_path / "a.mkv", cards(1), warble(1)), b"ISO/AVC", b"ISO/XYZ"))
    assert (info.kind, info.channels, info.unreadable) == ("audio", 1, ("picture",))


@pytest.mark.parametrize("pix_fmt", ["yuv444p", "yuv411p", "yuv422p10le", "yuv420p12le", "bgr0"])
def test_pixel_formats(pix_fmt, tmp_path):
    path = write_media(tmp_path / "a.mkv", [card()], video={"codec": "ffv1", "pix_fmt": pix_fmt})
    assert difference(next(read_frames(probe(path))).rgb(), card()) < 2


def test_a_picture_that_changes_shape_is_fitted_and_not_squeezed(tmp_path):
    wide = write_media(tmp_path / "a.ts", cards(0.4), video={"times_s": 1 + np.arange(10) / FPS})
    tall = write_media(tmp_path / "b.ts", [card(0, 64, 128)] * 10, video={"times_s": 1.4 + np.arange(10) / FPS})
    *_, last = read_frames(probe(join_videos(tmp_path / "both.ts", wide, tall)))
    assert difference(last.rgb((32, 0, 64, 64)), card(0, 32, 64)) < 2.5
    assert last.rgb((0, 0, 32, 64)).max() == 0


@given(st.floats(-40, 230), st.floats(-40, 230), st.floats(20, 200), st.integers(16, 96))
def test_a_crop_shows_exactly_its_box(left, top, side, pixels):
    y, x = np.indices((250, 250), np.uint8)
    crop = frame_from_array(np.dstack([x, y, np.full_like(x, 255)]), 0).rgb(
        (left, top, left + side, top + side), (pixels,) * 2
    )
    rows, columns = (np.indices((pixels, pixels)) + 0.5) * side / pixels + np.reshape((top, left), (2, 1, 1))
    beyond = np.maximum(np.abs(rows - 125), np.abs(columns - 125)) - 125
    inner = beyond < -2 * max(side / pixels, 1)
    np.testing.assert_allclose(crop[inner][:, :2], np.column_stack([columns[inner], rows[inner]]) - 0.5, atol=2)
    assert (crop[beyond < -0.01, 2] == 255).all()
    assert not crop[beyond > 0.01].any()


def test_fine_detail_is_averaged_when_scaled_down():
    noise = np.random.default_rng(0).integers(0, 256, (600, 600, 3), np.uint8)
    small = frame_from_array(noise, 0).rgb(size=(100, 100))
    assert small.std() < 1.3 * cv2.resize(noise, (100, 100), interpolation=cv2.INTER_AREA).std()


@pytest.mark.parametrize(
    ("name", "container"),
    [("a.mp4", {"container_options": {"movflags": "faststart"}}), ("a.mkv", {}), ("a.avi", {}), ("a.flv", {})],
)
@pytest.mark.parametrize("seconds", [4, 40])
def test_a_truncated_video_keeps_what_decodes_and_tells_the_rest(name, container, seconds, tmp_path):
    images = list(np.random.default_rng(0).integers(0, 256, (seconds * 5, 32, 32, 3), np.uint8))
    path = write_media(tmp_path / name, images, video={"fps": 5}, **container)
    whole = [frame.rgb() for frame in read_frames(probe(path))]

    info = probe(truncate(path, 0.6))
    kept = [frame.rgb() for frame in read_frames(info)]

    assert 0.4 < len(kept) / len(whole) < 0.7
    assert np.array_equal(kept[:-1], whole[: len(kept) - 1])
    assert info.missing_s == pytest.approx(seconds - len(kept) / 5, abs=0.21)
    assert info.duration_s + info.missing_s == pytest.approx(seconds, abs=0.01)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.flv", "a.avi"])
def test_damage_midway_is_counted_and_decoding_goes_on(name, tmp_path):
    images = list(np.random.default_rng(0).integers(0, 256, (200, 32, 32, 3), np.uint8))
    path = write_media(tmp_path / name, images, video={"gop_size": 5})
    content = bytearray(path.read_bytes())
    start, end = round(0.4 * len(content)), round(0.55 * len(content))
    content[start:end] = b"\xff" * (end - start)
    path.write_bytes(content)

    damage = Damage()
    info = probe(path)
    times_s = [frame.time_s for frame in read_frames(info, damage=damage)]

    assert 150 < len(times_s) < 180
    assert info.missing_s + damage.lost_s == pytest.approx(8 - len(times_s) / FPS, abs=0.3)
