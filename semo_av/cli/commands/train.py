"""semo-av train"""

import typer

from semo_av.cli import labelled
from semo_av.cli import options as opt
from semo_av.cli.terminal import show, warn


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
    from semo_av.analysis.method import load_method, with_selection
    from semo_av.analysis.neural_choice import NeuralChoice
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options, parse_fps
    from semo_av.emotions import NEUTRAL
    from semo_av.evaluation.results import in_words
    from semo_av.training.dataset import read_listing
    from semo_av.training.fitting import train_method
    from semo_av.training.parallel import one_thread
    from semo_av.training.saving import new_folder, save_method, save_record

    start = load_method(rules, model, NeuralChoice(transcribe, language, encoder, recognizer, training=True))
    start = with_selection(start, selection)
    options = Options(modality, baseline, parse_fps(fps), jobs, cache, scheduler, start.listening)
    listing = read_listing(manifest, Scope(neutral=neutral, channel=channel, root=root), where or ())
    people = set(listing.named_people())
    with new_folder(output) as folder:
        dataset = labelled.measure_listing(listing, options)
        with one_thread():
            method = train_method(dataset, start, classifiers=model != "none", seed=seed)
        save_method(method, folder)
        save_record(listing, dataset, folder)
    parts = in_words(["rules", *(source.name.replace("_", " ") for source in method.models)])
    show(f"{output}: {parts} for {in_words(method.emotions)}, from {len(people)} people")
    if start.choice.voice and any(source.name == "voice_model" for source in method.models):
        show(f"The voice model reads {start.choice.voice}")
    if start.choice.face and any(case.person.face for case in dataset.cases):
        show(f"The face rules read {start.choice.face}")
    if NEUTRAL not in method.emotions:
        warn("No trial is labelled neutral, so this model never answers neutral.")
    warn(f"Use it with --model {output}. 'semo-av evaluate --train' tells how well it does on new people.")
    raise typer.Exit(1 if dataset.failures else 0)
