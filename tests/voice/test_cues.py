import csv

import numpy as np
import parselmouth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call

from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extract import measure_voice
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.prosody import measure_prosody, mend_octave_jumps
from tests.support.voice import RATE_HZ, VOWELS, cues_of, in_a_room, silence, speech


def semitones(hz):
    return 12 * np.log2(hz / 100)


@pytest.mark.parametrize("low_hz", [62, 110, 220, 450], ids=["bass", "man", "woman", "child"])
def test_a_rising_fifth_gives_its_pitch_cues(low_hz):
    cues, low = cues_of(speech((low_hz, 1.5 * low_hz))), semitones(low_hz)
    assert cues["pitch_level"] == pytest.approx(low + 3.5, abs=0.2)
    assert cues["pitch_peak"] == pytest.approx(low + 7, abs=0.5)
    assert cues["pitch_ending"] == pytest.approx(low + 7, abs=0.5)
    assert cues["pitch_range"] == pytest.approx(7, abs=0.8)
    assert cues["pitch_rise"] == pytest.approx(7, abs=0.8)
    assert cues["pitch_slope"] == pytest.approx(3.5, abs=0.2)


def test_an_early_peak_is_right_skewed_and_a_late_one_left_skewed():
    early, middle, late = (
        cues_of(speech(contour))["pitch_skew"]
        for contour in ((120, 200, 150, 130, 120), (120, 150, 200, 150, 120), (120, 130, 150, 200, 120))
    )
    assert early > 0.3
    assert middle == pytest.approx(0, abs=0.1)
    assert late == pytest.approx(-early, abs=0.1)


def test_a_glide_to_a_high_peak_is_no_octave_error():
    assert cues_of(speech((130, 150, 130, 130, 390, 390, 130)))["pitch_peak"] == pytest.approx(semitones(390), abs=0.5)


@pytest.mark.parametrize("leap_st", [12, -12, 24])
def test_a_stretch_that_leaps_by_octaves_is_put_back(leap_st):
    true = np.linspace(8, 4, 100)
    tracked = true + leap_st * (np.abs(np.arange(100) - 60) < 6)
    assert mend_octave_jumps(tracked) == pytest.approx(true)


@pytest.mark.parametrize("syllables", [5, 8, 13])
def test_syllables_are_counted(syllables):
    cues = cues_of(speech(syllables=syllables))
    assert cues["syllables"] == syllables
    assert cues["speech_rate"] == pytest.approx(syllables / 2, rel=0.06)


def test_syllable_counts_follow_the_emodb_annotation(data):
    with (data / "emodb" / "syllables.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))[::3]
    voices = (measure_voice(read_samples(probe(data / "emodb" / f"{row['recording']}.flac"))) for row in rows)
    counted = [voice.cues[:, CUE_NAMES.index("syllables")].sum() for voice in voices]
    assert np.corrcoef(counted, [float(row["syllables"]) for row in rows])[0, 1] >= 0.9


@pytest.mark.parametrize("vowel", "aie")
@pytest.mark.parametrize("top_hz", [8000, 3900], ids=["wide band", "telephone"])
def test_formants_are_the_vowels_own(vowel, top_hz):
    spectrum = np.fft.rfft(speech((125, 95), vowels=vowel))
    spectrum[2 * top_hz :] = 0
    found = np.nanmedian(measure_prosody(np.fft.irfft(spectrum)).formants_hz, axis=0)
    assert found == pytest.approx(VOWELS[vowel], rel=0.1)


def test_voice_quality_follows_the_source():
    plain, pressed = cues_of(speech()), cues_of(speech(tilt=0.3))
    rough, breathy = cues_of(speech(jitter=0.06)), cues_of(speech(breath=0.8))
    assert pressed["effort"] > plain["effort"] + 3
    assert pressed["breathiness"] == pytest.approx(plain["breathiness"] - 0.7 * 6, abs=0.5)
    assert rough["jitter"] > 1.5 * plain["jitter"]
    assert breathy["harmonicity"] < plain["harmonicity"] - 3
    assert breathy["shimmer"] > plain["shimmer"]


@pytest.mark.parametrize("voice", [{}, {"jitter": 0.05}, {"breath": 0.5}, {"pitch_hz": (220, 330)}], ids=str)
def test_jitter_and_shimmer_are_what_praat_gives_for_the_utterance(voice):
    samples = in_a_room(silence(0.3), speech(**voice), silence(0.5))
    heard = measure_voice([samples])
    [first], [last] = np.rint(np.array([heard.start_s, heard.end_s]) * RATE_HZ).astype(int)
    sound = parselmouth.Sound(samples[first:last].astype(float), RATE_HZ)
    pulses = call([sound, sound.to_pitch()], "To PointProcess (cc)")
    praats = {
        "jitter": call(pulses, "Get jitter (local)", 0, 0, 0.0001, 0.02, 1.3),
        "shimmer": call([sound, pulses], "Get shimmer (local)", 0, 0, 0.0001, 0.02, 1.3, 1.6),
    }
    for name, share in praats.items():
        assert heard.cues[0, CUE_NAMES.index(name)] == pytest.approx(100 * share, rel=1e-9)
        assert heard.features[0, FEATURE_NAMES.index(name)] == pytest.approx(100 * share, rel=1e-6)


def test_a_faint_second_voice_is_background_and_a_fading_one_is_not():
    near, far = speech((110, 100), seconds=1, syllables=4), speech((260, 240), seconds=1, syllables=4)
    assert cues_of(np.r_[near, silence(0.1), far / 6])["background_share"] == pytest.approx(0.5, abs=0.1)
    assert cues_of(np.r_[near, silence(0.1), near / 6])["background_share"] == 0


@settings(max_examples=8)
@given(gain_db=st.floats(-70, 20), seed=st.integers(0, 100))
def test_gain_changes_the_intensity_and_nothing_else(gain_db, seed):
    samples = in_a_room(silence(0.3), speech(seed=seed), silence(0.4), noise=3e-4)
    plain, scaled = measure_voice([samples]), measure_voice([samples * 10 ** (gain_db / 20)])
    assert len(plain.start_s) == 1
    assert (scaled.start_s, scaled.end_s) == (plain.start_s, plain.end_s)
    assert scaled.cues - plain.cues == pytest.approx(gain_db * (np.array([CUE_NAMES]) == "intensity"), abs=0.02)
    assert scaled.features == pytest.approx(plain.features, abs=0.02)


def test_intensity_is_the_sound_pressure_level_that_praat_assumes():
    samples = speech()
    assert cues_of(samples)["intensity"] == pytest.approx(20 * np.log10(samples.std() / 2e-5), abs=0.5)


@pytest.mark.parametrize("seconds", [0.25, 2, 9])
def test_every_feature_has_a_name_and_a_value(seconds):
    voice = measure_voice([in_a_room(silence(0.2), speech(seconds=seconds, syllables=max(round(seconds * 4), 2)))])
    assert voice.features.shape[1:] == (len(set(FEATURE_NAMES)),)
    assert len(voice.features) and np.isfinite(voice.features).all()


def test_selected_utterances_keep_their_own_contours():
    voice = measure_voice([in_a_room(speech((115, 80, 110)), silence(1), speech((200, 300, 220)), silence(1))])
    first, second = (voice.select(np.arange(2) == at) for at in range(2))
    assert np.nanmax(first.pitch_st) < 3 and np.nanmin(second.pitch_st) > 11
    assert len(second.contour_time_s) == pytest.approx(len(speech()) / RATE_HZ * 100, abs=8)
    assert VoiceMeasures.concatenate([first, second]).contour_time_s == pytest.approx(voice.contour_time_s)
