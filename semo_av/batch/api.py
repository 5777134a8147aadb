"""The Python entry points."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from semo_av.analysis.method import load_method
from semo_av.analysis.neural_choice import NeuralChoice
from semo_av.analysis.result import Analysis
from semo_av.baseline.personal import Mode
from semo_av.batch.cases import cases_of
from semo_av.batch.inputs import PathName, Scope, collect_trials
from semo_av.batch.options import DEFAULT_FPS, Options, parse_fps
from semo_av.batch.run import analyze_trials, interpret, settings_of
from semo_av.errors import InputError
from semo_av.formats.manifest import Trial
from semo_av.fusion import Modality
from semo_av.measuring.listening import encode_samples
from semo_av.measuring.measurements import OFF_CAMERA, Measurements
from semo_av.media.info import SAMPLE_RATE_HZ, MediaInfo


def analyze(
    inputs: PathName | Iterable[PathName],
    *,
    rules: PathName | None = None,
    model: PathName | None = None,
    modality: Modality = "both",
    neutral: PathName | tuple[float, float] | None = None,
    baseline: Mode = "adapted",
    fps: float | str = DEFAULT_FPS,
    start: float | str | None = None,
    end: float | str | None = None,
    track: int | None = None,
    channel: int | None = None,
    segments: PathName | None = None,
    tier: str | None = None,
    person: str | None = None,
    root: PathName | None = None,
    transcript: PathName | None = None,
    transcribe: bool = False,
    language: str | None = None,
    recognizer: PathName | None = None,
    encoder: PathName | None = None,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Analysis:
    """Analyse recordings, folders or manifests. The options are those of ``semo-av analyze``.

    An input that fails gets a summary row with the status ``error``. If nothing at all could be read,
    `InputError` is raised instead.
    """
    options = Options(modality, baseline, parse_fps(fps), jobs, cache, scheduler)
    scope = Scope(neutral, start, end, track, channel, segments, tier, person, root, transcript)
    trials = collect_trials([inputs] if isinstance(inputs, str | os.PathLike) else inputs, scope)
    method = load_method(rules, model, NeuralChoice(transcribe, language, encoder, recognizer))
    recordings = tuple(analyze_trials(trials, method, options))
    if not any(recording.tracks for recording in recordings):
        causes = [failure.message for recording in recordings for failure in recording.failures]
        raise InputError("\n".join(causes[:10]) or "no input was given")
    return Analysis(recordings, settings_of(method, model, options))


def analyze_samples(
    samples: ArrayLike,
    rate_hz: int,
    *,
    rules: PathName | None = None,
    model: PathName | None = None,
    baseline: Mode = "adapted",
) -> Analysis:
    """Analyse sound that is already in memory: floats or integers, with one channel or several."""
    from semo_av.media.audio import to_mono_16k
    from semo_av.voice.extract import measure_voice

    options, method = Options("voice", baseline), load_method(rules, model)
    mono = to_mono_16k(np.asarray(samples), rate_hz)
    voice = measure_voice([mono], 0.0)
    trial = Trial(Path("samples"), "samples")
    info = MediaInfo(trial.path, "audio", len(mono) / SAMPLE_RATE_HZ, channels=1)
    speaker, encoded = np.full(len(voice.start_s), OFF_CAMERA), encode_samples(mono, method.listening)
    measured = Measurements(info, "", np.empty(0), (), voice, speaker, encoded=encoded)
    recordings = tuple(interpret(cases_of(trial, measured, "voice"), method, baseline))
    return Analysis(recordings, settings_of(method, model, options))
