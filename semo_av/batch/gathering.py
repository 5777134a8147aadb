"""Measuring trials in groups that can be interpreted, and then forgotten, one at a time."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from semo_av.analysis.case import Case, Failure
from semo_av.baseline.calibration import Calibration
from semo_av.batch.cases import cases_of
from semo_av.batch.options import Options
from semo_av.errors import InputError, SemoError
from semo_av.extractor import Extractor
from semo_av.formats.manifest import Trial
from semo_av.measuring.measurements import Measurements, Request
from semo_av.measuring.run import measure_all
from semo_av.media.discovery import is_session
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
    outcomes = measure_all(
        requests, jobs=options.jobs, cache=options.cache, scheduler=options.scheduler, progress=progress
    )
    for group in groups:
        yield [
            item
            for sharing, (_, outcome) in zip(group.values(), outcomes, strict=False)
            for trial in sharing
            for item in _cases(trial, outcome, options, saved.get((trial.neutral, trial.channel)))
        ]


def calibrate_trial(trial: Trial, options: Options) -> Calibration:
    """Take the whole trial as neutral."""
    [outcome] = _calibrations([trial], options)
    if isinstance(outcome, SemoError):
        raise outcome
    return outcome


def _cases(
    trial: Trial, measured: Measurements | SemoError, options: Options, saved: Calibration | SemoError | None
) -> Sequence[Case | Failure]:
    if isinstance(measured, SemoError):
        return [Failure(trial, str(measured))]
    if isinstance(saved, SemoError):
        return [Failure(trial, f"{trial.path}: its neutral baseline is unusable: {saved}")]
    if is_session(trial.path) and measured.voice and any(one.row == "utterance" for one in options.needs):
        return [Failure(trial, f"{trial.path}: a session has no sound for a neural model or an extra feature set")]
    try:
        return cases_of(trial, measured, options.modality, saved)
    except InputError as error:
        return [Failure(trial, str(error))]


def _neutral_files(trials: Sequence[Trial], options: Options) -> dict[Hashable, Calibration | SemoError]:
    files = dict.fromkeys((trial.neutral, trial.channel) for trial in trials if isinstance(trial.neutral, Path))
    found: dict[Hashable, Calibration | SemoError] = {}
    recordings = []
    for path, channel in files:
        if path.suffix.lower() != ".json":
            recordings.append(Trial(path, str(path), channel=channel))
            continue
        try:
            found[path, channel] = Calibration.load(path)
        except InputError as error:
            found[path, channel] = error
    keys = ((trial.path, trial.channel) for trial in recordings)
    return found | dict(zip(keys, _calibrations(recordings, options) if recordings else (), strict=True))


def _calibrations(trials: Sequence[Trial], options: Options) -> list[Calibration | SemoError]:
    plain = [replace(trial, neutral="none", row=row) for row, trial in enumerate(trials)]
    found: dict[int, Calibration | SemoError] = {}
    for item in (item for group in gather(plain, options) for item in group):
        if isinstance(item, Failure):
            found[item.trial.row] = InputError(item.message)
        elif not item.identified:
            advice = "choose one with 'semo-av calibrate --track'"
            found.setdefault(item.trial.row, InputError(f"{item.trial.path}: it shows several faces; {advice}"))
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
    sharing: dict[tuple[Path, int | None, bool], list[Trial]] = {}
    for trial in trials:
        face = options.modality != "voice" or trial.track is not None
        sharing.setdefault((trial.path.resolve(), trial.channel, face), []).append(trial)
    voice = options.modality != "face"
    return {
        Request(some[0].path, voice, face, options.fps, channel, _span_s(some), _needs(some, options)): some
        for (_, channel, face), some in sharing.items()
    }


def _needs(trials: Sequence[Trial], options: Options) -> tuple[Extractor, ...]:
    """A user's own transcript takes the place of a recognised one."""
    transcribed = all(trial.transcript for trial in trials)
    return tuple(one for one in options.needs if not (transcribed and one.name == WORDS.name))


def _span_s(trials: Sequence[Trial]) -> tuple[float, float] | None:
    """The time that the trials need. Tracks are numbered over a whole file, so choosing one needs all of it."""
    ranges = [(trial.start_s, trial.end_s) for trial in trials]
    ranges += [trial.neutral for trial in trials if isinstance(trial.neutral, tuple)]
    span_s = min(start_s for start_s, _ in ranges), max(end_s for _, end_s in ranges)
    return None if span_s == (0, math.inf) or any(trial.track for trial in trials) else span_s
