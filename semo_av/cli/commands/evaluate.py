"""semo-av evaluate"""

from pathlib import Path
from typing import Annotated

import typer

import semo_av
from semo_av.cli import labelled
from semo_av.cli import options as opt


def command(
    manifest: labelled.Manifest,
    output: opt.Output,
    train: Annotated[bool, typer.Option("--train", help="Fit everything inside folds that share no person.")] = False,
    by: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Also score each group of a column.")] = None,
    rules: opt.Rules = None,
    model: opt.Model = None,
    selection: opt.Chosen = None,
    prior: opt.Prior = "balanced",
    modality: opt.Modality = "both",
    neutral: opt.Neutral = None,
    baseline: opt.Baseline = "single",
    compare: Annotated[str | None, typer.Option(metavar="RULES", help="A second rule set to test against.")] = None,
    predictions: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Another tool's answers: a CSV of path and predicted.")
    ] = None,
    only_predictions: Annotated[
        bool, typer.Option("--only-predictions", help="Score those files alone, and read no recording.")
    ] = False,
    folds: Annotated[
        int | None, typer.Option(min=2, help="For --train. By default 5, or one for each of up to 12 people.")
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Your own split: train and test, or the names of folds.")
    ] = None,
    all_emotions: Annotated[
        bool, typer.Option("--all-emotions", help="Allow answers that are not among the manifest's emotions.")
    ] = False,
    where: labelled.Where = None,
    seed: labelled.Seed = 0,
    report: opt.Report = True,
    root: opt.Root = None,
    speakers: opt.Speakers = None,
    audio_track: opt.AudioTrack = None,
    channel: opt.Channel = None,
    transcribe: opt.Transcribe = False,
    language: opt.Language = None,
    recognizer: opt.Recognizer = None,
    encoder: opt.Encoder = None,
    fps: opt.Fps = "10",
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
    scheduler: opt.Scheduler = None,
) -> None:
    """Score voice, face and their fusion against a manifest's labels, with intervals and tests."""
    evaluation = semo_av.evaluate(**locals(), progress=True)
    labelled.warn_of_failures(evaluation.failures)
    labelled.print_evaluation(evaluation, output)
    raise typer.Exit(1 if evaluation.failures else 0)
