"""semo-av evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from semo_av.cli import labelled
from semo_av.cli import options as opt
from semo_av.cli.terminal import progress_bar


def command(
    manifest: labelled.Manifest,
    output: opt.Output,
    train: Annotated[bool, typer.Option("--train", help="Fit everything inside folds that share no person.")] = False,
    by: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Also score each group of a column.")] = None,
    rules: opt.Rules = None,
    model: opt.Model = None,
    selection: opt.Chosen = None,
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
    from semo_av.analysis.neural_choice import NeuralChoice
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options, parse_fps
    from semo_av.errors import UsageError
    from semo_av.evaluation.evaluate import evaluate
    from semo_av.evaluation.plan import Plan
    from semo_av.evaluation.report import reserved
    from semo_av.training.dataset import read_listing

    if only_predictions and (not predictions or train or compare):
        raise UsageError("--only-predictions needs --predictions, and goes with neither --train nor --compare")
    neural = NeuralChoice(transcribe, language, encoder, recognizer, training=train)
    listing = read_listing(manifest, Scope(neutral=neutral, channel=channel, root=root), where or ())
    others, groups = tuple(predictions or ()), tuple(by or ())
    plan = Plan(
        listing, rules, model, compare, train, folds, split, all_emotions, groups, others, seed, neural, selection
    )
    plan.check()
    options = Options(modality, baseline, parse_fps(fps), jobs, cache, scheduler, plan.methods[""].listening)
    with reserved(output):
        dataset = None if only_predictions else labelled.measure_listing(listing, options)
        with progress_bar("Fitting") as progress:
            experiment = evaluate(plan, dataset, progress)
        labelled.publish(experiment, output, plan.groups, seed, report=report)
    raise typer.Exit(1 if dataset and dataset.failures else 0)
