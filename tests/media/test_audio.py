import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.errors import InputError
from semo_av.media.audio import read_samples, to_mono_16k
from semo_av.media.probe import probe
from tests.support.media import RATE, odd_sounds, truncate, warble, write_media


def read(path, *span_s, **options):
    blocks = list(read_samples(probe(path), *span_s, **options))
    assert all(block.dtype == np.float32 for block in blocks)
    return np.concatenate(blocks)


def error(samples, expected):
    return np.sqrt(np.mean((samples[: len(expected)] - expected) ** 2))


@pytest.mark.parametrize("name", odd_sounds())
def test_an_odd_sound_file_gives_the_clean_samples(name, tmp_path):
    path = odd_sounds()[name](tmp_path, warble(2))
    info = probe(path)
    assert (info.kind, info.width, info.missing_s) == ("audio", 0, 0)
    assert info.duration_s == pytest.approx(2, abs=0.05)
    assert error(read(path), warble(2)) < 0.015


@pytest.mark.parametrize(
    ("name", "audio"),
    [
        ("a.wav", {"codec": "pcm_s16le", "rate": 44_100}),
        ("a.flac", {}),
        ("a.mp3", {"codec": "libmp3lame", "bit_rate": 96_000}),
        ("a.m4a", {"codec": "aac", "bit_rate": 96_000}),
        ("a.opus", {"codec": "libopus", "bit_rate": 64_000}),
    ],
)
def test_a_range_holds_the_same_samples_as_a_whole_read(name, audio, tmp_path):
    path = write_media(tmp_path / name, samples=warble(8), audio=audio)
    whole = read(path)
    for start_s in (0.1, 3.0, 6.37):
        part = read(path, start_s, start_s + 1.5)
        assert len(part) == 1.5 * RATE
        assert error(whole[round(start_s * RATE) :], part) < 0.02


def test_another_rate_keeps_the_clock(tmp_path):
    samples = read(write_media(tmp_path / "a.flac", samples=warble(2)), 0.5, 1.5, rate_hz=3 * RATE)
    assert len(samples) == 3 * RATE
    assert error(warble(2)[RATE // 2 :], samples[::3]) < 0.001


def test_a_gap_becomes_silence_and_later_sound_keeps_its_time(tmp_path):
    path = write_media(tmp_path / "a.mka", samples=warble(4), audio={"codec": "pcm_s16le", "gap_s": (1, 2.5)})
    samples = read(path)
    assert not samples[round(1.1 * RATE) : round(2.5 * RATE)].any()
    assert error(samples[3 * RATE :], warble(4)[3 * RATE :]) < 0.001


def test_two_microphones_are_both_heard_and_can_be_chosen(tmp_path):
    first = np.arange(40 * RATE) < 35 * RATE
    channels = warble(40) * [first, ~first]
    path = write_media(tmp_path / "a.wav", samples=channels, audio={"codec": "pcm_s16le"})
    assert error(read(path), warble(40)) < 0.001
    assert error(read(path, channel=2), channels[1]) < 0.001
    with pytest.raises(InputError, match="no channel 3"):
        read(path, channel=3)


@pytest.mark.parametrize("gain", [1, 0.003])
def test_opposite_phase_is_found_after_a_long_silence(gain, tmp_path):
    sound = gain * np.concatenate([np.zeros(40 * RATE), warble(1)])
    path = write_media(tmp_path / "a.wav", samples=[sound, -sound], audio={"codec": "pcm_f32le"})
    np.testing.assert_allclose(read(path), sound, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.wav", "pcm_s16le"),
        ("a.wav", "pcm_s24le"),
        ("a.wav", "pcm_f32le"),
        ("a.flac", "flac"),
        ("a.mp3", "libmp3lame"),
    ],
)
def test_a_truncated_sound_keeps_what_decodes_and_tells_the_rest(name, codec, tmp_path):
    path = truncate(write_media(tmp_path / name, samples=warble(6), audio={"codec": codec}), 0.5)
    samples = read(path)
    assert 2 < len(samples) / RATE < 3.3
    assert error(warble(6), samples[:-1000]) < 0.02
    assert probe(path).missing_s == pytest.approx(6 - len(samples) / RATE, abs=0.15)


@pytest.mark.parametrize(
    ("form", "codec"), [("wav", "pcm_s16le"), ("adts", "aac"), ("mp3", "libmp3lame"), ("flac", "flac")]
)
def test_a_file_that_states_no_length_is_whole(form, codec, tmp_path):
    sound = np.concatenate([np.zeros(3 * RATE), warble(3)])
    info = probe(write_media(tmp_path / "a", samples=sound, audio={"codec": codec}, streamed=True, format=form))
    assert (info.duration_s, info.missing_s) == (pytest.approx(6, abs=0.15), 0)


@pytest.mark.parametrize(
    "convert",
    [
        lambda sound: sound.astype(np.float64),
        lambda sound: (sound * 2**15).astype(np.int16),
        lambda sound: (sound * 2**15).astype(int).tolist(),
        lambda sound: (sound * 2**23).astype(np.int32),
        lambda sound: (sound * 2**31).astype(np.int32),
        lambda sound: (sound * 128 + 128.5).astype(np.uint8),
        lambda sound: np.stack([sound, -sound]),
        lambda sound: np.stack([0 * sound, sound * 2**15], axis=1).astype(np.int16),
    ],
)
def test_arrays_give_the_same_samples(convert):
    assert error(to_mono_16k(convert(warble(1)), RATE), warble(1)) < 0.005


@given(st.sampled_from([8_000, 11_025, 22_050, 44_100, 48_000, 96_000]), st.floats(80, 3000))
def test_resampling_keeps_a_tone_in_phase(rate_hz, tone_hz):
    def tone(rate_hz):
        return np.sin(2 * np.pi * tone_hz * np.arange(rate_hz // 5) / rate_hz)

    np.testing.assert_allclose(to_mono_16k(tone(rate_hz), rate_hz)[100:-100], tone(RATE)[100:-100], atol=0.01)


@pytest.mark.parametrize(
    ("samples", "rate_hz", "cause"),
    [
        (np.zeros((2, 2, 2)), RATE, "dimensions"),
        (["a"], RATE, "numbers"),
        ([0.1], 44.1, "sample rate"),
        (np.zeros((99, 99)), RATE, "channels"),
    ],
)
def test_an_array_that_is_not_sound_is_refused(samples, rate_hz, cause):
    with pytest.raises(InputError, match=cause):
        to_mono_16k(samples, rate_hz)
