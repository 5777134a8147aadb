"""What the commands that read a labelled manifest share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semo_av.cli.terminal import show, warn
from semo_av.progress import progress_bar

if TYPE_CHECKING:
    from semo_av.batch.options import Options
    from semo_av.evaluation.results import Evaluation
    from semo_av.training.dataset import Dataset, Listing

_MOST_FAILURES = 20

Manifest = Annotated[Path, typer.Argument(help="A CSV file with the columns path, person and emotion.")]
Where = Annotated[list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Only the rows that have this value.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides the folds and the resamples.")]


def measure_listing(listing: "Listing", options: "Options") -> "Dataset":
    from semo_av.training.dataset import measure

    for note in listing.trials[0].notes:
        warn(note)
    with progress_bar() as progress:
        dataset = measure(listing, options, progress)
    warn_of_failures(dataset.failures)
    return dataset


def warn_of_failures(failures: Sequence[str]) -> None:
    for failure in failures[:_MOST_FAILURES]:
        warn(failure)
    if (more := len(failures) - _MOST_FAILURES) > 0:
        warn(f"{more} more failed.")


def print_evaluation(evaluation: "Evaluation", output: Path) -> None:
    from semo_av.evaluation.action_units import unit_lines
    from semo_av.evaluation.report import summary_lines

    tables = [summary_lines(evaluation.metrics)] if evaluation.metrics else []
    tables += [] if evaluation.action_units is None else [unit_lines(evaluation.action_units)]
    show("\n\n".join(map("\n".join, tables)))
    for note in (*evaluation.notes, f"Results are in {output}"):
        warn(note)
