"""Both stages over a list of trials."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from semo_av.analysis.case import Case, Failure
from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.method import Method, load_method
from semo_av.analysis.result import RecordingAnalysis
from semo_av.analysis.scoring import Scoring
from semo_av.baseline.personal import Baseline, Mode
from semo_av.batch.cases import cases_of
from semo_av.batch.gathering import Progress, gather
from semo_av.batch.inputs import PathName, Scope, collect_trials
from semo_av.batch.options import Options, by_name
from semo_av.errors import InputError
from semo_av.formats.manifest import Trial
from semo_av.measuring.measurements import Measurements, Request, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.measuring.passes import Pass, piece_passes, sound_of, sound_passes
from semo_av.media.info import SAMPLE_RATE_HZ, MediaInfo
from semo_av.paths import short_name
from semo_av.people.cast import Cast
from semo_av.people.person import Person
from semo_av.sources.source import ModelChoice


@dataclass(frozen=True)
class Run:
    """What `analyze` is to do, checked before anything is measured."""

    trials: Sequence[Trial | Failure]
    method: Method
    options: Options

    @classmethod
    def of(cls, inputs: PathName | Iterable[PathName], given: Mapping[str, Any]) -> Self:
        """``given`` holds the options of `semo_av.analyze`, by name."""
        options, method = (
            Options.of(given),
            load_method(given.get("rules"), by_name(ModelChoice, given), given.get("prior")),
        )
        names = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        return cls(collect_trials(names, by_name(Scope, given)), method, options)

    @property
    def settings(self) -> dict[str, Any]:
        return settings_of(self.method, self.options)

    def recordings(self, progress: Progress | None = None) -> Iterator[RecordingAnalysis]:
        return analyze_trials(self.trials, self.method, self.options, progress)


def analyze_trials(
    items: Sequence[Trial | Failure], method: Method, options: Options, progress: Progress | None = None
) -> Iterator[RecordingAnalysis]:
    """Yield each recording's analysis as soon as everything that its baselines need is measured."""
    for item in items:
        if isinstance(item, Failure):
            yield RecordingAnalysis(item.trial.path, method, (), (item,))
    options = replace(options, needs=method.ensemble.needs)
    for group in gather([item for item in items if isinstance(item, Trial)], options, progress):
        yield from interpret(group, method, options.baseline)


def analyze_sound(samples: np.ndarray, rate_hz: int, run: Run) -> Iterator[RecordingAnalysis]:
    """For sound in memory, in this process."""
    from semo_av.media.audio import to_mono_16k
    from semo_av.voice.extract import find_utterances
    from semo_av.voice.parts import utterances_in_part

    mono, trial = to_mono_16k(samples, rate_hz), Trial(Path("samples"), "samples")
    if not len(mono):
        raise InputError("the sound holds no samples")
    info = MediaInfo(trial.path, "audio", len(mono) / SAMPLE_RATE_HZ, channels=1)
    request, microphone = Request(trial.path, needs=run.method.ensemble.needs), Microphone(info)

    def hear(passes: list[Pass], utterances: Iterable[Any]) -> list[dict[str, Any]]:
        held = list(utterances)
        return [work.hear(held) for work in passes]

    def listen(spans_s: Sequence[tuple[float, float]]) -> list[Sound]:
        parts = (
            utterances_in_part([mono[round(start_s * SAMPLE_RATE_HZ) : round(end_s * SAMPLE_RATE_HZ)]], start_s)
            for start_s, end_s in spans_s
        )
        return [sound_of(microphone, hear(piece_passes(request, info, None), part)) for part in parts]

    whole = hear(sound_passes(request, info, None), find_utterances([mono], 0.0, (0.0, np.inf)))
    sound = sound_of(microphone, whole, listen)
    cast = Cast.of(Measurements(info, "", np.empty(0), (), (sound,)))
    return interpret(cases_of(trial, cast, "voice"), run.method, run.options.baseline)


def settings_of(method: Method, options: Options) -> dict[str, Any]:
    """The choices that decide a run's results, for its record."""
    named = {"rules": short_name(method.rules.name), "model": short_name(method.ensemble.choice.model or "default")}
    used = {name: value for one in method.ensemble.needs for name, value in one.settings if value}
    pretrained = {name: short_name("{} ({})".format(*used[name])) for name in ("encoder", "recognizer") if name in used}
    chosen = {"modality": options.modality, "baseline": options.baseline, "fps": options.fps, "prior": method.prior}
    return named | chosen | pretrained | ({"language": used["language"]} if "language" in used else {})


def interpret(group: Sequence[Case | Failure], method: Method, mode: Mode) -> Iterator[RecordingAnalysis]:
    cases = [item for item in group if isinstance(item, Case)]
    files: dict[Path, list[tuple[Case, Baseline] | Failure]] = {}
    for case, baseline in zip(cases, baselines_of(cases, method, mode), strict=True):
        files.setdefault(case.trial.path.resolve(), []).append((case, baseline))
    for failure in (item for item in group if isinstance(item, Failure)):
        files.setdefault(failure.trial.path.resolve(), []).append(failure)
    for items in files.values():
        read = sorted((item for item in items if isinstance(item, tuple)), key=lambda item: item[0].trial.row)
        failures = tuple(item for item in items if isinstance(item, Failure))
        tracks = tuple(CaseResult(case, Scoring(case.person, baseline, method)) for case, baseline in read)
        yield RecordingAnalysis((read[0][0] if read else failures[0]).trial.path, method, tracks, failures)


def baselines_of(cases: Sequence[Case], method: Method, mode: Mode) -> list[Baseline]:
    """Each case's baseline. They depend on the method's norms and `Assumptions` alone, so most rule edits keep them."""
    keys = [_pool(case) if mode == "adapted" else index for index, case in enumerate(cases)]
    pools: dict[Hashable, dict[Hashable, Person]] = {key: {} for key in keys}
    if mode != "population":
        # In an order of their own and once each, so that neither the order of rows nor a repeated row matters.
        for key, case in sorted(zip(keys, cases, strict=True), key=lambda pair: pair[1].content):
            pools[key][case.content] = case.person
    shared = {key: method.baseline(None, (*pool.values(),)) for key, pool in pools.items()}
    return [
        method.baseline(case.given, shared[key].own) if case.given else shared[key]
        for key, case in zip(keys, cases, strict=True)
    ]


def _pool(case: Case) -> Hashable:
    """A named person's trials share a baseline. So do the trials of one unnamed person in one file."""
    trial = case.trial
    if trial.person and case.identified:
        return trial.study, trial.person
    return trial.study, trial.person, trial.path.resolve(), case.who
