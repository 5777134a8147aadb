"""semo-av suggest"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from semo_av.cli import labelled as shared
from semo_av.cli import options as opt
from semo_av.cli.terminal import show, warn
from semo_av.progress import progress_bar


def command(
    pool: Annotated[Path, typer.Argument(help="A manifest or a folder of recordings. Rows with a label teach.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A manifest to type labels into.")],
    labelled: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="More labels, such as an earlier output, filled in.")
    ] = None,
    strategy: Annotated[
        Literal["margin", "entropy"], typer.Option(case_sensitive=False, help="Margin also keeps the picks diverse.")
    ] = "margin",
    top: Annotated[int | None, typer.Option("--top", "-k", min=1, help="Only so many; by default all, ranked.")] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="0-1", help="Only those of at least this entropy; 1 is no idea at all.")
    ] = None,
    emotions: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="By default the model's, and those of the labels.")
    ] = None,
    guesses: Annotated[
        bool, typer.Option("--guesses", help="Add the learner's guess to each row. It sways whoever labels.")
    ] = False,
    model: opt.Model = None,
    modality: opt.Modality = "both",
    where: shared.Where = None,
    overwrite: opt.Overwrite = False,
    root: opt.Root = None,
    channel: opt.Channel = None,
    fps: opt.Fps = "10",
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
    scheduler: opt.Scheduler = None,
) -> None:
    """Rank unlabelled recordings by how much their labels would teach."""
    from semo_av.analysis.method import load_method
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options
    from semo_av.errors import UsageError
    from semo_av.outputs.tables import write_csv
    from semo_av.selection.files import new_table
    from semo_av.selection.pool import LabelPool, parse_emotions, with_labels
    from semo_av.training.dataset import read_listing

    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"--threshold is a share of the greatest entropy, from 0 to 1, not {threshold:g}")
    method, options = load_method(model=model), Options.of(locals())
    offered = parse_emotions(emotions) if emotions else method.emotions
    scope = Scope(channel=channel, root=root)
    more = [trial for path in labelled or () for trial in read_listing(path, scope).trials]
    listing = with_labels(read_listing(pool, scope, where or (), labelled=False), more)
    if all(trial.label for trial in listing.trials):
        raise UsageError(f"{pool}: every row has a label, so there is nothing to suggest")
    with new_table(output, [pool, *(labelled or ())], (".csv",), overwrite=overwrite) as partial:
        with progress_bar() as progress:
            measured = LabelPool.measure(listing, method, options, progress)
        shared.warn_of_failures(measured.dataset.failures)
        labels = measured.dataset.labels
        found = measured.suggest(labels, offered, strategy, top, threshold)
        # The next run's --root would misplace paths that are relative to the output.
        write_csv(partial, [measured.table(found, None if root else output, guesses=guesses)])
    known = int((labels != "").sum())
    show(f"{output}: {len(found.rows)} of {len(labels) - known} unlabelled rows, after {known} labels")
    if measured.left_out:
        warn(f"Left out, with no speech or face or not readable: {measured.left_out}.")
    raise typer.Exit(1 if measured.dataset.failures else 0)
