"""semo-av agreement"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semo_av.cli import options as opt
from semo_av.cli.terminal import warn
from semo_av.emotions import EMOTIONS
from semo_av.errors import InputError, UsageError

if TYPE_CHECKING:
    from semo_av.outputs.agreement import Agreement

_LABEL_WIDTH = 14


def command(
    results: Annotated[Path, typer.Argument(help="A recording's folder of results, or its segments.csv.")],
    coding: Annotated[Path, typer.Argument(help="The coder's labels: ELAN, TextGrid or CSV.")],
    tier: Annotated[str | None, typer.Option(help="The coder's tier.")] = None,
    track: Annotated[int | None, typer.Option(min=1, help="The face track that was coded.")] = None,
    voice_track: Annotated[int | None, typer.Option(min=1, help="The voice that was coded.")] = None,
    person: Annotated[str | None, typer.Option(help="The person who was coded.")] = None,
    modality: opt.Modality = "both",
    gaps: Annotated[
        str | None,
        typer.Option(metavar="EMOTION", help="What the coder's blank time means; by default it is left out."),
    ] = None,
    pairs: Annotated[
        list[str] | None, typer.Option("--map", metavar="LABEL=EMOTION", help="Read a coder's label as an emotion.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Give the time-aligned agreement (Cohen's kappa) between results and a coder's tier."""
    from semo_av.formats.annotations import read_annotations
    from semo_av.outputs.agreement import compare, find_segments_file, read_verdicts

    renamed = dict(pair.rpartition("=")[::2] for pair in pairs or ())
    if "" in renamed:
        raise UsageError("--map takes LABEL=EMOTION, such as --map laugh=happiness")
    column = "emotion" if modality == "both" else f"{modality}_emotion"
    ours, recording = read_verdicts(
        find_segments_file(results), column, track=track, voice_track=voice_track, person=person
    )
    coder = read_annotations(coding, tier, recording)
    try:
        agreement = compare(ours, coder, gaps=gaps, renamed=renamed)
    except InputError as error:
        raise InputError(f"{coding}: {error}") from error
    known = {*EMOTIONS, *(annotation.text for annotation in ours)}
    if foreign := [label for label in agreement.labels if label not in known]:
        advice = "as disagreement; translate them with --map LABEL=EMOTION, or leave them out with --map LABEL="
        warn(f"{coding}: semo-av never gives {', '.join(map(repr, foreign[:10]))}, so that time counts {advice}")
    print(json.dumps(agreement.as_json(), indent=1) if as_json else "\n".join(_lines(agreement)))


def _lines(agreement: "Agreement") -> Iterator[str]:
    def number(kappa: float | None) -> str:
        return "undefined" if kappa is None else f"{kappa:z.3f}"

    compared_s = agreement.seconds.sum()
    yield f"kappa {number(agreement.kappa)}; the same label in {agreement.observed:.1%} of {compared_s:.1f} s"
    yield f"Left out: {agreement.uncoded_s:.1f} s not coded, and {agreement.coder_only_s:.1f} s with no verdict."
    names = [repr(label)[1:-1][:_LABEL_WIDTH] for label in agreement.labels]
    width = max(9, *map(len, names)) + 2
    yield "\nSeconds; the coder's labels in rows, semo-av's in columns"
    yield " " * width + "".join(name.rjust(width) for name in [*names, "kappa"])
    for name, label, row in zip(names, agreement.labels, agreement.seconds, strict=True):
        cells = [*(f"{seconds:.1f}" for seconds in row), number(agreement.label_kappa(label))]
        yield name.ljust(width) + "".join(cell.rjust(width) for cell in cells)
