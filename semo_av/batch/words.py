"""A trial's transcript, and whose words are whose."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from semo_av.analysis.case import Case
from semo_av.formats.manifest import Trial
from semo_av.formats.transcripts import Transcript, read_subtitles
from semo_av.measuring.measurements import OFF_CAMERA, Measurements
from semo_av.people.person import Person

_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?…।؟])\s+|(?<=[。！？])|\n")
_BRIEF_S = 15.0
"""In speech as short as this, an untimed sentence cannot be put far from its place."""


def with_words(cases: list[Case], measured: Measurements) -> list[Case]:
    """Give one trial's cases their words: the user's own transcript, or else the recognised one."""
    trial = cases[0].trial
    if isinstance(trial.transcript, str) and trial.transcript:
        return [
            _with_untimed(case, trial.transcript) if case.identified or _speaks(case, cases) else case for case in cases
        ]
    said = read_subtitles(trial.transcript) if isinstance(trial.transcript, Path) else measured.transcript
    if said is None:
        return cases
    notes = _beyond_the_end(said, trial, measured.info.duration_s)
    said = said.select(
        said.places(np.array([0.0, trial.start_s, trial.end_s]), np.array([trial.start_s, trial.end_s, np.inf])) == 1
    )
    tracks = _speaking_tracks(said, measured)
    own = [np.full(len(said), True) if case.track is None else tracks == case.track for case in cases]
    cases = [
        replace(case, person=replace(case.person, transcript=said.select(mask)), notes=case.notes + notes)
        for case, mask in zip(cases, own, strict=True)
    ]
    # Choosing a track leaves the others out of the results, and their words with them.
    return cases if trial.track else [replace(cases[0], overheard=said.select(~np.any(own, axis=0))), *cases[1:]]


def _speaking_tracks(said: Transcript, measured: Measurements) -> np.ndarray:
    """For each piece, the face track that speaks it, or 0. Where no speech was found, a lone face does."""
    voice, unheard = measured.voice, 0 if len(measured.tracks) == 1 else OFF_CAMERA
    utterances = said.places(voice.start_s, voice.end_s) if voice else np.full(len(said), -1)
    return np.append(measured.speaker, unheard)[utterances] + 1


def _speaks(case: Case, cases: list[Case]) -> bool:
    """Whether this face stands in for the trial's person, where none is plainly the main one."""

    def speech_s(one: Case) -> float:
        return float((voice.end_s - voice.start_s).sum()) if (voice := one.person.voice) else 0.0

    return not any(one.identified for one in cases) and case is max(cases, key=speech_s)


def _with_untimed(case: Case, text: str) -> Case:
    said = _spread(text, case.person)
    notes = case.notes
    if len(said) > 1 and said.end_s[-1] - said.start_s[0] > _BRIEF_S:
        notes += ("The transcript has no times, so its sentences are spread evenly; SRT or WebVTT would place them.",)
    return replace(case, person=replace(case.person, transcript=said), notes=notes)


def _spread(text: str, person: Person) -> Transcript:
    """Each sentence gets the share of the speech that its length suggests, and ends in a pause if there are enough."""
    from scipy.optimize import linear_sum_assignment

    sentences, voice = [sentence for sentence in _AFTER_A_SENTENCE.split(text) if sentence.strip()], person.voice
    spans_s = np.c_[voice.start_s, voice.end_s] if voice else [[person.start_s, person.end_s]]
    edges_s = np.clip(spans_s, person.start_s, person.end_s)
    spoken_s, written = np.r_[0, np.diff(edges_s).cumsum()], np.cumsum([0, *map(len, sentences)])
    cuts_s = written * spoken_s[-1] / written[-1]
    if len(sentences) > len(edges_s):
        cuts_s = np.interp(cuts_s, spoken_s.repeat(2)[1:-1], edges_s.ravel())
        return Transcript.of(zip(cuts_s[:-1], cuts_s[1:], sentences, strict=True))
    pauses = np.sort(linear_sum_assignment(np.square(cuts_s[1:-1, None] - spoken_s[1:-1]))[1])
    return Transcript.of(zip(edges_s[np.r_[0, pauses + 1], 0], edges_s[np.r_[pauses, -1], 1], sentences, strict=True))


def _beyond_the_end(said: Transcript, trial: Trial, duration_s: float) -> tuple[str, ...]:
    late = int(np.sum(said.start_s >= duration_s))
    return (
        (f"{late} of the {len(said)} subtitles in {trial.transcript} start after the recording ends.",) if late else ()
    )
