"""Through `semo_av.analyze`, on the synthetic interview, whose turns are known."""

from pathlib import Path

import av
import numpy as np
import pytest

import semo_av
from benchmarks.conversations import read_sound, take_turns, write_wav
from semo_av.errors import InputError, UsageError
from semo_av.formats.rttm import read_turns
from tests.support.media import RATE, _add_audio

TALK = Path(__file__).parents[2] / "examples" / "conversation.opus"
RTTM = TALK.with_suffix(".rttm")
TURNS = read_turns(RTTM, TALK)
NAMES = ["Interviewer", "Participant"]


@pytest.fixture(scope="module")
def sound():
    return read_sound(TALK)


@pytest.fixture(scope="module")
def apart(sound):
    """Shape (2, samples): each voice by itself."""
    voices = np.zeros((2, len(sound)), np.float32)
    for start_s, end_s, name in TURNS:
        own = slice(round(start_s * RATE), round(end_s * RATE))
        voices[NAMES.index(name), own] = sound[own]
    return voices + np.random.default_rng(0).normal(0, 1e-4, voices.shape).astype(np.float32)


def analyse(*inputs, **options):
    return semo_av.analyze(*inputs, jobs=1, **options)


def manifest(folder, header, *rows, path=TALK):
    (folder / "study.csv").write_text("\n".join([f"path,{header}", *(f"{path},{row}" for row in rows)]))
    return folder / "study.csv"


def assert_true_turns(analysis, shift_s=0.0):
    time_s = np.arange(0, 19, 0.01)

    def speaking(spans_s):
        return np.any([(start_s <= time_s) & (time_s < end_s) for start_s, end_s in spans_s], axis=0)

    for name, result, late_s in zip(NAMES, analysis.recordings[0].tracks, (0, shift_s), strict=True):
        voice = result.case.person.voice
        true = speaking([(start_s + late_s, end_s + late_s) for start_s, end_s, who in TURNS if who == name])
        found = speaking(zip(voice.start_s, voice.end_s, strict=True))
        assert (true & found).sum() / (true | found).sum() > 0.88


@pytest.mark.parametrize("speakers", [None, 2, RTTM])
def test_each_voice_gets_its_own_rows(speakers):
    analysis = analyse(TALK, speakers=speakers)
    assert analysis.summary.speaker.tolist() == [1, 2]
    assert analysis.summary.person.fillna("").tolist() == (NAMES if speakers == RTTM else ["", ""])
    assert np.diff(analysis.summary.pitch_level)[0] > 7
    assert_true_turns(analysis)


def test_sound_in_memory_is_told_apart_alike(sound):
    assert_true_turns(semo_av.analyze_samples(sound, RATE))


def test_a_lone_voice_stays_as_it_is(apart, tmp_path):
    path = write_wav(tmp_path / "alone.wav", apart[1])
    found, told = analyse(path), analyse(path, speakers=1)
    assert found.segments.equals(told.segments) and found.notes == []


def test_of_several_voices_only_the_chosen_one_takes_the_name(tmp_path):
    analysis = analyse(manifest(tmp_path, "person,voice_track", "Ada,", "Bo,2", "Cy,1+2", "Di,3"))
    summary = analysis.summary
    assert summary.person.fillna("").tolist() == ["", "", "Bo", "Cy", "Di"]
    assert summary.speaker[:4].tolist() == [1, 2, 2, 1]
    assert summary.voice_coverage[3] == pytest.approx(summary.voice_coverage[:2].sum(), abs=0.02)
    assert "voice_track" in summary.message[0] and "there is no voice 3; it has 1, 2" in summary.message[4]


def test_a_trial_for_each_turn_is_measured_as_that_turn_s_own_file(sound, tmp_path):
    spans_s = [(6.8, 9.28), (9.28, 12.9)]
    whole = write_wav(tmp_path / "whole.wav", sound)
    clips = [write_wav(tmp_path / f"{a}.wav", sound[round(a * RATE) : round(b * RATE)]) for a, b in spans_s]
    alone = analyse(clips).summary
    (tmp_path / "own.csv").write_text("start,end\n" + "\n".join(f"{a},{b}" for a, b in spans_s))
    study = manifest(tmp_path, "start,end", *(f"{a},{b}" for a, b in spans_s), path=whole)
    for table in (
        analyse(study).summary,
        analyse(study, speakers=1).summary,
        analyse(whole, speakers=1, segments=tmp_path / "own.csv").segments,
    ):
        np.testing.assert_allclose(table.pitch_level, alone.pitch_level, atol=0.3)
    features = semo_av.features(study, groups="pitch", speakers=1, jobs=1).select_dtypes("number")
    assert not np.allclose(features.filter(like="pitch").iloc[0], features.filter(like="pitch").iloc[1], equal_nan=True)


def test_one_trial_does_not_cut_another(tmp_path):
    both = analyse(manifest(tmp_path, "start,end", "3,7", "4,5"), speakers=1, baseline="single").summary
    alone = analyse(TALK, start=3, end=7, speakers=1, baseline="single").summary
    assert both.filter(regex="^p_|^pitch")[:1].equals(alone.filter(regex="^p_|^pitch"))


def test_the_exported_turns_read_back(cli, tmp_path):
    assert cli("analyze", TALK, "-o", tmp_path, "--export", "rttm", "--jobs", 1).status == 0
    again = analyse(TALK, speakers=tmp_path / "conversation" / "speakers.rttm")
    assert again.summary.person.tolist() == ["voice_1", "voice_2"]
    assert_true_turns(again)


def test_subtitles_name_the_voices_and_give_each_their_words(tmp_path):
    cues = (f"00:{a:06.3f} --> 00:{b:06.3f}\n<v {name}>{name[0]}{n}" for n, (a, b, name) in enumerate(TURNS))
    (tmp_path / "talk.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    analysis = analyse(manifest(tmp_path, "person,transcript", "participant,talk.vtt"))
    assert analysis.summary[["person", "transcript"]].values.tolist() == [
        ["Interviewer", "I0 I2 I4"],
        ["participant", "P1 P3 P5"],
    ]


def test_speech_outside_the_given_turns_is_kept(tmp_path):
    (tmp_path / "some.rttm").write_text("\n".join(RTTM.read_text().splitlines()[1::2]))
    analysis = analyse(TALK, speakers=tmp_path / "some.rttm")
    assert analysis.summary.person.fillna("").tolist() == ["Participant", ""]
    assert analysis.summary.voice_coverage.sum() > 0.8 and "outside the given turns" in analysis.notes[0]


@pytest.mark.parametrize(("leak", "gain", "early_s"), [(0, 1, 0.6), (0.15, 1, 0), (0.08, 0.3, 0.6)])
def test_with_one_person_to_a_channel_each_gets_their_own(apart, tmp_path, leak, gain, early_s):
    """The second may start before the first has finished."""
    voices = np.array([apart[0], np.roll(apart[1], -round(early_s * RATE))])
    path = write_wav(tmp_path / "call.wav", ((voices + leak * voices[::-1]) * [[1], [gain]]).T)
    analysis = analyse(path)
    assert_true_turns(analysis, -early_s)
    assert "voice 2 on channel 2" in analysis.notes[0]


def test_one_voice_in_stereo_is_not_two(apart, tmp_path):
    path = write_wav(tmp_path / "room.wav", np.array([apart[0], 0.2 * np.roll(apart[0], 40)]).T)
    assert analyse(path).summary.speaker.tolist() == [1]


def write_tracks(path, *tracks):
    with av.open(path, "w") as output:
        encoders = [_add_audio(output, samples) for samples in tracks]
        output.start_encoding()
        output.mux(sorted((one for encoder in encoders for one in encoder), key=lambda one: one.dts or 0))
    return path


def test_the_speech_is_found_among_sound_tracks(apart, tmp_path):
    hum = 0.05 * np.sin(np.arange(apart.shape[1]) / 20)
    late = write_tracks(tmp_path / "late.mkv", hum, apart[0])
    assert analyse(late).summary.status[0] == "ok" and "number 2 was used" in analyse(late).notes[0]
    assert analyse(late, audio_track=1).summary.status[0] == "no_evidence"
    with pytest.raises(InputError, match="there is no sound track 3; it has 2"):
        analyse(late, audio_track=3)
    each = write_tracks(tmp_path / "each.mkv", *apart)
    for speakers in (None, 1, RTTM):
        assert_true_turns(analyse(each, speakers=speakers))
    assert_true_turns(analyse(write_tracks(tmp_path / "with a mix.mkv", apart.sum(axis=0), *apart)))


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"speakers": 0}, UsageError, "neither a whole number"),
        ({"speakers": "lost.rttm"}, UsageError, "no such file"),
        ({"speakers": 33}, InputError, "at most 32"),
        ({"voice_track": 0}, UsageError, "numbered from 1"),
        ({"voice_track": 1, "modality": "face"}, InputError, "the sound is not analysed"),
    ],
)
def test_senseless_choices_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        analyse(TALK, **options)


def test_real_readers_are_two_and_an_actor_is_one(data, tmp_path):
    readers = [
        np.concatenate([read_sound(path) for path in sorted((data / "librispeech").glob(f"{name}-*"))[:3]])[: 15 * RATE]
        for name in (1998, 3080)
    ]
    takes = sorted((data / "ravdess" / "Actor_02").glob("03-01-*-01-01-01-*"))
    paths = [
        write_wav(tmp_path / "readers.wav", take_turns(readers, 0)[0]),
        write_wav(tmp_path / "actor.wav", np.concatenate([read_sound(path) for path in takes])),
    ]
    assert analyse(paths).summary.speaker.tolist() == [1, 2, 1]


def test_even_a_word_in_mid_sentence_keeps_its_voice(tmp_path):
    rows = (f"{start_s:.1f},{start_s + 0.4:.1f}" for start_s in np.arange(9.5, 12.2, 0.4))
    (tmp_path / "words.csv").write_text("\n".join(["start,end", *rows]))
    assert analyse(TALK, speakers=1, segments=tmp_path / "words.csv").segments.pitch_level.notna().all()


def test_voices_are_numbered_over_the_whole_file_though_a_part_is_asked_for(sound, apart, tmp_path):
    quiet = np.zeros(180 * RATE, np.float32)
    path = write_wav(tmp_path / "long.wav", np.concatenate([apart[1, : 7 * RATE], quiet, sound]))
    summary = analyse(path, start=187).summary
    assert summary.speaker.tolist() == [1, 2] and np.diff(summary.pitch_level)[0] < -7
