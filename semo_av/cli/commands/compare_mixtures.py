"""semo-av compare-mixtures"""

from typing import Annotated

import typer

from semo_av.cli import labelled
from semo_av.cli import options as opt

PAPER_EMOTIONS = "anger,boredom,happiness,neutral,sadness"


def command(
    manifest: labelled.Manifest,
    output: opt.Output,
    emotions: Annotated[str, typer.Option(help="By default, the five of EmoDB that the paper uses.")] = PAPER_EMOTIONS,
    components: Annotated[int, typer.Option(min=1, max=64, help="In each emotion's mixture.")] = 1,
    seed: labelled.Seed = 0,
    root: opt.Root = None,
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
) -> None:
    """Run the skew paper's experiment: skew against Gaussian mixtures, with a confusion matrix for each voice group."""
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options
    from semo_av.evaluation.mixture_experiment import GROUP, compare_mixtures
    from semo_av.evaluation.plan import Plan
    from semo_av.evaluation.report import publish, reserved
    from semo_av.sources.source import ModelChoice
    from semo_av.training.dataset import read_listing

    listing = read_listing(manifest, Scope(root=root), [f"emotion={emotions}"])
    plan = Plan(listing, choice=ModelChoice("none"), train=True, seed=seed)
    plan.check()
    with reserved(output):
        dataset = labelled.measure_listing(listing, Options("voice", "single", jobs=jobs, cache=cache))
        labelled.print_evaluation(publish(compare_mixtures(plan, dataset, components), output, [GROUP], seed), output)
    raise typer.Exit(1 if dataset.failures else 0)
