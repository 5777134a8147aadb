"""Rebuild the tables of docs/methods/ordinary-speech.md: python -m benchmarks.ordinary_speech DATA [SECTION...]"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.pages import markdown, rebuild
from scripts.build_whisper_head import encoded_takes
from scripts.corpus_listings import ROOT
from scripts.held_out_voice import extracted, left_out, with_whisper, without_fold
from scripts.voice_corpora import FOLDS, ORDINARY, RECORDED, Take, fold_of, measure_takes
from semo_av.analysis.method import Method, load_method
from semo_av.analysis.scoring import Scoring
from semo_av.emotions import NEUTRAL
from semo_av.fusion import winners
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.people.person import TICK_S, Person
from semo_av.voice.extract import measure_voice
from semo_av.voice.measures import VoiceMeasures

_NEGATIVE = ("anger", "disgust", "fear", "sadness")
_PAUSE_S = 0.8
_SESSIONS_A_PERSON, _NEUTRAL_AN_EPISODE = 4, 3
_FAULTS = {
    "tv15": "A second talker 15 dB down",
    "whisper": "Whispered",
    "child": "Made child-like",
    "reverb": "Echoing",
}

Session = tuple[Sequence[Take], Method]
"""Takes that are heard as one recording, and the method that judges them."""


def judged(takes: Sequence[Take], method: Method, *, whole: bool = False) -> pd.DataFrame:
    """The takes as one recording, with a row for each utterance or, with ``whole``, for each take."""
    placed, clock_s = [], 0.0
    for take in takes:
        voice, shift_s = take.voice, clock_s - take.voice.start_s[0]
        placed.append(replace(take, voice=replace(voice, start_s=voice.start_s + shift_s, end_s=voice.end_s + shift_s)))
        clock_s = placed[-1].voice.end_s[-1] + _PAUSE_S
    voices, tick_s = [take.voice for take in placed], np.arange(0, clock_s, TICK_S)
    voice = VoiceMeasures.concatenate(voices)
    person = Person(0.0, clock_s, tick_s, tick_s + TICK_S, None, voice, extracted=extracted(placed))
    start_s, end_s = voice.start_s, voice.end_s
    if whole:
        start_s, end_s = np.array([(one.start_s[0], one.end_s[-1]) for one in voices]).T
    judgement = Scoring(person, method.baseline(own=[person]), method).judge(start_s, end_s, at_peak=True)
    valences = [method.rules.emotions[name].valence for name in method.emotions]
    found = {"said": np.take([*method.emotions, ""], winners(judgement.scores())), "seconds": end_s - start_s}
    found |= {"valence": judgement.probabilities() @ valences, "certain": judgement.certain(method.rules.settings) == 1}
    labels = {"emotion": [one.emotion for one in takes], "name": [one.recording for one in takes]} if whole else {}
    return pd.DataFrame(found | labels)


def _by_person(data: Path, corpus: str, setup: str = RECORDED, model: str = "default") -> Iterator[Session]:
    """Each person's takes, with a method that never heard them."""
    heard, refit = (encoded_takes, with_whisper) if model == "whisper" else (measure_takes, without_fold)
    own, is_trained_on = defaultdict(list), corpus in (ORDINARY, "crema-d")
    for take in heard(data, corpus, [setup]):
        own[take.person].append(take)
    methods = [refit(data, fold) for fold in range(FOLDS)] if is_trained_on else [load_method(model=model)]
    return ((takes, methods[fold_of(data, corpus)[name] if is_trained_on else 0]) for name, takes in own.items())


def _singly(sessions: Iterable[Session], emotion: str = NEUTRAL, *, whole: bool = False) -> pd.DataFrame:
    takes = ((take, method) for own, method in sessions for take in own if take.emotion == emotion)
    return pd.concat(judged([take], method, whole=whole) for take, method in takes)


def _percent(found: pd.Series, weights: pd.Series | None = None) -> str:
    return f"{100 * np.average(found, weights=weights):.0f}"


def ordinary(data: Path) -> str:
    bodies = {
        "Readers (LibriSpeech)": (ORDINARY, RECORDED),
        "The same in simulated rooms and codecs": (ORDINARY, "room"),
        "Meetings (AMI)": ("ami", RECORDED),
        "Neutral clips of talk shows (URDU)": ("urdu", RECORDED),
        "Neutral Javanese sentences": ("javanese", RECORDED),
        "Readers, with `--model whisper`": (ORDINARY, RECORDED, "whisper"),
        "Meetings, with `--model whisper`": ("ami", RECORDED, "whisper"),
    }
    rows = []
    for title, body in bodies.items():
        found = _singly(_by_person(data, *body))
        said, seconds = found["said"], found["seconds"]
        shares = (_percent(said.isin(names), seconds) for names in ([NEUTRAL], _NEGATIVE, ["happiness", "surprise"]))
        rows.append(
            (title, f"{seconds.sum() / 60:.0f}", *shares, f"{np.average(found['valence'], weights=seconds):.2f}")
        )
    return markdown(("Speech", "Minutes", "Neutral", "Negative", "Happy or surprised", "Mean valence"), rows)


def talk_shows(data: Path) -> str:
    rows = []
    for model, emotion in product(("default", "whisper"), ("anger", "happiness", "sadness")):
        said = _singly(_by_person(data, "urdu", model=model), emotion, whole=True)["said"]
        rows.append((f"`{model}`", emotion, len(said), _percent(said == emotion), _percent(said == NEUTRAL)))
    return markdown(("Model", "Emotion", "Clips", "Recognised", "Called neutral"), rows)


def spliced(sessions: Iterable[Session]) -> Iterator[Session]:
    """Each person's neutral sentences, with some of their emotional ones between them."""
    random = np.random.default_rng(0)
    for own, method in sessions:
        plain, moved = ([take for take in own if (take.emotion == NEUTRAL) is kind] for kind in (True, False))
        if count := len(plain) // _NEUTRAL_AN_EPISODE:
            order = random.permutation(len(moved))[: count * _SESSIONS_A_PERSON]
            for first in range(0, len(order), count):
                takes = [*plain, *(moved[at] for at in order[first : first + count])]
                yield [takes[at] for at in random.permutation(len(takes))], method


def episodes(data: Path) -> str:
    rows = []
    bodies = {title: (title.lower(),) for title in ("CREMA-D", "RAVDESS", "ASED", "Javanese")}
    for title, body in (bodies | {"CREMA-D, with `--model whisper`": ("crema-d", RECORDED, "whisper")}).items():
        found = pd.concat(judged(*session, whole=True) for session in spliced(_by_person(data, *body)))
        plain, moved = (found[(found["emotion"] == NEUTRAL) == kind] for kind in (True, False))
        mild = moved[moved["name"].str.contains(r"_LO$|^03-01-\d\d-01")]
        named = [_percent(one["said"] == one["emotion"]) if len(one) else "" for one in (moved, mild)]
        minutes = (plain["seconds"] + _PAUSE_S).sum() / 60
        false = (f"{marked.sum() / minutes:.1f}" for marked in (plain["said"] != NEUTRAL, plain["said"] == "happiness"))
        rows.append((title, *named, _percent(moved["said"] != NEUTRAL), _percent(plain["said"] == NEUTRAL), *false))
    head = ("Found", "Mild ones found", "Noticed", "Neutral stays neutral", "False a minute", "Of those, happiness")
    return markdown(("Actors", *head), rows)


def poor_sound(data: Path) -> str:
    method, rows = left_out(data, "emodb")[1], []
    for ending, title in _FAULTS.items():
        paths = sorted((data / "faults" / "voices").glob(f"*_{ending}.flac"))
        takes = [Take("faults", "", "", NEUTRAL, RECORDED, measure_voice(read_samples(probe(path)))) for path in paths]
        found = _singly([([take for take in takes if len(take.voice.start_s)], method)], whole=True)
        wrong = found["said"] != NEUTRAL
        counts = (
            (~wrong).sum(),
            len(paths) - len(found),
            (wrong & ~found["certain"]).sum(),
            (wrong & found["certain"]).sum(),
        )
        rows.append((title, *counts))
    return markdown(("Sound", "Neutral", "No verdict", "An emotion, uncertain", "An emotion, certain"), rows)


if __name__ == "__main__":
    rebuild(ROOT / "docs" / "methods" / "ordinary-speech.md", (ordinary, talk_shows, episodes, poor_sound), __doc__)
