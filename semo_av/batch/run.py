"""Both stages over a list of trials."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from semo_av.analysis.case import Case, Failure
from semo_av.analysis.method import Method
from semo_av.analysis.result import CaseResult, RecordingAnalysis
from semo_av.analysis.scoring import Scoring
from semo_av.baseline.personal import Baseline, Mode
from semo_av.batch.gathering import Progress, gather
from semo_av.batch.inputs import PathName
from semo_av.batch.options import Options
from semo_av.formats.manifest import Trial
from semo_av.paths import short_name
from semo_av.people.person import Person


def analyze_trials(
    items: Sequence[Trial | Failure], method: Method, options: Options, progress: Progress | None = None
) -> Iterator[RecordingAnalysis]:
    """Yield each recording's analysis as soon as everything that its baselines need is measured."""
    for item in items:
        if isinstance(item, Failure):
            yield RecordingAnalysis(item.trial.path, method, (), (item,))
    options = replace(options, listening=method.listening)
    for group in gather([item for item in items if isinstance(item, Trial)], options, progress):
        yield from interpret(group, method, options.baseline)


def settings_of(method: Method, model: PathName | None, options: Options) -> dict[str, Any]:
    """The choices that decide a run's results, for its record. ``model`` is the name or folder that was asked for."""
    chosen = {"modality": options.modality, "baseline": options.baseline, "fps": options.fps}
    named = {"rules": short_name(method.rules.name), "model": short_name(model or "default")}
    return named | chosen | {name: short_name(value) for name, value in method.listening.record().items()}


def interpret(group: Sequence[Case | Failure], method: Method, mode: Mode) -> Iterator[RecordingAnalysis]:
    cases = [item for item in group if isinstance(item, Case)]
    files: dict[Path, list[tuple[Case, Baseline] | Failure]] = {}
    for case, baseline in zip(cases, baselines_of(cases, method, mode), strict=True):
        files.setdefault(case.trial.path.resolve(), []).append((case, baseline))
    for failure in (item for item in group if isinstance(item, Failure)):
        files.setdefault(failure.trial.path.resolve(), []).append(failure)
    for items in files.values():
        read = [item for item in items if isinstance(item, tuple)]
        failures = tuple(item for item in items if isinstance(item, Failure))
        tracks = tuple(CaseResult(case, Scoring(case.person, baseline, method)) for case, baseline in read)
        yield RecordingAnalysis((read[0][0] if read else failures[0]).trial.path, method, tracks, failures)


def baselines_of(cases: Sequence[Case], method: Method, mode: Mode) -> list[Baseline]:
    """Each case's baseline. They depend on the method's norms alone, so a rule edit can keep them."""
    keys = [_pool(case) if mode == "adapted" else index for index, case in enumerate(cases)]
    pools: dict[Hashable, dict[Hashable, Person]] = {key: {} for key in keys}
    if mode != "population":
        # In an order of their own and once each, so that neither the order of rows nor a repeated row matters.
        for key, case in sorted(zip(keys, cases, strict=True), key=lambda pair: pair[1].content):
            pools[key][case.content] = case.person
    shared = {
        key: Baseline(method.face_norms, method.voice_norms, None, (*pool.values(),)) for key, pool in pools.items()
    }
    return [
        Baseline(method.face_norms, method.voice_norms, case.given, shared[key].own) if case.given else shared[key]
        for key, case in zip(keys, cases, strict=True)
    ]


def _pool(case: Case) -> Hashable:
    """A named person's trials share a baseline. So do the trials of one unnamed face in one file."""
    trial = case.trial
    if trial.person and case.identified:
        return trial.study, trial.person
    return trial.study, trial.person, trial.path.resolve(), trial.channel, case.track
