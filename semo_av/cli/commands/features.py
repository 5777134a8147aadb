"""semo-av features"""

from pathlib import Path
from typing import Annotated

import typer

import semo_av
from semo_av.cli import labelled
from semo_av.cli import options as opt
from semo_av.cli.terminal import show


def command(
    manifest: Annotated[Path, typer.Argument(help="A manifest, with or without labels, or a folder of recordings.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .parquet file.")],
    groups: opt.Groups = None,
    neutral: opt.Neutral = None,
    baseline: opt.Baseline = "single",
    where: labelled.Where = None,
    overwrite: opt.Overwrite = False,
    root: opt.Root = None,
    speakers: opt.Speakers = None,
    audio_track: opt.AudioTrack = None,
    channel: opt.Channel = None,
    fps: opt.Fps = "10",
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
    scheduler: opt.Scheduler = None,
) -> None:
    """Write a table of voice features and action units, with a row for each recording or manifest row."""
    table = semo_av.features(**locals(), progress=True)
    labelled.warn_of_failures([*table.attrs["notes"], *table.attrs["failures"]])
    sizes = ", ".join(f"{group} {len(names)}" for group, names in table.attrs["groups"].items())
    show(f"{output}: {len(table)} rows; columns: {sizes}")
    raise typer.Exit(1 if table.attrs["failures"] else 0)
