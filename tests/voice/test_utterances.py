from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.voice.extract import find_utterances, measure_utterances, measure_voice
from semo_av.voice.segmenter import LONGEST_S, WARM_UP_S, Segmenter, Utterance
from tests.support.voice import RATE_HZ, in_a_room, silence, speech

TIME_S = np.arange(4 * RATE_HZ) / RATE_HZ
PHRASE = speech((130, 170, 120, 160, 105))
TUNE_HZ = 220 * 2 ** (np.array([0, 4, 7, 12, 7, 4, 2, 5])[(TIME_S * 2).astype(int)] / 12)


def spans(samples):
    voice = measure_voice([samples])
    return np.column_stack([voice.start_s, voice.end_s])


def noise(slope):
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=len(TIME_S)))
    samples = np.fft.irfft(spectrum * np.arange(80, len(spectrum) + 80.0) ** -slope)
    return samples / samples.std()


def tone(hz, harmonics=1):
    angle = 2 * np.pi * np.cumsum(hz + 0 * TIME_S) / RATE_HZ
    return sum(np.sin(h * angle) / h for h in range(1, harmonics + 1))


@pytest.mark.parametrize(
    "background",
    [0 * TIME_S, 1e-4 * noise(0), 1e-2 * noise(0), 1e-2 * noise(0.5), 1e-2 * tone(50, 8) + 1e-4 * noise(0)],
    ids=["digital silence", "quiet room", "hiss", "pink noise", "hum"],
)
def test_utterances_are_found_where_they_are(background):
    samples = np.concatenate([silence(1), PHRASE, silence(0.8), PHRASE, silence(2.2)]) + np.tile(background, 2)
    assert spans(samples) == pytest.approx(np.array([[1, 3], [3.8, 5.8]]), abs=0.1)


def test_speech_may_run_from_the_first_sample_to_the_last():
    assert spans(PHRASE[2000:-2000]) == pytest.approx(np.array([[0, 1.75]]), abs=0.03)


def test_quiet_speech_after_loud_is_measured_as_well():
    voice = measure_voice([in_a_room(silence(0.5), PHRASE * 10, silence(0.6), PHRASE / 30, silence(0.5), noise=1e-6)])
    assert voice.start_s == pytest.approx([0.5, 3.1], abs=0.05)
    assert voice.cues[0, :3] == pytest.approx(voice.cues[1, :3], abs=0.1)


@pytest.mark.parametrize(
    "sound",
    [
        *(0 * TIME_S, 0 * TIME_S + 0.5, noise(0), noise(0.5), noise(1), tone(50, 12), tone(120, 20), tone(440)),
        *(tone(200 + 100 * TIME_S), tone(TUNE_HZ, 6), tone(TUNE_HZ, 4) + tone(TUNE_HZ * 1.26, 4)),
    ],
    ids=["silence", "offset", "white", "pink", "brown", "hum", "buzz", "tone", "sweep", "tune", "chords"],
)
@pytest.mark.parametrize("envelope", [1, np.exp(-8 * (TIME_S % 0.5))], ids=["steady", "struck"])
def test_what_is_no_voice_gives_no_utterance(sound, envelope):
    assert not len(spans(np.concatenate([silence(0.5), 0.1 * sound * envelope, silence(0.5)])))


@pytest.mark.parametrize("samples", [PHRASE[:0], PHRASE[:1], PHRASE[2000:2700], np.full(RATE_HZ, np.nan)])
def test_too_little_sound_gives_no_utterance(samples):
    assert not len(spans(samples))


def test_a_bar_that_passes_for_a_voice_alone_does_not_in_the_middle_of_a_tune():
    bar, tune = speech((130, 170, 120, 160, 105), vowels="eu"), 0.05 * tone(TUNE_HZ, 6)

    def counted(middle, pause_s):
        starts_s = (0, 4 + pause_s, 6 + 2 * pause_s)
        return len(measure_utterances(map(Utterance, starts_s, (tune, middle, tune))).start_s)

    assert (counted(bar, 1), counted(bar, 0), counted(PHRASE, 0)) == (1, 0, 1)


def test_song_is_a_voice(data):
    songs = sorted((data / "ravdess").glob("*/03-02-*"))[::50]
    assert songs and all(len(measure_voice(read_samples(probe(path))).start_s) for path in songs)


def test_an_utterance_is_handed_over_soon_after_its_end():
    segmenter, blocks = Segmenter(), in_a_room(silence(0.5), PHRASE, silence(1)).reshape(-1, 160)
    [handed_s] = [(at + 1) / 100 for at, block in enumerate(blocks) if segmenter.push(block)]
    assert 2.5 < handed_s <= 2.9


def test_unbroken_speech_is_cut_between_syllables_and_none_is_lost():
    found = spans(in_a_room(*[PHRASE] * 13))
    assert np.diff(found).max() <= 10
    assert np.diff(found).sum() == pytest.approx(26, abs=0.15)
    assert found[:-1, 1] * 4 == pytest.approx(np.round(found[:-1, 1] * 4), abs=0.2)


@settings(max_examples=12)
@given(seed=st.integers(0, 10_000), block=st.integers(900, 200_000), chunk_s=st.sampled_from([7, 13, 20]))
def test_blocks_and_chunks_change_nothing(seed, block, chunk_s):
    random = np.random.default_rng(seed)
    parts = [
        part
        for _ in range(22)
        for part in (PHRASE * 10 ** random.uniform(-1, 0.5), silence(random.choice([0, 0, 0, 0.1, 0.35, 0.5, 1.5])))
    ]
    samples = in_a_room(*parts, noise=2e-4, seed=seed)

    def read(from_s, to_s):
        start_s = max(from_s - WARM_UP_S, 0)
        offered = samples[round(start_s * RATE_HZ) : round((to_s + LONGEST_S) * RATE_HZ)]
        blocks = (offered[at : at + block] for at in range(0, len(offered), block))
        return [(found.start_s, found.end_s) for found in find_utterances(blocks, start_s, (from_s, to_s))]

    whole = [(found.start_s, found.end_s) for found in find_utterances([samples], 0, (0, np.inf))]
    edges = range(0, len(samples) // RATE_HZ + chunk_s + 1, chunk_s)
    assert len(whole) > 4
    assert [span for edge in pairwise(edges) for span in read(*edge)] == whole
