"""The Python interface. The commands of the same names call these functions."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from semo_av.analysis.case import Failure
from semo_av.analysis.result import Analysis
from semo_av.baseline.calibration import Calibration
from semo_av.baseline.personal import Mode
from semo_av.batch.gathering import calibrate_trial
from semo_av.batch.inputs import PathName, Scope, collect_trials
from semo_av.batch.options import DEFAULT_FPS, Options, by_name
from semo_av.batch.run import Run, analyze_sound
from semo_av.docstrings import sharing_options_with
from semo_av.errors import InputError, UsageError
from semo_av.fusion import Modality, Prior
from semo_av.progress import progress_bar
from semo_av.sources.source import ModelChoice

if TYPE_CHECKING:
    import pandas as pd

    from semo_av.evaluation.results import Evaluation
    from semo_av.training.saving import TrainedModel

Neutral = PathName | tuple[float, float] | None


def analyze(
    inputs: PathName | Iterable[PathName],
    *,
    rules: PathName | None = None,
    model: PathName | None = None,
    prior: Prior | None = None,
    modality: Modality = "both",
    neutral: Neutral = None,
    baseline: Mode = "adapted",
    fps: float | str = DEFAULT_FPS,
    start: float | str | None = None,
    end: float | str | None = None,
    track: int | str | None = None,
    face_at: str | None = None,
    voice_track: int | str | None = None,
    speakers: int | PathName | None = None,
    audio_track: int | None = None,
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
    progress: bool | None = None,
) -> Analysis:
    """Say which emotion each person expresses in recordings, folders or manifests, when, and why.

    An input that fails gets a summary row with the status ``error``. If nothing at all could be read,
    `InputError` is raised instead.

    Args:
        inputs: One or several videos, sound files, pictures, folders, live sessions or manifests.
        rules: ``default``, ``thesis``, or a folder of your own. By default the model's, or else ``default``.
        model: ``default``, ``whisper``, ``none`` for rules alone, or what `train` made.
        prior: ``everyday`` takes most time to be neutral, and ``balanced`` all emotions to be equally common. By
            default it is ``everyday`` if the rule set states a prior, as ``default`` does.
        modality: Go by the ``voice``, the ``face`` or ``both``.
        neutral: What is neutral: ``first`` for the first frame, a range such as ``(0, 5)`` or ``"0-5"``, a
            recording, a saved baseline, or ``none``.
        baseline: Without ``neutral``, estimate the baseline from all of a person's trials (``adapted``), from each
            ``single`` one, or take the ``population``'s.
        fps: How many frames a second to measure, or ``all``.
        start: Begin at this time, in seconds or as ``"1:30"``.
        end: Stop at this time.
        track: Only this face and its speech. ``"1+3"`` joins two faces that are one person.
        face_at: Only the face that is at a place at a time: ``"X Y SECONDS"``, with X and Y from 0 to 1.
        voice_track: Only this voice. ``"1+2"`` joins two voices that are one person.
        speakers: How many voices there are, or an RTTM or WebVTT file of who speaks when. By default they are found.
        audio_track: Which of a file's sound tracks, from 1. By default the one with speech.
        channel: Only this audio channel, from 1.
        segments: Your own segments, as a CSV, TextGrid or ELAN file.
        tier: The tier of ``segments`` to use.
        person: Only this person's rows of a manifest.
        root: The folder that a manifest's paths start from. By default it is the manifest's own.
        transcript: Your own transcript, as an SRT or WebVTT file.
        transcribe: Write down the words, and weigh English ones as evidence. It needs the ``neural`` extra.
        language: The language spoken, such as ``en``. By default it is detected.
        recognizer: The Whisper that transcribes: a name on Hugging Face, or a folder.
        encoder: The Whisper under ``model="whisper"``: a name on Hugging Face, or a folder.
        jobs: How many worker processes to use. By default one for each core.
        cache: Reuse and keep measurements.
        scheduler: The address of a Dask cluster to measure on.
        progress: Show a progress bar. By default it shows in a notebook.
    """
    run = Run.of(inputs, locals())
    with progress_bar(shown=progress) as advance:
        recordings = tuple(run.recordings(advance))
    if not any(recording.tracks for recording in recordings):
        causes = [failure.message for recording in recordings for failure in recording.failures]
        raise InputError("\n".join(causes[:10]) or "no input was given")
    return Analysis(recordings, run.settings)


@sharing_options_with(analyze)
def analyze_samples(
    samples: ArrayLike,
    rate_hz: int,
    *,
    rules: PathName | None = None,
    model: PathName | None = None,
    prior: Prior | None = None,
    baseline: Mode = "adapted",
) -> Analysis:
    """Analyse sound that is already in memory.

    Args:
        samples: Floats or integers, with one channel or several.
        rate_hz: How many samples make a second.
    """
    run = Run.of((), locals() | {"modality": "voice"})
    return Analysis(tuple(analyze_sound(np.asarray(samples), rate_hz, run)), run.settings)


@sharing_options_with(analyze)
def evaluate(
    manifest: PathName,
    output: PathName | None = None,
    *,
    train: bool = False,
    by: str | Sequence[str] | None = None,
    rules: PathName | None = None,
    model: PathName | None = None,
    selection: PathName | None = None,
    modality: Modality = "both",
    neutral: Neutral = None,
    baseline: Mode = "single",
    prior: Prior = "balanced",
    compare: PathName | None = None,
    predictions: PathName | Sequence[PathName] | None = None,
    only_predictions: bool = False,
    folds: int | None = None,
    split: str | None = None,
    all_emotions: bool = False,
    where: str | Sequence[str] | None = None,
    seed: int = 0,
    report: bool = True,
    root: PathName | None = None,
    speakers: int | PathName | None = None,
    audio_track: int | None = None,
    channel: int | None = None,
    transcribe: bool = False,
    language: str | None = None,
    recognizer: PathName | None = None,
    encoder: PathName | None = None,
    fps: float | str = DEFAULT_FPS,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> "Evaluation":
    """Score voice, face and their fusion against a manifest's labels, with intervals and tests.

    The result has ``scores``, ``predictions`` and ``metrics``. A trial that cannot be read counts as wrong.

    Args:
        manifest: A CSV file with the columns ``path``, ``person`` and ``emotion``.
        output: A folder for the report, the figures and the tables. Without one, nothing is written.
        train: Fit everything to the manifest, in folds that share no person.
        by: Columns of the manifest whose groups are also scored apart.
        selection: The folder from ``semo-av select``, to train on the features that it chose.
        prior: The prior under which the answers are scored. False alarms are always counted under ``everyday``.
        compare: A second rule set to test against the first.
        predictions: CSV files of other tools' answers, to score beside ours.
        only_predictions: Score those files alone, and read no recording.
        folds: How many folds to train in. By default 5, or one for each of up to 12 people.
        split: The manifest's column with your own split: ``train`` and ``test``, or the names of folds.
        all_emotions: Allow answers that are not among the manifest's emotions.
        where: Only the rows that meet conditions such as ``"sex=female"``.
        seed: It decides the folds and the resamples.
        report: Write ``report.html`` and the figures into ``output``.
    """
    given = dict(locals())
    from semo_av.evaluation.action_units import evaluate_units, read_codes
    from semo_av.evaluation.evaluate import run_experiment
    from semo_av.evaluation.plan import Plan
    from semo_av.evaluation.report import publish, reserved
    from semo_av.evaluation.results import Evaluation
    from semo_av.training.dataset import measure, read_listing

    if only_predictions and (not predictions or train or compare):
        raise UsageError("--only-predictions needs --predictions, and goes with neither --train nor --compare")
    listing = read_listing(Path(manifest), by_name(Scope, given), _listed(where), labelled=False)
    codes = {} if only_predictions or modality == "voice" else read_codes(listing)
    folder = Path(output) if output else None

    def with_units(evaluation: Evaluation) -> Evaluation:
        with progress_bar(shown=progress) as advance:
            scores, failures = evaluate_units(listing, codes, Options.of(given), folder, seed, advance)
        return replace(evaluation, action_units=scores, failures=[*dict.fromkeys([*evaluation.failures, *failures])])

    if codes and not listing.has_labels:
        with reserved(folder) if folder else nullcontext():
            return with_units(Evaluation({}, listing.scored(), (), ()))
    listing.require_labels()
    lists = {"by": _listed(by), "predictions": tuple(map(Path, _listed(predictions))), "n_folds": folds}
    plan = by_name(Plan, given | lists | {"listing": listing, "choice": by_name(ModelChoice, given)})
    plan.check()
    options = replace(Options.of(given), needs=plan.methods[""].ensemble.needs)
    with reserved(folder) if folder else nullcontext():
        with progress_bar(shown=progress) as advance:
            dataset = None if only_predictions else measure(listing, options, advance)
        with progress_bar("Fitting", shown=progress) as advance:
            experiment = run_experiment(plan, dataset, advance)
        evaluation = publish(experiment, folder, plan.groups, seed, report=report)
        return with_units(evaluation) if codes else evaluation


@sharing_options_with(evaluate)
def train(
    manifest: PathName,
    output: PathName,
    *,
    rules: PathName | None = None,
    model: PathName | None = None,
    selection: PathName | None = None,
    modality: Modality = "both",
    neutral: Neutral = None,
    baseline: Mode = "single",
    where: str | Sequence[str] | None = None,
    seed: int = 0,
    root: PathName | None = None,
    speakers: int | PathName | None = None,
    audio_track: int | None = None,
    channel: int | None = None,
    transcribe: bool = False,
    language: str | None = None,
    recognizer: PathName | None = None,
    encoder: PathName | None = None,
    fps: float | str = DEFAULT_FPS,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> "TrainedModel":
    """Fit norms, rule weights, classifiers and their fusion to a manifest. The result serves as ``model``.

    Args:
        output: A new or empty folder for the model.
        rules: The rule set to start from.
        model: What to start from. ``none`` fits rules alone, and ``whisper`` adds a head on Whisper.
    """
    given = dict(locals())
    from semo_av.analysis.method import load_method
    from semo_av.training.dataset import measure, read_listing
    from semo_av.training.fitting import train_method
    from semo_av.training.parallel import one_thread
    from semo_av.training.saving import TrainedModel, new_folder, save_record

    start = load_method(rules, by_name(ModelChoice, given), training=True)
    options = replace(Options.of(given), needs=start.ensemble.needs)
    listing = read_listing(Path(manifest), by_name(Scope, given), _listed(where))
    listing.named_people()
    with new_folder(Path(output)) as folder:
        with progress_bar(shown=progress) as advance:
            dataset = measure(listing, options, advance)
        with one_thread():
            method = train_method(dataset, start, seed=seed)
        method.save(folder)
        save_record(listing, dataset, folder)
    return TrainedModel.of(Path(output), method, dataset)


@sharing_options_with(analyze)
def calibrate(
    recording: PathName,
    output: PathName,
    *,
    start: float | str | None = None,
    end: float | str | None = None,
    track: int | str | None = None,
    face_at: str | None = None,
    voice_track: int | str | None = None,
    speakers: int | PathName | None = None,
    audio_track: int | None = None,
    channel: int | None = None,
    cache: bool = True,
) -> Calibration:
    """Save a person's neutral face and voice. The file then serves as ``neutral``.

    Args:
        recording: One in which the person is neutral, and speaks a little.
        output: The ``.json`` file to write. It must not exist yet.
    """
    given, path = dict(locals()), Path(output)
    if path.suffix.lower() != ".json":
        raise UsageError(f"{path}: a baseline's name must end in .json")
    if path.exists():
        raise UsageError(f"{path}: the file exists; choose another name, or remove it first")
    trial, *others = collect_trials([recording], by_name(Scope, given))
    if isinstance(trial, Failure):
        raise InputError(trial.message)
    if others:
        raise UsageError(f"{recording}: it holds {len(others) + 1} recordings; a baseline is made from one")
    calibration = calibrate_trial(trial, Options.of(given))
    calibration.save(path)
    return calibration


@sharing_options_with(evaluate)
def features(
    manifest: PathName,
    output: PathName | None = None,
    *,
    groups: str | Sequence[str] | None = None,
    neutral: Neutral = None,
    baseline: Mode = "single",
    where: str | Sequence[str] | None = None,
    overwrite: bool = False,
    root: PathName | None = None,
    speakers: int | PathName | None = None,
    audio_track: int | None = None,
    channel: int | None = None,
    fps: float | str = DEFAULT_FPS,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> "pd.DataFrame":
    """A table of voice features and action units, with a row for each recording or manifest row.

    Its ``attrs`` hold ``groups``, the columns of each group, ``notes``, and ``failures``, why some rows are empty.

    Args:
        manifest: A manifest, with or without labels, or a folder of recordings.
        output: A ``.csv`` or ``.parquet`` file to write as well.
        groups: Of ``energy``, ``pitch``, ``spectral``, ``mfcc``, ``functionals``, ``patterns``, ``voice``, ``units``,
            and openSMILE's ``is13`` and ``egemaps``. By default all of our own that the recordings have.
        overwrite: Replace an output that differs.
    """
    given, path = dict(locals()), Path(manifest)
    from semo_av.analysis.tables import to_frame
    from semo_av.outputs.tables import write_csv, write_parquet
    from semo_av.selection.files import new_table
    from semo_av.selection.table import OUR_GROUPS, measure_table, parse_groups
    from semo_av.training.dataset import read_listing

    wanted, options = parse_groups(_listed(groups) or OUR_GROUPS), Options.of(given)
    listing = read_listing(path, by_name(Scope, given), _listed(where), labelled=False)
    with (
        new_table(Path(output), [path], (".csv", ".parquet"), overwrite=overwrite) if output else nullcontext() as file
    ):
        with progress_bar(shown=progress) as advance:
            table = measure_table(listing, wanted, options, advance)
        table = table if groups else table.without_empty()
        columns = table.columns()
        if file:
            (write_parquet if str(output).lower().endswith(".parquet") else write_csv)(file, [columns])
    frame = to_frame([columns])
    frame.attrs = {
        "groups": {name: block.names for name, block in table.blocks.items()},
        "failures": table.dataset.failures,
        "notes": listing.trials[0].notes,
    }
    return frame


def _listed(given: PathName | Sequence[PathName] | None) -> tuple[str, ...]:
    return tuple(map(str, given)) if isinstance(given, list | tuple) else (str(given),) if given else ()
