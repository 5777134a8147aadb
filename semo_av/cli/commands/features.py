"""semo-av features"""

from pathlib import Path
from typing import Annotated

import typer

from semo_av.cli import labelled
from semo_av.cli import options as opt
from semo_av.cli.terminal import progress_bar, show


def command(
    manifest: Annotated[Path, typer.Argument(help="A manifest, with or without labels, or a folder of recordings.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .parquet file.")],
    groups: opt.Groups = None,
    neutral: opt.Neutral = None,
    baseline: opt.Baseline = "single",
    where: labelled.Where = None,
    overwrite: opt.Overwrite = False,
    root: opt.Root = None,
    channel: opt.Channel = None,
    fps: opt.Fps = "10",
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
    scheduler: opt.Scheduler = None,
) -> None:
    """Write a table of voice features and action units, with a row for each recording or manifest row."""
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options, parse_fps
    from semo_av.outputs.tables import write_csv, write_parquet
    from semo_av.selection.files import new_table
    from semo_av.selection.table import OUR_GROUPS, measure_table, parse_groups
    from semo_av.training.dataset import read_listing

    wanted = parse_groups(groups or OUR_GROUPS)
    options = Options("both", baseline, parse_fps(fps), jobs, cache, scheduler)
    listing = read_listing(manifest, Scope(neutral=neutral, channel=channel, root=root), where or (), labelled=False)
    with new_table(output, [manifest], (".csv", ".parquet"), overwrite=overwrite) as partial:
        with progress_bar() as progress:
            table = measure_table(listing, wanted, options, progress)
        labelled.warn_of_failures(table.dataset)
        table = table if groups else table.without_empty()
        (write_parquet if output.suffix.lower() == ".parquet" else write_csv)(partial, [table.columns()])
    sizes = ", ".join(f"{name} {len(block.names)}" for name, block in table.blocks.items())
    show(f"{output}: {len(listing.trials)} rows; columns: {sizes}")
    raise typer.Exit(1 if table.dataset.failures else 0)
