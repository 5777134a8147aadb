"""A trial's transcript, and whose words are whose."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from semo_av.analysis.case import Case
from semo_av.arrays import IntArray
from semo_av.formats.manifest import Trial
from semo_av.formats.transcripts import Transcript, read_subtitles
from semo_av.people.cast import Cast, Member
from semo_av.people.person import Person

_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?…।؟])\s+|(?<=[。！？])|\n")
_BRIEF_S = 15.0
"""In speech as short as this, an untimed sentence cannot be put far from its place."""


def with_words(cases: list[Case], cast: Cast) -> list[Case]:
    """Give one trial's cases their words: the user's own transcript, or else the recognised one."""
    trial = cases[0].trial
    if isinstance(trial.transcript, str) and trial.transcript:
        return [
            _with_untimed(case, trial.transcript) if case.identified or _speaks(case, cases) else case for case in cases
        ]
    said, speakers = _words_and_speakers(trial, cast)
    if said is None:
        return cases
    notes = _beyond_the_end(said, trial, cast.measured.info.duration_s)
    edges_s = np.array([0.0, trial.start_s, trial.end_s, np.inf])
    inside = said.places(edges_s[:-1], edges_s[1:]) == 1
    own = [inside & np.isin(speakers, _voices_of(case, cases, cast)) for case in cases]
    cases = [
        _with_transcript(replace(case, notes=case.notes + notes), said.select(mask))
        for case, mask in zip(cases, own, strict=True)
    ]
    # Choosing a person leaves the others out of the results, and their words with them.
    if trial.track or trial.face_at or trial.speaker:
        return cases
    return [replace(cases[0], overheard=said.select(inside & ~np.any(own, axis=0))), *cases[1:]]


def _words_and_speakers(trial: Trial, cast: Cast) -> tuple[Transcript | None, IntArray]:
    """All that was said, and for each piece its voice's number, or 0 where nobody was heard."""
    sounds, voices = cast.measured.sounds, [member for member in cast.members if member.speakers]
    said = read_subtitles(trial.transcript) if isinstance(trial.transcript, Path) else None
    if said is not None or len(sounds) < 2:
        said = sounds[0].transcript if said is None and sounds else said
        return said, np.empty(0, int) if said is None else _speakers(said, voices)
    # Each microphone also hears the other people, whose words are not wanted twice.
    parts = []
    for microphone, words in ((sound.microphone, sound.transcript) for sound in sounds if sound.transcript is not None):
        speakers = _speakers(words, [one for one in voices if one.sound and one.sound.microphone == microphone])
        parts.append((words.select(speakers > 0), speakers[speakers > 0]))
    if not parts:
        return None, np.empty(0, int)
    return Transcript.concatenate([words for words, _ in parts]), np.concatenate([speakers for _, speakers in parts])


def _speakers(said: Transcript, voices: list[Member]) -> IntArray:
    """The voice that is heard for most of each piece. Of two that overlap, one whose turn starts with it."""
    shared_s = [np.full(len(said), 1e-6)]
    for spans_s in (voice.spans_s for voice in voices):
        start_s, end_s = spans_s[:, 0], np.maximum.accumulate(spans_s[:, 1])
        edges_s = np.r_[-1, np.c_[np.maximum(start_s, np.r_[0, end_s[:-1]]), end_s].ravel()]
        spoken_s = np.r_[0, np.cumsum(np.diff(edges_s) * (np.arange(len(edges_s) - 1) % 2))]
        first_s, last_s = np.interp([said.start_s, said.end_s], edges_s, spoken_s)
        shared_s.append((last_s - first_s) * (1 + np.isin(said.start_s, start_s)))
    return np.array([0, *(voice.speakers[0] for voice in voices)])[np.argmax(shared_s, axis=0)]


def _voices_of(case: Case, cases: list[Case], cast: Cast) -> list[int]:
    """Words in which no speech was found are those of a recording's only face, or of the only person in sound alone."""
    takes_unheard = len(cast.faces) == 1 if case.track else not cast.faces and len(cases) == 1
    return [*case.speakers, *[0] * takes_unheard]


def _with_transcript(case: Case, said: Transcript) -> Case:
    segmented = case.segmented and replace(case.segmented, transcript=said)
    return replace(case, person=replace(case.person, transcript=said), segmented=segmented)


def _speaks(case: Case, cases: list[Case]) -> bool:
    """Whether this one stands in for the trial's person, where none is plainly the main one."""

    def speech_s(one: Case) -> float:
        return float((voice.end_s - voice.start_s).sum()) if (voice := one.person.voice) else 0.0

    return not any(one.identified for one in cases) and case is max(cases, key=speech_s)


def _with_untimed(case: Case, text: str) -> Case:
    said = _spread(text, case.person)
    notes = case.notes
    if len(said) > 1 and said.end_s[-1] - said.start_s[0] > _BRIEF_S:
        notes += ("The transcript has no times, so its sentences are spread evenly; SRT or WebVTT would place them.",)
    return _with_transcript(replace(case, notes=notes), said)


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
