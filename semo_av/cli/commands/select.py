"""semo-av select"""

from typing import Annotated

import typer

from semo_av.cli import labelled
from semo_av.cli import options as opt
from semo_av.cli.terminal import show, warn
from semo_av.progress import progress_bar


def command(
    manifest: labelled.Manifest,
    output: opt.Output,
    groups: opt.Groups = None,
    selectors: Annotated[str, typer.Option(metavar="NAME,...")] = "relief-f,chi-square,autoencoder,none",
    sizes: Annotated[str, typer.Option(metavar="N,...", help="How many columns to keep.")] = "10,30,100,300,1000",
    folds: Annotated[int | None, typer.Option(min=2, help="By default 5, or one for each of up to 12 people.")] = None,
    split: Annotated[str | None, typer.Option(metavar="COLUMN", help="Your own split, as for evaluate.")] = None,
    baseline: opt.Baseline = "single",
    where: labelled.Where = None,
    seed: labelled.Seed = 0,
    root: opt.Root = None,
    channel: opt.Channel = None,
    fps: opt.Fps = "10",
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
    scheduler: opt.Scheduler = None,
) -> None:
    """Compare feature groups and selectors on people left out, and rank the features. Give the folder to train."""
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options
    from semo_av.evaluation.plan import Plan
    from semo_av.outputs.folders import locked, refuse_foreign
    from semo_av.selection import report, study
    from semo_av.selection.table import OUR_GROUPS, measure_table, parse_groups
    from semo_av.sources.source import ModelChoice
    from semo_av.training.dataset import read_listing

    wanted = parse_groups(groups or (*OUR_GROUPS, "voice"))
    tried = study.parse_sizes(sizes), study.parse_selectors(selectors)
    options = Options.of(locals())
    listing = read_listing(manifest, Scope(channel=channel, root=root), where or ())
    plan = Plan(listing, choice=ModelChoice("none"), train=True, n_folds=folds, split=split, seed=seed)
    plan.check()
    for note in listing.trials[0].notes:
        warn(note)
    with locked(output):
        refuse_foreign(output, report.FILES)
        with progress_bar() as progress:
            table = measure_table(listing, wanted, options, progress)
        labelled.warn_of_failures(table.dataset.failures)
        table = table.without_empty()
        if groups and (empty := [name for name in wanted if name not in table.blocks]):
            warn(f"Left out, because no recording has them: {', '.join(empty)}.")
        with progress_bar("Fitting") as progress:
            comparison = study.compare_table(table, plan.folds, *tried, seed, progress)
        summary = report.summarise(table, comparison, seed)
        notes = report.write_selection(output, summary, report.ranking(table, comparison))
    show("\n".join(report.summary_lines(summary)))
    for note in (*notes, f"Results are in {output}. 'semo-av train --selection {output}' takes the choice."):
        warn(note)
    raise typer.Exit(1 if table.dataset.failures else 0)
