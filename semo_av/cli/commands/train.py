"""semo-av train"""

import typer

import semo_av
from semo_av.cli import labelled
from semo_av.cli import options as opt
from semo_av.cli.terminal import show, warn
from semo_av.emotions import NEUTRAL


def command(
    manifest: labelled.Manifest,
    output: opt.Output,
    rules: opt.Rules = None,
    model: opt.Model = None,
    selection: opt.Chosen = None,
    modality: opt.Modality = "both",
    neutral: opt.Neutral = None,
    baseline: opt.Baseline = "single",
    where: labelled.Where = None,
    seed: labelled.Seed = 0,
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
    """Fit norms, rule weights, classifiers and their fusion to a manifest. Use the folder as --model."""
    trained = semo_av.train(**locals(), progress=True)
    from semo_av.evaluation.results import in_words

    labelled.warn_of_failures(trained.failures)
    parts = in_words(["rules", *(source.replace("_", " ") for source in trained.sources)])
    show(
        "\n".join([f"{output}: {parts} for {in_words(trained.emotions)}, from {trained.people} people", *trained.notes])
    )
    if NEUTRAL not in trained.emotions:
        warn("No trial is labelled neutral, so this model never answers neutral.")
    warn(f"Use it with --model {output}. 'semo-av evaluate --train' tells how well it does on new people.")
    raise typer.Exit(1 if trained.failures else 0)
