"""Measuring trials in groups that can be interpreted, and then forgotten, one at a time."""

import math
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from semo_av.analysis.case import Case, Failure
from semo_av.baseline.calibration import Calibration
from semo_av.batch.cases import cases_of
from semo_av.batch.choosing import with_one_face_a_name
from semo_av.batch.options import Options
from semo_av.errors import InputError, SemoError
from semo_av.extractor import Extractor
from semo_av.formats.manifest import Neutral, Trial
from semo_av.formats.rttm import read_turns
from semo_av.formats.transcripts import read_voices
from semo_av.measuring.measurements import Measurements, Request
from semo_av.measuring.run import measure_all
from semo_av.media.discovery import is_session
from semo_av.people.cast import Cast
from semo_av.voice.extractors import WORDS

Progress: TypeAlias = Callable[[float, float], None]
"""Called with the seconds measured so far, and the seconds in all."""


def gather(
    trials: Sequence[Trial], options: Options, progress: Progress | None = None
) -> Iterator[list[Case | Failure]]:
    """Yield the cases of each group of trials that share a person or a file. Each file is measured once."""
    saved = _neutral_files(trials, options)
    groups = [_by_request(group, options) for group in _groups(trials)]
    requests = [request for group in groups for request in group]
    outcomes = _measured(requests, options, progress)
    files = Counter(turns for turns, _ in {(trial.speakers, trial.path.resolve()) for trial in trials})
    shared = {turns for turns, count in files.items() if count > 1}
    for group in groups:
        yield [
            item
            for sharing, outcome in zip(group.values(), outcomes, strict=False)
            for item in with_one_face_a_name(_cases(sharing, *outcome, options, saved, shared))
        ]


def calibrate_trial(trial: Trial, options: Options) -> Calibration:
    """Take the whole trial as neutral."""
    [outcome] = _calibrations([trial], options)
    if isinstance(outcome, SemoError):
        raise outcome
    return outcome


def _cases(
    trials: Sequence[Trial],
    request: Request,
    measured: Measurements | SemoError,
    options: Options,
    saved: Mapping[Hashable, Calibration | SemoError],
    shared: Container[object],
) -> list[Case | Failure]:
    """``shared`` holds the files of turns that are given for more than one recording."""
    casts: dict[int | Path | None, Cast] = {}
    items: list[Case | Failure] = []
    for trial in trials:
        try:
            if isinstance(measured, SemoError):
                raise measured
            if isinstance(neutral := saved.get(_neutral_key(trial)), SemoError):
                raise InputError(f"{trial.path}: its neutral baseline is unusable: {neutral}")
            if is_session(trial.path) and measured.sounds and any(one.row == "utterance" for one in options.needs):
                raise InputError(f"{trial.path}: a session has no sound for a neural model or an extra feature set")
            if (given := _speakers(trial)) not in casts:
                turns = read_turns(given, trial.path, shared=given in shared) if isinstance(given, Path) else given
                casts[given] = Cast.of(measured, turns)
            if not (measured.is_whole or _is_one_person(casts[given])):
                outcomes = _measured([replace(request, span_s=None)], options)
                return [item for outcome in outcomes for item in _cases(trials, *outcome, options, saved, shared)]
            items += cases_of(trial, casts[given], options.modality, neutral)
        except SemoError as error:
            items.append(Failure(trial, str(error)))
    return items


def _measured(
    requests: Sequence[Request], options: Options, progress: Progress | None = None
) -> Iterator[tuple[Request, Measurements | SemoError]]:
    return measure_all(requests, jobs=options.jobs, cache=options.cache, scheduler=options.scheduler, progress=progress)


def _is_one_person(cast: Cast) -> bool:
    """Several need numbers, which only the whole file can give. So does a face that is still through this part."""
    return len(cast.members) <= 1 and len(cast.faces) == len(cast.tracks)


def _speakers(trial: Trial) -> int | Path | None:
    """Unless the user says otherwise, subtitles that name two or more speakers say who speaks when."""
    if trial.speakers is None and isinstance(trial.transcript, Path) and trial.transcript.suffix.casefold() == ".vtt":
        with suppress(InputError):  # Reading the words reports it, as this trial's failure.
            return trial.transcript if len({name for *_, name in read_voices(trial.transcript)}) > 1 else None
    return trial.speakers


def _neutral_key(trial: Trial) -> tuple[Neutral | None, int | None, int | None]:
    return trial.neutral, trial.channel, trial.audio_track


def _neutral_files(trials: Sequence[Trial], options: Options) -> dict[Hashable, Calibration | SemoError]:
    found: dict[Hashable, Calibration | SemoError] = {}
    recordings = {}
    for key in dict.fromkeys(map(_neutral_key, trials)):
        path, channel, audio_track = key
        if isinstance(path, Path) and path.suffix.lower() != ".json":
            recordings[key] = Trial(path, str(path), channel=channel, audio_track=audio_track)
        elif isinstance(path, Path):
            try:
                found[key] = Calibration.load(path)
            except InputError as error:
                found[key] = error
    calibrations = _calibrations(list(recordings.values()), options) if recordings else ()
    return found | dict(zip(recordings, calibrations, strict=True))


def _calibrations(trials: Sequence[Trial], options: Options) -> list[Calibration | SemoError]:
    plain = [replace(trial, neutral="none", row=row) for row, trial in enumerate(trials)]
    found: dict[int, Calibration | SemoError] = {}
    for item in (item for group in gather(plain, options) for item in group):
        if isinstance(item, Failure):
            found[item.trial.row] = InputError(item.message)
        elif not item.identified:
            kind, option = ("shows several faces", "track") if item.track else ("holds several voices", "voice-track")
            advice = f"choose one with 'semo-av calibrate --{option}'"
            found.setdefault(item.trial.row, InputError(f"{item.trial.path}: it {kind}; {advice}"))
        elif item.person.face or item.person.voice:
            found[item.trial.row] = replace(Calibration.of(item.person), person=item.trial.person)
        else:
            found[item.trial.row] = InputError(f"{item.trial.path}: {' '.join(item.notes)}")
    return [found[row] for row in range(len(trials))]


def _groups(trials: Sequence[Trial]) -> list[list[Trial]]:
    """The connected sets of trials, where a shared file or a shared person is a link."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while leaders.setdefault(key, key) != key:
            leaders[key] = key = leaders[leaders[key]]
        return key

    files = [trial.path.resolve() for trial in trials]
    for trial, file in zip(trials, files, strict=True):
        if trial.person:
            leaders[leader(file)] = leader((trial.study, trial.person))
    groups: dict[Hashable, list[Trial]] = {}
    for trial, file in zip(trials, files, strict=True):
        groups.setdefault(leader(file), []).append(trial)
    return list(groups.values())


def _by_request(trials: Sequence[Trial], options: Options) -> dict[Request, list[Trial]]:
    sharing: dict[Request, list[Trial]] = {}
    for trial in trials:
        face = options.modality != "voice" or bool(trial.track or trial.face_at)
        voices = 1 if isinstance(given := _speakers(trial), Path) else given
        request = Request(trial.path.resolve(), options.modality != "face", face, options.fps, trial.channel)
        sharing.setdefault(replace(request, audio_track=trial.audio_track, voices=voices), []).append(trial)
    return {
        replace(request, path=some[0].path, span_s=_span_s(some), needs=_needs(some, options)): some
        for request, some in sharing.items()
    }


def _needs(trials: Sequence[Trial], options: Options) -> tuple[Extractor, ...]:
    """A user's own transcript takes the place of a recognised one."""
    transcribed = all(trial.transcript for trial in trials)
    return tuple(one for one in options.needs if not (transcribed and one.name == WORDS.name))


def _span_s(trials: Sequence[Trial]) -> tuple[float, float] | None:
    """The time that the trials need. People are numbered and counted over a whole file, so that needs all of it."""
    ranges = [(trial.start_s, trial.end_s) for trial in trials]
    ranges += [trial.neutral for trial in trials if isinstance(trial.neutral, tuple)]
    span_s = min(start_s for start_s, _ in ranges), max(end_s for _, end_s in ranges)
    numbered = any(trial.track or trial.face_at or trial.speaker or trial.speakers not in (None, 1) for trial in trials)
    return None if span_s == (0, math.inf) or numbered else span_s
