"""Recognised words, the English text encoder, and the dual recurrent encoder."""

import numpy as np
import pandas as pd
import pytest
from scipy.io import wavfile

import semo_av
from examples.make_demo import SCENES
from semo_av.errors import UsageError
from semo_av.models.neural.words import split_words
from semo_av.voice.segmenter import Utterance
from tests.conftest import ROOT
from tests.support.study import PEOPLE, RATE, run_evaluation, vowels

DEMO = ROOT / "examples" / "demo.mp4"


def melody(length_s=4):
    time_s = np.arange(length_s * RATE) / RATE
    phase = 2 * np.pi * np.cumsum(220 * 2 ** (np.array([0, 4, 7, 12])[(3 * time_s).astype(int) % 4] / 12)) / RATE
    return (0.1 * sum(np.sin(k * phase) / k for k in range(1, 7)) * np.exp(-4 * (time_s % (1 / 3)))).astype(np.float32)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[laughs] Don’t, Sam!", ["don't", "sam", "!"]),
        ("'Ko\u0308nnte' es?", ["könnte", "es", "?"]),
        ("আমি ভালো।", ["আমি", "ভালো"]),
        ("好的ok", ["好", "的", "ok"]),
    ],
)
def test_words_of_several_scripts(text, words):
    assert split_words(text) == words


def test_recognised_words_are_timed_and_weigh_as_evidence(tiny, no_workers):
    analysis = semo_av.analyze(DEMO, modality="voice", transcribe=True, recognizer=tiny)
    said = analysis.segments["transcript"].fillna("").str.casefold()
    assert [word in text for word, text in zip(["recording", "lovely", "really", "over"], said, strict=True)] == [
        True
    ] * 4
    lines = analysis.transcript
    assert set(lines["language"]) == {"en"}
    assert lines["start_s"].iloc[0] == pytest.approx(0.6, abs=0.2)
    assert SCENES[-1].start_s + 1.5 < lines["end_s"].iloc[-1] < SCENES[-1].end_s
    assert analysis.reasons.query("source == 'text_encoder'")["segment"].tolist() == [1, 2, 3, 4]
    with pytest.raises(UsageError, match="unknown language code 'english'"):
        semo_av.analyze(DEMO, transcribe=True, recognizer=tiny, language="English")


def test_silence_and_music_give_no_words(tiny, tmp_path, no_workers):
    from semo_av.voice.neural.recognition import transcribe

    wavfile.write(tmp_path / "music.wav", RATE, np.pad(melody(), 3 * RATE))
    analysis = semo_av.analyze(tmp_path / "music.wav", transcribe=True, recognizer=tiny)
    assert (len(analysis.transcript), analysis.summary["status"][0]) == (0, "no_evidence")
    # Music that passed for a voice would meet the recogniser's own doubts.
    assert not transcribe([Utterance(0.0, melody())], tiny)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "clip.wav"
    wavfile.write(path, RATE, vowels(150, "neutral", np.random.default_rng(0)))
    return path


def word_scores(folder, clip, texts, **options):
    """What the words add to each emotion, for each text."""
    pd.DataFrame({"path": clip, "transcript": texts}).to_csv(folder / "study.csv", index=False)
    tracks = semo_av.analyze(folder / "study.csv", transcribe=True, **options).recordings[0].tracks
    parts = [next(part for part in track.verdict.parts if part.source == "text_encoder") for track in tracks]
    return pd.DataFrame([part.reliability[0] * part.scores[0] for part in parts], columns=tracks[0].verdict.emotions)


def test_english_words_are_evidence_plain_ones_little_and_other_languages_none(tiny, clip, tmp_path):
    worded = {"I am so scared.": "fear", "That is disgusting.": "disgust", "I love this!": "happiness"}
    worded |= {"I miss her, I am so sad.": "sadness", "Shut up, you idiot!": "anger"}
    foreign = ["Ich bin so traurig, die Welt ist mir egal.", "No. No me gusta nada, estoy muy triste.", "我很难过"]
    scores = word_scores(tmp_path, clip, [*worded, "The box is on the table.", *foreign], recognizer=tiny)
    assert scores[:5].idxmax(axis=1).tolist() == [*worded.values()]
    assert np.ptp(scores.iloc[5]) < 0.6 < np.ptp(scores[:5], axis=1).min() / 2
    assert not scores[6:].to_numpy().any()
    assert not word_scores(tmp_path, clip, ["I love this!"], recognizer=tiny, language="de").to_numpy().any()


@pytest.fixture(scope="module")
def worded_study(tmp_path_factory):
    """Synthetic: the words say whether the emotion is pleasant, and the tone whether it is aroused."""
    folder, random, rows = tmp_path_factory.mktemp("worded"), np.random.default_rng(0), []
    kinds = {"happiness": "anger", "anger": "anger", "calm": "sadness", "sadness": "sadness"}
    for person, pitch_hz in PEOPLE.items():
        for emotion in [*kinds] * 2:
            word = random.choice(["lovely", "great"] if emotion in ("happiness", "calm") else ["awful", "terrible"])
            wavfile.write(path := folder / f"{len(rows)}.wav", RATE, vowels(pitch_hz, kinds[emotion], random, 0.7))
            rows.append((str(path), person, emotion, f"It was {word}.", "test" if person > "04" else "train"))
    return pd.DataFrame(rows, columns=["path", "person", "emotion", "transcript", "split"])


def test_the_joined_encoder_beats_both_halves(extra, cli, worded_study, tmp_path):
    metrics = run_evaluation(cli, tmp_path, worded_study, "--train", "--split", "split", "--model", "dual-encoder")[0]
    uar = {name: metrics["conditions"][f"{name}_encoder"]["uar"] for name in ("audio", "text", "dual")}
    assert uar["dual"] >= 0.85 > 0.7 > max(uar["audio"], uar["text"])


def test_a_trained_encoder_is_saved_and_used(extra, cli, worded_study, tmp_path):
    few = worded_study.query("person < '03'")
    options = "--model", "text-encoder"
    assert (
        "needs words"
        in run_evaluation(cli, tmp_path, few.drop(columns="transcript"), *options, command="train", status=1)[2]
    )
    run_evaluation(cli, tmp_path, few, "--model", "dual-encoder", command="train")
    reasons = semo_av.analyze(tmp_path / "manifest.csv", model=tmp_path / "out", jobs=1).reasons
    assert {"audio_encoder", "text_encoder", "dual_encoder"} <= set(reasons["source"])
