"""semo-av calibrate"""

from pathlib import Path
from typing import Annotated

import typer

from semo_av.cli import options as opt
from semo_av.errors import InputError, UsageError


def command(
    recording: Annotated[Path, typer.Argument(help="A recording in which the person is neutral, and speaks a little.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.json", help="The baseline to write.")],
    start: opt.Start = None,
    end: opt.End = None,
    track: opt.Track = None,
    channel: opt.Channel = None,
    cache: opt.Cache = True,
) -> None:
    """Save a person's neutral face and voice, to use as --neutral or in a manifest's neutral column."""
    from semo_av.analysis.case import Failure
    from semo_av.batch.gathering import calibrate
    from semo_av.batch.inputs import Scope, collect_trials
    from semo_av.batch.options import Options

    if output.suffix.lower() != ".json":
        raise UsageError(f"{output}: a baseline's name must end in .json")
    if output.exists():
        raise UsageError(f"{output}: the file exists; choose another name, or remove it first")
    trial, *others = collect_trials([recording], Scope(start=start, end=end, track=track, channel=channel))
    if isinstance(trial, Failure):
        raise InputError(trial.message)
    if others:
        raise UsageError(f"{recording}: it holds {len(others) + 1} recordings; a baseline is made from one")
    calibration = calibrate(trial, Options(cache=cache))
    calibration.save(output)
    utterances = len(calibration.voice.start_s) if calibration.voice else 0
    print(f"{output}: {'no' if calibration.face is None else 'a'} neutral face, and {utterances} neutral utterance(s)")
